extends SceneTree
## Takes one measurement for `cargo xtask bench runtime`. Its arguments are a method of this script, and that one's own.

const Figure := preload("figure.gd")
const PlainCatalog := preload("plain_catalog.gd")

const HERO := "res://hero.gltf"
const LOOKUPS := 1_000_000
const REPEATS := 51
const MOD_FILES := 200
const BUILDS: Array[String] = [Figure.MANNEQUIN, "res://Character.fbx", "res://stout.glb", "res://ready.glb"]
const LAYERS := [{"mask": "upper", "clip": "mixamo/Clap"}, {"mask": "lower", "clip": "cc/Stomp"}]


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	print("microseconds: ", await callv(arguments[0], arguments.slice(1)))
	quit()


func first_lookup(kind: String, reference: String) -> float:
	var places: Dictionary[String, String] = {"ready": "res://ready.glb", "batch": "res://animations/batch"}
	var is_for_hero := reference.begins_with("ready/") and ResourceLoader.exists(HERO)
	var catalog: Object = _figure(HERO if is_for_hero else Figure.MANNEQUIN).catalog
	if kind == "plain":
		catalog = PlainCatalog.new(places)
	return _time(catalog.get_clip.bind(reference))


## Goes round all the clips, so that the larger catalog does not fit the processor's cache. The loop's own time counts.
func cached_lookup(kind: String, count: String) -> float:
	var library := AnimationLibrary.new()
	var references := PackedStringArray()
	for index in int(count):
		library.add_animation("Clip_%d" % index, Animation.new())
		references.append("many/Clip_%d" % index)
	ResourceSaver.save(library, "user://many.res")
	var catalog := _figure().catalog
	catalog.extra_packs = {"many": "user://many.res"}
	var plain := PlainCatalog.new({"many": "user://many.res"})
	var ours := func(rounds: int) -> bool:
		for lap in rounds:
			for reference in references:
				catalog.get_clip(reference)
		return true
	var theirs := func(rounds: int) -> bool:
		for lap in rounds:
			for reference in references:
				plain.get_clip(reference)
		return true
	var look_up := theirs if kind == "plain" else ours
	look_up.call(1)
	return _time(look_up.bind(LOOKUPS / references.size())) / LOOKUPS


## The clips are loaded already. Each bake has another offset, so none is cached.
func bake() -> float:
	var catalog := _figure().catalog
	var layers := LAYERS.duplicate(true)
	return _median(
		func() -> float:
			var baker := CompositeClipBaker.new()
			baker.catalog = catalog
			layers[0].offset = layers[0].get("offset", 0.0) + 0.01
			return _time(baker.bake.bind(layers, 4.0))
	)


## The file is loaded already. Each character is the only one of its build, so nothing else is.
func retarget(reference: String) -> float:
	_figure().catalog.get_clip(reference)
	return _median(
		func() -> float:
			var stranger := _figure("res://Character.fbx")
			var time := _time(stranger.catalog.get_clip.bind(reference))
			stranger.free()
			return time
	)


## A clip's first lookup for a character of another build, after `preload_pack`.
func preloaded(reference: String) -> float:
	var catalog := _figure("res://Character.fbx").catalog
	catalog.preload_pack(reference.get_slice("/", 0))
	await catalog.pack_loaded
	return _time(catalog.get_clip.bind(reference))


## Characters of four builds start a clip. One of each is there already, and plain players share its library.
func spawn(kind: String, count: String) -> float:
	var scenes := BUILDS.map(load)
	var libraries := BUILDS.map(
		func(build: String) -> AnimationLibrary:
			var library := AnimationLibrary.new()
			library.add_animation("Walk", _figure(build).catalog.get_clip("mixamo/Walk"))
			return library
	)
	var add := func(index: int) -> bool:
		var build := index % BUILDS.size()
		var body: Node = scenes[build].instantiate()
		var player := AnimationPlayer.new()
		body.add_child(player)
		if kind == "plain":
			player.add_animation_library("mixamo", libraries[build])
			root.add_child(body)
			player.play("mixamo/Walk")
		else:
			var catalog := ClipCatalog.new()
			catalog.player = player
			body.add_child(catalog)
			root.add_child(body)
			catalog.play("mixamo/Walk")
		player.advance(0.0)
		return player.is_playing()
	return _time(func() -> bool: return range(int(count)).all(add))


## Nothing of the dance is loaded or baked yet.
func dancers(count: String) -> float:
	var library := DanceLibrary.new()
	library.add_dance({"name": "Layered", "bpm": 120, "moves": [{"layers": LAYERS, "duration": 4.0}]})
	var crowd := range(int(count)).map(
		func(_at: int) -> DancePlayer:
			var dancer := DancePlayer.new()
			dancer.catalog = _figure().catalog
			dancer.library = library
			root.add_child(dancer)
			return dancer
	)
	return _time(crowd.all.bind(func(dancer: DancePlayer) -> bool: return dancer.play("Layered")))


## A folder of motion files outside the project has been listed once.
func mods_again(how: String) -> float:
	DirAccess.make_dir_recursive_absolute("user://mods")
	for index in MOD_FILES:
		DirAccess.copy_absolute("res://animations/mixamo/Clap.fbx", "user://mods/Clap%d.fbx" % index)
	var catalogs: Array[ClipCatalog] = [_figure().catalog, _figure().catalog]
	catalogs[0].extra_folders = ["user://mods"]
	var listed := catalogs[0].list_clips()
	assert(listed.size() > MOD_FILES)
	return _time(
		func() -> bool:
			if how == "refresh":
				catalogs[0].refresh()
				return catalogs[0].list_clips() == listed
			catalogs[1].extra_folders = ["user://mods"]
			return catalogs[1].list_clips() == listed
	)


func _figure(scene := Figure.MANNEQUIN) -> Figure:
	var figure := Figure.new(scene)
	root.add_child(figure)
	return figure


func _time(action: Callable) -> float:
	var start := Time.get_ticks_usec()
	var result: Variant = action.call()
	var end := Time.get_ticks_usec()
	assert(result, "the measured call gave nothing")
	return end - start


func _median(measure: Callable) -> float:
	var times := range(REPEATS).map(measure.unbind(1))
	times.sort()
	return times[REPEATS / 2]
