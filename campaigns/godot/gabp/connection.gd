extends Reference
# One GABP client: its socket, cut into frames.

const MAX_HEADER := 8192
const MAX_BODY := 4194304
const SURROGATES := 0xD800

var authenticated := false
var channels := {}

var _stream: StreamPeerTCP
var _header := ""
var _body := PoolByteArray()
var _length := -1


func _init(stream: StreamPeerTCP) -> void:
	_stream = stream
	_stream.set_no_delay(true)


func is_open() -> bool:
	return _stream.get_status() == StreamPeerTCP.STATUS_CONNECTED


# Whether a whole body has arrived. A broken header closes the connection.
func poll() -> bool:
	while _length < 0 and is_open() and _stream.get_available_bytes() > 0:
		_header += char(_stream.get_u8())
		if _header.ends_with("\r\n\r\n"):
			_length = _stated_length()
			if _length < 0 or _length > MAX_BODY:
				_stream.disconnect_from_host()
		elif _header.length() > MAX_HEADER:
			_stream.disconnect_from_host()
	if _length < 0 or not is_open():
		return false
	if _body.size() < _length and _stream.get_available_bytes() > 0:
		_body.append_array(_stream.get_partial_data(_length - _body.size())[1])
	return _body.size() == _length


func take() -> String:
	var text := _body.get_string_from_utf8()
	_header = ""
	_body = PoolByteArray()
	_length = -1
	return text


func send(message: Dictionary) -> void:
	message["v"] = "gabp/1"
	var text := to_json(message)
	var body := text.to_utf8()
	if body.size() != text.length():
		body = _escape_surrogates(text).to_utf8()
	var frame := ("Content-Length: %d\r\nContent-Type: application/json\r\n\r\n" % body.size()).to_ascii()
	frame.append_array(body)
	if is_open():
		_stream.put_data(frame)


func _stated_length() -> int:
	for line in _header.to_lower().split("\r\n"):
		var value: String = line.trim_prefix("content-length:").strip_edges()
		if line.begins_with("content-length:") and value.is_valid_integer() and value.length() < 10:
			return int(value)
	return -1


# Godot 3 reads an escaped emoji as two halves, which are not valid in UTF-8.
func _escape_surrogates(text: String) -> String:
	var pieces := PoolStringArray()
	for character in text:
		var code := ord(character)
		pieces.append("\\u%04x" % code if (code & ~0x7FF) == SURROGATES else character)
	return pieces.join("")
