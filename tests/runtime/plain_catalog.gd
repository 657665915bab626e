extends RefCounted
## The catalog that a game would write for itself, for the benchmarks to compare with.

const SKELETON := "Armature/Skeleton3D"

var _places: Dictionary[String, String]
var _packs: Dictionary[String, Dictionary]
var _cache: Dictionary[String, Animation]


## Each pack is a scene, or a folder of libraries.
func _init(places: Dictionary[String, String]) -> void:
	_places = places


func get_clip(reference: String) -> Animation:
	if reference not in _cache:
		var pack := reference.get_base_dir()
		if pack not in _packs:
			_packs[pack] = {}
			_read(_places[pack], _packs[pack])
		var clip: Animation = _packs[pack][reference.get_file()].duplicate()
		clip.loop_mode = Animation.LOOP_LINEAR
		for track in clip.get_track_count():
			clip.track_set_path(track, SKELETON + ":" + clip.track_get_path(track).get_concatenated_subnames())
		_cache[reference] = clip
	return _cache[reference]


func _read(place: String, clips: Dictionary) -> void:
	if DirAccess.dir_exists_absolute(place):
		for file in ResourceLoader.list_directory(place):
			_read(place.path_join(file), clips)
		return
	var resource := load(place)
	if resource is PackedScene:
		var scene: Node = resource.instantiate()
		resource = scene.find_children("*", "AnimationPlayer")[0].get_animation_library("")
		scene.free()
	for clip: String in resource.get_animation_list():
		clips[clip] = resource.get_animation(clip)
