extends "runtime_suite.gd"
## The stage's scenes, worked through their controls. There are 14 clips.

const DANCE := "res://steps/clap_stomp.json"


func test_the_showcase_pages_and_searches() -> void:
	var showcase := add(load("res://addons/understudy/stage/showcase.tscn").instantiate())
	check_eq(_playing(showcase).size(), 10)
	showcase.get_node("%Next").pressed.emit()
	check_eq([_playing(showcase).size(), showcase.get_node("%Status").text], [4, "Page 2 of 2, 14 of 14 clips"])
	showcase.get_node("%Search").text_changed.emit("walk MIXAMO")
	check_eq(_playing(showcase), ["mixamo/Walk"])
	showcase.get_node("%Search").text_changed.emit("[nothing")
	check_eq(_playing(showcase), [])


func test_the_test_bed_follows_edits_and_shows_mistakes() -> void:
	var bed := add(load("res://addons/understudy/stage/dance_bed.tscn").instantiate())
	var good := FileAccess.get_file_as_string(DANCE)
	# Whether beat 0 is already past depends on how long the first frame takes.
	while await bed.get_node("%Dancer").beat < 1:
		pass
	await get_tree().process_frame
	await get_tree().process_frame
	check(bed.get_node("%Beats").beat >= 1.0, "at beat %s" % bed.get_node("%Beats").beat)
	check("Clap stomp" in bed.get_node("%Move").text, bed.get_node("%Move").text)
	var mistakes := {"line 4": good.replace("120", "fast"), 'no clip "cc/Stamp"': good.replace("Stomp", "Stamp")}
	for cause: String in mistakes:
		expect_error(cause)
		await _edit(bed, mistakes[cause])
		check(cause in bed.get_node("%Errors").text and bed.get_node("%Dancer").is_playing(), cause)
	await _edit(bed, good.replace("4.0", "6.0"))
	check_eq([bed.get_node("%Errors").text, bed.get_node("%Dancer").get_length()], ["", 8.0])


func _edit(bed: Node, dance: String) -> void:
	write(DANCE, dance)
	for poll in 2:
		await bed.get_node("%Poll").timeout
		await get_tree().process_frame
		await get_tree().process_frame


func _playing(showcase: Node) -> Array:
	var figures := showcase.get_node("%Figures").get_children()
	return figures.map(func(shown: Node) -> String: return shown.catalog.player.current_animation)
