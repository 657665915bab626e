extends "runtime_suite.gd"
## The demo's playground, played by its keys.


func test_the_hero_walks_over_the_stairs_and_the_slope_and_waves() -> void:
	var hero: CharacterBody3D = add(load("res://playground.tscn").instantiate()).get_node("Hero")
	var steps := []
	hero.get_node("Locomotion").footstep.connect(func(_side: String, at: Vector3) -> void: steps.append(at))
	Engine.time_scale = 2.0
	Input.action_press("ui_right")
	while hero.position.x < 5.0:
		await get_tree().physics_frame
	Input.action_release("ui_right")
	Engine.time_scale = 1.0
	var on_stairs := steps.filter(func(at: Vector3) -> bool: return at.x > -2.4 and at.x < -1.0)
	check(on_stairs.size() >= 2, str(steps))
	for at: Vector3 in on_stairs:
		check_near(at.y, snappedf(at.y, 0.17), 0.02, "on a tread")
		check(at.y > 0.1, str(at))

	var key := InputEventKey.new()
	key.physical_keycode = KEY_E
	key.pressed = true
	get_viewport().push_input(key)
	check_eq(hero.get_node("Locomotion").get_action(), "cc/Wave")
