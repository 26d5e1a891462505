# Sparring's client for Godot 3.2 and newer, and Godot 4. Copy this file into your game; it needs nothing else.
#
#   var client = preload("res://sparring.gd").new()
#   add_child(client)
#   client.open("dungeon", "ann", {"ladder": "res://ladder.json", "url": "http://127.0.0.1:8750"})
#   client.next_round()
#   var setup = await client.round_ready  # Godot 3: yield(client, "round_ready")
#   client.report(setup, {"duration": 41.5, "outcome": "caught"})
#
# No call waits for the network. Without a server's answer the setup comes from the ladder, and results wait in
# user:// until a server takes them.
#
# Variables are untyped on purpose, so that both versions can parse the file. The last section holds all that
# differs between them.
extends Node

signal round_ready(setup)

const OUTCOMES = ["caught", "won", "timeout", "quit"]
const MOST_WAITING = 500  # rounds kept for a server
const MOST_TRACES = 5  # the latest of those, which keep their trace
const MOST_MEASURED = 30  # rounds kept of each measure
const LARGEST = 1e15  # the size at which a measure's values are cut off
const REQUEST_SECONDS = 5.0
const REFUSED = [400, 409, 413, 422]  # sending it again would not help
const ONE_RUNG = "With no server, the game plays the one setup that it has."

var _game = ""
var _player = ""
var _ladder = null
var _url = ""
var _key = ""
var _file = ""
var _patience = 1.0
var _wait = 0.0
var _state = {
	"skill": null, "measures": {}, "anchors": {}, "anchor": null, "last": null, "served": null, "outbox": [], "account": null
}
var _warned = []  # measures that a result has lacked
var _asks = []  # calls to next_round that have no setup yet
var _should_upload = false
var _request = null  # the one under way
var _is_godot_4 = Engine.get_version_info()["major"] >= 4


# Options:
#   ladder: the path of the file from `sparring export`, or its contents.
#   url: the server, if there is one. key: the game's key, if the server needs it.
#   folder: where the player's state is saved.
#   patience: the seconds after which next_round stops waiting for the server.
#   wait: further seconds that the server may take to finish learning from the last round.
func open(game, player, options = {}):
	_game = game
	_player = str(player)
	_ladder = options.get("ladder")
	if _ladder is String:
		_ladder = _parse(_read(_ladder))
	if _ladder != null and not float(_ladder.get("format", 1)) in [1.0, 2.0]:
		push_error("This ladder has a newer format. Update Sparring's client in your game.")
		_ladder = null
	if _ladder != null and (not _ladder.has("format") or _ladder.get("game", "") != game):
		push_error("This is not a ladder of %s. Make one with `sparring export`." % game)
		_ladder = null
	_url = options.get("url", "").rstrip("/")
	if _url != "" and not (_url.begins_with("http://") or _url.begins_with("https://")):
		push_error("The url must start with http:// or https://, unlike %s." % _url)
		_url = ""
	_key = options.get("key", "")
	_patience = options.get("patience", 1.0)
	_wait = options.get("wait", 0.0)
	var digest = ("%s/%s" % [game, _player]).sha256_text().substr(0, 24)
	_file = "%s/sparring-%s.json" % [options.get("folder", "user:/"), digest]
	for path in [_file + ".copy", _file]:
		var saved = _parse(_read(path))
		for field in saved:
			_state[field] = saved[field]
	_keep_running_when_paused()
	flush()


# Emits round_ready on a later frame, with `knobs`, `brains`, `personalities`, `reason` and whether it is `offline`.
func next_round(context = null):
	var seconds = 0.0 if _url == "" else _patience + _wait
	_asks.append({"context": null if context == null else str(context), "until": _now() + seconds})
	flush()


