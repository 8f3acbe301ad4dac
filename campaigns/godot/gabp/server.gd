extends Node
# A GABP 1.1 bridge with tools, events and attention. It knows nothing of the game,
# and listens only when GABP_SERVER_PORT and GABP_TOKEN are set.

const Connection := preload("connection.gd")
const ErrorLog := preload("error_log.gd")
const Fields := preload("fields.gd")

const PARSE_ERROR := -32700
const INVALID_REQUEST := -32600
const METHOD_NOT_FOUND := -32601
const INVALID_PARAMS := -32602
const AUTH_REQUIRED := -32100
const AUTH_FAILED := -32101
const TOOL_NOT_FOUND := -32400
const TOOL_FAILED := -32402

const MAX_CONNECTIONS := 32
const NO_ID := "00000000-0000-0000-0000-000000000000"
const REQUEST := {"v": "string", "id": "string", "type": "string", "method": "string", "params?": "object"}
const HELLO := {"token": "string", "bridgeVersion": "string", "platform": "string", "launchId": "string", "clientInfo?": "object"}
const METHODS := {
	"session/hello": ["_hello", HELLO],
	"tools/list": ["_list_tools", {"filter?": "object"}],
	# GABS sends the arguments as "parameters".
	"tools/call": ["_call_tool", {"name": "string", "arguments?": "object", "parameters?": "object"}],
	"events/subscribe": ["_subscribe", {"channels": "array"}],
	"events/unsubscribe": ["_unsubscribe", {"channels": "array"}],
	"attention/current": ["_current_attention", {}],
	"attention/ack": ["_acknowledge", {"attentionId": "string"}],
}


class Refusal:
	var error: Dictionary

	func _init(code: int, message: String) -> void:
		error = {"code": code, "message": message}


var _listener := TCP_Server.new()
var _token := OS.get_environment("GABP_TOKEN")
var _random := RandomNumberGenerator.new()
var _connections := []
var _tools := {}
var _sequences := {"attention/opened": 0, "attention/updated": 0, "attention/cleared": 0}
var _attention := {}
var _errors := 0
var _acted := false
var _error_log: ErrorLog


func _ready() -> void:
	_random.randomize()
	var port := int(OS.get_environment("GABP_SERVER_PORT"))
	pause_mode = PAUSE_MODE_PROCESS
	set_physics_process(port > 0 and _token != "" and _watch_errors() and _listener.listen(port, "127.0.0.1") == OK)


# brewrun reads the output of a game that it launches, and such copies may share one log file.
func _watch_errors() -> bool:
	if OS.has_environment("GABS_GAME_ID"):
		return true
	_error_log = ErrorLog.new()
	if _error_log.open("GABP: script errors are reported from this log (%s)" % _new_id()):
		return true
	printerr("GABP: not listening, since script errors would go unseen with no log file.")
	printerr("Turn on logging/file_logging/enable_file_logging, or start again if this was the first run, which has none.")
	return false


func _raise_logged_errors() -> void:
	if _error_log:
		for message in _error_log.take():
			raise_attention(message)


# After an action, the next request waits a frame, so that it finds the scene and the UI settled.
func _physics_process(_delta: float) -> void:
	if Engine.get_idle_frames() == 0:
		return  # until its first frame, the scene draws as one colour
	while _listener.is_connection_available() and _connections.size() < MAX_CONNECTIONS:
		_connections.append(Connection.new(_listener.take_connection()))
	_raise_logged_errors()
	_acted = false
	for connection in _connections.duplicate():
		while not _acted and connection.poll():
			_answer(connection, connection.take())
		if not connection.is_open():
			_connections.erase(connection)


# The handler gets arguments that fit the fields, and returns a Dictionary or a Refusal.
func add_tool(name: String, description: String, fields: Dictionary, tags: Array, handler: FuncRef) -> void:
	var about := {"name": name, "title": name.get_file().capitalize(), "description": description, "tags": tags}
	about["inputSchema"] = Fields.schema(fields)
	about["outputSchema"] = {"type": "object"}
	_tools[name] = {"about": about, "fields": fields, "handler": handler}


func add_channel(channel: String) -> void:
	_sequences[channel] = 0


func publish(channel: String, payload: Dictionary) -> void:
	_sequences[channel] += 1
	for connection in _connections:
		if connection.channels.has(channel):
			connection.send({"id": _new_id(), "type": "event", "channel": channel, "seq": _sequences[channel], "payload": payload})


# Reports an error of the game: it opens an attention item, or adds to the open one.
func raise_attention(message: String) -> void:
	_errors += 1
	var channel := "attention/updated" if _attention else "attention/opened"
	if not _attention:
		_attention = {"attentionId": _new_id(), "state": "open", "severity": "error", "summary": message, "openedAtSequence": _errors}
		_attention["blocking"] = true
		_attention["stateInvalidated"] = false
	_attention["latestSequence"] = _errors
	_attention["totalUrgentEntries"] = _errors - _attention.openedAtSequence + 1
	_attention["sample"] = [{"level": "error", "message": message, "repeatCount": 1, "latestSequence": _errors}]
	publish(channel, _attention)


