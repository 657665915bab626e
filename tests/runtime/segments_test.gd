extends "runtime_suite.gd"
## The clips that one take was cut into.


func test_each_has_its_length_and_only_one_without_a_loop_mode_is_made_to_loop() -> void:
	var catalog: ClipCatalog = figure().catalog
	check_near(catalog.get_clip("cut/Once").length, 1.0, 0.01)
	check_eq(catalog.get_clip("cut/Once").loop_mode, Animation.LOOP_NONE)
	check_eq(catalog.get_clip("cut/Rest").loop_mode, Animation.LOOP_LINEAR)
