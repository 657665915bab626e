extends "runtime_suite.gd"
## Ten thousand of each thing leave no more objects, and no more memory in use, than the first thousand did.

const ROUNDS := 10_000
const WARM_UP := 1000
## Under 120 bytes a round.
const ALLOWED_KILOBYTES := 1024


func test_lookups() -> void:
	var catalog := figure().catalog
	var clips := catalog.list_clips()
	await _check_steady(func(turn: int) -> bool: return catalog.get_clip(clips[turn % clips.size()]) != null)


func test_bakes() -> void:
	var baker := baker_for(figure().catalog)
	var layers := [{"mask": "upper", "clip": "Scene/Nod"}, {"mask": "lower", "clip": "mixamo/Walk"}]
	await _check_steady(func(turn: int) -> bool: return baker.bake(layers, 0.1 + turn * 1e-6) != null)


func test_pack_reloads() -> void:
	var catalog := figure().catalog
	await _check_steady(
		func(_turn: int) -> bool:
			catalog.release_pack("Named")
			return catalog.play("Named/Bow")
	)


func test_dance_reloads() -> void:
	var dancer: DancePlayer = add(DancePlayer.new())
	dancer.process_mode = Node.PROCESS_MODE_DISABLED
	dancer.catalog = figure().catalog
	dancer.library = DanceLibrary.new()
	dancer.library.folder = "user://leaks"
	await _check_steady(
		func(turn: int) -> bool:
			write("user://leaks/a.json", '{"bpm": %s, "moves": [{"clip": "Scene/Nod"}]}' % (100 + turn / 100.0))
			var has_changed := dancer.library.poll().size() == 1
			dancer.advance(0.1)
			return has_changed and (dancer.is_playing() or dancer.play("a"))
	)


func _check_steady(action: Callable) -> void:
	var before: Vector2i
	var failures := 0
	for turn in WARM_UP + ROUNDS:
		if turn % 100 == 0:
			# Deferred calls wait for the end of a frame.
			await get_tree().process_frame
		if turn == WARM_UP:
			before = _in_use()
		failures += 0 if action.call(turn) else 1
	await get_tree().process_frame
	var growth := _in_use() - before
	check_eq([failures, growth.x], [0, 0], "failures and new objects")
	check(growth.y < ALLOWED_KILOBYTES, "memory grew by %d kB" % growth.y)


## Objects and kilobytes. Godot does not count the extension's own memory, but Linux does.
func _in_use() -> Vector2i:
	var kilobytes := int(OS.get_static_memory_usage() / 1024.0)
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("RssAnon:"):
			kilobytes = line.to_int()
	return Vector2i(int(Performance.get_monitor(Performance.OBJECT_COUNT)), kilobytes)
