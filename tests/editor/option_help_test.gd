@tool
extends "editor_suite.gd"


func test_the_importers_page_has_help_for_its_options() -> void:
	var script_editor: ScriptEditor = Engine.get_singleton("EditorInterface").get_script_editor()
	await settle()
	script_editor.goto_help("class_name:RetargetImporter")
	await settle()
	var page := ""
	for label: RichTextLabel in script_editor.find_children("*", "RichTextLabel", true, false):
		page += label.get_parsed_text()
	for part: String in ["Imports a motion file", "trim_start", "Swap left and right.", "The Clips dock edits these."]:
		check(part in page, part)
	check("no description" not in page, page)
