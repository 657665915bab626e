@tool
extends "res://tests/harness/suite.gd"
## The base of suites that change the project under a running editor.

## Hidden from the editor. Files wait here until a test drops them.
const INCOMING := "res://.incoming"
const QUIET_FRAMES := 10

## Every file that the editor has imported since a test last cleared this.
var imported: Array[String] = []
var file_system: EditorFileSystem = Engine.get_singleton("EditorInterface").get_resource_filesystem()

var _batches := 0

@onready var _progress: Control = get_tree().root.find_children("*", "ProgressDialog", true, false)[0]


func _ready() -> void:
	file_system.resources_reimporting.connect(_on_reimporting)
	file_system.resources_reimported.connect(_on_reimported)


## Copies files from INCOMING to their places in the project, and waits for the editor to take them in.
func drop(places: Dictionary[String, String]) -> void:
	for file in places:
		DirAccess.make_dir_recursive_absolute(places[file].get_base_dir())
		DirAccess.copy_absolute(INCOMING.path_join(file), places[file])
	file_system.scan()
	await settle()


func change_setting(setting: String, value: Variant) -> void:
	ProjectSettings.set_setting(setting, value)
	await settle()


## Waits until nothing is being scanned or imported. Frames pass during both.
func settle() -> void:
	var quiet := 0
	while quiet < QUIET_FRAMES:
		await get_tree().process_frame
		quiet = 0 if _is_busy() else quiet + 1


## What the Scene dock shows for a child of the edited scene's root.
func warnings_of(node: Node) -> String:
	# The dock looks again half a second after a change.
	await get_tree().create_timer(0.6).timeout
	await settle()
	var dock := EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	var tips := ""
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		for item: TreeItem in tree.get_root().get_children() if tree.get_root() else []:
			for button in item.get_button_count(0) if item.get_text(0) == node.name else 0:
				tips += item.get_button_tooltip_text(0, button).replace("\n", " ")
	return tips


## Between a scan and its batch, only the progress dialog shows that the editor is at work.
func _is_busy() -> bool:
	return _batches > 0 or file_system.is_scanning() or _progress.visible


func _on_reimporting(_paths: PackedStringArray) -> void:
	_batches += 1


func _on_reimported(paths: PackedStringArray) -> void:
	_batches -= 1
	imported.append_array(paths)
