extends "runtime_suite.gd"
## DanceLibrary and DancePlayer. In "Clap stomp", at 110 bpm, each move takes 4 s and so 8 beats.

const BEAT := 60.0 / 110.0
const EDITED := "user://dances/edited.json"
const NOD := '{"bpm": 60,\n"moves": [{"clip": "Scene/Nod", "duration": %s}]}'

var _hero: Figure
var _heard: Array[String]


func test_a_dance_is_added_without_a_file() -> void:
	var library := DanceLibrary.new()
	check(library.add_dance({"name": "Clap stomp", "bpm": 77, "moves": [{"clip": "mixamo/Walk"}]}))
	library.poll()
	check_eq(library.get_dance("Clap stomp").bpm, 77.0)
	expect_error("the dance has no name")
	check(not library.add_dance({"bpm": 77, "moves": [{"clip": "mixamo/Walk"}]}))
	expect_error("the dance cannot be added")
	check(not library.add_dance({"name": "Slow", "bpm": 0, "moves": [{"clip": "mixamo/Walk"}]}))


func test_the_library_lists_the_projects_dances() -> void:
	var library := DanceLibrary.new()
	check_eq(library.list_dances(), ["Clap stomp", "Commented"])
	check(library.has_dance("clap_stomp") and not library.has_dance("none"))
	check_eq(library.get_dance("Clap stomp").moves, [["Made/Stomp_Loop"], ["mixamo/Clap", "cc/Stomp"]])
	check_eq(library.poll(), [])


func test_a_missing_dance_is_explained() -> void:
	write("user://broken/comma.json", NOD % "2 oops")
	expect_error("Understudy: user://broken/comma.json: line 2")
	var advice := {
		"res://dances": '. The nearest are "Commented"',
		"res://dnaces": ", nor any other in res://dnaces",
		"user://broken": ". It may be in a file that did not load: user://broken/comma.json: line 2",
	}
	for folder: String in advice:
		expect_error('there is no dance "comma"' + advice[folder])
		check(not _dancer(folder).play("comma"))


func test_a_broken_edit_keeps_the_last_good_version() -> void:
	write(EDITED, NOD % 2)
	var dancer := _dancer("user://dances")
	var library := dancer.library
	library.load_failed.connect(func(file: String, line: int, _cause: String) -> void: _heard.append(file + str(line)))
	dancer.play("edited")
	dancer.advance(1.25)
	_heard.clear()

	write(EDITED, NOD % "2 oops")
	expect_error(EDITED + ": line 2: expected comma")
	check_eq([library.poll(), library.poll(), library.get_errors().size(), _heard], [[], [], 1, [EDITED + "2"]])
	write(EDITED, (NOD % 2).replace("Nod", "Gone"))
	expect_error(EDITED + ': line 2: move 1: there is no clip "Scene/Gone"')
	library.poll()
	dancer.advance(0.0)
	dancer.advance(0.0)
	check_eq([dancer.is_playing(), dancer.get_length()], [true, 2.0])

	write(EDITED, NOD % 3)
	check_eq([library.poll(), library.get_errors()], [["edited"], []])
	_heard.clear()
	dancer.advance(0.0)
	check_eq([dancer.get_length(), dancer.get_beat()], [3.0, 1.25])
	check("beat 1" not in _heard, "an edit repeats no beat")
	DirAccess.remove_absolute(EDITED)
	check_eq([library.poll(), library.list_dances()], [["edited"], []])


func test_beats_and_moves_are_signalled_in_order() -> void:
	var dancer := _dancer()
	dancer.looping = false
	check(dancer.play("Clap stomp"))
	check_near(dancer.get_length(), 16 * BEAT)
	for step in 100:
		dancer.advance(0.1)
	var beats := range(16).map(func(beat: int) -> String: return "beat %d" % beat)
	check_eq(_heard, ["move 0"] + beats.slice(0, 8) + ["move 1"] + beats.slice(8) + ["finished"])
	check(not dancer.is_playing())


func test_there_is_no_drift_at_any_frame_rate() -> void:
	for rate: int in [3, 24, 144]:
		var dancer := _dancer()
		dancer.play("Clap stomp")
		for frame in 50 * rate:
			dancer.advance(1.0 / rate)
		check_near(dancer.get_beat(), 50 / BEAT, 1e-6)
		check_eq(_heard.count("move 1"), 6)
		check_near(_hero.player.current_animation_position, 50 - 88 * BEAT, 0.001, "at %d fps" % rate)
		var clap := _hero.catalog.get_clip("mixamo/Clap")
		check_near(_hero.turn_of("lowerarm_l"), turn_in(clap, "lowerarm_l", fmod(50 - 88 * BEAT, 2.0)), 0.02)


