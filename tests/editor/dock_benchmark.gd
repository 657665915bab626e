@tool
extends "dock_suite.gd"
## Changes a clip's loop in the Clips dock and prints how long the answer takes, for `cargo xtask bench`.

const CHANGES := 9


func test_change_an_option() -> void:
	await open_dock("Clips")
	var option: OptionButton = widget("Loop")
	var player: AnimationPlayer = dock.find_children("*", "AnimationPlayer", true, false)[0]
	var times := []
	for change in CHANGES:
		await get_tree().create_timer(0.5).timeout
		var before := player.get_animation(player.assigned_animation)
		var start := Time.get_ticks_usec()
		option.select(2 - change % 2)
		option.item_selected.emit(option.selected)
		while player.get_animation(player.assigned_animation) == before:
			await frames(1)
		times.append(Time.get_ticks_usec() - start)
		check_eq(player.get_animation(player.assigned_animation).loop_mode == Animation.LOOP_NONE, option.text == "none")
		await until_studied()
	times.sort()
	print("microseconds: ", times[CHANGES / 2])
