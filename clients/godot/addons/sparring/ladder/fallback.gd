# The setup for when no server gives one: from the ladder, or else the last again.

const Climber = preload("climber.gd")
const Experiment = preload("experiment.gd")
const Ladder = preload("ladder.gd")
const PacingSchema = preload("../pacing/pacing_schema.gd")
const Random = preload("../common/random.gd")
const Results = preload("../play/results.gd")
const Schema = preload("../common/schema.gd")

const ONE_RUNG = "With no server, the game plays the one setup that it has."

var _shipped = {}  # the ladder's file, if there is one
var _group = null  # in its experiment
var _ladder = null  # the group's own, or else the file's
var _climber = null
var _save = null
var _state = {}


func _init(ladder, save):
	_ladder = ladder
	_save = save
	_state = save.state
	if ladder != null:
		_shipped = ladder.data
		_climber = Climber.new(ladder, _state)


# The game's own copy.
func make_setup(context, choice):
	var last = _state["last"]
	var setup = {"knobs": {}, "brains": {}, "reason": "With no server and no ladder, the game decides."}
	var repeats = last != null and (_ladder == null or _must_repeat(last))
	_follow(null if repeats else _own_group())
	if repeats:
		setup = last.duplicate()
		setup["reason"] = "With no server, the last setup is played again."
	elif _ladder != null:
		setup = _from_ladder("" if context == null else context, choice)
	setup["personalities"] = _personalities(setup)
	setup["id"] = Random.hex(16)
	setup = setup.duplicate(true)
	if setup.has("rung") and _ladder.data.get("repertoire"):
		var opponent = _pick_opponent(int(setup["knobs"]["tier"])).duplicate(true)
		for part in ["brains", "personalities"]:
			for npc in opponent.get(part, {}):
				setup[part][npc] = opponent[part][npc]
	return setup


# A server's setup.
func remember(setup):
	var version = (setup if _ladder == null else _ladder.data).get("version")
	var personalities = {} if setup.get("personalities") == null else setup["personalities"].duplicate(true)
	_state["served"] = {"personalities": personalities, "version": version}
	if setup.get("group") is String:
		_state["group"] = setup["group"]
	_save.write()


# The caller saves the state.
func learn(setup, played, result):
	_follow(Experiment.find_group(_shipped, setup.get("group")))
	if _climber != null and _adapts():
		_climber.learn(setup, result)
	_state["last"] = played.duplicate(true)
	_state["last"]["id"] = setup["id"]
	if PacingSchema.can_pace(setup.get("pacing")):
		_remember_pacing(setup, result)


# The server was not adapting, for a reason that the ladder does not know.
func _must_repeat(last):
	if last["mode"] == "control":
		return Experiment.find_group(_shipped, last.get("group")) == null
	return last["mode"] in ["watch", "freeze"]


# Once drawn it is saved, so that a later ladder's shares do not move them.
func _own_group():
	if _shipped.has("experiment") and Experiment.find_group(_shipped, _state["group"]) == null:
		var player = _save.account()["player"] if _save.has_account() else _save.player_name()
		_state["group"] = Experiment.draw_group(_shipped, player)["label"]
		_save.write()
	return Experiment.find_group(_shipped, _state["group"])


func _follow(group):
	if _label_of(group) != _label_of(_group):
		_group = group
		_ladder = Ladder.new(_shipped if group == null else Experiment.ladder_of(_shipped, group))
		_climber = Climber.new(_ladder, _state)


static func _label_of(group):
	return "" if group == null else group["label"]


func _adapts():
	return _group == null or _group["adapts"]


# For the ladder's next setup, and for the last, which may be played again. A party's memory is not this player's.
func _remember_pacing(setup, result):
	if Schema.fits(result.get("pacing"), {"memory": PacingSchema.MEMORY}) and not setup.get("party"):
		_state["memory"] = result["pacing"]["memory"].duplicate(true)
	var corrected = Results.corrected_knobs(result)
	for knob in corrected:
		_state["last"]["knobs"][knob] = corrected[knob]
	_state["last"]["pacing"] = _with_memory(setup["pacing"], setup["pacing"]["rounds"] + 1)


func _with_memory(pacing, rounds):
	var known = pacing.duplicate()
	known["rounds"] = float(rounds)
	known["memory"] = _state["memory"]
	return known.duplicate(true)


func _from_ladder(context, choice):
	var data = _ladder.data
	var index = _climber.choose(context, choice)
	var brains = data["rungs"][index]["brains"]
	var reason = "Rung %d of %d suits how you have played so far." % [index + 1, data["rungs"].size()]
	var setup = {
		"knobs": _ladder.knobs_of(context, index),
		"brains": brains if brains.size() > 0 else data["brains"],
		"reason": reason if data["rungs"].size() > 1 else ONE_RUNG,
		"mode": "ladder",
		"version": data["version"],
		"personalities": data.get("personalities"),
		"rung": index,
	}
	if _group != null:
		setup["group"] = _group["label"]
	var pacing = _ladder.pacing_of(context, choice)
	if pacing != null:
		setup["pacing"] = _with_memory(pacing, _state["rounds"])
	return setup


# Of the tier's opponents, any but the last one met.
func _pick_opponent(tier):
	var opponents = _ladder.data["repertoire"][tier - 1]
	var last = _state["opponent"]
	var others = range(opponents.size())
	if last != null and last[0] == tier and others.size() > 1:
		others.erase(int(last[1]))
	var index = others[Random.below(others.size())]
	_state["opponent"] = [tier, index]
	_save.write()
	return opponents[index]


# A server's last, unless the ladder's version has changed since: the game may have other NPCs.
func _personalities(otherwise):
	var served = _state["served"]
	var holds = served != null and _adapts() and (_ladder == null or served.get("version") == _ladder.data["version"])
	var found = (served if holds else otherwise).get("personalities")
	return {} if found == null else found
