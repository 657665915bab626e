extends "runtime_suite.gd"
## Random calls on catalogs, bakers and dances, from handlers too, against a plain model of what should be playing.
## The setting monkey/seed chooses them.

const CALLS := 4000
const MOST_CHARACTERS := 5
const FOLDER := "user://monkey_dances"
const DANCES := 4
const BEAT := 0.5
## Steps are multiples of this, so that no rounding decides which move it is.
const TICK := 1.0 / 16.0

var _random := RandomNumberGenerator.new()
var _models: Array[Model] = []
## The clips of each dance.
var _dances: Array[Array] = []
var _depth := 0
var _verified := 0


## What one character should be doing.
class Model:
	var hero: Figure
	var dancer: DancePlayer
	## A reference, or empty.
	var clip := ""
	var loops := true
	## The clips of its dance, or none.
	var dance := []
	var time := 0.0
	## Seconds for which the pose may still be a blend.
	var fade := 0.0
	var is_paused := false
	## Calls under way. If a handler makes another that changes what plays, their order is the engine's to choose.
	var busy := 0
	var is_unknown := false

	func start(new_clip: String, new_dance: Array, blend: float) -> void:
		if new_clip != clip or new_dance:
			time = 0.0
		clip = new_clip
		dance = new_dance
		fade = maxf(fade, blend + TICK)
		is_paused = false

	func uses(pack: String) -> bool:
		return (dance + [clip]).any(func(each: String) -> bool: return each.get_slice("/", 0) == pack)


func test_what_plays_is_what_was_asked_for() -> void:
	_random.seed = ProjectSettings.get_setting("monkey/seed", 0)
	_write_dances()
	for count in CALLS:
		_act()
		if count % 16 == 0:
			await frames(1)
	check(_verified > CALLS / 10.0, "only %d poses were checked" % _verified)
	while _models:
		_free(_models[0])


func _act() -> void:
	if _models.is_empty():
		_spawn(null)
	var model: Model = _pick(_models)
	var actions: Array[Callable] = [_step, _play, _add, _dance, _pause, _release, _ask, _reconfigure, _spawn, _free]
	var index := _random.rand_weighted([30, 14, 14, 4, 2, 3, 8, 3, 1, 0.3])
	var action := actions[index]
	var changes_what_plays := action in [_step, _play, _dance, _pause, _release]
	if action == _free and _depth > 0:
		return
	# The engine does not let a player be stepped from inside its own step.
	if action == _step and model.busy > 0:
		return
	model.is_unknown = model.is_unknown or (model.busy > 0 and changes_what_plays)
	model.busy += 1
	_depth += 1
	action.call(model)
	_depth -= 1
	model.busy -= 1
	if _depth == 0:
		_models.filter(func(each: Model) -> bool: return each.is_unknown).map(_start_afresh)


func _handle() -> void:
	if _depth < 3 and _models and _random.randf() < 0.08:
		_depth += 1
		_act()
		_depth -= 1


func _start_afresh(model: Model) -> void:
	_depth += 3
	model.dancer.stop()
	model.hero.player.stop(true)
	model.start("", [], 0.0)
	model.is_unknown = false
	_depth -= 3


func _step(model: Model) -> void:
	var seconds := TICK * _random.randi_range(1, 8)
	var player := model.hero.player
	model.dancer.advance(seconds)
	if model.clip and not model.is_paused:
		player.advance(seconds)
	if model.is_unknown or model.is_paused:
		return
	var was_blend := model.fade > 0.0
	model.time += seconds
	model.fade -= seconds
	check_eq(model.dancer.is_playing(), not model.dance.is_empty(), "dancing")
	var shown := model.clip
	if model.dance:
		check_near(model.dancer.get_beat(), model.time / BEAT)
		shown = model.dance[floori(model.time / BEAT) % model.dance.size()]
		was_blend = was_blend or fmod(model.time, BEAT) < BEAT / 2.0
	elif model.clip:
		var length := NumberedPacks.length(model.clip)
		var position := fmod(model.time, length) if model.loops else minf(model.time, length)
		check_near(player.current_animation_position, position, 0.001, model.clip)
		if not model.loops and model.time >= length:
			model.start("", [], 0.0)
	check_eq(player.is_playing(), model.clip != "" or not model.dance.is_empty(), "playing " + model.clip)
	if shown and not was_blend:
		_verified += 1
		check_near(model.hero.turn_of("Head"), NumberedPacks.head_in(shown, model.hero), 0.002, shown)


