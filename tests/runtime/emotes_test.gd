extends "res://tests/harness/suite.gd"

const MARCH := "res://animations/emotes/March.emote.json"


func test_an_emote_in_a_clip_folder_is_a_clip():
	var character = add(load("res://addons/understudy/mannequin.glb").instantiate())
	var player = AnimationPlayer.new()
	character.add_child(player)
	var catalog = add(ClipCatalog.new())
	catalog.player = player
	check_eq(catalog.list_clips("emotes"), ["emotes/March"])
	catalog.play("emotes/March", 0.0)
	check_near(player.current_animation_length, 0.4)
	var skeleton = character.find_child("Skeleton3D")
	var height = func(bone): return skeleton.get_bone_global_pose(skeleton.find_bone(bone)).origin.y
	player.seek(0.0, true)
	check(height.call("foot_l") > height.call("foot_r") + 0.1, "the left foot is up first")
	player.seek(0.2, true)
	check(height.call("foot_r") > height.call("foot_l") + 0.1, "and then the right")


func test_the_figure_is_posed_by_its_time():
	var figure = add(BlockFigure.new())
	figure.playing = false
	var box = figure.get_child(0, true).mesh.get_aabb
	check_near(box.call().size.y, 1.875, 0.01)
	figure.emote = MARCH
	check_near(figure.get_length(), 0.45)
	figure.time = 0.05
	var first = box.call()
	check(first.size.z > 0.7, "the limbs swing")
	figure.time = 4.05
	check_near(box.call().size, first.size)


func test_a_one_shot_says_when_it_has_ended():
	var figure = add(BlockFigure.new())
	figure.emote = "res://handstand.json"
	await figure.finished
	check(figure.time >= 0.3)


func test_bad_files_are_named():
	var figure = add(BlockFigure.new())
	expect_error("nothing.json: it does not exist")
	figure.emote = "res://nothing.json"
	expect_error("items.json: it has neither")
	figure.emote = "res://animations/items.json"
	expect_error("it is 10×10")
	figure.skin = ImageTexture.create_from_image(Image.create(10, 10, false, Image.FORMAT_RGB8))


func test_games_ship_no_fitter():
	check_eq(ClassDB.class_exists("EmoteFitter"), OS.has_feature("editor"))
