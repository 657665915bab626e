@tool
extends "editor_suite.gd"
## Setting a character up in the editor. Each test goes on from the one before.

const SCENE := "res://hero.tscn"


func test_the_inspector_says_what_was_found_and_takes_corrections() -> void:
	await settle()
	EditorInterface.open_scene_from_path(SCENE)
	await settle()
	var locomotion: Locomotion = EditorInterface.get_edited_scene_root().get_node("Locomotion")
	var rows := locomotion.get_property_list().filter(func(row: Dictionary) -> bool: return row.name == "kinds/moves/Run")
	check(rows[0].hint_string.begins_with("Found (run),idle,"), rows[0].hint_string)
	check_eq(await warnings_of(locomotion), "")
	locomotion.set("kinds/moves/Idle", rows[0].hint_string.split(",").find("unused"))
	check_eq(locomotion.corrections, {"moves/Idle": "unused"})
	check("is an idle" in await warnings_of(locomotion))
	locomotion.clips = ["moves/Wlak"]
	check("moves/Wlak" in await warnings_of(locomotion))


func test_a_trees_menus_list_every_clip_and_a_chosen_one_loads() -> void:
	var hero := EditorInterface.get_edited_scene_root()
	var tree := AnimationTree.new()
	hero.add_child(tree, true)
	tree.owner = hero
	tree.anim_player = "../AnimationPlayer"
	tree.tree_root = AnimationNodeBlendTree.new()
	await _select(tree)
	check_eq(tree.get_animation_list(), hero.get_node("ClipCatalog").list_clips())

	var node := AnimationNodeAnimation.new()
	node.animation = "cc/Wave"
	tree.tree_root.add_node("wave", node)
	await _select(tree)
	check(tree.get_animation("cc/Wave").get_track_count() > 20)
	EditorInterface.save_scene_as(SCENE, false)
	check("AnimationLibrary" not in FileAccess.get_file_as_string(SCENE))
	await _select(hero)
	check_eq(tree.get_animation_list(), PackedStringArray(["cc/Wave"]))


func _select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await get_tree().create_timer(0.5).timeout
	await settle()