func _play(model: Model) -> void:
	var clip := _any_clip()
	var blend: float = _pick([0.0, 0.0, 0.125, 0.25])
	var loops := _random.randf() < 0.8
	# A player goes on from where it was in a clip that it has kept.
	if model.hero.player.assigned_animation.trim_suffix(" (once)") != clip or (loops and model.loops and model.clip):
		model.start(clip, [], blend)
		model.loops = loops
		check(model.hero.catalog.play(clip, blend) if loops else model.hero.catalog.play_once(clip, blend))


func _add(model: Model) -> void:
	for count in _pick([1, 1, 1, 12]):
		check(model.hero.catalog.add_clip(_any_clip()) != "")


func _dance(model: Model) -> void:
	var number := _random.randi_range(0, DANCES)
	if number < DANCES:
		model.start("", _dances[number], BEAT)
		check(model.dancer.play(str(number)))
	elif model.dance:
		model.start("", [], 0.0)
		model.dancer.stop()


func _pause(model: Model) -> void:
	if model.clip:
		model.is_paused = not model.is_paused
		model.fade += 0.25
		if model.is_paused:
			model.hero.player.pause()
		else:
			model.hero.player.play(&"", 0.0)


func _release(model: Model) -> void:
	var pack: String = _pick(NumberedPacks.PACKS)
	if model.uses(pack):
		model.start("", [], 0.0)
	model.hero.catalog.release_pack(pack)


func _ask(model: Model) -> void:
	var catalog := model.hero.catalog
	var clip := _any_clip()
	match _random.randi_range(0, 4):
		0:
			check_near(catalog.get_clip(clip).length, NumberedPacks.length(clip))
		1:
			check(catalog.has_clip(clip) and clip in catalog.list_clips(clip.get_slice("/", 0)))
		2:
			var baked := baker_for(catalog).bake([{"mask": "head", "clip": clip}, {"clip": _any_clip()}])
			check_near(turn_in(baked, "Head", 0.1), NumberedPacks.head_in(clip, model.hero), 0.002)
		3:
			check(catalog.preload_pack(_pick(NumberedPacks.PACKS)))
		4:
			check_near(catalog.get_root_motion().origin, Vector3.ZERO)


func _reconfigure(model: Model) -> void:
	match _random.randi_range(0, 2):
		0:
			model.hero.catalog.refresh()
		1:
			model.hero.catalog.include_root_motion = _random.randf() < 0.5
		2:
			check_eq(model.dancer.library.get_errors(), [])
			model.dancer.library.poll()


func _spawn(original: Model) -> void:
	if _models.size() >= MOST_CHARACTERS:
		return
	var model := Model.new()
	if original and _random.randf() < 0.7:
		model.hero = original.hero.twin()
		model.dancer = model.hero.get_node("Dancer")
	else:
		model.hero = Figure.new()
		model.hero.catalog.extra_packs = NumberedPacks.paths(model.hero)
		model.dancer = dancer_for(model.hero, FOLDER)
	add_child(model.hero)
	_models.append(model)
	var player := model.hero.player
	var handle := _on_signal.bind(model)
	for source: Signal in [player.caches_cleared, player.animation_list_changed, model.dancer.finished]:
		source.connect(handle)
	for source: Signal in [player.animation_started, player.animation_finished, player.current_animation_changed]:
		source.connect(handle.unbind(1))
	for source: Signal in [model.dancer.beat, model.dancer.move_started, model.hero.catalog.pack_loaded]:
		source.connect(handle.unbind(1))


func _on_signal(model: Model) -> void:
	model.busy += 1
	_handle()
	model.busy -= 1


func _free(model: Model) -> void:
	_models.erase(model)
	_depth += 3
	model.hero.free()
	_depth -= 3


func _write_dances() -> void:
	for number in DANCES:
		var clips := range(_pick([1, 2, 5, 30])).map(func(_move: int) -> String: return _any_clip())
		var moves := []
		for clip: String in clips:
			var is_layered := _random.randf() < 0.3
			moves.append({"duration": BEAT}.merged({"layers": [{"clip": clip}]} if is_layered else {"clip": clip}))
		write("%s/%d.json" % [FOLDER, number], JSON.stringify({"bpm": 60.0 / BEAT, "moves": moves}))
		_dances.append(clips)


func _any_clip() -> String:
	return NumberedPacks.reference_at(_random.randi_range(0, 209))


func _pick(choices: Array) -> Variant:
	return choices[_random.randi_range(0, choices.size() - 1)]
