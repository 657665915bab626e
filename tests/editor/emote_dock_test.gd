@tool
extends "dock_suite.gd"

const SCENE := """[gd_scene format=3]
[sub_resource type="Animation" id="march"]
length = 0.4
loop_mode = 1
tracks/0/type = "value"
tracks/0/path = NodePath("Figure:time")
tracks/0/keys = {"times": PackedFloat32Array(0, 0.4), "update": 0, "values": [0.05, 0.45]}
[sub_resource type="AnimationLibrary" id="library"]
_data = {"March": SubResource("march"), "Second": SubResource("march")}
[node name="Parade" type="Node3D"]
[node name="Figure" type="BlockFigure" parent="."]
position = Vector3(3, 1, -2)
emote = "res://animations/emotes/March.emote.json"
[node name="Player" type="AnimationPlayer" parent="."]
libraries/ = SubResource("library")
"""


func test_mistakes_show_in_place():
	await open_dock("Emotes")
	check(widget("Save").disabled)
	await click("Fit")
	await check_status("There is no capture yet")
	await choose("Choose a capture", "res://animations")
	await check_status("Its camera is unknown")
	await click("Fit")
	await check_status("it has no frames")


func test_a_scene_is_recorded_and_fitted():
	FileAccess.open("res://parade.tscn", FileAccess.WRITE).store_string(SCENE)
	await choose("Record", "res://parade.tscn")
	dialog().get_ok_button().pressed.emit()
	await frames(3)
	await check_status("It has 12 ticks from 10 views")
	check_eq(widget("Capture").text, "res://captures/March")
	await click("Fit")
	await click("Cancel")
	await check_status("cancelled")
	await click("Fit")
	await check_status("Fitted a loop of 8 ticks")
	check("But" not in widget("Status").text)
	check(widget("Outlines").texture != null)


func test_finishing_options_apply_at_once():
	var before = widget("Status").text
	widget("Tolerance").value = 8.0
	await frames(2)
	check(widget("Status").text != before and widget("Status").text.begins_with("Fitted"))
	widget("Tolerance").value = 1.0
	await click("Refit Tick")
	await check_status("Fitted a loop of 8 ticks")


func test_a_bare_name_gets_the_emotes_ending_and_a_bedrock_name_keeps_its_own():
	await save_as("Save", "wave")
	await check_status("wave.emote.json")
	check_eq(JSON.parse_string(FileAccess.get_file_as_string("res://wave.emote.json")).name, "wave")
	await settle()
	await save_as("Save", "wave.animation.json")
	await check_status("wave.animation.json.")
	check("animations" in JSON.parse_string(FileAccess.get_file_as_string("res://wave.animation.json")))
	await settle()


func test_the_saved_emote_has_the_scenes_angles():
	await type("Title", "[b]Hup")
	await choose("Save", "res://hup.json")
	await check_status("Saved res://hup.json")
	var saved = JSON.parse_string(FileAccess.get_file_as_string("res://hup.json"))
	check_eq(saved.name, "[b]Hup")
	for known in [[1, "rightArm", "pitch", -70], [5, "rightArm", "pitch", 30], [1, "leftLeg", "bend", 70]]:
		var move = saved.emote.moves.filter(func(other): return other.tick == known[0])[0]
		check_near(rad_to_deg(move[known[1]][known[2]]), known[3], 2.5, str(known))


func test_any_emote_opens_and_is_saved_as_a_clip():
	await settle()
	await choose("Open", "res://handstand.json")
	await check_status("Opened")
	await choose("Save as Clip", "res://animations/Handstand.res")
	await check_status("Saved")
	check_eq(load("res://animations/Handstand.res").get_animation_list(), ["Handstand"])


func test_the_editor_may_quit_in_the_middle_of_a_fit():
	await settle()
	widget("To").value = 7
	await click("Fit")
	check(widget("Cancel").visible)
