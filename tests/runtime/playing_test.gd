extends "runtime_suite.gd"
## Adding, releasing and sharing clips while players play them.


func test_hundreds_of_clips_are_added_to_a_player_that_plays_or_is_paused() -> void:
	for is_paused: bool in [false, true]:
		var hero := numbered_figure()
		hero.catalog.play("b/1")
		hero.player.advance(0.3)
		if is_paused:
			hero.player.pause()
		for index in 210:
			hero.catalog.add_clip(NumberedPacks.reference_at(index))
		check_eq(hero.player.is_playing(), not is_paused)
		hero.player.play()
		hero.player.advance(0.1)
		check_near(hero.player.current_animation_position, 0.4)
		check_near(hero.turn_of("Head"), NumberedPacks.head_in("b/1", hero))


func test_a_player_that_played_before_it_met_the_catalog() -> void:
	var hero := numbered_figure()
	var player := AnimationPlayer.new()
	var own := AnimationLibrary.new()
	own.add_animation("own", hero.catalog.get_clip("b/2"))
	player.add_animation_library("", own)
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	hero.body.add_child(player)
	player.play_section("own", 0.1, 0.9, -1.0, 2.0)
	player.queue("own")
	player.advance(0.1)
	var heard := []
	player.animation_started.connect(heard.append)
	hero.catalog.player = player
	for index in 40:
		hero.catalog.add_clip(NumberedPacks.reference_at(index))
	player.advance(0.1)
	check_near(player.current_animation_position, 0.5)
	check_near(player.get_section_end_time(), 0.9)
	check_eq([player.get_queue(), heard], [["own"], []])
	check_near(hero.turn_of("Head"), NumberedPacks.head_in("b/2", hero))


func test_fades_are_as_on_a_player_that_had_every_clip_before() -> void:
	var hero := numbered_figure()
	var control := numbered_figure()
	for index in 210:
		control.catalog.add_clip(NumberedPacks.reference_at(index))
	for index in 210:
		for each: Figure in [hero, control]:
			each.catalog.play(NumberedPacks.reference_at(index), 0.2)
		for step in 3:
			hero.player.advance(0.1)
			control.player.advance(0.1)
			check_near(hero.turn_of("Head"), control.turn_of("Head"), 0.001, "clip %d" % index)


func test_a_release_takes_its_own_pack_alone_and_waits_for_a_fade() -> void:
	var hero := numbered_figure()
	var control := numbered_figure()
	for each: Figure in [hero, control]:
		each.catalog.add_clip("b/1")
		each.catalog.play("a/1")
		each.player.advance(0.1)
		each.catalog.play("a_/2", 0.3)
		each.player.advance(0.1)
	hero.catalog.release_pack("a")
	hero.catalog.add_clip("b/3")
	for step in 4:
		hero.player.advance(0.1)
		control.player.advance(0.1)
		check_near(hero.turn_of("Head"), control.turn_of("Head"))
		await frames(1)
	check_eq(hero.player.get_animation_list(), ["a_/2", "b/1", "b/3"])
	hero.catalog.release_pack("b")
	check_eq([hero.player.get_animation_list(), hero.player.current_animation], [["a_/2"], "a_/2"])
	check_near(hero.player.current_animation_position, control.player.current_animation_position)


func test_a_pack_that_is_released_while_it_loads_is_still_signalled() -> void:
	var catalog := figure().catalog
	catalog.preload_pack("kevin")
	catalog.release_pack("kevin")
	check_eq(await catalog.pack_loaded, "kevin")
	check(not ResourceLoader.has_cached("res://animations/kevin/Human@Jump01.fbx"))


func test_another_clip_changes_none_that_is_handed_out() -> void:
	var hero := figure()
	var nod := hero.catalog.get_clip("Scene/Nod")
	var heard := []
	hero.catalog.play("Scene/Nod")
	nod.changed.connect(heard.append.bind("changed"))
	hero.player.caches_cleared.connect(heard.append.bind("cleared"))
	for clip in hero.catalog.list_clips():
		hero.catalog.add_clip(clip)
	check_eq(heard, [])