func _answer(connection: Connection, text: String) -> void:
	var parsed := JSON.parse(text)
	var response := {"id": NO_ID, "type": "response"}
	var outcome: Object = Refusal.new(PARSE_ERROR, "the body is not a JSON object")
	if parsed.error == OK and parsed.result is Dictionary:
		if _is_uuid(str(parsed.result.get("id"))):
			response.id = parsed.result.id
		outcome = _refusal_of(connection, parsed.result)
	if outcome:
		response["error"] = outcome.error
	else:
		_run(connection, parsed.result, response)
	_raise_logged_errors()
	connection.send(response)


func _refusal_of(connection: Connection, request: Dictionary) -> Refusal:
	if Fields.problem(REQUEST, request) or request.v != "gabp/1" or request.type != "request" or not _is_uuid(request.id):
		return Refusal.new(INVALID_REQUEST, "this is not a gabp/1 request")
	if not connection.authenticated and request.method != "session/hello":
		return Refusal.new(AUTH_REQUIRED, "send session/hello first")
	if not METHODS.has(request.method):
		return Refusal.new(METHOD_NOT_FOUND, "there is no such method")
	var problem := Fields.problem(METHODS[request.method][1], request.get("params", {}))
	return Refusal.new(INVALID_PARAMS, problem) if problem else null


func _run(connection: Connection, request: Dictionary, response: Dictionary) -> void:
	var outcome = call(METHODS[request.method][0], connection, request.get("params", {}))
	if outcome is Dictionary:
		response["result"] = outcome
	elif outcome is Refusal:
		response["error"] = outcome.error
	else:
		# A script error makes a function return null.
		response["error"] = {"code": TOOL_FAILED, "message": "a script failed; see the game's log"}


func _hello(connection: Connection, params: Dictionary):  # -> Dictionary or Refusal
	connection.authenticated = params.token.sha256_text() == _token.sha256_text()
	if not connection.authenticated:
		return Refusal.new(AUTH_FAILED, "the token is wrong")
	return {
		"agentId": "godot",
		"app": {"name": ProjectSettings.get_setting("application/config/name"), "version": "Godot " + Engine.get_version_info().string},
		"capabilities": {"methods": METHODS.keys(), "events": _sequences.keys(), "limits": {"maxMessageSize": Connection.MAX_BODY}},
		"schemaVersion": "1.1",
	}


func _list_tools(_connection: Connection, params: Dictionary) -> Dictionary:
	var filter: Dictionary = params.get("filter", {})
	var listed := []
	for name in _tools:
		var wanted: bool = name.match(filter.get("namePattern", "*"))
		for tag in filter.get("tags", []):
			wanted = wanted and tag in _tools[name].about.tags
		if wanted:
			listed.append(_tools[name].about)
	return {"tools": listed}


func _call_tool(_connection: Connection, params: Dictionary):  # -> Dictionary or Refusal
	if not _tools.has(params.name):
		return Refusal.new(TOOL_NOT_FOUND, "there is no such tool")
	var found: Dictionary = _tools[params.name]
	var args: Dictionary = params.get("arguments", params.get("parameters", {}))
	var problem := Fields.problem(found.fields, args)
	if problem:
		return Refusal.new(INVALID_PARAMS, problem)
	_acted = not "read-only" in found.about.tags
	return found.handler.call_func(args)


func _subscribe(connection: Connection, params: Dictionary) -> Dictionary:
	var known := _known(params.channels)
	for channel in known:
		connection.channels[channel] = true
	return {"subscribed": known}


func _unsubscribe(connection: Connection, params: Dictionary) -> Dictionary:
	var known := _known(params.channels)
	for channel in known:
		connection.channels.erase(channel)
	return {"unsubscribed": known}


func _known(channels: Array) -> Array:
	var known := []
	for channel in _sequences:
		if channel in channels:
			known.append(channel)
	return known


func _open_item():  # -> Dictionary or null
	if _attention:
		return _attention
	return null


func _current_attention(_connection: Connection, _params: Dictionary) -> Dictionary:
	return {"attention": _open_item()}


func _acknowledge(_connection: Connection, params: Dictionary) -> Dictionary:
	var matched: bool = _attention.has("attentionId") and _attention.attentionId == params.attentionId
	if matched:
		_attention.state = "cleared"
		publish("attention/cleared", _attention)
		_attention = {}
	return {"acknowledged": matched, "attentionId": params.attentionId, "currentAttention": _open_item()}


# Debian's build logs an error on every RegEx search, which would bury the game's own.
func _is_uuid(text: String) -> bool:
	return text.match("????????-????-????-????-????????????") and text.replace("-", "").is_valid_hex_number()


func _new_id() -> String:
	var words := []
	for digits in [4, 4, 4, 3, 3, 4, 4, 4]:
		words.append(_random.randi() % (1 << 4 * digits))
	return "%04x%04x-%04x-4%03x-8%03x-%04x%04x%04x" % words
