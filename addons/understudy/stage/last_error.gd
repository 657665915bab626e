extends Logger
## Remembers the latest error in Godot's log, which is where a DancePlayer says why it cannot play a dance.

var text := ""


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_ERROR:
		text = rationale if rationale else code
