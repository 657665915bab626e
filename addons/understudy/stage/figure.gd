extends Node3D
## The project's character, or else a mannequin, with a catalog that plays clips on it.

const MANNEQUIN := "res://addons/understudy/mannequin.glb"
const BLEND_SECONDS := 0.2
## Metres. Any character is shown at about this size, so that the rows and the camera suit it.
const HEIGHT := 1.75

var catalog := ClipCatalog.new()


func _ready() -> void:
	var scene: String = ProjectSettings.get_setting("understudy/clips/target_rig", "")
	var model: Node = load(scene if scene and ResourceLoader.exists(scene) else MANNEQUIN).instantiate()
	# A game's own character would fall, or play its own clips.
	model.process_mode = PROCESS_MODE_DISABLED
	var player := AnimationPlayer.new()
	player.process_mode = PROCESS_MODE_PAUSABLE
	model.add_child(player)
	add_child(model)
	catalog.player = player
	add_child(catalog)
	for camera: Camera3D in model.find_children("*", "Camera3D", true, false):
		camera.clear_current()
	if model is Node3D:
		model.scale *= HEIGHT / _height_of(model)


## Plays a clip such as "mixamo/Walk" over and over, with its name at the figure's feet.
func present(clip: String) -> void:
	add_child(_make_label(clip))
	catalog.play(clip, 0.0)
	# A clip that was imported not to loop does end.
	catalog.player.animation_finished.connect(catalog.play.bind(clip, BLEND_SECONDS).unbind(1))


func _height_of(model: Node3D) -> float:
	var top := 0.0
	for skeleton: Skeleton3D in model.find_children("*", "Skeleton3D", true, false):
		for bone in skeleton.get_bone_count():
			top = maxf(top, to_local(skeleton.to_global(skeleton.get_bone_global_rest(bone).origin)).y)
	# The top bone may be at the neck or at the crown, so a size that is near enough is left alone.
	return HEIGHT if top == 0.0 or absf(top - HEIGHT) < 0.25 * HEIGHT else top


func _make_label(clip: String) -> Label3D:
	var label := Label3D.new()
	label.text = clip.replace("/", "/\n")
	label.font_size = 48
	label.pixel_size = 0.0028
	label.outline_modulate = Color(0.07, 0.08, 0.11)
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.position = Vector3(0.0, 0.16, 0.85)
	return label
