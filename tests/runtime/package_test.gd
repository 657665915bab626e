extends "res://tests/harness/suite.gd"
## A game that has nothing but the package and one clip. It names no class of ours, since it may lack them.


func test_the_clip_plays() -> void:
	var hero: Node = add(load("res://addons/understudy/mannequin.glb").instantiate())
	var player := AnimationPlayer.new()
	hero.add_child(player)
	if ClassDB.class_exists("ClipCatalog"):
		print("through the catalog")
		var catalog: Node = add(ClassDB.instantiate("ClipCatalog"))
		catalog.player = player
		check(catalog.play("mixamo/Walk"))
	else:
		print("without the extension")
		player.add_animation_library("mixamo", load("res://animations/mixamo/Walk.fbx"))
		player.play("mixamo/Walk")
	var skeleton: Skeleton3D = hero.get_node("Armature/Skeleton3D")
	var strides := []
	for tenth in 10:
		player.seek(tenth / 10.0, true)
		strides.append((skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone("foot_l")).origin).z)
	check(strides.max() - strides.min() > 0.3, "the foot swings through %s" % [strides])
