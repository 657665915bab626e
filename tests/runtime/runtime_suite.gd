@tool
extends "res://tests/harness/suite.gd"
## The base of suites for the runtime classes. `make_packs.gd` lists the clips that they may use.

const Figure := preload("figure.gd")


func figure(scene := Figure.MANNEQUIN) -> Figure:
	return add(Figure.new(scene))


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
