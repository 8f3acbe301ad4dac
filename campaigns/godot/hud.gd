extends VBoxContainer
# The text and buttons on screen. What a playtest sees is read back from these controls.

signal chosen(label)

var _clicks := 0

onready var _room := $Room as Label
onready var _text := $Text as Label
onready var _buttons := $Buttons as HBoxContainer


func present(room: String, text: String, choices: Array) -> void:
	_room.text = room
	_text.text = text
	for button in _buttons.get_children():
		_buttons.remove_child(button)
		button.queue_free()
	for label in choices:
		var button := Button.new()
		button.text = label
		button.focus_mode = FOCUS_NONE
		button.connect("pressed", self, "_on_pressed", [label])
		_buttons.add_child(button)


func read() -> Dictionary:
	var choices := []
	for button in _buttons.get_children():
		choices.append({"number": choices.size() + 1, "label": button.text})
	return {"location": _room.text, "text": _text.text, "choices": choices}


# Sends a real mouse click, so a button that is covered or disabled does not take it.
func click(index: int) -> bool:
	if index < 0 or index >= _buttons.get_child_count():
		return false
	var before := _clicks
	var area: Rect2 = _buttons.get_child(index).get_global_rect()
	for pressed in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = BUTTON_LEFT
		event.position = area.position + area.size / 2
		event.pressed = pressed
		get_tree().input_event(event)
	return _clicks > before


func _on_pressed(label: String) -> void:
	_clicks += 1
	emit_signal("chosen", label)
