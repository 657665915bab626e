@tool
extends "editor_suite.gd"
## The runtime classes as tools, in the editor.

const Figure := preload("res://tests/runtime/figure.gd")
const SCENE := "res://edited.tscn"


func test_new_and_reimported_files_are_served_without_a_refresh() -> void:
	await settle()
	var hero: Figure = add(Figure.new())
	var baker := CompositeClipBaker.new()
	baker.catalog = hero.catalog
	check(hero.catalog.play("mixamo/Walk") and not hero.catalog.has_clip("new/Move"))
	var lengths := {"Walk.fbx": 1.0, "Clap.fbx": 2.0}
	for file: String in lengths:
		await drop({file: "res://animations/new/Move.fbx"})
		file_system.reimport_files(["res://animations/new/Move.fbx"])
		await settle()
		check(hero.catalog.play("new/Move"))
		check_near(hero.player.current_animation_length, lengths[file])
		check_near(baker.bake([{"clip": "new/Move"}]).length, lengths[file])
	DirAccess.remove_absolute("res://animations/new/Move.fbx")
	file_system.scan()
	await settle()
	check("new" not in hero.catalog.list_packs())


func test_the_scene_dock_shows_configurationwarnings_of() -> void:
	EditorInterface.open_scene_from_path(SCENE)
	await settle()
	var root := EditorInterface.get_edited_scene_root()
	var catalog: ClipCatalog = root.get_node("Catalog")
	check("Set Player" in await warnings_of(catalog))
	check("Set Catalog" in await warnings_of(root.get_node("Dancer")))
	catalog.player = root.get_node("Empty/Player")
	check("drives no Skeleton3D" in await warnings_of(catalog))
	catalog.player = root.get_node("Player")
	catalog.extra_packs = {"Lost": "res://lost.glb"}
	check("res://lost.glb, which does not exist" in await warnings_of(catalog))
	catalog.extra_packs = {}
	check_eq(await warnings_of(catalog), "")


func test_clips_are_not_saved_with_the_scene() -> void:
	var catalog: ClipCatalog = EditorInterface.get_edited_scene_root().get_node("Catalog")
	check(catalog.play("mixamo/Walk"))
	EditorInterface.save_scene_as(SCENE, false)
	var saved := FileAccess.get_file_as_string(SCENE)
	check('player = NodePath("../Player")' in saved and "mixamo" not in saved, saved.left(2000))
	check_eq(catalog.player.current_animation, "mixamo/Walk")


func test_nor_are_they_once_the_player_is_duplicated_or_the_catalog_deleted() -> void:
	var root := EditorInterface.get_edited_scene_root()
	var copy := root.get_node("Player").duplicate()
	root.add_child(copy, true)
	copy.owner = root
	root.get_node("Catalog").free()
	EditorInterface.save_scene_as(SCENE, false)
	var saved := FileAccess.get_file_as_string(SCENE)
	check("Player2" in saved and "mixamo" not in saved and "Library" not in saved, saved.left(2000))
	check(copy.has_animation("mixamo/Walk"))


func test_a_reimport_reaches_a_tree() -> void:
	await drop({"Walk.fbx": "res://animations/new/Move.fbx"})
	await settle()
	var hero: Figure = add(Figure.new())
	var tree := AnimationTree.new()
	tree.tree_root = AnimationNodeAnimation.new()
	tree.tree_root.animation = "new/Move"
	hero.body.add_child(tree)
	hero.catalog.player = tree
	check_near(tree.get_animation("new/Move").length, 1.0)
	await drop({"Clap.fbx": "res://animations/new/Move.fbx"})
	file_system.reimport_files(["res://animations/new/Move.fbx"])
	await settle()
	check_near(tree.get_animation("new/Move").length, 2.0)


## Scripts cannot ask a node for its warnings, so this reads them where the user does.