# The result may also hold `margin`, `trace`, `measures`, `decisions`, `absent` and so on. True once it is saved.
func report(setup, result):
	var duration = result.get("duration")
	if not result.get("outcome") in OUTCOMES or not (duration is float or duration is int) or duration < 0:
		push_error("A result needs a duration from 0 up, and an outcome from %s." % str(OUTCOMES))
		return false
	var played = {}
	for field in ["knobs", "brains", "personalities", "mode", "version"]:
		played[field] = setup.get(field)
	var body = {"duration": duration, "outcome": result["outcome"], "context": setup["context"], "setup": played}
	var more = result.duplicate()
	for field in ["duration", "outcome", "trace"]:
		more.erase(field)
	var entry = {"id": setup["id"], "body": _to_json(body), "more": _to_json(more)}
	entry["trace"] = _to_json(result.get("trace"))
	if entry["body"] == null or entry["more"] == null or entry["trace"] == null:
		push_error("A result may hold only text, finite numbers, arrays and dictionaries.")
		return false
	if played["mode"] == null or (_state["last"] != null and _state["last"]["id"] == setup["id"]):
		return true
	_learn(setup, result)
	played["id"] = setup["id"]
	_state["last"] = played.duplicate(true)
	var outbox = _state["outbox"]
	outbox.append(entry)
	if outbox.size() > MOST_WAITING:
		outbox.pop_front()
	if outbox.size() > MOST_TRACES:
		outbox[-1 - MOST_TRACES]["trace"] = "null"
	_save()
	flush()
	return true


# Try to upload now.
func flush():
	_should_upload = _url != ""


func is_uploading():
	return _should_upload or _request != null


# The number of results that no server has taken yet.
func waiting():
	return _state["outbox"].size()


# What the server calls this player. With keys it has a random ending.
func player_name():
	return _player if _state["account"] == null else _state["account"]["player"]


# The first highest of a brain's legal outputs, by name. `inputs` has a number for each of its inputs.
static func decide(brain, inputs, legal = null):
	var values = []
	var totals = []
	for input in brain["inputs"]:
		values.append(inputs[input])
	for layer in brain["layers"]:
		totals = layer["biases"].duplicate()
		for row in range(totals.size()):
			for column in range(values.size()):
				totals[row] += layer["weights"][row][column] * values[column]
		values = []
		for total in totals:
			values.append(_sigmoid(total) if layer["activation"] == "sigmoid" else total)
	# Before the last activation, which keeps the order but can round two outputs into a tie.
	var best = -1
	for index in range(totals.size()):
		if (legal == null or brain["outputs"][index] in legal) and (best < 0 or totals[index] > totals[best]):
			best = index
	return null if best < 0 else brain["outputs"][best]


# One of the available actions, in proportion to weight. A `roll` from 0 to 1 makes it reproducible.
static func pick(personality, available = null, roll = null):
	if available is String:
		push_error("available must be a list of actions, not text.")
		return null
	if available == null:
		available = personality.keys()
		available.sort()
	var liked = []
	for action in available:
		if personality.get(action, 0) > 0:
			liked.append(action)
	var actions = liked if liked.size() > 0 else available
	var total = 0.0
	var ends = []
	for action in actions:
		total += personality[action] if liked.size() > 0 else 1.0
		ends.append(total)
	var point = (randf() if roll == null else roll) * total
	for index in range(ends.size()):
		if point < ends[index] or index == ends.size() - 1:
			return actions[index]
	return null


# The ladder.


func _fall_back(context):
	var last = _state["last"]
	var setup = {"knobs": {}, "brains": {}, "reason": "With no server and no ladder, the game decides."}
	if last != null and (_ladder == null or last["mode"] in ["watch", "freeze", "control"]):
		setup = last.duplicate(true)
		setup["reason"] = "With no server, the last setup is played again."
	elif _ladder != null:
		var rungs = _ladder["rungs"]
		var index = _choose("" if context == null else context)
		var reason = "Rung %d of %d suits how you have played so far." % [index + 1, rungs.size()]
		setup = {
			"knobs": rungs[index]["knobs"].duplicate(),
			"brains": rungs[index]["brains"] if rungs[index]["brains"].size() > 0 else _ladder["brains"],
			"reason": reason if rungs.size() > 1 else ONE_RUNG,
			"mode": "ladder",
			"version": _ladder["version"],
			"personalities": _ladder.get("personalities", {}),
			"rung": index,
		}
	setup["personalities"] = _personalities(setup)
	setup["id"] = _random_hex(16)
	setup["offline"] = true
	return setup


