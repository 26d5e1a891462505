# Opens the ladder that a game gives.

const Json = preload("../common/json.gd")
const Ladder = preload("ladder.gd")
const LadderSchema = preload("ladder_schema.gd")
const Schema = preload("../common/schema.gd")
const Storage = preload("../save/storage.gd")

const NEWEST_FORMAT = 3


# From a path, JSON text or a Dictionary. Null, with an error in the log, if it cannot be used.
static func read(given, game):
	if given == null:
		return null
	var data = given
	var source = ""
	if given is String:
		var text = given.trim_prefix(char(0xFEFF)).strip_edges()  # a byte order mark
		if not text.begins_with("{"):
			text = Storage.read_file(given)
			source = given + ": "
		if text is int:
			push_error("The ladder %s cannot be read (error %d). An export needs *.json in its filter." % [given.substr(0, 200), text])
			return null
		data = Json.read(text)
	var fault = _fault_in(data, game)
	if fault != "":
		push_error(source + fault)
		return null
	return Ladder.new(data)


static func _fault_in(data, game):
	var refusal = "This is not a ladder of %s" % game
	var advice = "Make one with `sparring export`."
	if not (data is Dictionary):
		return "%s: it is not a JSON object. %s" % [refusal, advice]
	if Schema.fits(data, {"format": "number"}) and data["format"] > NEWEST_FORMAT:
		return "This ladder has a newer format. Update Sparring's client in your game."
	if data.get("game") is String and data["game"] != game:
		return "%s, but of %s. Check the game's name." % [refusal, data["game"]]
	var field = LadderSchema.damaged_field(data)
	return "" if field == "" else "%s: its `%s` is missing or malformed. %s" % [refusal, field, advice]
