@tool
extends "res://tests/harness/suite.gd"
## The base of suites for the runtime classes. `make_packs.gd` lists the clips that they may use.

const Figure := preload("figure.gd")
const NumberedPacks := preload("numbered_packs.gd")


func figure(scene := Figure.MANNEQUIN) -> Figure:
	return add(Figure.new(scene))


## A character whose catalog also has the packs of `numbered_packs.gd`.
func numbered_figure() -> Figure:
	var hero := figure()
	hero.catalog.extra_packs = NumberedPacks.paths(hero)
	return hero


func dancer_for(hero: Figure, folder := "res://dances") -> DancePlayer:
	var dancer := DancePlayer.new()
	dancer.name = "Dancer"
	dancer.process_mode = Node.PROCESS_MODE_DISABLED
	dancer.catalog = hero.catalog
	dancer.library = DanceLibrary.new()
	dancer.library.folder = folder
	hero.add_child(dancer)
	return dancer


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


func baker_for(catalog: ClipCatalog) -> CompositeClipBaker:
	var baker := CompositeClipBaker.new()
	baker.catalog = catalog
	return baker


func write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func install(bytes_from: String, path: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_buffer(load(bytes_from).get_meta("bytes"))


## The nodes that a clip's tracks lead to.
func targets(clip: Animation) -> Array:
	var found := {}
	for track in clip.get_track_count():
		found[String(clip.track_get_path(track).get_concatenated_names())] = true
	return found.keys()


func turn_in(clip: Animation, bone: String, time: float) -> Quaternion:
	return clip.rotation_track_interpolate(_track(clip, bone, Animation.TYPE_ROTATION_3D), time)


func position_in(clip: Animation, bone: String, time: float) -> Vector3:
	return clip.position_track_interpolate(_track(clip, bone, Animation.TYPE_POSITION_3D), time)


func _track(clip: Animation, bone: String, type: Animation.TrackType) -> int:
	return clip.find_track("%s:%s" % [targets(clip)[0], bone], type)
