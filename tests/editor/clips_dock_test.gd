@tool
extends "dock_suite.gd"
## A sitting at the Clips dock. Each test goes on from the one before.

const WALK := "res://animations/moves/Walk.fbx"
const CLAP := "res://animations/moves/[b]Clap.fbx"
const STOMP := "res://animations/moves/Stomp.fbx"


func test_a_new_project_is_offered_a_rig_and_a_folder() -> void:
	await open_dock("Clips")
	await click("Create Folder")
	await settle()
	check(DirAccess.dir_exists_absolute("res://animations") and not widget("Create Folder").is_visible_in_tree())
	await choose("Choose Character", "res://addons/understudy/mannequin.glb")
	await settle()
	check(not widget("Choose Character").is_visible_in_tree())


func test_clips_are_listed_searched_and_copied() -> void:
	await drop({"clips/mixamo/Walk.fbx": WALK, "clips/mixamo/Clap.fbx": CLAP, "clips/cc/Stomp.fbx": STOMP})
	check_eq(_listed(), ["Stomp", "Walk", "b_Clap"])
	await type("Search", "WAL mov")
	check_eq(_listed(), ["Walk"])
	await _select("Walk")
	await click("Copy")
	check_eq(DisplayServer.clipboard_get(), "moves/Walk")
	await type("Search", "")


func test_the_report_tells_how_a_file_was_read() -> void:
	await _select("Stomp")
	for part: String in ["Reallusion", "Rest pose", "Limb error", "Foot slide", "cm in the floor", "0_T-Pose"]:
		check(part in widget("Report").get_parsed_text(), part)
	await _select("b_Clap")
	check(CLAP in widget("Report").get_parsed_text())


func test_the_character_and_the_source_follow_the_scrubber() -> void:
	await _select("Walk")
	await click("Play")
	var skeleton: Skeleton3D = dock.find_children("*", "Skeleton3D", true, false)[0]
	var sticks: MultiMesh = dock.find_children("*", "MultiMeshInstance3D", true, false)[0].multimesh
	var poses := []
	for time: float in [0.0, 0.5]:
		widget("Scrubber").value = time
		await frames(3)
		poses.append([skeleton.get_bone_pose_rotation(skeleton.find_bone("thigh_l")), sticks.get_instance_transform(15)])
	check(poses[0][0].angle_to(poses[1][0]) > 0.3 and poses[0][1] != poses[1][1])


func test_the_body_and_its_contacts_are_drawn_when_asked_for() -> void:
	var lines: ArrayMesh = dock.find_child("BodyOverlay", true, false).mesh
	check_eq(lines.get_surface_count(), 0)
	await click("Body")
	await frames(2)
	var points: PackedVector3Array = lines.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	var colours: PackedColorArray = lines.surface_get_arrays(0)[Mesh.ARRAY_COLOR]
	var on_floor := range(points.size()).filter(func(at): return colours[at].a == 1.0 and points[at].y < 0.04)
	check(not on_floor.is_empty(), "a planted foot is marked")
	check_near(lines.get_aabb().end.y, 1.77, 0.05, "the top of the head")
	await click("Body")
	await frames(2)
	check_eq(lines.get_surface_count(), 0)


func test_a_role_is_corrected_applied_to_the_folder_and_undone() -> void:
	await _open_tab("Roles")
	var table: Tree = widget("Role table")
	var head := table.get_root().get_child(5)
	check_eq([head.get_text(0), _bone_in(head)], ["Head", "mixamorig∶Head"])
	table.scroll_to_item(head)
	head.select(1)
	await frames(2)
	table.edit_selected(true)
	var menu: PopupMenu = table.find_children("*", "PopupMenu", false, false).back()
	menu.id_pressed.emit(head.get_text(1).split(",").find("mixamorig∶Neck"))
	menu.hide()
	await until_studied()
	check_eq(_option(WALK, "roles"), {"Head": "mixamorig:Neck"})
	check_eq(table.get_root().get_child(5).get_text(2), "1.0, your choice")

	imported.clear()
	await click("Apply to Folder")
	await check_status("Other files corrected: 1. Left alone, for lack of those bones: 1")
	await settle()
	check_eq([imported, _option(CLAP, "roles")], [[CLAP], {"Head": "mixamorig:Neck"}])
	for path: String in [CLAP, WALK]:
		await _undo()
		check_eq(_option(path, "roles"), {})
	check_eq(_bone_in(table.get_root().get_child(5)), "mixamorig∶Head")


func test_the_loop_and_the_root_motion_are_shown_set_and_undone() -> void:
	check_eq([widget("Loop").text, widget("Root motion").text], ["auto (linear)", "project (in_place)"])
	check_eq(widget("Speed").text, "%.2f m/s" % _walk().get_meta("stride_velocity").length())
	widget("Loop").select(2)
	widget("Loop").item_selected.emit(2)
	await until_studied()
	check_eq([_option(WALK, "loop_mode"), _walk().loop_mode], ["none", Animation.LOOP_NONE])
	await _undo()
	check_eq([_option(WALK, "loop_mode"), widget("Loop").text], ["auto", "auto (linear)"])


