extends SceneTree
## Takes one measurement for `cargo xtask bench runtime`. Its arguments are a method of this script, and that one's own.

const Figure := preload("figure.gd")
const PlainCatalog := preload("plain_catalog.gd")

const HERO := "res://hero.gltf"
const LOOKUPS := 1_000_000
const REPEATS := 51


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	print("microseconds: ", callv(arguments[0], arguments.slice(1)))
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
	var layers := [{"mask": "upper", "clip": "mixamo/Clap"}, {"mask": "lower", "clip": "cc/Stomp"}]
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
