@tool
extends "editor_suite.gd"
## The base of suites that use a dock as a person does. They need a window.

var dock: Control


func open_dock(title: String) -> void:
	await settle()
	dock = get_tree().root.find_children(title, "EditorDock", true, false)[0]
	dock.make_visible()
	await settle()


func widget(called: String) -> Control:
	return dock.find_children(called, "", true, false)[0]


## Through the window, so that a hidden, covered or disabled widget does not react.
func click(called: String) -> void:
	for is_pressed: bool in [true, false]:
		press(widget(called).get_global_rect().get_center(), is_pressed)
	await frames(2)


func drag(from: Vector2, to: Vector2) -> void:
	press(from, true)
	var motion := InputEventMouseMotion.new()
	motion.position = to
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	dock.get_viewport().push_input(motion)
	press(to, false)
	await frames(2)


func press(at: Vector2, is_pressed: bool, is_double := false) -> void:
	var event := InputEventMouseButton.new()
	event.position = at
	event.button_index = MOUSE_BUTTON_LEFT
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if is_pressed else 0
	event.pressed = is_pressed
	event.double_click = is_double
	dock.get_viewport().push_input(event)


func type(called: String, text: String) -> void:
	widget(called).text = text
	widget(called).text_changed.emit(text)
	await frames(2)


## The dialog that is open.
func dialog() -> AcceptDialog:
	var all := get_tree().root.find_children("*", "AcceptDialog", true, false)
	return all.filter(func(window: Window) -> bool: return window.visible).back()


## Clicks a button that asks for a file or a folder, and gives it one.
func choose(button: String, path: String) -> void:
	await click(button)
	var asking := dialog()
	asking.hide()
	var is_folder: bool = asking.file_mode == FileDialog.FILE_MODE_OPEN_DIR
	asking.emit_signal("dir_selected" if is_folder else "file_selected", path)
	await frames(2)


## Clicks a button that saves, and types a name as a user would.
func save_as(button: String, file_name: String) -> void:
	await click(button)
	var asking := dialog()
	asking.get_line_edit().text = file_name
	asking.get_ok_button().pressed.emit()
	await frames(2)


## Waits while the status line says that work is under way, and checks what it says then.
func check_status(part: String) -> void:
	while widget("Status").text.ends_with("…"):
		await frames(1)
	check(part in widget("Status").text, widget("Status").text)
	await frames(2)


## Waits for the Clips dock's report.
func until_studied() -> void:
	await settle()
	while "Reading…" in widget("Report").get_parsed_text():
		await frames(1)
	await frames(2)


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame
