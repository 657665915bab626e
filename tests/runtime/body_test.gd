extends "runtime_suite.gd"
## Clips on a character that has the mannequin's skeleton, and a belly.

const STOUT := "res://elsewhere/Stout.glb"
const WALK := "mixamo/Walk"
## The same walk, in a pack from the command line.
const PACKED := "packed/Walk"


func figure(scene := Figure.MANNEQUIN) -> Figure:
	var hero := super(scene)
	hero.catalog.extra_packs = {"packed": "res://elsewhere/Packed.glb"}
	return hero


func test_arms_go_round_a_belly_that_the_pack_was_not_made_for() -> void:
	var slim := figure()
	var stout := figure(STOUT)
	for clip: String in [WALK, PACKED]:
		check(_spread_of_hands(stout, clip) > _spread_of_hands(slim, clip) + 0.05, clip)
	check_near(stout.at("ball_l"), slim.at("ball_l"), 0.005, "the feet stay")
	check_eq(stout.catalog.get_clip(WALK), figure(STOUT).catalog.get_clip(WALK), "shared")


func test_a_game_can_turn_that_off() -> void:
	var stout := figure(STOUT)
	stout.catalog.get_clip(WALK)
	stout.catalog.body_contacts = false
	check_near(_spread_of_hands(stout, WALK), _spread_of_hands(figure(), WALK), 0.001)


func test_a_mesh_that_is_hidden_is_no_body_once_the_catalog_has_looked_again() -> void:
	var hero := figure()
	var slim := _spread_of_hands(hero, WALK)
	var suit: MeshInstance3D = figure(STOUT).skeleton.get_child(0).duplicate()
	hero.skeleton.add_child(suit)
	hero.catalog.refresh()
	check(_spread_of_hands(hero, WALK) > slim + 0.05, "in a padded suit")
	suit.hide()
	hero.catalog.refresh()
	check_near(_spread_of_hands(hero, WALK), slim, 0.001, "out of it")


func test_a_character_that_changes_clothes_unseen_spoils_no_others_clips() -> void:
	var changed := figure()
	changed.catalog.get_clip(WALK)
	changed.skeleton.add_child(figure(STOUT).skeleton.get_child(0).duplicate())
	changed.catalog.get_clip(PACKED)
	check(_spread_of_hands(figure(STOUT), PACKED) > _spread_of_hands(figure(), PACKED) + 0.05)


func test_the_importer_fits_clips_to_the_target_unless_told_not_to() -> void:
	var stout := figure(STOUT)
	var spreads: Array[float] = []
	for file: String in ["ForStout", "ForStoutJoints"]:
		var library: AnimationLibrary = load("res://elsewhere/%s.fbx" % file)
		stout.pose(library.get_animation(file), 0.25)
		spreads.append(stout.at("hand_l").x - stout.at("hand_r").x)
	check(spreads[0] > spreads[1] + 0.05, str(spreads))


func test_a_source_that_a_running_game_adds_is_fitted_too() -> void:
	install("res://elsewhere/walk_bytes.res", "user://bodies/Walk.fbx")
	var stout := figure(STOUT)
	stout.catalog.add_source("mod", "user://bodies/Walk.fbx")
	check(_spread_of_hands(stout, "mod/Walk") > _spread_of_hands(figure(), WALK) + 0.05)


func _spread_of_hands(hero: Figure, clip: String) -> float:
	hero.pose(hero.catalog.get_clip(clip), 0.25)
	return hero.at("hand_l").x - hero.at("hand_r").x
