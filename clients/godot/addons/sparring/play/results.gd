# A round's result, as the game gives it.

const Json = preload("../common/json.gd")
const Log = preload("../common/log.gd")
const Maths = preload("../common/maths.gd")
const Schema = preload("../common/schema.gd")

const OUTCOMES = ["caught", "won", "timeout", "quit"]
const MOST_DECISIONS = 10000  # that the service takes in a result
const PACED = {"corrected": TYPE_DICTIONARY}


# Why `tidy` cannot take it, or empty.
static func fault_in(result):
	if not (result is Dictionary):
		return "A result is a dictionary."
	var decisions = [] if result.get("decisions") == null else result["decisions"]
	if not (decisions is Array):
		return "result.decisions: this must be an array."
	for decision in decisions:
		if not (decision is Dictionary and (decision.get("inputs") == null or decision["inputs"] is Dictionary)):
			return "result.decisions: each must be a dictionary, and so must its inputs."
	return ""


# Why it cannot be reported, or empty.
static func fault_in_ending(result):
	if not result.get("outcome") in OUTCOMES:
		return "result.outcome: this must be one of caught, won, timeout, quit."
	if not Maths.is_number(result.get("duration")) or result["duration"] < 0:
		return "result.duration: this must be a finite number from 0 up."
	return ""


# With the latest decisions that the service takes, and their inputs as a twin reads them.
static func tidy(result):
	var tidied = result.duplicate()
	tidied.erase("decisions")
	if result.get("decisions"):
		var decisions = result["decisions"]
		tidied["decisions"] = []
		for index in range(int(max(decisions.size() - MOST_DECISIONS, 0)), decisions.size()):
			var decision = decisions[index].duplicate()
			if decision.has("inputs"):
				decision["inputs"] = {} if decision["inputs"] == null else _numbers(decision["inputs"])
			tidied["decisions"].append(decision)
	return tidied


static func has_inputs(decisions):
	for decision in decisions:
		if decision.get("inputs"):
			return true
	return false


# Null unless the result has a number for it.
static func value_of(measure, result):
	var values = result if measure in ["duration", "margin"] else result.get("measures")
	var value = values.get(measure) if values is Dictionary else null
	return Maths.within(float(value), -Maths.LARGEST, Maths.LARGEST) if Maths.is_number(value) else null


# Those that were moved to suit a stranger. One who quit may have walked away long before.
static func corrected_knobs(result):
	return result["pacing"]["corrected"] if result["outcome"] != "quit" and Schema.fits(result.get("pacing"), PACED) else {}


static func _numbers(inputs):
	var numbers = {}
	for input in inputs:
		var number = Maths.finite(inputs[input])
		if number != null:
			numbers[input] = Maths.within(number, -Maths.LARGEST, Maths.LARGEST)
		elif not (inputs[input] is float) and Json.write(inputs[input]) == null:
			Log.once("Sparring leaves out the input %s, which is not a number. Give a vector as two inputs." % str(input))
	return numbers
