extends RefCounted
## Packs of many clips, each of which holds the head at an angle of its own. So a pose tells which clip is playing.

const Figure := preload("figure.gd")
const PACKS: Array[String] = ["a", "a_", "b"]
const CLIPS := 70


## For `extra_packs`. The files are written the first time.
static func paths(hero: Figure) -> Dictionary:
	var found := {}
	for pack in PACKS:
		found[pack] = "user://numbered_%s.res" % pack
		if not FileAccess.file_exists(found[pack]):
			var library := AnimationLibrary.new()
			for number in CLIPS:
				library.add_animation(str(number), _clip("%s/%d" % [pack, number], hero))
			ResourceSaver.save(library, found[pack])
	return found


static func reference_at(index: int) -> String:
	return "%s/%d" % [PACKS[index % PACKS.size()], floori(float(index) / PACKS.size()) % CLIPS]


static func length(clip: String) -> float:
	return 0.5 + 0.25 * (clip.get_slice("/", 1).to_int() % 3)


static func head_in(clip: String, hero: Figure) -> Quaternion:
	var index := PACKS.find(clip.get_slice("/", 0)) * CLIPS + clip.get_slice("/", 1).to_int()
	return Quaternion(hero.rest("Head").basis) * Quaternion(Vector3.RIGHT, 0.01 * (index + 1))


static func _clip(clip: String, hero: Figure) -> Animation:
	var animation := Animation.new()
	animation.length = length(clip)
	animation.track_set_path(animation.add_track(Animation.TYPE_ROTATION_3D), "Armature/Skeleton3D:Head")
	animation.rotation_track_insert_key(0, 0.0, head_in(clip, hero))
	return animation