func _choose(context):
	var difficulties = []
	for rung in _ladder["rungs"]:
		difficulties.append(rung["difficulty"])
	var anchor = _state["anchors"].get(context, _state["anchor"])
	var reach = [0, difficulties.size() - 1]
	if anchor != null:
		reach = _ladder["rungs"][_nearest(difficulties, anchor, reach)]["reach"]
	var measure = _measure_of(context)
	if measure != "":
		var model = _ladder["measures"][measure]
		var aim = model["contexts"].get(context, model["usual"])
		var tracked = _track(model["hypotheses"], _seen(measure, context), aim["own_share"])
		return _nearest(model["added"], (_level(model, aim["target"]) - aim["level"] - tracked[1]) / tracked[2], reach)
	var skill = _skill()
	var situation = _situation(context)
	var rate = min(max(situation["catch_rate"], 0.02), 0.98)
	var wanted = log(rate / (1.0 - rate)) / _sureness(skill[1]) + skill[0] - situation["difficulty"]
	return _nearest(difficulties, wanted, reach)


# The measure that a context aims at, or "" for a catch rate.
func _measure_of(context):
	var found = ""
	for measure in _ladder.get("measures", {}):
		var model = _ladder["measures"][measure]
		if model["contexts"].has(context):
			return measure
		if model["usual"] != null and not _ladder["contexts"].has(context):
			found = measure
	return found


# The kept rounds, in the levels of this ladder.
func _seen(measure, coming):
	var model = _ladder["measures"][measure]
	var seen = []
	for kept in _state["measures"].get(measure, []):
		var context = kept[1]
		if _measure_of(context) == measure:
			var level = _level(model, kept[2]) - model["contexts"].get(context, model["usual"])["level"]
			var added = model["added"][int(kept[0] * (model["added"].size() - 1) + 0.5)]
			seen.append([level, kept[3] * sign(model["scale"]), added, int(context == coming)])
	return seen


func _remember(setup):
	var version = (setup if _ladder == null else _ladder).get("version")
	_state["served"] = {"personalities": setup.get("personalities", {}).duplicate(true), "version": version}
	_save()


# A server's last, unless the ladder's version has changed since: the game may have other NPCs.
func _personalities(otherwise):
	var served = _state["served"]
	var holds = served != null and (_ladder == null or served["version"] == _ladder["version"])
	var found = (served if holds else otherwise).get("personalities")
	return {} if found == null else found.duplicate(true)


# From a server's rounds too, so that the ladder takes over where the server left off.
func _learn(setup, result):
	if _ladder == null or not (setup.has("rung") or setup["knobs"].size() > 0):
		return
	var index = int(setup["rung"]) if setup.has("rung") else _most_like(setup["knobs"])
	var context = "" if setup["context"] == null else setup["context"]
	var difficulty = _ladder["rungs"][index]["difficulty"]
	_state["anchor"] = difficulty
	_state["anchors"][context] = difficulty
	var measure = _measure_of(context)
	if measure != "":
		_keep(measure, float(index) / max(_ladder["rungs"].size() - 1, 1), context, result)
	elif result["outcome"] != "quit":
		_rate(difficulty + _situation(context)["difficulty"], result["outcome"])


# A bound of 1 says "at least this value", and -1 "at most".
func _keep(measure, place, context, result):
	var value = result["measures"].get(measure) if result.get("measures") is Dictionary else null
	var bound = 0
	if measure == "duration":
		value = result["duration"]
		bound = int(result["outcome"] in ["timeout", "quit"])
	elif result["outcome"] == "quit":
		return
	elif measure == "margin":
		value = 0.0 if result.get("margin") == null and result["outcome"] == "caught" else result.get("margin")
	if value is float or value is int:
		if measure == "margin":
			bound = int(value == 1) - int(value == 0)
		var kept = _state["measures"].get(measure, [])
		kept.append([place, context, clamp(float(value), -LARGEST, LARGEST), bound])
		if kept.size() > MOST_MEASURED:
			kept.pop_front()
		_state["measures"][measure] = kept
	elif not measure in _warned:
		_warned.append(measure)
		push_warning("Sparring's goal is on %s, but a result has no number for it." % measure)


