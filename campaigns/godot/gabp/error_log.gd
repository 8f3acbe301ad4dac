extends Reference
# Godot 3 tells no script of a script's error, but writes it to the log file at once. This reads it back.

const SCRIPT_ERROR := "**SCRIPT ERROR**: "
const ENGINE_ERROR := "**ERROR**: "
const PLACE := "   At: "
# Of the engine's own errors, only those that a script raised with push_error count.
const PUSH_ERROR_PLACE := "gdscript_functions.cpp"

var _file := File.new()
var _position := 0
var _length := 0


# Whether the file is this game's log, which a line that is printed and found there shows.
func open(mark: String) -> bool:
	printerr(mark)
	if _file.open(ProjectSettings.get_setting("logging/file_logging/log_path"), File.READ) != OK:
		return false
	while not _file.eof_reached():
		if mark in _file.get_line():
			return true
	return false


# The errors since the last call.
func take() -> Array:
	var before := _length
	_length = _file.get_len()
	if _length < before:
		return ["another copy of the game has taken over the log file, so script errors may be missed"]
	var errors := []
	var unplaced := ""
	var certain := false
	_file.seek(_position)
	while _position < _length:
		var line := _file.get_line()
		_position = _length if _file.eof_reached() else _file.get_position()
		if SCRIPT_ERROR in line:
			errors.append(line.split(SCRIPT_ERROR, true, 1)[1])
			unplaced = ""
			certain = true
		elif ENGINE_ERROR in line:
			unplaced = line.split(ENGINE_ERROR, true, 1)[1] + " "
		elif line.begins_with(PLACE):
			if certain:
				errors[-1] += " (%s)" % line.trim_prefix(PLACE).split(" - ")[0]
			elif unplaced and PUSH_ERROR_PLACE in line:
				errors.append(unplaced.strip_edges())
			unplaced = ""
			certain = false
	return errors