func test_a_segment_is_drawn_renamed_and_undone() -> void:
	var strip := widget("Segments").get_global_rect()
	var at := func(share: float) -> Vector2: return strip.position + strip.size * Vector2(share, 0.5)
	await drag(at.call(0.2), at.call(0.7))
	await until_studied()
	check_eq(_listed(), ["Move_1", "Stomp", "b_Clap"])
	check_near(_option(WALK, "segments")[0].start, 0.2, 0.02)
	await drag(at.call(0.7), at.call(0.9))
	await until_studied()
	check_near(_option(WALK, "segments")[0].end, 0.9, 0.02)

	press(at.call(0.5), true, true)
	press(at.call(0.5), false)
	await frames(3)
	await type("Segment name", "Stride")
	widget("Search").grab_focus()
	await until_studied()
	check_eq(_listed(), ["Stomp", "Stride", "b_Clap"])
	for edit in 3:
		await _undo()
	check_eq([_listed(), _option(WALK, "segments")], [["Stomp", "Walk", "b_Clap"], []])
	await _select("Walk")


func test_a_long_name_keeps_its_end() -> void:
	var long := "res://animations/moves/%sLeft.fbx" % "Running".repeat(12)
	await drop({"clips/mixamo/Walk.fbx": long})
	check(_listed()[0].begins_with("…") and _listed()[0].ends_with("RunningLeft"), _listed()[0])
	DirAccess.remove_absolute(long)
	await drop({})


func test_events_are_added_survive_a_reimport_and_are_removed() -> void:
	await _open_tab("Events")
	await click("Add at Playhead")
	await check_status("The event has no name")
	await type("Event name", "plant")
	await click("Add at Playhead")
	await until_studied()
	widget("Kind").select(1)
	await type("Arguments", "'left', 2")
	await click("Add at Playhead")
	await until_studied()
	await change_setting("understudy/clips/root_motion", "keep")
	var clip := _walk()
	check_eq(clip.get_marker_time("plant"), 0.5)
	check_eq(clip.method_track_get_params(clip.get_track_count() - 1, 0), ["left", 2])

	await until_studied()
	widget("Event list").select(0)
	widget("Event list").item_selected.emit(0)
	await frames(2)
	await click("Remove")
	await until_studied()
	check_eq([_walk().has_marker("plant"), widget("Event list").item_count], [false, 1])


func test_a_pack_is_exported_and_a_clip_becomes_an_emote() -> void:
	await choose("Export Pack", "res://moves.glb")
	await check_status("Saved res://moves.glb")
	await settle()
	var scene: Node = add(load("res://moves.glb").instantiate())
	check_eq(scene.get_node("AnimationPlayer").get_animation_list(), ["Stomp", "Walk", "b_Clap"])
	check_eq(scene.get_node("Armature/Skeleton3D").get_bone_count(), 65)
	await choose("As Emote", "res://walk.json")
	await check_status("Saved res://walk.json")
	check(JSON.parse_string(FileAccess.get_file_as_string("res://walk.json")).emote.isLoop)


func test_a_pack_has_the_paths_of_its_character() -> void:
	var rig: Node = load("res://addons/understudy/mannequin.glb").instantiate()
	rig.scene_file_path = ""
	rig.get_node("Armature").name = "Rig"
	var packed := PackedScene.new()
	packed.pack(rig)
	rig.free()
	ResourceSaver.save(packed, "res://rig.scn")
	ProjectSettings.set_setting("understudy/clips/target_rig", "res://rig.scn")
	await settle()
	await _select("Walk")
	await choose("Export Pack", "res://rigged.glb")
	await check_status("Saved res://rigged.glb")
	await settle()
	var player: AnimationPlayer = add(load("res://rigged.glb").instantiate()).get_node("AnimationPlayer")
	check_eq(player.get_animation("Walk").track_get_path(0).get_concatenated_names(), "Rig/Skeleton3D")


func test_a_file_that_failed_says_why() -> void:
	await settle()
	expect_error("Still.fbx: it was exported without motion")
	expect_error("Error importing")
	await drop({"odd/NoMotion.fbx": "res://animations/Still.fbx"})
	await _select("Still.fbx")
	check("exported without motion" in widget("Report").get_parsed_text() and widget("Copy").disabled)


func _items() -> Array[TreeItem]:
	var items: Array[TreeItem] = []
	for pack: TreeItem in widget("Packs").get_root().get_children():
		items.append_array(pack.get_children())
	return items


func _listed() -> Array:
	return _items().map(func(item: TreeItem) -> String: return item.get_text(0))


func _select(clip: String) -> void:
	_items()[_listed().find(clip)].select(0)
	await until_studied()


func _open_tab(title: String) -> void:
	widget(title).show()
	await frames(2)


func _undo() -> void:
	var history: EditorUndoRedoManager = Engine.get_singleton("EditorInterface").get_editor_undo_redo()
	history.get_history_undo_redo(EditorUndoRedoManager.GLOBAL_HISTORY).undo()
	await until_studied()


func _bone_in(row: TreeItem) -> String:
	return row.get_text(1).split(",")[int(row.get_range(1))]


func _option(path: String, option: String) -> Variant:
	var sidecar := ConfigFile.new()
	sidecar.load(path + ".import")
	return sidecar.get_value("params", option)


func _walk() -> Animation:
	return ResourceLoader.load(WALK, "", ResourceLoader.CACHE_MODE_IGNORE).get_animation("Walk")
