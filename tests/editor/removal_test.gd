@tool
extends "editor_suite.gd"


func test_the_editor_goes_on_without_the_addon() -> void:
	await settle()
	check_eq(DirAccess.rename_absolute("res://addons/understudy", "res://.removed"), OK)
	file_system.scan()
	await settle()
	ProjectSettings.set_setting("application/config/description", "Without clips")
	check_eq(ProjectSettings.save(), OK)
	await settle()
	check(not ClassDB.class_exists("ClipCatalog"))
	check_eq(get_tree().root.find_children("Clips", "EditorDock", true, false), [])
