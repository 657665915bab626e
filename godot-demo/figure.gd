extends Node3D
## A mannequin, with a catalog that plays clips on it.

const MANNEQUIN := "res://addons/understudy/mannequin.glb"
const BLEND_SECONDS := 0.2

var catalog := ClipCatalog.new()


func _ready() -> void:
	var mannequin: Node = load(MANNEQUIN).instantiate()
	var player := AnimationPlayer.new()
	mannequin.add_child(player)
	add_child(mannequin)
	catalog.player = player
	add_child(catalog)


## Plays a clip such as "mixamo/Walk" over and over, with its name at the figure's feet.
func present(clip: String) -> void:
	add_child(_make_label(clip))
	catalog.play(clip, 0.0)
	# A clip that was imported not to loop does end.
	catalog.player.animation_finished.connect(catalog.play.bind(clip, BLEND_SECONDS).unbind(1))


func _make_label(clip: String) -> Label3D:
	var label := Label3D.new()
	label.text = clip.replace("/", "/\n")
	label.font_size = 48
	label.pixel_size = 0.0028
	label.outline_modulate = Color(0.07, 0.08, 0.11)
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.position = Vector3(0.0, 0.16, 0.85)
	return label
