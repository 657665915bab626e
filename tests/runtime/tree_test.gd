extends "runtime_suite.gd"
## The catalog with an AnimationTree.

const AT_END := AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END

var _hero: Figure


func test_it_gets_the_clips_that_it_names_and_travels() -> void:
	for through_player: bool in [false, true]:
		var tree := _tree(_machine({"One": _leaf("a/1"), "Two": _leaf("b/2")}), through_player)
		check(tree.has_animation("a/1") and tree.has_animation("b/2"))
		for clip: String in ["a/1", "b/2"]:
			check(_hero.catalog.play(clip))
			_check_plays(tree, clip)
		expect_error('no state that plays "mixamo/Walk"')
		check(not _hero.catalog.play("mixamo/Walk"))


func test_twenty_clips_reach_a_tree_whose_player_is_on_autoplay() -> void:
	var hero := Figure.new()
	var states := {}
	for number in 20:
		states[str(number)] = _leaf("b/%d" % number)
	var tree := AnimationTree.new()
	tree.tree_root = _machine(states)
	tree.active = false
	hero.add_child(tree)
	tree.anim_player = tree.get_path_to(hero.player)
	hero.catalog.extra_packs = NumberedPacks.paths(hero)
	hero.player.autoplay = "a/1"
	add(hero)
	hero.player.advance(0.1)
	check(tree.has_animation("b/19"))
	check_near(hero.turn_of("Head"), NumberedPacks.head_in("a/1", hero))


func test_a_single_node_starts_each_clip_from_its_start() -> void:
	for through_player: bool in [false, true]:
		var tree := _tree(null, through_player)
		for clip: String in ["a/2", "b/2"]:
			check(_hero.catalog.play(clip))
			_check_plays(tree, clip)
			check_near(tree.get("parameters/current_position"), 0.3, 0.051)
		_hero.catalog.play("b/2")
		tree.advance(0.1)
		check(tree.get("parameters/current_position") > 0.34, "the same clip goes on")


func test_it_travels_into_nested_machines() -> void:
	for type: AnimationNodeStateMachine.StateMachineType in [0, 1, 2]:
		var inner := _machine({"One": _leaf("b/1"), "Two": _leaf("b/2")})
		inner.state_machine_type = type
		inner.add_transition("Two", "End", AnimationNodeStateMachineTransition.new())
		var outer := _machine({"Idle": _leaf("a/1"), "Inner": inner})
		outer.add_transition("Inner", "Idle", AnimationNodeStateMachineTransition.new())
		var graph := AnimationNodeBlendTree.new()
		graph.add_node("Machine", outer)
		graph.connect_node("output", 0, "Machine")
		var tree := _tree(graph)
		for clip: String in ["a/1", "b/2", "a/1"]:
			check(_hero.catalog.play(clip))
			_check_plays(tree, clip)


func test_a_one_shot_gets_a_clip_that_ends_even_if_it_also_loops_elsewhere() -> void:
	for base: String in ["a/1", "mixamo/Walk"]:
		var tree := _tree(_one_shot(base, "mixamo/Walk"))
		_hero.catalog.refresh()
		check_eq(tree.get_animation(base).loop_mode, Animation.LOOP_LINEAR)
		check(_hero.catalog.play_once("mixamo/Walk"))
		for step in 30:
			tree.advance(0.05)
			if step in [5, 29]:
				check_eq(tree.get("parameters/Shot/active"), step == 5)


func test_so_does_a_one_shot_that_is_made_later_and_a_state_that_is_left_at_its_end() -> void:
	var tree := _tree(null)
	tree.tree_root = _one_shot(_hero.catalog.add_clip("a/1"), _hero.catalog.add_clip("mixamo/Walk"))
	await frames(1)
	check_eq(tree.get_animation("mixamo/Walk").loop_mode, Animation.LOOP_NONE)

	var machine := _machine({"Idle": _leaf("a/1"), "Attack": _leaf("b/0")})
	var back := AnimationNodeStateMachineTransition.new()
	back.switch_mode = AT_END
	back.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	machine.add_transition("Attack", "Idle", back)
	tree = _tree(machine)
	_hero.catalog.play("b/0")
	_check_plays(tree, "b/0")
	tree.advance(0.3)
	_check_plays(tree, "a/1")


func test_a_clip_that_was_added_to_play_once_still_does_after_a_refresh() -> void:
	var tree := _tree(null)
	tree.tree_root = _leaf(_hero.catalog.add_clip("a/1", false))
	_hero.catalog.refresh()
	await frames(1)
	check_eq(tree.get_animation("a/1").loop_mode, Animation.LOOP_NONE)


func test_a_release_leaves_it_the_clips_that_it_names() -> void:
	var tree := _tree(_machine({"One": _leaf("a/1"), "Two": _leaf("b/2")}))
	_hero.catalog.add_clip("b/3")
	_hero.catalog.release_pack("b")
	check_eq(tree.get_animation_list(), ["a/1", "b/2"])
	tree.get("parameters/playback").travel("Two")
	_check_plays(tree, "b/2")


func _check_plays(tree: AnimationTree, clip: String) -> void:
	for step in 6:
		tree.advance(0.05)
	check_near(_hero.turn_of("Head"), NumberedPacks.head_in(clip, _hero), 0.001, clip)


func _tree(root: AnimationRootNode, through_player := false) -> AnimationTree:
	_hero = numbered_figure()
	var tree := AnimationTree.new()
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	tree.tree_root = root
	_hero.body.add_child(tree)
	if through_player:
		tree.anim_player = tree.get_path_to(_hero.player)
	_hero.catalog.player = tree
	return tree


func _leaf(clip: String) -> AnimationNodeAnimation:
	var node := AnimationNodeAnimation.new()
	node.animation = clip
	return node


## Each state leads to the next.
func _machine(states: Dictionary) -> AnimationNodeStateMachine:
	var machine := AnimationNodeStateMachine.new()
	var before := "Start"
	for state: String in states:
		var way := AnimationNodeStateMachineTransition.new()
		if before == "Start":
			way.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
		machine.add_node(state, states[state])
		machine.add_transition(before, state, way)
		before = state
	return machine


func _one_shot(base: String, shot: String) -> AnimationNodeBlendTree:
	var graph := AnimationNodeBlendTree.new()
	graph.add_node("Base", _leaf(base))
	graph.add_node("Action", _leaf(shot))
	graph.add_node("Speed", AnimationNodeTimeScale.new())
	graph.add_node("Shot", AnimationNodeOneShot.new())
	graph.connect_node("Shot", 0, "Base")
	graph.connect_node("Speed", 0, "Action")
	graph.connect_node("Shot", 1, "Speed")
	graph.connect_node("output", 0, "Shot")
	return graph
