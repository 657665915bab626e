extends "res://tests/runtime/runtime_suite.gd"
## A game with no C#, in a .NET engine that lacks most modules.


func test_the_classes_are_there_and_get_no_script() -> void:
	check(ClassDB.class_exists("CSharpScript") and not ClassDB.class_exists("OpenXRInterface"))
	var hero := figure()
	check(hero.catalog.play("mixamo/Walk") and hero.catalog.get_script() == null)
