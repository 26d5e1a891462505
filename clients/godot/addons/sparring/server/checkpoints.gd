# Checkpoints of rounds in progress, and the changes that answer them. One is sent at a time, on a connection of its
# own, so that no other call waits. Nothing is saved.

const Engines = preload("../engine/engines.gd")
const Entry = preload("../save/entry.gd")
const Json = preload("../common/json.gd")
const Log = preload("../common/log.gd")
const Maths = preload("../common/maths.gd")
const Results = preload("../play/results.gd")
const Schema = preload("../common/schema.gd")

const FOLLOWED_ROUNDS = 16  # the latest that had a checkpoint or a report
const CHECKPOINT_GAP = 1.0  # seconds of play between two
const CHECKPOINT_WAIT = 6.0  # seconds that the server may think
const TOTALS = ["fitness", "measures", "margin"]
const MOMENT = {"time": "number", "fitness?": {"*": "number"}, "measures?": {"*": "number"}, "margin?": "number"}
const REFUSED = [404, 413, 422]
const ANSWER = {"change?": {"time": "number", "brains": {}, "personalities": {}}}
const CAUSE = "checkpoint"  # of all its warnings

var _engine = Engines.current()
var _connection = null
var _save = null
var _players = ""  # a path
var _rounds = {}  # by id
var _call = null  # the one under way


func _init(connection, save, game):
	_connection = connection
	_save = save
	_players = "/v1/games/%s/players" % _engine.escape(game)


# Whether it is being sent.
func send(setup, time, parts):
	if _call != null or setup.get("offline", true) or setup.get("mode") != "adapt":
		return false
	var under_way = _follow(setup)
	var now = Maths.finite(time)
	if under_way["is_over"] or (now != null and abs(now - under_way["sent_at"]) < CHECKPOINT_GAP):
		return false
	var fault = "its time must be a finite number." if now == null else Results.fault_in(parts)
	if fault != "":
		return _cannot_send(fault)
	var tidied = Results.tidy(parts)
	var packed = Entry.pack_parts({"time": Maths.larger(now, 0.0), "changes": under_way["taken"]}, tidied)
	if packed == null:
		return _cannot_send(Json.fault_in(tidied, "parts"))
	under_way["sent_at"] = now
	_call = {"round": under_way, "count": under_way["taken"].size()}
	var path = "%s/%s/rounds/%s/checkpoint" % [_players, _engine.escape(setup["player"]), _engine.escape(setup["id"])]
	_connection.post(path, Entry.as_json(packed), _save.token(), CHECKPOINT_WAIT)
	return true


# The game's own copy of the change that waits, or null.
func take(setup, time, totals):
	var under_way = _rounds.get(setup["id"])
	if under_way == null or under_way["waiting"] == null:
		return null
	var change = under_way["waiting"]
	under_way["waiting"] = null
	var moment = _moment(time, totals, change["time"])
	for field in moment:
		change[field] = moment[field]
	under_way["taken"].append(change)
	return change.duplicate(true)


# Gives the changes that were taken.
func finish(setup):
	var under_way = _follow(setup)
	under_way["waiting"] = null
	under_way["is_over"] = true
	return under_way["taken"]


# A server that is away gets no warning here, since the exchanges will tell of it.
func poll():
	var reply = null if _call == null else _connection.poll()
	if reply == null:
		return
	var under_way = _call["round"]
	var is_current = under_way["taken"].size() == _call["count"] and not under_way["is_over"]
	var body = reply["body"]
	_call = null
	if reply["status"] in REFUSED:
		Log.once("Sparring's server refused a checkpoint: %s" % str(body.get("error", reply["status"])), CAUSE)
	if is_current and reply["status"] == 200 and body.has("change") and Schema.fits(body, ANSWER):
		under_way["waiting"] = body["change"]


func _follow(setup):
	var under_way = _rounds.get(setup["id"], {"taken": [], "waiting": null, "sent_at": INF, "is_over": false})
	_rounds.erase(setup["id"])
	_rounds[setup["id"]] = under_way
	if _rounds.size() > FOLLOWED_ROUNDS:
		_rounds.erase(_rounds.keys()[0])
	return under_way


# A copy of the game's time and totals. Empty if one of them is unsound, so that the checkpoint's stand.
static func _moment(time, totals, earliest):
	if Maths.finite(time) == null or not (totals is Dictionary):
		return {}
	var moment = {"time": Maths.larger(float(time), earliest)}
	for total in TOTALS:
		if totals.get(total) != null:
			moment[total] = totals[total]
	var text = Json.write(moment)
	var copy = null if text == null else Json.read(text)
	return copy if _are_totals(copy) else {}


# Any that the server would refuse would cost the result all its other parts.
static func _are_totals(given):
	if not Schema.fits(given, MOMENT):
		return false
	for number in [given["time"]] + given.get("fitness", {}).values() + given.get("measures", {}).values():
		if abs(number) > Maths.LARGEST:
			return false
	return given.get("margin", 0) >= 0 and given.get("margin", 0) <= 1


static func _cannot_send(fault):
	Log.once("Sparring cannot send a checkpoint: " + fault, CAUSE)
	return false
