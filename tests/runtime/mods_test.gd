extends "runtime_suite.gd"
## Nothing that lies beside a mod's motion file is obeyed.

const MARK := "mod_ran"
const SCRIPT := (
	"extends AnimationLibrary\nstatic func _static_init():\n\tEngine.set_meta('%s', true)\n"
	+ "func _init():\n\tEngine.set_meta('%s', true)\n"
)
const LIBRARY := (
	'[gd_resource type="AnimationLibrary" format=3]\n[ext_resource type="Script" path="%s/mod.gd" id="1"]\n'
	+ '[resource]\nscript = ExtResource("1")\n'
)


func test_neither_a_remap_nor_a_sidecar_runs_a_script() -> void:
	var stubs := {
		"remap": '[remap]\npath="%s/mod.tres"\n',
		"import": '[remap]\nimporter="understudy.retarget"\ntype="AnimationLibrary"\npath="%s/mod.tres"\n',
		"IMPORT": '[remap]\nimporter=Resource("%s/mod.tres")\n',
	}
	for kind: String in stubs:
		var folder := "user://mods_%d" % stubs.keys().find(kind)
		install("res://elsewhere/walk_bytes.res", folder + "/Walk.fbx")
		write(folder + "/mod.gd", SCRIPT % [MARK, MARK])
		write(folder + "/mod.tres", LIBRARY % folder)
		write(folder + "/Walk.fbx." + kind.to_lower(), stubs[kind] % folder)
		var catalog := figure().catalog
		catalog.extra_folders = [folder]
		check(catalog.preload_pack("Walk"))
		await catalog.pack_loaded
		check(catalog.play("Walk/Walk") and not catalog.has_clip("mod/Walk"), kind)
		check_eq(catalog.add_source("added", folder + "/Walk.fbx"), ["added/Walk"])
		catalog.refresh()
		check(not Engine.has_meta(MARK), kind)
	load("user://mods_0/Walk.fbx")
	check(Engine.has_meta(MARK), "the engine's own loader does run it")
