@tool
extends EditorPlugin
## Starts the runner inside the editor, once the project is scanned and imported.

const Protocol := preload("protocol.gd")
const Runner := preload("runner.gd")


func _enter_tree() -> void:
	if Protocol.requested_suite().is_empty():
		return
	var file_system := EditorInterface.get_resource_filesystem()
	# Frames also pass during an import, so only this signal shows that the first one is over.
	await file_system.sources_changed
	await get_tree().process_frame
	while file_system.is_scanning():
		await get_tree().process_frame
	add_child(Runner.new())
