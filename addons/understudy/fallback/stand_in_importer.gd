@tool
extends EditorImportPlugin
## Answers to the name of Understudy's importer, so that Godot writes each .import file back with the options it had.


func _get_importer_name() -> String:
	return "understudy.retarget"


func _get_visible_name() -> String:
	return "Understudy Clips (library missing)"


## None, so that it takes no new file.
func _get_recognized_extensions() -> PackedStringArray:
	return []


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "AnimationLibrary"


func _get_preset_name(_preset: int) -> String:
	return ""


func _get_import_options(path: String, _preset: int) -> Array[Dictionary]:
	var options: Array[Dictionary] = []
	var sidecar := ConfigFile.new()
	if sidecar.load(path + ".import") == OK and sidecar.has_section("params"):
		for option in sidecar.get_section_keys("params"):
			options.append({"name": option, "default_value": sidecar.get_value("params", option)})
	return options


## Clips from an earlier import stay. Otherwise the library is empty, so that scenes which refer to it still open.
func _import(_source: String, save_path: String, _options: Dictionary, _variants: Array, _files: Array) -> Error:
	_forget_import_history(save_path.get_base_dir().get_base_dir())
	var result := save_path + ".res"
	return OK if FileAccess.file_exists(result) else ResourceSaver.save(AnimationLibrary.new(), result)


## Godot now takes the file for imported. Without its history, Understudy imports it again once the library is back.
static func _forget_import_history(project_data: String) -> void:
	var history := project_data.path_join("understudy/imports")
	if DirAccess.dir_exists_absolute(history):
		for record in DirAccess.get_files_at(history):
			DirAccess.remove_absolute(history.path_join(record))
