extends CharacterBody3D
## A body with a figure, a Locomotion and a FootPlacement, which a test moves one frame at a time.

const Figure := preload("figure.gd")
const STEP := 1.0 / 60.0

var figure: Figure
var locomotion := Locomotion.new()
var placement := FootPlacement.new()
## Of each foot's ball, as drawn, by frame.
var balls := [[], []]


func _init(scene := Figure.MANNEQUIN) -> void:
	figure = Figure.new(scene)
	add_child(figure)
	locomotion.catalog = figure.catalog
	locomotion.clips = ["moves"]
	locomotion.process_mode = PROCESS_MODE_DISABLED
	add_child(locomotion, true)
	figure.skeleton.add_child(placement)
	figure.skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_MANUAL
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.position.y = 1.0
	add_child(shape)


## `height` gives the body's for its Z.
func go(seconds: float, at_velocity := Vector3.ZERO, height := Callable()) -> void:
	velocity = at_velocity
	for frame in roundi(seconds / STEP):
		position += velocity * STEP
		if height:
			position.y = height.call(position.z)
		if is_instance_valid(locomotion):
			locomotion.advance(STEP)
		else:
			figure.player.advance(STEP)
		figure.skeleton.skeleton_updated.connect(_keep_balls, CONNECT_ONE_SHOT)
		figure.skeleton.advance(STEP)
		figure.skeleton.notification(Skeleton3D.NOTIFICATION_UPDATE_SKELETON)


func joint(role: String) -> Vector3:
	return figure.skeleton.to_global(figure.skeleton.get_bone_global_pose(figure.catalog.get_bone(role)).origin)


## The share of the frames in which the less used foot stayed where it was.
func planted_share() -> float:
	var shares := balls.map(func(path: Array) -> float: return float(planted(path).size()) / path.size())
	return shares.min()


## For two frames, since a ball also pauses in the air as its heel strikes.
func planted(path: Array) -> Array:
	var stays := func(at: int) -> bool: return path[at].distance_to(path[at - 1]) < 0.0005
	var still := range(2, path.size()).filter(func(at: int) -> bool: return stays.call(at) and stays.call(at - 1))
	return still.map(func(at: int) -> Vector3: return path[at])


func _keep_balls() -> void:
	balls[0].append(joint("LeftToes"))
	balls[1].append(joint("RightToes"))
