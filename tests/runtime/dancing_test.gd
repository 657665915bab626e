extends "runtime_suite.gd"
## A dance among the other things that a game does. Each move lasts one beat of half a second.

const FOLDER := "user://numbered_dances"

var _hero: Figure
var _moves: Array[int]


func test_a_dance_of_many_moves_plays_each_once_and_ends() -> void:
	var dancer := _dancer("long", range(200).map(NumberedPacks.reference_at))
	dancer.looping = false
	for move in 200:
		dancer.advance(0.4)
		check_near(_hero.turn_of("Head"), NumberedPacks.head_in(NumberedPacks.reference_at(move), _hero))
		dancer.advance(0.1)
	dancer.advance(0.1)
	check_eq([_moves, dancer.is_playing()], [range(200), false])


func test_a_handler_that_always_starts_a_dance_does_not_hang_the_game() -> void:
	var dancer := _dancer("short", ["a/1", "a/2"])
	var restart := dancer.play.bind("short").unbind(1)
	for source: Signal in [dancer.move_started, dancer.beat, _hero.player.animation_started]:
		source.connect(restart)
		_moves.clear()
		for frame in 20:
			dancer.advance(0.3)
		source.disconnect(restart)
		check(dancer.is_playing() and _moves.size() <= 40)
	dancer.play("short")
	dancer.advance(0.9)
	check_near(_hero.turn_of("Head"), NumberedPacks.head_in("a/2", _hero))


func test_a_duplicate_dances_its_own_dance_or_plays_a_clip() -> void:
	var dancer := _dancer("short", ["a/1", "a/2"])
	_hero.player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_IDLE
	var twin: Figure = add(_hero.twin())
	_write("other", ["b/1", "b/2"])
	dancer.library.poll()
	twin.get_node("Dancer").play("other")
	for each: Figure in [_hero, twin]:
		each.get_node("Dancer").advance(0.9)
	check_near(_hero.turn_of("Head"), NumberedPacks.head_in("a/2", _hero))
	check_near(twin.turn_of("Head"), NumberedPacks.head_in("b/2", twin))
	var third: Figure = add(_hero.twin())
	third.catalog.play("b/2")
	await frames(4)
	check(third.player.current_animation_position > 0.0)


func test_it_goes_on_when_the_model_is_swapped() -> void:
	var dancer := _dancer("short", ["a/1", "a/2"])
	dancer.advance(0.6)
	var other := Figure.new()
	_hero.body.free()
	dancer.advance(0.1)
	other.body.reparent(_hero, false)
	_hero.catalog.player = other.player
	_hero.skeleton = other.skeleton
	dancer.advance(0.1)
	check_near(_hero.turn_of("Head"), NumberedPacks.head_in("a/2", _hero))

	# And when the player stays, while the skeleton goes elsewhere.
	var armature := other.skeleton.get_parent()
	other.body.add_child(armature.duplicate(), true)
	armature.free()
	_hero.skeleton = other.body.find_children("*", "Skeleton3D", true, false)[0]
	dancer.advance(0.6)
	check_near(_hero.turn_of("Head"), NumberedPacks.head_in("a/1", _hero))
	check_eq(_moves, [0, 1, 0])
	other.free()


func test_releasing_one_of_its_packs_ends_it_and_frees_its_clips() -> void:
	var dancer := _dancer("short", ["a/1", "b/2"])
	var clip: WeakRef = weakref(_hero.catalog.get_clip("b/2"))
	_hero.catalog.release_pack("a_")
	dancer.advance(0.1)
	check(dancer.is_playing())
	_hero.catalog.release_pack("b")
	dancer.advance(0.1)
	check_eq([dancer.is_playing(), clip.get_ref()], [false, null])


func test_a_mistyped_clip_is_reported_as_the_dance_loads() -> void:
	write("user://typos/typo.json", '{"bpm": 60, "moves": [\n{"clip": "mixamo/Walk"},\n{"clip": "late/Walk"}]}')
	var library := DanceLibrary.new()
	library.folder = "user://typos"
	expect_error('user://typos/typo.json: line 3: move 2: there is no clip "late/Walk". The nearest are "mixamo/Walk"')
	check_eq([library.list_dances(), library.get_errors().size()], [["typo"], 1])
	figure().catalog.extra_packs = {"late": "res://animations/mixamo"}
	check_eq(library.get_errors(), [], "a game may add the clip later")


func test_it_counts_on_through_music_that_loops_after_an_intro() -> void:
	var song := AudioStreamWAV.new()
	var silence := PackedByteArray()
	silence.resize(3 * song.mix_rate)
	song.data = silence
	song.loop_mode = AudioStreamWAV.LOOP_FORWARD
	song.loop_begin = 2 * song.mix_rate
	song.loop_end = silence.size()
	var seconds := await _seconds_after_a_hitch(song, 2.5)
	check_near(seconds.x, seconds.y, 0.4)


func test_it_counts_on_through_interactive_music() -> void:
	var song := AudioStreamInteractive.new()
	song.clip_count = 1
	song.set_clip_stream(0, AudioStreamGenerator.new())
	var seconds := await _seconds_after_a_hitch(song, 0.0)
	check_near(seconds.x, seconds.y, 0.4)


## The dance's time, and the wall clock's.
func _seconds_after_a_hitch(song: AudioStream, start: float) -> Vector2:
	var dancer := _dancer("short", ["a/1"])
	dancer.music = add(AudioStreamPlayer.new())
	dancer.music.stream = song
	dancer.play("short")
	dancer.music.play(start)
	var began := Time.get_ticks_msec()
	for pause: int in [100, 1300, 100]:
		dancer.advance(0.0)
		OS.delay_msec(pause)
	dancer.advance(0.0)
	var seconds := Vector2(dancer.get_beat() / 2.0, start + (Time.get_ticks_msec() - began) / 1000.0)
	dancer.music.stop()
	# The audio thread lets go of a stream at its next mix.
	OS.delay_msec(300)
	await frames(2)
	return seconds


func _write(dance: String, clips: Array) -> void:
	var moves := clips.map(func(clip: String) -> Dictionary: return {"clip": clip, "duration": 0.5})
	write("%s/%s.json" % [FOLDER, dance], JSON.stringify({"bpm": 120, "moves": moves}))


func _dancer(dance: String, clips: Array) -> DancePlayer:
	_write(dance, clips)
	_hero = numbered_figure()
	_moves = []
	var dancer := dancer_for(_hero, FOLDER)
	dancer.move_started.connect(_moves.append)
	check(dancer.play(dance))
	return dancer