func test_a_move_fades_in_from_its_beat() -> void:
	var dancer := _dancer()
	dancer.blend_beats = 1.0
	dancer.play("Clap stomp")
	dancer.advance(8 * BEAT - 0.01)
	var stomp := _hero.catalog.get_clip("Made/Stomp")
	check_near(_hero.turn_of("calf_l"), turn_in(stomp, "calf_l", 8 * BEAT - 4.01), 0.002, "it loops on to the beat")
	var shares: Array[float] = []
	for frame in range(1, 41):
		dancer.advance(0.01 if frame == 1 else BEAT / 30.0)
		var time := (frame - 1) * BEAT / 30.0
		var from := turn_in(stomp, "lowerarm_l", 8 * BEAT - 4.0 + time)
		var to := turn_in(_hero.catalog.get_clip("mixamo/Clap"), "lowerarm_l", time)
		shares.append(from.angle_to(_hero.turn_of("lowerarm_l")) / from.angle_to(to))
	check_near(Vector3(shares[0], shares[15], shares[35]), Vector3(0.0, 0.5, 1.0), 0.02)


func test_a_move_is_stretched_to_its_beats() -> void:
	var dancer := _dancer()
	dancer.stretch_to_beats = true
	dancer.play("Clap stomp")
	dancer.advance(3 * BEAT)
	check_near(_hero.player.current_animation_position, 1.5)
	dancer.seek(14 * BEAT)
	check_near(_hero.player.current_animation_position, 3.0)


func test_a_dance_of_one_move_starts_it_again_on_the_beat() -> void:
	write(EDITED, NOD % 0.5)
	var dancer := _dancer("user://dances")
	dancer.play("edited")
	for step in 13:
		dancer.advance(0.25)
	check_near(_hero.player.current_animation_position, 0.25)
	check_eq(_heard.count("move 0"), 4)
	dancer.play("edited")
	check_near(_hero.player.current_animation_position, 0.0)


func test_it_runs_by_itself_and_gives_the_player_back() -> void:
	var dancer := _dancer()
	dancer.process_mode = Node.PROCESS_MODE_INHERIT
	_hero.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	_hero.player.speed_scale = 3.0
	dancer.play("Clap stomp")
	check_eq(await dancer.beat, 1)
	_hero.catalog.play("mixamo/Walk")
	dancer.advance(0.0)
	check_eq([dancer.is_playing(), _hero.player.current_animation], [false, "mixamo/Walk"])
	check_eq([_hero.player.callback_mode_process, _hero.player.speed_scale], [0, 3.0])
	check(_hero.player.is_physics_processing_internal())


func test_it_keeps_time_by_music() -> void:
	var silence := AudioStreamWAV.new()
	silence.data = PackedByteArray(range(10 * silence.mix_rate).map(func(_sample: int) -> int: return 0))
	var dancer := _dancer()
	dancer.music = add(AudioStreamPlayer.new())
	dancer.music.stream = silence
	dancer.music_offset = 1.0
	dancer.play("Clap stomp")
	dancer.advance(3.0)
	check_eq([dancer.get_beat(), _heard], [0.0, []], "it waits for the music")
	for position: float in [6.0, 2.0]:
		dancer.music.play(position)
		await get_tree().create_timer(0.15).timeout
		dancer.advance(0.0)
		check_near(dancer.get_beat() * BEAT, dancer.music.get_playback_position() - 1.0, 0.25)
	dancer.music.stop()
	# The audio thread lets go of a stream at its next mix.
	await get_tree().create_timer(0.3).timeout


func test_handlers_may_call_back() -> void:
	var dancer := _dancer()
	dancer.library.dance_changed.connect(func(_dance: String) -> void: check(not dancer.is_playing()))
	_hero.player.current_animation_changed.connect(func(_name: String) -> void: dancer.get_beat())
	dancer.beat.connect(
		func(beat: int) -> void:
			if beat == 2:
				dancer.play("Commented")
	)
	dancer.play("Clap stomp")
	dancer.advance(5 * BEAT)
	check_eq(_heard, ["move 0", "beat 0", "beat 1", "beat 2", "move 0", "beat 0"])
	dancer.stop()


func _dancer(folder := "res://dances") -> DancePlayer:
	_hero = figure()
	_heard = []
	var dancer := dancer_for(_hero, folder)
	dancer.beat.connect(func(index: int) -> void: _heard.append("beat %d" % index))
	dancer.move_started.connect(func(index: int) -> void: _heard.append("move %d" % index))
	dancer.finished.connect(func() -> void: _heard.append("finished"))
	return dancer