func test_a_loop_is_played_once() -> void:
	var hero := figure()
	var finished := []
	hero.player.animation_finished.connect(finished.append)
	hero.catalog.play("mixamo/Walk")
	hero.player.advance(0.5)
	check(hero.catalog.play_once("mixamo/Walk", 0.1))
	hero.player.advance(0.9)
	check_eq(finished, [])
	hero.player.advance(0.2)
	check_eq(finished, ["mixamo/Walk (once)"])
	check_eq(hero.catalog.get_clip("mixamo/Walk (once)").loop_mode, Animation.LOOP_NONE)
	check_eq(hero.catalog.get_clip("mixamo/Walk").loop_mode, Animation.LOOP_LINEAR)


func test_a_duplicate_has_clips_of_its_own() -> void:
	for keeps_catalog: bool in [true, false]:
		var hero := numbered_figure()
		hero.catalog.play("a/0")
		var twin: Figure = hero.twin()
		if not keeps_catalog:
			twin.catalog.free()
		add(twin).player.play("a/0")
		hero.catalog.play("a/0", -1.0, false)
		for index in 60:
			hero.catalog.add_clip("a/%d" % index, false)
		hero.catalog.release_pack("a")
		twin.player.advance(0.6)
		check_eq([twin.player.get_animation_list(), twin.player.is_playing()], [["a/0"], true])
		check_near(twin.turn_of("Head"), NumberedPacks.head_in("a/0", twin))


func test_a_scene_that_is_packed_in_a_game_holds_no_clip_and_no_mode() -> void:
	var hero := figure()
	hero.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE
	hero.catalog.play("mixamo/Walk")
	dancer_for(hero).play("Clap stomp")
	var scene := PackedScene.new()
	scene.pack(hero.player)
	ResourceSaver.save(scene, "user://packed.tscn")
	var saved := FileAccess.get_file_as_string("user://packed.tscn")
	check(saved.length() < 1000 and "callback_mode" not in saved and "Walk" not in saved, saved.left(1000))

	var loaded: AnimationPlayer = load("user://packed.tscn").instantiate()
	hero.body.add_child(loaded)
	hero.catalog.player = loaded
	check_eq([hero.catalog.add_clip("mixamo/Walk"), loaded.get_animation_library_list()], ["mixamo/Walk", ["mixamo"]])


func test_clips_that_the_first_release_left_in_a_scene_give_way() -> void:
	var hero := Figure.new()
	var stale := AnimationLibrary.new()
	stale.set_meta("_understudy", true)
	stale.add_animation("Walk", Animation.new())
	hero.player.add_animation_library("mixamo", stale)
	hero.player.autoplay = "mixamo/Walk"
	add(hero)
	check_eq(hero.player.get_animation(hero.player.current_animation), hero.catalog.get_clip("mixamo/Walk"))


func test_any_handler_of_the_player_may_call_the_catalog() -> void:
	var hero := numbered_figure()
	var dancer := dancer_for(hero)
	var calls := [0]
	var ask := func() -> void:
		calls[0] += 1
		if calls[0] < 50:
			check(hero.catalog.add_clip("b/%d" % calls[0]) != "" and hero.catalog.list_packs().has("b"))
			hero.catalog.refresh()
			dancer.get_beat()
	hero.player.caches_cleared.connect(ask)
	hero.player.animation_started.connect(ask.unbind(1))
	hero.player.current_animation_changed.connect(ask.unbind(1))
	check(hero.catalog.play("a/1") and dancer.play("Clap stomp"))
	dancer.advance(5.0)
	dancer.stop()
	check(calls[0] > 3)
	hero.player.caches_cleared.disconnect(ask)


func test_a_script_in_a_pack_may_call_the_catalog() -> void:
	var catalog := figure().catalog
	var script := "extends AnimationPlayer\nfunc _init():\n\tvar catalog = Engine.get_meta('catalog')\n"
	write("user://asks.gd", script + "\tEngine.set_meta('seen', [catalog.play('mixamo/Walk'), catalog.list_packs()])\n")
	var scene := '[gd_scene format=3]\n[ext_resource type="Script" path="user://asks.gd" id="1"]\n'
	scene += '[ext_resource type="AnimationLibrary" path="res://elsewhere/bows.res" id="2"]\n'
	scene += '[node name="P" type="AnimationPlayer"]\nscript = ExtResource("1")\nlibraries/ = ExtResource("2")\n'
	write("user://asks.tscn", scene)
	Engine.set_meta("catalog", catalog)
	catalog.extra_packs = {"asks": "user://asks.tscn"}
	check(catalog.play("asks/Bow"))
	check(Engine.get_meta("seen")[0] and "mixamo" in Engine.get_meta("seen")[1])
	Engine.remove_meta("catalog")
