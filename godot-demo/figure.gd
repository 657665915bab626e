extends Node3D
## A mannequin that plays one clip over and over, with the clip's name at its feet.

const MANNEQUIN := "res://addons/understudy/mannequin.glb"
const BLEND_SECONDS := 0.2

var _clip: String
var _catalog := ClipCatalog.new()


## The clip is a reference such as "mixamo/Walk".
func _init(clip: String) -> void:
	_clip = clip


func _ready() -> void:
	var mannequin: Node = load(MANNEQUIN).instantiate()
	var player := AnimationPlayer.new()
	mannequin.add_child(player)
	add_child(mannequin)
	add_child(_make_label())

	_catalog.player = player
	add_child(_catalog)
	_catalog.play(_clip, 0.0)
	player.animation_finished.connect(_replay.unbind(1))


func _replay() -> void:
	_catalog.play(_clip, BLEND_SECONDS)


func _make_label() -> Label3D:
	var label := Label3D.new()
	label.text = _clip.replace("/", "/\n")
	label.font_size = 48
	label.pixel_size = 0.0028
	label.outline_modulate = Color(0.07, 0.08, 0.11)
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.position = Vector3(0.0, 0.16, 0.85)
	return label