func _rate(difficulty, outcome):
	var skill = _skill()
	var chance = _sigmoid(_sureness(skill[1]) * (difficulty - skill[0]))
	var surprise = (1.0 if outcome == "caught" else 0.0) - chance
	var gain = skill[1] * _sureness(skill[1])
	var drift = _ladder["skill"]["drift"]
	_state["skill"] = []
	for one in [skill[0] - gain * surprise, skill[1] - gain * gain * chance * (1.0 - chance) + drift]:
		_state["skill"].append(floor(one * 1000000.0 + 0.5) / 1000000.0)


func _most_like(knobs):
	var distances = []
	for rung in _ladder["rungs"]:
		var distance = 0.0
		for knob in rung["knobs"]:
			var ours = rung["knobs"][knob]
			var theirs = knobs.get(knob, ours)
			if _ladder["spans"].has(knob) and not theirs is String:
				distance += pow((ours - theirs) / _ladder["spans"][knob], 2)
			elif (ours is String) != (theirs is String) or ours != theirs:
				distance += 1.0
		distances.append(distance)
	return distances.find(distances.min())


static func _nearest(values, wanted, reach):
	var best = int(reach[0])
	for index in range(best, int(reach[1]) + 1):
		if abs(values[index] - wanted) < abs(values[best] - wanted):
			best = index
	return best


func _skill():
	return [0.0, _ladder["skill"]["variance"]] if _state["skill"] == null else _state["skill"]


func _situation(context):
	var usual = {"difficulty": 0.0, "catch_rate": _ladder["catch_rate"]}
	return _ladder["contexts"].get(context, usual)


static func _sigmoid(value):
	return 1.0 / (1.0 + exp(min(-value, 700.0)))


static func _sureness(variance):
	return 1.0 / sqrt(1.0 + PI * variance / 8.0)


static func _level(model, value):
	var size = abs(float(value) / model["unit"])  # Godot 3 has no asinh
	return sign(value) * log(size + sqrt(size * size + 1.0)) / model["scale"]


# A Kalman filter for each hypothesis, which follows two levels: the player's in general (0), and in the coming
# context (1). Gives the rounds' log-likelihood, the player's offset and the rungs' slope.
static func _track(hypotheses, seen, own_share):
	var filters = []
	for one in hypotheses:
		var score = 0.0
		var means = [0.0, 0.0]
		var variance = one["variance"]
		var covariance = [[variance, variance], [variance, variance * (1.0 + own_share)]]
		for past in seen:  # a level, a bound, what its rung adds, and which level it shows
			var which = past[3]
			var gains = covariance[which].duplicate()
			var news = _innovation(past[0] - one["slope"] * past[2] - means[which], gains[which], past[1], one["noise"])
			score += news[0]
			for row in 2:
				means[row] += gains[row] * news[1]
				for column in 2:
					covariance[row][column] += one["drift"] - gains[row] * gains[column] * news[2]
		filters.append([score, means[1], one["slope"]])
	return _mix(filters)


# A round's log-likelihood, with its first derivative and minus its second by the forecast.
static func _innovation(error, variance, bound, noise):
	var parts = []
	for part in noise:  # a share, a mean and a variance
		var off = error - part[1]
		var total = variance + part[2]
		var likelihood = -(off * off / total + log(total)) / 2.0
		var gradient = off / total
		var curvature = 1.0 / total
		if bound != 0:
			var steepness = bound * 1.7 / sqrt(total)  # the logistic function, as a normal distribution's
			var odds = steepness * off
			likelihood = -max(odds, 0.0) - log(1.0 + exp(-abs(odds)))
			gradient = steepness * _sigmoid(odds)
			curvature = gradient * (steepness - gradient)
		parts.append([log(part[0]) + likelihood, gradient, curvature - gradient * gradient])
	var mixed = _mix(parts)
	return [mixed[0], mixed[1], mixed[2] + mixed[1] * mixed[1]]


