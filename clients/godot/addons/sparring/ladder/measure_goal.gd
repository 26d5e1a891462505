# A goal on a measure: keeps the player's values of it, and forecasts the next.

const Kalman = preload("kalman.gd")
const Log = preload("../common/log.gd")
const Results = preload("../play/results.gd")

const MOST_MEASURED = 30  # rounds kept of each measure

var _ladder = null
var _state = {}


func _init(ladder, state):
	_ladder = ladder
	_state = state


# What a rung must add, for the player to reach the wanted level.
func level_for(wanted, context):
	var here = _ladder.situation(context)
	var hypotheses = _ladder.data["measures"][here["measure"]]["hypotheses"]
	var tracked = Kalman.track(hypotheses, _seen(here["measure"], context), here["variance"])
	return (wanted - _correction(here["measure"]) - tracked[1]) / tracked[2]


# Gives the way in which the next round may move. A bound of 1 says "at least", and -1 "at most".
func keep(measure, played, result):
	var model = _ladder.data["measures"][measure]
	var value = Results.value_of(measure, result)
	var bound = 0
	if measure == "duration":
		bound = int(result["outcome"] in ["timeout", "quit"])
		if bound != 0 and value < model["unit"]:
			return 0
	elif result["outcome"] == "quit":
		return 0
	elif measure == "margin" and result.get("margin") == null and result["outcome"] == "caught":
		value = 0.0
	if value == null:
		Log.once("Sparring's goal is on %s, but a result has no number for it." % measure)
		return 0
	if measure == "margin":
		bound = int(value == 1) - int(value == 0)
	var kept = _state["measures"].get(measure, [])
	kept.append([played["position"], played["context"], value, bound])
	if kept.size() > MOST_MEASURED:
		kept.pop_front()
	_state["measures"][measure] = kept
	var short = played["aim"] - _ladder.level_of(model, value)
	return 0 if short * bound * model["scale"] > 0 else sign(short)


# The player is taken to be at their aim on a rung that falls so far short of it.
func start_from(measure, short):
	_state["corrections"][measure] = short


func _correction(measure):
	return _state["corrections"].get(measure, 0.0)


# The kept rounds, in the levels of this ladder.
func _seen(measure, coming):
	var model = _ladder.data["measures"][measure]
	var seen = []
	for kept in _state["measures"].get(measure, []):  # a position, a context, a value and a bound
		var there = _ladder.situation(kept[1])
		if there["measure"] == measure:
			var level = _ladder.level_of(model, kept[2]) - there["difficulty"] - _correction(measure)
			seen.append([level, kept[3] * sign(model["scale"]), there["levels"][_ladder.index_at(kept[0])], int(kept[1] == coming)])
	return seen
