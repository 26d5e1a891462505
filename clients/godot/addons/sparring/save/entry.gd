# A round for the outbox: its `id`, and the parts of its result as JSON. `body` is the least that a server needs.
# `more` has the other small fields, and the bulk, `trace` and `decisions`, is there only if the round has it.

const Engines = preload("../engine/engines.gd")
const Json = preload("../common/json.gd")
const Results = preload("../play/results.gd")

const MOST_BYTES = 9999000  # that the service takes in a result
const BULK = ["trace", "decisions"]
const PLAYED = ["knobs", "brains", "personalities", "mode", "version", "group"]


# What a result tells of its setup.
static func what_was_played(setup):
	var played = {}
	for field in PLAYED:
		if setup.get(field) != null:
			played[field] = setup[field]
	return played


# Null if JSON cannot hold the result.
static func pack(setup, played, result):
	var body = {"duration": result["duration"], "outcome": result["outcome"], "context": setup.get("context"), "setup": played}
	if setup.get("challenge") != null:
		body["challenge"] = setup["challenge"]
	var entry = pack_parts(body, result)
	if entry != null:
		entry["id"] = setup["id"]
	return entry


# It follows its round through the outbox.
static func pack_rating(round_id, rating):
	var entry = pack_parts({"rates": round_id, "rating": rating}, {})
	entry["id"] = round_id + "/rating"
	return entry


# Of a result or a checkpoint, cut to the service's size: first the trace, then the earliest decisions. Or null.
static func pack_parts(body, result):
	var more = result.duplicate()
	for field in ["duration", "outcome"] + BULK:
		more.erase(field)
	var decisions = result.get("decisions", [])
	if decisions.size() > 0 and not Results.has_inputs(decisions):  # small enough to keep for long
		more["decisions"] = decisions
		decisions = []
	var entry = {"body": Json.write(body), "more": Json.write(more)}
	var trace = Json.write(result.get("trace"))
	if entry["body"] == null or entry["more"] == null or trace == null:
		return null
	var engine = Engines.current()
	var room = MOST_BYTES - engine.to_bytes(entry["body"] + entry["more"]).size()
	var written = []
	for index in range(decisions.size() - 1, -1, -1):
		var text = Json.write(decisions[index])
		if text == null:
			return null
		var size = engine.to_bytes(text).size()
		if size >= room:
			break
		room -= size + 1
		written.push_front(text)
	if written.size() > 0:
		entry["decisions"] = "[" + Json.join(written) + "]"
	if result.get("trace") and engine.to_bytes(trace).size() <= room:
		entry["trace"] = trace
	return entry


# Those of the fields that it has. An older client wrote "null" for a part that it lacked.
static func part_of(entry, fields):
	var part = {}
	for field in fields:
		if entry.get(field) != null and entry[field] != "null":
			part[field] = entry[field]
	return part


# Drops the next part of a refused round, since the rest may still be sound. False if it is bare already.
static func shed(entry):
	for field in BULK:
		if entry.erase(field):
			return true
	var had_more = entry["more"] != "{}"
	entry["more"] = "{}"
	return had_more


# As the service takes it.
static func as_json(entry):
	var parts = []
	for field in ["more", "body"]:
		if entry[field] != "{}":
			parts.append(entry[field].trim_prefix("{").trim_suffix("}"))
	for field in BULK:
		if entry.has(field):
			parts.append('"' + field + '":' + entry[field])
	if entry.has("id"):
		parts.append('"id":' + Json.write(entry["id"]))
	return "{" + Json.join(parts) + "}"