# Each row is a log-weight and two numbers. Gives the log of the total weight, and the two means.
static func _mix(rows):
	var highest = rows[0][0]
	for row in rows:
		highest = max(highest, row[0])
	var total = 0.0
	var first = 0.0
	var second = 0.0
	for row in rows:
		var weight = exp(row[0] - highest)
		total += weight
		first += weight * row[1]
		second += weight * row[2]
	return [highest + log(total), first / total, second / total]


# Twice, so that a crash while writing spoils only one.
func _save():
	var text = _to_json(_state)
	for path in [_file, _file + ".copy"]:
		_write(path, text)


# The server: one request at a time, advanced a little on each frame.


func _process(_delta):
	if _request != null:
		_poll()
	elif _should_upload:
		_start_next_request()
	if _asks.size() > 0 and _now() >= _asks[0]["until"]:
		_settle(null)


func _settle(setup):
	var context = _asks.pop_front()["context"]
	if setup == null:
		setup = _fall_back(context)
	setup["context"] = context
	emit_signal("round_ready", setup)


func _start_next_request():
	var players = "/v1/games/%s/players" % _escape(_game)
	var rounds = "%s/%s/rounds" % [players, _escape(player_name())]
	var token = "" if _state["account"] == null else _state["account"]["token"]
	if waiting() == 0 and _asks.size() == 0:
		_should_upload = false
	elif _key != "" and _state["account"] == null:
		var wish = {"player": "%s-%s" % [_player.substr(0, 100), _random_hex(4)]}
		_start("account", null, HTTPClient.METHOD_POST, players, _to_json(wish), _key)
	elif waiting() > 0:
		var entry = _state["outbox"][0]
		var more = "" if entry["more"] == "{}" else "," + entry["more"].trim_prefix("{").trim_suffix("}")
		var body = '%s%s,"trace":%s}' % [entry["body"].trim_suffix("}"), more, entry["trace"]]
		_start("result", entry["id"], HTTPClient.METHOD_PUT, "%s/%s/result" % [rounds, entry["id"]], body, token)
	else:
		var opening = _to_json({"context": _asks[0]["context"]})
		_start("round", _asks[0]["until"], HTTPClient.METHOD_POST, "%s?wait=%f" % [rounds, _wait], opening, token)


func _start(purpose, subject, method, path, body, secret):
	var parts = _url.split("/", true, 3)  # the scheme, nothing, the host and port, and any path
	var port = 443 if parts[0] == "https:" else 80
	var host = parts[2]
	if host.rfind(":") > host.rfind("]"):
		port = host.substr(host.rfind(":") + 1).to_int()
		host = host.substr(0, host.rfind(":"))
	var headers = ["Content-Type: application/json"]
	if secret != "":
		headers.append("Authorization: Bearer " + secret)
	_request = {
		"purpose": purpose,
		"subject": subject,
		"client": HTTPClient.new(),
		"unsent": [method, ("/" + parts[3] if parts.size() > 3 else "") + path, headers, body],
		"until": _now() + REQUEST_SECONDS + _wait,
		"status": 0,
		"reply": null,
	}
	_request["client"].connect_to_host("%s//%s" % [parts[0], host.lstrip("[").rstrip("]")], port)


func _poll():
	var client = _request["client"]
	client.poll()
	if client.get_status() == HTTPClient.STATUS_CONNECTED and _request["unsent"] != null:
		client.callv("request", _request["unsent"])
		_request["unsent"] = null
	while client.get_status() == HTTPClient.STATUS_BODY:
		_request["status"] = client.get_response_code()
		var chunk = client.read_response_body_chunk()
		if chunk.size() == 0:
			break
		_request["reply"] = chunk if _request["reply"] == null else _request["reply"] + chunk
	var under_way = [
		HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING, HTTPClient.STATUS_REQUESTING, HTTPClient.STATUS_BODY
	]
	if not client.get_status() in under_way or _now() > _request["until"]:
		client.close()
		var request = _request
		_request = null
		var reply = {} if request["reply"] == null else _parse(request["reply"].get_string_from_utf8())
		if not _take(request["purpose"], request["subject"], request["status"], reply):
			_should_upload = false
			for ask in _asks:
				ask["until"] = 0.0


