extends "runtime_suite.gd"
## Discovery, lookups and loading.

const WALK := "res://animations/mixamo/Walk.fbx"
const CLAP := "res://animations/mixamo/Clap.fbx"


## Notes each file that Godot loads, and leaves the work to the next loader.
class LoadWatcher:
	extends ResourceFormatLoader
	var loaded := {}

	func _recognize_path(_path: String, _type: StringName) -> bool:
		return true

	func _load(path: String, _original: String, _threads: bool, _cache_mode: int) -> Variant:
		loaded[path] = true
		return ERR_FILE_UNRECOGNIZED


## First, while nothing is loaded.
func test_listing_loads_nothing_and_a_lookup_loads_one_file() -> void:
	var catalog: ClipCatalog = add(ClipCatalog.new())
	var watcher := LoadWatcher.new()
	ResourceLoader.add_resource_format_loader(watcher, true)
	check(catalog.list_clips().size() > 20 and catalog.has_clip("mixamo/Clap"))
	check_eq(watcher.loaded.keys(), [])
	check(catalog.get_clip("mixamo/Walk") != null)
	check(WALK in watcher.loaded and watcher.loaded.keys().all(func(path: String) -> bool: return "Walk" in path))
	ResourceLoader.remove_resource_format_loader(watcher)


func test_packs_are_named_after_files_folders_and_the_setting() -> void:
	var catalog := figure().catalog
	var packs := ["General", "Glb", "Loose", "Made", "Named", "Scene", "cc", "kevin", "mixamo", "once"]
	check_eq(catalog.list_packs(), packs)
	check_eq(catalog.list_clips("mixamo"), ["mixamo/Clap", "mixamo/Walk"])
	check_eq(catalog.list_clips("Loose"), ["Loose/Loose"])
	check_eq(catalog.list_clips("Named"), ["Named/Bow"])
	check_eq(catalog.list_clips("kevin").size(), 4)
	check_eq(catalog.list_clips("none"), [])
	for clip in catalog.list_clips():
		check(catalog.play(clip), clip)


func test_a_scene_gives_its_first_player_without_reset_and_is_freed() -> void:
	var catalog := figure().catalog
	var orphans := Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	check(catalog.get_clip("Scene/Nod") != null)
	check(not catalog.has_clip("Scene/RESET") and not catalog.has_clip("Scene/Second"))
	check_eq(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), orphans)


func test_a_node_adds_packs_and_a_clash_goes_to_the_first_path() -> void:
	var catalog := figure().catalog
	catalog.extra_packs = {"Mine": "res://elsewhere/bows.res"}
	catalog.extra_folders = ["res://elsewhere/clash"]
	expect_warning('the pack name "mixamo" clashes with res://animations/mixamo')
	expect_warning('"mixamo/Clap" clashes with one in res://animations/mixamo/Clap.fbx, which is used')
	check_eq(catalog.list_clips("mixamo"), ["mixamo/Bow", "mixamo/Clap", "mixamo/Walk"])
	check_near(catalog.get_clip("mixamo/Clap").length, 2.0)
	check(catalog.has_clip("Mine/Bow") and catalog.has_clip("Named/Bow"))
	check(not figure().catalog.has_clip("Mine/Bow"), "another node's packs are its own")


func test_a_name_is_tried_with_and_without_loop() -> void:
	var catalog := figure().catalog
	check_eq(catalog.get_clip("Scene/Idle").resource_name, "Idle")
	check_eq(catalog.get_clip("Scene/Idle_Loop").resource_name, "Idle_Loop")
	check_eq(catalog.get_clip("Scene/Dance").resource_name, "Dance_Loop")
	check_eq(catalog.get_clip("Glb/Dance_Loop").resource_name, "Dance")
	check_eq(catalog.get_clip("Glb/Dance_Loop"), catalog.get_clip("Glb/Dance"))


func test_a_miss_logs_once_and_offers_the_nearest_names() -> void:
	var catalog := figure().catalog
	for reference: String in ["mixamo/Wlak", "", "/", "Walk", "a/b/c", "mixamo/"]:
		check(not catalog.has_clip(reference), reference)
	expect_error('there is no clip "mixamo/Wlak". The nearest are "mixamo/Walk"')
	check_eq(catalog.get_clip("mixamo/Wlak"), null)
	expect_error('there is no clip "wave". The nearest are "cc/Wave"')
	check(not catalog.play("wave"))


func test_clips_are_made_to_loop_on_a_copy() -> void:
	var catalog := figure().catalog
	var original: Animation = load("res://animations/General.tres").get_animation("Nod")
	check_eq(catalog.get_clip("General/Nod").loop_mode, Animation.LOOP_LINEAR)
	check_eq(catalog.get_clip("General/Nod", false).loop_mode, Animation.LOOP_NONE)
	check_eq(catalog.get_clip("once/Jump").loop_mode, Animation.LOOP_NONE, "chosen at import")
	catalog.force_loop = false
	check_eq(catalog.get_clip("General/Nod").loop_mode, Animation.LOOP_NONE)
	check_eq(catalog.get_clip("mixamo/Walk").loop_mode, Animation.LOOP_LINEAR)
	check_eq([original.loop_mode, original.get_track_count(), targets(original)], [0, 1, ["%GeneralSkeleton"]])


