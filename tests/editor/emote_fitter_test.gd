extends "res://tests/harness/suite.gd"

const CAPTURE := "res://march"


func test_cancelling_writes_nothing():
	var fitter = EmoteFitter.new()
	check(fitter.start(CAPTURE, {"out": "user://never.json"}))
	check(not fitter.start(CAPTURE, {}), "one at a time")
	fitter.cancel()
	var result = await fitter.finished
	check_eq([result.ok, result.cancelled, fitter.is_running()], [false, true, false])
	check(not FileAccess.file_exists("user://never.json"))
	check(not FileAccess.file_exists(CAPTURE + "/rig.json"))


func test_a_fitter_may_be_freed_while_it_works():
	var fitter = EmoteFitter.new()
	fitter.start(CAPTURE, {})
	var reference = weakref(fitter)
	fitter = null
	await get_tree().process_frame
	check_eq(reference.get_ref(), null)


func test_a_background_fit_reports_its_progress():
	var fitter = EmoteFitter.new()
	var fractions = []
	fitter.progress.connect(fractions.append)
	fitter.start(CAPTURE, {})
	var result = await fitter.finished
	check_eq([result.ok, result.period, result.residuals.size(), result.poor_ticks], [true, 8, 8, []])
	check(fractions.any(func(fraction): return fraction > 0.0 and fraction < 1.0))


func test_a_second_fit_finishes_the_stored_measurement():
	var stored = FileAccess.get_file_as_string(CAPTURE + "/rig.json")
	var marked = stored.replace('"period": 8.0', '"period": null')
	FileAccess.open("user://rig.json", FileAccess.WRITE).store_string(marked)
	var options = {"out": "user://hup.json", "title": "Hup", "rig": "user://rig.json"}
	var result = EmoteFitter.new().fit(CAPTURE, options)
	check_eq(result.period, 0, "the rig file was believed")
	check_eq(FileAccess.get_file_as_string("user://hup.json"), result.json)
	check_eq(JSON.parse_string(result.json).name, "Hup")


func test_only_its_own_emote_is_replaced_without_force():
	check(EmoteFitter.new().fit(CAPTURE, {"out": "user://hup.json", "title": "Again"}).ok)
	var before = FileAccess.get_file_as_string("res://handstand.json")
	check("set force" in EmoteFitter.new().fit(CAPTURE, {"out": "res://handstand.json"}).error)
	check_eq(FileAccess.get_file_as_string("res://handstand.json"), before)
	var forced = EmoteFitter.new().fit(CAPTURE, {"out": "res://handstand.json", "force": true})
	check_eq(FileAccess.get_file_as_string("res://handstand.json"), forced.json)


func test_mistakes_come_back_as_errors():
	for mistake in [
		["res://nowhere", {}, "nowhere: it does not exist"],
		[CAPTURE, {"symetric": true}, '"symetric" is not an option'],
		[CAPTURE, {"ticks": "all"}, "the option ticks cannot be all"],
		[CAPTURE, {"ticks": Vector2i(3, 99)}, "it has the ticks 0:12"],
		[CAPTURE, {"skin": "res://none.png"}, "none.png: it cannot be read"],
		[CAPTURE, {"refit": 50}, "tick 50 was not measured"],
	]:
		var result = EmoteFitter.new().fit(mistake[0], mistake[1])
		check(not result.ok and mistake[2] in result.error, result.error)


func test_recording_needs_a_window():
	var recorder = add(EmoteRecorder.new())
	recorder.record(PackedScene.new(), "user://frames", {})
	check("needs a window" in await recorder.finished)