# Whether it was the reply that was hoped for.
func _take(purpose, subject, status, reply):
	if status in [401, 403, 404]:
		push_warning("Sparring's server says: %s" % str(reply.get("error")))
	if status == 401 and reply.has("error"):  # the player was erased
		_state["account"] = null
	var is_refused = status in REFUSED and reply.has("error")
	if purpose == "account" and reply.has("token"):
		_state["account"] = reply
		_save()
	elif purpose == "result" and (is_refused or str(reply.get("id")) == subject):
		if is_refused:
			push_warning("Sparring's server refused a result: %s" % reply["error"])
		var entry = _state["outbox"][0]
		if entry["id"] == subject and is_refused and (entry["more"] != "{}" or entry["trace"] != "null"):
			entry["more"] = "{}"  # the round itself may still be sound
			entry["trace"] = "null"
		elif entry["id"] == subject:
			_state["outbox"].pop_front()
		_save()
	elif purpose == "round" and reply.has("id") and reply.has("knobs"):
		reply["offline"] = false
		if _asks.size() > 0 and _asks[0]["until"] == subject:  # otherwise it came too late
			_remember(reply)
			_settle(reply)
	else:
		return false
	return true


# Godot's own writer rounds to six decimals in version 3, and writes a bare nan. Null for what JSON cannot hold.
func _to_json(value):
	if value == null:
		return "null"
	if value is bool:
		return "true" if value else "false"
	if value is int:
		return str(value)
	if value is float:
		return null if is_nan(value) or is_inf(value) else ("%.14f" % value).rstrip("0").rstrip(".")
	if value is Dictionary or typeof(value) >= TYPE_ARRAY:  # packed arrays too
		var parts = ""
		for one in value:
			var part = _to_json(value[one] if value is Dictionary else one)
			if part == null:
				return null
			parts += "," + (_to_json(str(one)) + ":" + part if value is Dictionary else part)
		return ("{%s}" if value is Dictionary else "[%s]") % parts.trim_prefix(",")
	return '"%s"' % str(value).json_escape()


func _random_hex(bytes):
	return Crypto.new().generate_random_bytes(bytes).hex_encode()


# What differs between Godot 3 and 4. Names that only one of them knows are given as text.


func _now():
	var clock = Engine.get_singleton("Time" if Engine.has_singleton("Time") else "OS")
	return clock.get_ticks_usec() / 1000000.0


func _keep_running_when_paused():
	set("process_mode" if _is_godot_4 else "pause_mode", 3 if _is_godot_4 else 2)


func _escape(text):
	return text.uri_encode() if _is_godot_4 else text.http_escape()


# An empty dictionary unless the text is a JSON object.
func _parse(text):
	var parsed = null
	if text.strip_edges().begins_with("{") and text.strip_edges().ends_with("}"):
		if _is_godot_4:
			var json = ClassDB.call("instantiate", "JSON")
			parsed = json.data if json.parse(text) == OK else null
		else:
			parsed = Engine.get_singleton("JSON").call("parse", text).result
	return parsed if parsed is Dictionary else {}


func _read(path):
	var file = _open(path, 1)
	return "" if file == null else file.get_as_text()


func _write(path, text):
	var file = _open(path, 2)
	if file == null:
		push_warning("Sparring cannot save to " + path)
	else:
		file.store_string(text)
		file.close()


# The modes READ and WRITE are 1 and 2 in both versions.
func _open(path, mode):
	if _is_godot_4:
		var opener = GDScript.new()
		opener.source_code = "static func open_file(path, mode):\n\treturn FileAccess.open(path, mode)\n"
		opener.reload()
		return opener.call("open_file", path, mode)
	var file = ClassDB.call("instance", "_File")
	return file if file.open(path, mode) == OK else null
