extends "res://tests/harness/suite.gd"
## Runs the C# of Game.cs and of the manual.

const GAME := "res://tests/csharp/game.tscn"


func test_the_game() -> void:
	# Game.cs breaks this file twice.
	expect_error("user://dances/a.json")
	expect_error("user://dances/a.json")
	var tests: PackedStringArray = add(load(GAME).instantiate()).ListTests()
	check(tests.size() > 10)
	for test in tests:
		var game: Node = add(load(GAME).instantiate())
		game.Run(test)
		check_eq(await game.Tested, "")


func test_the_manuals_examples() -> void:
	var files := DirAccess.get_files_at("res://examples")
	check(not files.is_empty())
	for file in files:
		var character: Node = load(GAME).instantiate()
		character.set_script(load("res://examples/" + file))
		character.set("Catalog", character.get_node("ClipCatalog"))
		add(character)
		await get_tree().create_timer(0.5).timeout
		check(character.get_node("AnimationPlayer").is_playing(), file)
