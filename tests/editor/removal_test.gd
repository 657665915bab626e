@tool
extends "editor_suite.gd"
## Unloading an extension reloads every script, which ends each `await`. So a timer finishes this test.

var _timer := Timer.new()


func test_the_editor_goes_on_without_the_addon() -> void:
	await settle()
	check_eq(DirAccess.rename_absolute("res://addons/understudy", "res://.removed"), OK)
	add_child(_timer)
	_timer.timeout.connect(_finish_once_unloaded)
	# Godot rebuilds its help after unloading, and aborts if it is told to quit meanwhile.
	_timer.start(10.0)
	file_system.scan()
	await tree_exited


func _finish_once_unloaded() -> void:
	if ClassDB.class_exists("ClipCatalog") or file_system.is_scanning():
		return
	check_eq(get_tree().root.find_children("Clips", "EditorDock", true, false), [])
	check_eq(ProjectSettings.save(), OK)
	Protocol.report("finished")
	get_tree().quit()
