extends SceneTree
## Plays packs on their characters, without the add-on, and writes where the bones go to res://played.json.
## The arguments are pairs of a character and a pack.

const SAMPLES: int = 5


func _process(_delta: float) -> bool:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var results: Array[Dictionary] = []
	for at: int in range(0, arguments.size(), 2):
		results.append(_play(arguments[at], arguments[at + 1]))
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	return true


func _play(character_path: String, pack_path: String) -> Dictionary:
	var character: Node = (load(character_path) as PackedScene).instantiate()
	var pack: Node = (load(pack_path) as PackedScene).instantiate()
	var player: AnimationPlayer = pack.get_node("AnimationPlayer")
	var clip_name: String = player.get_animation_list()[0]
	var clip: Animation = player.get_animation(clip_name)
	var result: Dictionary = {"missed_tracks": _missed_tracks(clip, character), "poses": []}
	if result.missed_tracks.is_empty():
		var skeleton: Skeleton3D = character.get_node(String(clip.track_get_path(0).get_concatenated_names()))
		root.add_child(character)
		player.owner = null
		player.reparent(character)
		player.play(clip_name)
		for sample: int in SAMPLES:
			player.seek(clip.length * sample / SAMPLES, true)
			result.poses.append(_joints(skeleton))
	character.free()
	pack.free()
	return result


func _missed_tracks(clip: Animation, character: Node) -> PackedStringArray:
	var missed: PackedStringArray = []
	for track: int in clip.get_track_count():
		var path: NodePath = clip.track_get_path(track)
		var skeleton: Skeleton3D = character.get_node_or_null(String(path.get_concatenated_names())) as Skeleton3D
		if skeleton == null or skeleton.find_bone(path.get_concatenated_subnames()) < 0:
			missed.append(String(path))
	return missed


func _joints(skeleton: Skeleton3D) -> Dictionary:
	var joints: Dictionary = {}
	for bone: int in skeleton.get_bone_count():
		var place: Vector3 = skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
		joints[skeleton.get_bone_name(bone)] = [place.x, place.y, place.z]
	return joints
