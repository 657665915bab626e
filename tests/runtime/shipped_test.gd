extends "res://tests/harness/suite.gd"
## An exported game, whose preset leaves out res://animations/secret.


func test_clips_and_dances_are_there() -> void:
	var hero: Node = add(load("res://addons/understudy/mannequin.glb").instantiate())
	var catalog: ClipCatalog = add(ClipCatalog.new())
	catalog.player = AnimationPlayer.new()
	hero.add_child(catalog.player)
	check_eq(catalog.list_clips(), ["far/Clap", "moves/Walk", "moves/march"])
	for clip in catalog.list_clips():
		check(catalog.play(clip), clip)
	check_eq(DanceLibrary.new().list_dances(), ["stroll"])
	check(FileAccess.file_exists("res://animations/moves/march.emote.json"), "a block figure reads the emote itself")


func test_nothing_of_ours_names_an_excluded_file() -> void:
	for file: String in ["res://.godot/understudy/index.json", "res://animations/moves/Walk.fbx.import"]:
		var text := FileAccess.get_file_as_string(file)
		check("Walk" in text and "secret" not in text, text)


func test_the_licences_are_there() -> void:
	check("ufbx" in FileAccess.get_file_as_string("res://addons/understudy/THIRD-PARTY.txt"))
	check("MIT" in FileAccess.get_file_as_string("res://addons/understudy/LICENSE"))
