extends "runtime_suite.gd"
## CompositeClipBaker.

const UPPER := {"mask": "upper", "clip": "mixamo/Clap"}
const LOWER := {"mask": "lower", "clip": "mixamo/Walk"}


func test_each_half_comes_from_its_clip_in_either_order() -> void:
	var hero := figure()
	var lower := RegEx.create_from_string("^(root|pelvis|thigh|calf|foot|ball)")
	for layers: Array in [[UPPER, LOWER], [LOWER, UPPER], [{"mask": "full", "clip": UPPER.clip}, LOWER]]:
		var baked := baker_for(hero.catalog).bake(layers, 4.0)
		check_eq([baked.length, baked.loop_mode, targets(baked)], [4.0, Animation.LOOP_LINEAR, ["Armature/Skeleton3D"]])
		var is_full: bool = layers[0].mask == "full"
		for bone in hero.skeleton.get_concatenated_bone_names().split(",", false):
			var is_lower := bone in ["root", "pelvis"] if is_full else lower.search(bone) != null
			var source := hero.catalog.get_clip(LOWER.clip if is_lower else UPPER.clip)
			check_near(turn_in(baked, bone, 2.4), turn_in(source, bone, 0.4), 0.002, bone)
		check_near(position_in(baked, "pelvis", 2.4), position_in(hero.catalog.get_clip(LOWER.clip), "pelvis", 0.4))


func test_masks_follow_the_roles_of_another_rig() -> void:
	var catalog := figure("res://elsewhere/Character.fbx").catalog
	var baked := baker_for(catalog).bake([UPPER, LOWER])
	check_near(baked.length, 2.0, 0.001, "the longest layer's")
	var owners := {"Hips": LOWER, "LeftLeg": LOWER, "RightToeBase": LOWER, "Spine": UPPER, "LeftArm": UPPER}
	for role: String in owners:
		var bone := "mixamorig_" + role
		check_near(turn_in(baked, bone, 0.4), turn_in(catalog.get_clip(owners[role].clip), bone, 0.4), 0.002, bone)


func test_the_result_loops_cleanly_at_any_duration() -> void:
	var hero := figure()
	var baked := baker_for(hero.catalog).bake([{"mask": "upper", "clip": "cc/Wave"}, LOWER], 1.6)
	for bone: String in ["pelvis", "calf_l", "upperarm_r"]:
		check_near(turn_in(baked, bone, 1.5999), turn_in(baked, bone, 0.0), 0.002, bone)


func test_options_reach_the_baker() -> void:
	var hero := figure()
	var baker := baker_for(hero.catalog)
	var head := Quaternion(hero.rest("Head").basis)
	var turns := {
		{"mask": "head"}: 0.2,
		{"mask": PackedStringArray(["He*"]), "weight": 0.5}: 0.1,
		{&"mask": &"upper", "speed": 2}: 0.4,
		{"offset": 0.1, "graded": true, "model_space": true}: 0.3,
		{"mask": "left_arm"}: 0.0,
	}
	for options: Dictionary in turns:
		var baked := baker.bake([options.merged({"clip": "Scene/Nod"})], 2.0)
		check_near(turn_in(baked, "Head", 0.2), head * Quaternion(Vector3.RIGHT, turns[options]), 0.002, str(options))


func test_the_cache_goes_by_the_definition_and_is_bounded() -> void:
	var baker := baker_for(figure().catalog)
	var layers: Array[Dictionary] = [UPPER.duplicate(), LOWER]
	var first: WeakRef = weakref(baker.bake(layers, 2.0))
	check_eq(baker.bake([UPPER, LOWER], 2.0), first.get_ref())
	layers[0].clip = "cc/Wave"
	check(baker.bake(layers, 2.0) != first.get_ref())
	for index in 64:
		baker.bake(layers, 0.1 + index / 100.0)
	check_eq(first.get_ref(), null)


func test_a_catalog_without_a_player_bakes_for_the_first_clips_skeleton() -> void:
	var baked := baker_for(add(ClipCatalog.new())).bake([UPPER, {"mask": "lower", "clip": "Glb/Crouch"}])
	check_eq(targets(baked), ["Armature/Skeleton3D"])


func test_mistakes_give_one_error_and_null() -> void:
	var baker := baker_for(figure().catalog)
	var mistakes := {
		"there are no layers": [],
		"layer 2: invalid type": [UPPER, 7],
		"layer 1: invalid type: null": [null],
		'layer 1: a layer has no "clip"': [{"mask": "upper"}],
		'the mask "top"': [{"mask": "top", "clip": UPPER.clip}],
		'"tail", which is no bone': [{"mask": ["tail"], "clip": UPPER.clip}],
		"weight is 3": [UPPER.merged({"weight": 3})],
		"expected f32": [UPPER.merged({"speed": Vector2.ONE})],
		'there is no clip "a/b"': [{"clip": "a/b"}],
		"the limit is 64": range(65),
	}
	for cause: String in mistakes:
		expect_error(cause)
		check_eq(baker.bake(mistakes[cause]), null, cause)
	for duration: float in [-1.0, NAN, INF, 1e9]:
		expect_error("the duration is")
		check(baker.bake([UPPER], duration) == null)
