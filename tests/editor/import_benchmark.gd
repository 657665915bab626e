@tool
extends "editor_suite.gd"
## Drops a folder into the editor and prints how long it takes to import, for `cargo xtask bench`.


func test_drop_a_batch() -> void:
	var importer := preload("idle_importer.gd").new()
	var plugin: EditorPlugin = add(EditorPlugin.new())
	var is_idle: bool = ProjectSettings.get_setting("benchmark/idle_importer", false)
	if is_idle:
		plugin.add_import_plugin(importer)
	await settle()
	check_eq(DirAccess.rename_absolute(INCOMING.path_join("batch"), "res://animations"), OK)
	var start := Time.get_ticks_usec()
	file_system.scan()
	await settle()
	print("seconds: ", (Time.get_ticks_usec() - start) / 1e6)
	if is_idle:
		plugin.remove_import_plugin(importer)
