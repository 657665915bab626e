@tool
extends "editor_suite.gd"
## Drops a folder into the editor and prints how long it takes to import, for `cargo xtask bench`.


func test_drop_a_batch() -> void:
	await settle()
	check_eq(DirAccess.rename_absolute(INCOMING.path_join("batch"), "res://animations"), OK)
	var start := Time.get_ticks_usec()
	file_system.scan()
	await settle()
	print("seconds: ", (Time.get_ticks_usec() - start) / 1e6)
