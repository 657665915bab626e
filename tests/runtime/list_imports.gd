extends SceneTree
## Prints what each FBX and BVH file in the project, and each motion file in the clip folder, loads as.


func _init() -> void:
	_list("res://")
	quit()


func _list(folder: String) -> void:
	for file in DirAccess.get_files_at(folder):
		var ending := file.get_extension().to_lower()
		if ending in ["fbx", "bvh"] or ending in ["glb", "vrma", "json"] and folder.begins_with("res://animations"):
			print(folder.path_join(file), " gives ", _describe(folder.path_join(file)))
	for subfolder in DirAccess.get_directories_at(folder):
		_list(folder.path_join(subfolder))


func _describe(path: String) -> String:
	var sidecar := ConfigFile.new()
	if sidecar.load(path + ".import") != OK or not sidecar.has_section_key("remap", "path"):
		return "failed"
	var resource := load(path)
	if resource is PackedScene:
		return "scene"
	var names: Array[StringName] = resource.get_animation_list()
	var moved: String = resource.get_animation(names[0]).track_get_path(0).get_concatenated_names()
	return "%s on %s" % [" ".join(names), moved]
