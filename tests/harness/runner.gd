@tool
extends Node
## Runs the requested suite as soon as it enters the tree, then quits.

const Protocol := preload("protocol.gd")
const Suite := preload("suite.gd")


func _ready() -> void:
	# The editor also readies this node when it opens the main scene of an exported project.
	if is_part_of_edited_scene():
		return
	# The root takes no children while it is readying its own.
	await get_tree().process_frame
	var suite := _instantiate(Protocol.requested_suite())
	if suite:
		add_child(suite)
		await suite.run_all()
	Protocol.report("finished")
	get_tree().quit()


static func _instantiate(path: String) -> Suite:
	var script := load(path) as GDScript
	if script == null or not script.can_instantiate():
		Protocol.report("fail", "cannot run %s: it must exist, compile and, for the editor, have @tool" % path)
		return null
	return script.new()
