extends "runtime_suite.gd"
## The Universal Animation Library, as the pack "UAL1", on the Superhero.

const SUPERHERO := "res://target/Superhero_Male_FullBody.gltf"
const UAL := "res://target/UAL1_Standard.glb"


func test_every_clip_poses_the_superhero_as_it_does_its_own_model() -> void:
	var hero := figure(SUPERHERO)
	var model := figure(UAL)
	var own: AnimationPlayer = model.body.get_node("AnimationPlayer")
	var clips := hero.catalog.list_clips("UAL1")
	check(clips.size() >= 40)
	for clip in own.get_animation_list():
		check_eq("UAL1/" + clip in clips, not clip.ends_with("_RM"), clip)
	for clip in clips:
		var original := own.get_animation(clip.get_file())
		model.skeleton.reset_bone_poses()
		model.pose(original, original.length / 2.0)
		hero.pose(hero.catalog.get_clip(clip), original.length / 2.0)
		check_eq(hero.catalog.get_clip(clip).loop_mode, Animation.LOOP_LINEAR)
		for limb: Array in [["upperarm_l", "lowerarm_l"], ["lowerarm_r", "hand_r"], ["calf_l", "foot_l"]]:
			check_near(hero.direction(limb[0], limb[1]), model.direction(limb[0], limb[1]), 0.25, clip + " " + limb[0])
		check_near(hero.at("pelvis"), model.at("pelvis"), 0.12, clip)


func test_a_walk_stands_on_the_superheros_floor() -> void:
	var hero := figure(SUPERHERO)
	var standing := hero.at("ball_l").y
	var walk := hero.catalog.get_clip("UAL1/Walk")
	var lowest := INF
	for frame in 40:
		hero.pose(walk, walk.length * frame / 40.0)
		lowest = minf(lowest, hero.at("ball_l").y)
	check_near(lowest, standing, 0.015)
	check(walk.get_meta("stride_velocity").z > 0.5 and walk.get_meta("footfalls_left").size() == 1)


func test_a_dance_mixes_it_with_imported_clips() -> void:
	var hero := figure(SUPERHERO)
	var dancer: DancePlayer = add(DancePlayer.new())
	dancer.catalog = hero.catalog
	check(dancer.play("Clap stomp"))
	var dance := hero.catalog.get_clip("UAL1/Dance_Loop")
	dancer.advance(0.5)
	check_near(hero.turn_of("calf_l"), turn_in(dance, "calf_l", 0.5), 0.002)
	dancer.seek(ceilf(2.0 * dance.length * 110.0 / 60.0) * 60.0 / 110.0 + 0.25)
	for step in 10:
		dancer.advance(0.1)
	check(hero.at("hand_l").distance_to(hero.at("hand_r")) < 0.2, "the hands meet")
	check_near(hero.turn_of("calf_r"), turn_in(hero.catalog.get_clip("b/Stomp"), "calf_r", 1.25), 0.01)
