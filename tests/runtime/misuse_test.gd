extends "runtime_suite.gd"
## Freed nodes, wrong types and odd numbers give an error or a sane result.

const LAYERS := [{"clip": "mixamo/Walk"}]


func test_a_freed_player_or_skeleton() -> void:
	for part: String in ["player", "skeleton"]:
		var hero := figure()
		var dancer := _dancing(hero)
		hero.get(part).free()
		check(hero.catalog.get_clip("mixamo/Walk") != null)
		expect_error("its player is not set, or drives no Skeleton3D")
		check(not hero.catalog.play("mixamo/Walk"))
		check_eq(hero.catalog.get_root_motion(), Transform3D.IDENTITY)
		hero.catalog.release_pack("mixamo")
		dancer.advance(1.0)
		dancer.stop()
		expect_error("it has nobody to dance")
		check(not dancer.play("Clap stomp"))


func test_root_motion_with_a_wrong_track() -> void:
	var hero := figure()
	for track: String in ["Armature/Skeleton3D", "Armature/Skeleton3D:tail", "Model/Skeleton3D:root"]:
		hero.player.root_motion_track = track
		expect_error('Root Motion Track names no bone. Set it to "Armature/Skeleton3D:root"')
		check_eq(hero.catalog.get_root_motion(), Transform3D.IDENTITY)


func test_a_player_whose_own_animation_has_a_track_without_a_path() -> void:
	var hero := figure()
	var unfinished := Animation.new()
	unfinished.add_track(Animation.TYPE_VALUE)
	var library := AnimationLibrary.new()
	library.add_animation("unfinished", unfinished)
	hero.player.add_animation_library("", library)
	check_eq(targets(hero.catalog.get_clip("mixamo/Walk")), ["Armature/Skeleton3D"])


func test_a_freed_catalog_music_or_dancer() -> void:
	var hero := figure()
	var baker := baker_for(hero.catalog)
	var dancer := _dancing(hero)
	dancer.music = AudioStreamPlayer.new()
	dancer.music.free()
	hero.catalog.free()
	expect_error("its catalog is not set, or has been freed")
	check_eq([baker.bake(LAYERS), baker.catalog, dancer.catalog, dancer.music], [null, null, null, null])
	dancer.advance(6.0)
	check_near(dancer.get_beat(), 11.0)
	dancer.free()
	hero.player.advance(1.0)


func test_a_dancer_that_leaves_or_is_replaced_gives_the_player_back() -> void:
	var hero := figure()
	hero.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	var first := _dancing(hero)
	check(not hero.player.is_physics_processing_internal())
	remove_child(first)
	check(hero.player.is_physics_processing_internal())
	add_child(first)
	check(not hero.player.is_physics_processing_internal())
	first.advance(0.1)
	check(first.is_playing())
	var second := _dancing(hero)
	first.advance(0.1)
	second.advance(0.1)
	check_eq([first.is_playing(), second.is_playing()], [false, true])
	second.stop()
	hero.player.play()
	check(hero.player.is_physics_processing_internal())


func test_wrong_types() -> void:
	var hero := figure()
	var baker := baker_for(hero.catalog)
	for wrong: Array in [[hero.catalog, "get_clip", 7], [hero.catalog, "play", null], [baker, "bake", "upper"]]:
		expect_error("parameter #")
		expect_error("Error calling method")
		wrong[0].callv(wrong[1], [wrong[2]])
	hero.catalog.extra_packs = {7: Vector3.ONE, null: null, "self": hero}
	check(hero.catalog.play("mixamo/Walk") and hero.catalog.list_packs().size() == 10)


func test_another_thread_is_told_so() -> void:
	var hero := figure()
	var dancer := _dancing(hero)
	var calls: Array[Callable] = [
		hero.catalog.get_clip.bind("mixamo/Walk"),
		hero.catalog.play.bind("mixamo/Walk"),
		hero.catalog.list_clips,
		hero.catalog.release_pack.bind("mixamo"),
		hero.catalog.refresh,
		hero.catalog.get_root_motion,
		hero.catalog.set_force_loop.bind(false),
		_bake.bind(baker_for(hero.catalog)),
		dancer.play.bind("Clap stomp"),
		dancer.advance.bind(1.0),
		dancer.stop,
		dancer.library.poll,
		dancer.library.list_dances,
	]
	for each in calls:
		expect_error("it was called from another thread")
		var thread := Thread.new()
		thread.start(each)
		thread.wait_to_finish()
	check(dancer.is_playing() and dancer.get_beat() == 0.0)


func test_another_thread_may_make_and_free_a_character() -> void:
	var thread := Thread.new()
	thread.start(func() -> Figure: return Figure.new())
	var hero: Figure = add(thread.wait_to_finish())
	var baker := [baker_for(hero.catalog)]
	check(hero.catalog.play("mixamo/Walk") and baker[0].bake(LAYERS) != null)
	remove_child(hero)
	thread.start(
		func() -> void:
			baker.clear()
			hero.free()
	)
	thread.wait_to_finish()
	check(figure().catalog.play("mixamo/Walk"))


func test_odd_times() -> void:
	var hero := figure()
	var dancer := _dancing(hero)
	for odd: float in [NAN, INF, -INF, -1.0, 1e300]:
		dancer.blend_beats = odd
		dancer.advance(odd)
		dancer.seek(odd)
		dancer.advance(5.0)
		check(hero.at("hand_l").is_finite() and is_finite(dancer.get_beat()), "a dance at %s" % odd)
	dancer.stop()
	for odd: float in [NAN, INF, -INF]:
		for clip: String in ["mixamo/Walk", "cc/Wave"]:
			hero.catalog.play(clip, odd)
			hero.player.advance(0.1)
			hero.player.advance(0.1)
			check(hero.at("hand_l").is_finite(), "a blend of %s" % odd)
	expect_error('there is no dance "none"')
	check(not dancer.play("none"))


func _bake(baker: CompositeClipBaker) -> void:
	baker.bake(LAYERS)


func _dancing(hero: Figure) -> DancePlayer:
	var dancer: DancePlayer = add(DancePlayer.new())
	dancer.catalog = hero.catalog
	check(dancer.play("Clap stomp"))
	return dancer
