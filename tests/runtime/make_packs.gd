extends SceneTree
## Writes ready-made packs of each kind, as other people's tools would, for the runtime suites.

const PATH := "Armature/Skeleton3D"

var _skeleton: Skeleton3D


func _init() -> void:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file("res://addons/understudy/mannequin.glb", state)
	var scene := document.generate_scene(state)
	_skeleton = scene.get_node(PATH)

	var clips := {"Dance_Loop": _sway(["upperarm_l", "thigh_l"]), "Nod": _sway(["Head"]), "Crouch": _crouch(PATH, 1.0)}
	_add_player(scene, clips)
	state = GLTFState.new()
	document.append_from_scene(scene, state)
	document.write_to_filesystem(state, "res://animations/Glb.glb")

	for clip: String in ["RESET", "Idle", "Idle_Loop", "Walk_RM", "RollRootMotion", "Warm", "FOREARM"]:
		scene.get_node("Player").get_animation_library("").add_animation(clip, _sway(["spine_02"]))
	_add_player(scene, {"Second": _sway(["Head"])})
	var packed := PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, "res://animations/Scene.scn")

	var general := {"Crouch": _crouch("%GeneralSkeleton", 0.5), "Nod": _sway(["Head"], "%GeneralSkeleton")}
	ResourceSaver.save(_library(general), "res://animations/General.tres")
	ResourceSaver.save(_library({"Bow": _sway(["spine_01"])}), "res://elsewhere/bows.res")
	ResourceSaver.save(_library({"Clap": _sway(["Head"]), "Bow": _sway(["Head"])}), "res://elsewhere/clash/mixamo.res")
	ResourceSaver.save(_library({"Bow": _for_profile()}), "res://elsewhere/profile.res")
	_save_bytes("res://animations/mixamo/Walk.fbx", "res://elsewhere/walk_bytes.res")
	_save_bytes("res://animations/kevin/Basic@Moves.fbx", "res://elsewhere/moves_bytes.res")
	scene.free()
	quit()


## Each bone turns half a radian about its X axis at 0.5 s, and is back at 1 s.
func _sway(bones: Array[String], path := PATH) -> Animation:
	var clip := Animation.new()
	for bone in bones:
		var rest := _skeleton.get_bone_rest(_skeleton.find_bone(bone)).basis.get_rotation_quaternion()
		var track := clip.add_track(Animation.TYPE_ROTATION_3D)
		clip.track_set_path(track, "%s:%s" % [path, bone])
		for key in 3:
			clip.rotation_track_insert_key(track, key / 2.0, rest * Quaternion(Vector3.RIGHT, 0.5 * (key % 2)))
	return clip


## The hips sink to half their height at 1 s. Positions are keyed at this many units to the metre.
func _crouch(path: String, units: float) -> Animation:
	var clip := Animation.new()
	var rest := _skeleton.get_bone_rest(_skeleton.find_bone("pelvis")).origin * units
	clip.track_set_path(clip.add_track(Animation.TYPE_POSITION_3D), path + ":pelvis")
	clip.position_track_insert_key(0, 0.0, rest)
	clip.position_track_insert_key(0, 1.0, rest / 2.0)
	return clip


## As Godot imports a clip with a BoneMap: the left arm comes down, while the hips sink to 0.9 of their height.
func _for_profile() -> Animation:
	var profile := SkeletonProfileHumanoid.new()
	var clip := Animation.new()
	clip.track_set_path(clip.add_track(Animation.TYPE_POSITION_3D), "%GeneralSkeleton:Hips")
	clip.position_track_insert_key(0, 0.0, Vector3.UP)
	clip.position_track_insert_key(0, 1.0, Vector3.UP * 0.9)
	var arm := Basis.IDENTITY
	for bone: String in ["Hips", "Spine", "Chest", "UpperChest", "LeftShoulder", "LeftUpperArm"]:
		arm *= profile.get_reference_pose(profile.find_bone(bone)).basis
	var rest := profile.get_reference_pose(profile.find_bone("LeftUpperArm")).basis.get_rotation_quaternion()
	clip.track_set_path(clip.add_track(Animation.TYPE_ROTATION_3D), "%GeneralSkeleton:LeftUpperArm")
	clip.rotation_track_insert_key(1, 0.0, rest)
	clip.rotation_track_insert_key(1, 1.0, rest * Quaternion((arm.inverse() * Vector3.FORWARD).normalized(), PI / 3.0))
	return clip


func _library(clips: Dictionary) -> AnimationLibrary:
	var library := AnimationLibrary.new()
	for clip: String in clips:
		library.add_animation(clip, clips[clip])
	return library


func _add_player(scene: Node, clips: Dictionary) -> void:
	var player := AnimationPlayer.new()
	player.name = "Player"
	player.add_animation_library("", _library(clips))
	scene.add_child(player, true)
	player.owner = scene


## An export leaves source files out, so a game carries its stand-ins for mods inside resources.
func _save_bytes(from: String, to: String) -> void:
	var carrier := Resource.new()
	carrier.set_meta("bytes", FileAccess.get_file_as_bytes(from))
	ResourceSaver.save(carrier, to)
