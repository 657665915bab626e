@tool
extends EditorPlugin
## Keeps the .import files of clips intact while Understudy's library is missing. With the library, it does nothing.

## Not preloaded: Godot reloads this script as the add-on is removed, and crashes on a preloaded script that is gone.
const STAND_IN_IMPORTER := "res://addons/understudy/fallback/stand_in_importer.gd"
## The one .import file that Godot never rewrites. The library knows this text, and undoes the swap after a crash.
const PLACEHOLDER := '[remap]\nimporter="keep"\n'

var _importer: EditorImportPlugin
var _set_aside: Array[String] = []


func _enter_tree() -> void:
	if ClassDB.class_exists("RetargetImporter"):
		return
	push_warning(
		(
			"Understudy: its library is missing, so motion files give no new clips. Their options are kept. "
			+ "Install a release of the add-on for this platform, or run `cargo xtask build`."
		)
	)
	_importer = load(STAND_IN_IMPORTER).new()
	add_import_plugin(_importer)
	var file_system := EditorInterface.get_resource_filesystem()
	file_system.resources_reimporting.connect(_set_faulty_aside)
	file_system.resources_reimported.connect(_put_back)
	GDExtensionManager.extension_loaded.connect(_make_way_for_library)


func _exit_tree() -> void:
	_remove_importer()


func _make_way_for_library(_extension: GDExtension) -> void:
	if ClassDB.class_exists("RetargetImporter"):
		_remove_importer()


func _remove_importer() -> void:
	if _importer:
		remove_import_plugin(_importer)
		_importer = null


## Godot would replace an .import file that it cannot parse with a default one.
func _set_faulty_aside(paths: PackedStringArray) -> void:
	for path in paths:
		var sidecar := path + ".import"
		if _importer and _is_faulty(sidecar) and DirAccess.rename_absolute(sidecar, sidecar + ".aside") == OK:
			push_error("Understudy: %s: it cannot be parsed. Mend it. Until then, it is left as it is." % sidecar)
			FileAccess.open(sidecar, FileAccess.WRITE).store_string(PLACEHOLDER)
			_set_aside.append(path)


func _put_back(paths: PackedStringArray) -> void:
	for path in paths:
		if path in _set_aside:
			_set_aside.erase(path)
			DirAccess.rename_absolute(path + ".import.aside", path + ".import")


static func _is_faulty(sidecar: String) -> bool:
	var text := FileAccess.get_file_as_string(sidecar) if FileAccess.file_exists(sidecar) else ""
	if '"understudy' not in text:
		return false
	# The engine takes a file that ends in the middle of a value for a whole one, so see whether it gets past the end.
	var config := ConfigFile.new()
	return config.parse(text + "\n[end]\nreached=true\n") != OK or not config.has_section("end")