func test_root_motion_variants_are_left_out_of_a_game_in_place() -> void:
	var catalog := figure().catalog
	check(catalog.has_clip("Scene/Warm") and catalog.has_clip("Scene/FOREARM"))
	check(catalog.has_clip("kevin/Basic_Walk01_Forwards_RM"), "the importer made it in place")
	for variant: String in ["Scene/Walk_RM", "Scene/RollRootMotion"]:
		check(variant not in catalog.list_clips() and not catalog.has_clip(variant))
		expect_error('"%s" is a root-motion variant' % variant)
		check_eq(catalog.get_clip(variant), null)
	catalog.include_root_motion = true
	check("Scene/Walk_RM" in catalog.list_clips() and catalog.get_clip("Scene/Walk_RM") != null)
	catalog.include_root_motion = false
	expect_error("is a root-motion variant")
	check_eq(catalog.get_clip("Scene/Walk_RM"), null)
	ProjectSettings.set_setting("understudy/clips/root_motion", "root_bone")
	check(catalog.has_clip("Scene/Walk_RM"))
	ProjectSettings.set_setting("understudy/clips/root_motion", "in_place")


func test_a_pack_is_preloaded_in_the_background_and_released() -> void:
	var catalog := figure().catalog
	check(not ResourceLoader.has_cached(CLAP))
	check(catalog.preload_pack("mixamo"))
	check_eq(await catalog.pack_loaded, "mixamo")
	check(ResourceLoader.has_cached(CLAP) and ResourceLoader.has_cached(WALK))
	catalog.play("mixamo/Clap")
	var clip: WeakRef = weakref(catalog.get_clip("mixamo/Clap"))
	catalog.release_pack("mixamo")
	catalog.player.advance(0.1)
	check(not ResourceLoader.has_cached(CLAP) and clip.get_ref() == null)
	check(catalog.play("mixamo/Clap"), "it loads again")
	expect_error('there is no pack "none"')
	check(not catalog.preload_pack("none"))


## Any thread may drop the game's last reference, so the catalog must not take that clip up again.
func test_a_clip_that_only_the_game_holds_is_left_to_it() -> void:
	var catalog := figure().catalog
	var kept := catalog.get_clip("mixamo/Clap")
	var other := figure().catalog
	check(other.get_clip("mixamo/Clap") == kept)
	catalog.release_pack("mixamo")
	other.release_pack("mixamo")
	check(catalog.get_clip("mixamo/Clap") != kept)


func test_a_preload_retargets_for_another_character_as_a_lookup_does() -> void:
	var catalog := figure("res://elsewhere/Character.fbx").catalog
	var looked_up: Animation = catalog.get_clip("mixamo/Clap").duplicate()
	catalog.release_pack("mixamo")
	catalog.preload_pack("mixamo")
	await catalog.pack_loaded
	# A clip that was made only now would have no keys.
	load(CLAP).get_animation("Clap").clear()
	var ahead := catalog.get_clip("mixamo/Clap")
	check_eq([ahead.length, ahead.get_track_count()], [looked_up.length, looked_up.get_track_count()])
	for track in ahead.get_track_count():
		check_eq(ahead.track_get_key_value(track, 0), looked_up.track_get_key_value(track, 0))
	catalog.release_pack("mixamo")


func test_a_preload_may_be_overtaken_or_abandoned() -> void:
	var catalog := figure().catalog
	catalog.preload_pack("cc")
	check(catalog.get_clip("cc/Wave") != null)
	check_eq(await catalog.pack_loaded, "cc")
	catalog.preload_pack("Glb")
	check_eq(await catalog.pack_loaded, "Glb")
	catalog.preload_pack("kevin")
	catalog.queue_free()


func test_refresh_sees_new_changed_and_removed_files() -> void:
	var catalog := figure().catalog
	var baker := baker_for(catalog)
	DirAccess.make_dir_recursive_absolute("user://packs")
	catalog.extra_folders = ["user://packs"]
	catalog.extra_packs = {"New": "user://packs"}
	check(not catalog.has_clip("New/Bow"))
	var library: AnimationLibrary = load("res://elsewhere/bows.res").duplicate_deep(Resource.DEEP_DUPLICATE_ALL)
	for length: float in [1.0, 2.25]:
		library.get_animation("Bow").length = length
		ResourceSaver.save(library, "user://packs/New.tres")
		catalog.refresh()
		check_near(catalog.get_clip("New/Bow").length, length)
		check_near(baker.bake([{"clip": "New/Bow"}]).length, length)
	catalog.extra_packs = {}
	check(not catalog.has_clip("New/Bow"), "a resource outside the project is loaded only if it is named")
	catalog.extra_packs = {"New": "user://packs"}
	DirAccess.remove_absolute("user://packs/New.tres")
	catalog.refresh()
	check(not catalog.has_clip("New/Bow"))


func test_it_works_as_an_autoload() -> void:
	var catalog: ClipCatalog = get_node("/root/Clips")
	check_eq(targets(catalog.get_clip("General/Nod")), ["%GeneralSkeleton"], "without a player, paths are kept")
	expect_error("its player is not set")
	check(not catalog.play("mixamo/Walk"))
	for character: Figure in [figure(), figure()]:
		catalog.player = character.player
		check(catalog.play("General/Nod"))
		check_eq(character.player.current_animation, "General/Nod")
