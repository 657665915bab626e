extends SceneTree
## Times a frame of 200 walking characters, for `cargo xtask bench crowd`. Its argument says what animates them.

const Figure := preload("figure.gd")

const COUNT := 200
const FRAMES := 300
const CLIPS := ["moves/Idle", "moves/Walk", "moves/Run"]

var _bodies: Array[CharacterBody3D] = []


func _initialize() -> void:
	await process_frame
	var ground := CollisionShape3D.new()
	ground.shape = BoxShape3D.new()
	ground.shape.size = Vector3(200.0, 1.0, 200.0)
	ground.position.y = -0.5
	# The bodies keep level, over ground that falls away to one side of each.
	ground.rotation.z = 0.002 if OS.get_cmdline_user_args()[0] == "slope" else 0.0
	root.add_child(StaticBody3D.new())
	root.get_child(-1).add_child(ground)
	for index in COUNT:
		_add_character(index, OS.get_cmdline_user_args()[0])
	await _walk(30)
	var start := Time.get_ticks_usec()
	await _walk(FRAMES)
	print("microseconds: ", (Time.get_ticks_usec() - start) / FRAMES)
	quit()


func _walk(frames: int) -> void:
	for frame in frames:
		for body in _bodies:
			body.position += body.velocity / 60.0
		await process_frame


func _add_character(index: int, kind: String) -> void:
	var body := CharacterBody3D.new()
	var figure := Figure.new()
	body.position.x = index * 0.5 - 50.0
	body.velocity.z = 0.5 + 3.5 * index / COUNT
	body.add_child(figure)
	root.add_child(body)
	_bodies.append(body)
	if kind in ["tree", "synced"]:
		_add_tree(figure, body.velocity.z, kind == "synced")
	elif kind != "nothing":
		var locomotion := Locomotion.new()
		locomotion.catalog = figure.catalog
		locomotion.clips = CLIPS
		body.add_child(locomotion)
	if kind in ["feet", "slope"]:
		figure.skeleton.add_child(FootPlacement.new())


## The cheapest that blends by speed: one blend space. Unless it is synced, its feet fall out of step.
func _add_tree(figure: Figure, speed: float, is_synced: bool) -> void:
	var tree := AnimationTree.new()
	var space := AnimationNodeBlendSpace1D.new()
	space.max_space = 5.0
	space.sync = is_synced
	figure.body.add_child(tree)
	figure.catalog.player = tree
	for reference: String in CLIPS:
		var node := AnimationNodeAnimation.new()
		node.animation = figure.catalog.add_clip(reference)
		if is_synced:
			node.use_custom_timeline = true
			node.stretch_time_scale = true
			node.loop_mode = Animation.LOOP_LINEAR
		space.add_blend_point(node, figure.catalog.get_clip(reference).get_meta("stride_velocity").length())
	tree.tree_root = space
	tree.set("parameters/blend_position", speed)
