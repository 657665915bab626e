@tool
extends RefCounted
## The lines that pass between the harness and its Rust half, which alone decides whether a run passed.


## The suite that this run was asked for, or "".
static func requested_suite() -> String:
	var arguments := OS.get_cmdline_user_args()
	return arguments[1] if arguments.size() == 2 and arguments[0] == "--suite" else ""


## Prints to the stream that errors use, so that the two stay in order.
static func report(kind: String, detail := "") -> void:
	printerr("[harness] %s %s" % [kind, detail.replace("\n", "\\n")])
