@tool
extends Node
## The base of every suite. Its methods named test_* run in order, and may await.
##
## A test that makes no check fails. A suite that runs in the editor needs @tool.

const Protocol := preload("protocol.gd")

var _test: String
var _has_checked: bool
var _added: Array[Node] = []


## Returns the condition, so that a test can stop when the rest would make no sense.
func check(condition: bool, message := "check failed") -> bool:
	_has_checked = true
	if not condition:
		Protocol.report("fail", _caller() + message)
	return condition


## Packed arrays equal plain ones with the same items, and a StringName equals its String.
func check_eq(actual: Variant, expected: Variant, message := "") -> bool:
	# Within an array, values of different types are unequal instead of an error.
	return check([_plain(actual)] == [_plain(expected)], _mismatch(actual, expected, message))


## Compares numbers and vectors by distance, and quaternions by angle in radians.
func check_near(actual: Variant, expected: Variant, tolerance := 0.001, message := "") -> bool:
	var is_near := _distance(actual, expected) <= tolerance
	return check(is_near, "%s, within %s" % [_mismatch(actual, expected, message), tolerance])


## Reports the test as skipped. Return after calling it.
func skip(reason: String) -> void:
	_has_checked = true
	Protocol.report("skip", "%s: %s" % [_test, reason])


## This test must log exactly one error that contains the text, for each call.
func expect_error(text: String) -> void:
	_has_checked = true
	Protocol.report("expect-error", text)


## This test must log exactly one warning that contains the text, for each call.
func expect_warning(text: String) -> void:
	_has_checked = true
	Protocol.report("expect-warning", text)


## Puts a node in the tree until the test ends.
func add(node: Node) -> Node:
	add_child(node)
	_added.append(node)
	return node


## For the runner.
func run_all() -> void:
	var tests: Array[String] = []
	for method: Dictionary in get_method_list():
		# An overridden method is listed twice.
		if method.name.begins_with("test_") and method.name not in tests:
			tests.append(method.name)
	for test in tests:
		await _run(test)


func _run(test: String) -> void:
	_test = test
	_has_checked = false
	Protocol.report("begin", test)
	await call(test)
	if not _has_checked:
		Protocol.report("fail", "made no check")
	for node: Variant in _added:
		if is_instance_valid(node):
			node.queue_free()
	_added.clear()
	# Nodes are freed at the end of a frame, which may be the one that the first signal starts.
	await get_tree().process_frame
	await get_tree().process_frame
	Protocol.report("end")


## Release builds keep no call stack, and give "".
func _caller() -> String:
	for frame: Dictionary in get_stack():
		if not frame.source.begins_with("res://tests/harness/"):
			return "%s:%d: " % [frame.source, frame.line]
	return ""


static func _mismatch(actual: Variant, expected: Variant, message: String) -> String:
	var values := "got %s, expected %s" % [_shown(actual), _shown(expected)]
	return "%s: %s" % [message, values] if message else values


static func _shown(value: Variant) -> String:
	return '"%s"' % value if typeof(value) == TYPE_STRING else str(value)


static func _plain(value: Variant) -> Variant:
	if typeof(value) >= TYPE_ARRAY:
		return Array(value).map(_plain)
	return String(value) if typeof(value) == TYPE_STRING_NAME else value


## NAN, which is near nothing, for values that have no distance.
static func _distance(a: Variant, b: Variant) -> float:
	match [typeof(a), typeof(b)]:
		[TYPE_FLOAT, TYPE_FLOAT], [TYPE_FLOAT, TYPE_INT], [TYPE_INT, TYPE_FLOAT], [TYPE_INT, TYPE_INT]:
			return absf(a - b)
		[TYPE_VECTOR2, TYPE_VECTOR2], [TYPE_VECTOR3, TYPE_VECTOR3], [TYPE_VECTOR4, TYPE_VECTOR4]:
			return a.distance_to(b)
		[TYPE_QUATERNION, TYPE_QUATERNION]:
			# angle_to() takes an arc cosine, which is too coarse near zero.
			var turn: Quaternion = a.inverse() * b
			return 2.0 * atan2(Vector3(turn.x, turn.y, turn.z).length(), absf(turn.w))
	return NAN
