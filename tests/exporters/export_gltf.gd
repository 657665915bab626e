extends SceneTree
## Saves imported scenes as glTF. The arguments are pairs of a scene and the file to write.


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	for at: int in range(0, arguments.size(), 2):
		var scene: Node = (load(arguments[at]) as PackedScene).instantiate()
		var document: GLTFDocument = GLTFDocument.new()
		var state: GLTFState = GLTFState.new()
		if document.append_from_scene(scene, state) != OK or document.write_to_filesystem(state, arguments[at + 1]) != OK:
			push_error("%s cannot be exported" % arguments[at])
		scene.free()
	quit()
