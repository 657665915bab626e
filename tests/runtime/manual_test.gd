extends "runtime_suite.gd"
## Runs each script in res://examples on a character that has the nodes that the manual speaks of.


func test_each_example_runs_without_an_error() -> void:
	DirAccess.make_dir_recursive_absolute("user://mods")
	DirAccess.copy_absolute("res://.mods/Walk.fbx", "user://mods/Walk.fbx")
	for file in ResourceLoader.list_directory("res://examples"):
		print(file)
		var script: GDScript = load("res://examples/" + file)
		if not check(script.can_instantiate(), file):
			continue
		var character := _character()
		if character.is_class(script.get_instance_base_type()):
			character.set_script(script)
		add(character)
		if character.has_method("example"):
			await character.example()
		await get_tree().process_frame
		character.queue_free()


func _character() -> Node:
	var character: Node = load(Figure.MANNEQUIN).instantiate()
	for node: Node in [AnimationPlayer.new(), AnimationTree.new(), ClipCatalog.new()]:
		character.add_child(node, true)
	character.get_node("ClipCatalog").player = character.get_node("AnimationPlayer")
	return character
