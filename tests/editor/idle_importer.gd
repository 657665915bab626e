@tool
extends EditorImportPlugin
## Takes every FBX and writes an empty file. It shows what the editor spends whatever the importer.


func _get_importer_name() -> String:
	return "idle"


func _get_visible_name() -> String:
	return "Idle"


func _get_recognized_extensions() -> PackedStringArray:
	return ["fbx"]


func _get_save_extension() -> String:
	return "nothing"


func _get_resource_type() -> String:
	return "Resource"


func _get_priority() -> float:
	return 2.0


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _import(_source: String, save_path: String, _options: Dictionary, _variants: Array, _files: Array) -> Error:
	return FileAccess.open(save_path + ".nothing", FileAccess.WRITE).get_error()
