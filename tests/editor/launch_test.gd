@tool
extends "editor_suite.gd"


func test_the_clips_are_there_and_a_scan_finds_nothing_to_do() -> void:
	file_system.scan()
	await settle()
	check_eq(imported, [])
	check_eq(add(ClipCatalog.new()).list_clips(), ["own/Clap", "own/Stroll"])
