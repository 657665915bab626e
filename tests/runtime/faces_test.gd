extends "runtime_suite.gd"
## A clip that blinks with its left eye, imported for a character with ARKit's shapes.


func blink_on(scene: String, shape: String, reference := "talk/Blink") -> float:
	var hero := figure(scene)
	var face: MeshInstance3D = hero.body.find_child("Face")
	hero.catalog.play(reference)
	hero.player.advance(0.0)
	hero.player.advance(0.25)
	return face.get_blend_shape_value(face.find_blend_shape_by_name(shape))


func test_it_plays_on_the_character_that_it_was_imported_for() -> void:
	check_near(blink_on("res://Arkit.glb", "eyeBlinkLeft"), 0.5, 0.02)
	check_eq(blink_on("res://Arkit.glb", "eyeBlinkRight"), 0.0)


func test_it_plays_on_a_character_with_other_names() -> void:
	check_near(blink_on("res://Vroid.glb", "Fcl_EYE_Close_L"), 0.5, 0.02)
	check_near(blink_on("res://Vroid.glb", "Fcl_EYE_Close_L", "packed/Blink"), 0.5, 0.02)


func test_a_pack_keys_the_characters_own_mesh() -> void:
	var pack: Node = add(load("res://animations/packed.glb").instantiate())
	var clip: Animation = pack.get_node("AnimationPlayer").get_animation("Blink")
	check_eq(targets(clip), targets(figure("res://Arkit.glb").catalog.get_clip("talk/Blink")))


func test_a_character_without_a_face_gets_no_track_for_one() -> void:
	for reference: String in ["talk/Blink", "packed/Blink"]:
		check_eq(targets(figure().catalog.get_clip(reference)), ["Armature/Skeleton3D"])
