@tool
extends Node3D
## A character with a catalog, and a player that is stepped by hand.

const MANNEQUIN := "res://addons/understudy/mannequin.glb"

var body: Node3D
var skeleton: Skeleton3D
var player: AnimationPlayer
var catalog: ClipCatalog


## Without a scene, it is empty.
func _init(scene := MANNEQUIN) -> void:
	if scene.is_empty():
		return
	player = AnimationPlayer.new()
	catalog = ClipCatalog.new()
	body = load(scene).instantiate()
	skeleton = body.find_children("*", "Skeleton3D")[0]
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	body.add_child(player, true)
	add_child(body)
	catalog.player = player
	add_child(catalog, true)


## A `duplicate()` of the character, in a figure that is not in the tree yet.
func twin() -> Node3D:
	var copy: Node3D = get_script().new("")
	var parts := duplicate(DUPLICATE_SIGNALS | DUPLICATE_GROUPS)
	for part: String in ["body", "skeleton", "player", "catalog"]:
		copy.set(part, parts.get_node(get_path_to(get(part))))
	for child in parts.get_children():
		child.reparent(copy, false)
	parts.free()
	return copy


## Shows one moment of a clip.
func pose(clip: Animation, time: float) -> void:
	player.stop(true)
	if player.has_animation_library(""):
		player.remove_animation_library("")
	var library := AnimationLibrary.new()
	library.add_animation("posed", clip)
	player.add_animation_library("", library)
	player.play("posed")
	player.seek(time, true)


func at(bone: String) -> Vector3:
	return placement(bone).origin


func placement(bone: String) -> Transform3D:
	return skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone(bone))


func direction(from: String, to: String) -> Vector3:
	return at(from).direction_to(at(to))


func turn_of(bone: String) -> Quaternion:
	return skeleton.get_bone_pose_rotation(skeleton.find_bone(bone))


func rest(bone: String) -> Transform3D:
	return skeleton.get_bone_rest(skeleton.find_bone(bone))
