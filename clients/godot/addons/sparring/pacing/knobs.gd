# Between a live knob's settings and its positions, which run from 0 at its easiest to 1 at its hardest.

const Json = preload("../common/json.gd")
const Maths = preload("../common/maths.gd")

var start = {}  # the position of each one's `start`
var given = {}  # and of its setting in the setup

var _ranges = {}
var _settings = {}
var _unmoved = {}


func _init(ranges, settings):
	_ranges = ranges
	_settings = settings
	_unmoved = settings.duplicate()
	for name in ranges:
		var knob = ranges[name]
		if knob["easy"] != knob["hard"]:
			start[name] = _position(knob, knob["start"])
			given[name] = _position(knob, _number(knob, settings.get(name)))
			if settings.get(name) == null:
				_unmoved[name] = _setting(knob, start[name])


# How far the goal has moved them from their start, from -1 to 1: over the game's whole ranges.
func heat():
	var starts = {}
	var positions = {}
	for name in _ranges:
		var whole = _ranges[name].duplicate()
		whole["easy"] = whole["easiest"]
		whole["hard"] = whole["hardest"]
		starts[name] = _position(whole, whole["start"])
		positions[name] = _position(whole, _number(whole, _settings.get(name)))
	var from = mean_position(starts)
	var moved = mean_position(positions) - from
	return 0.0 if abs(moved) < 1e-9 else moved / (1.0 - from if moved > 0 else from)


# All the setup's knobs, with every live one at this position.
func at(position):
	var knobs = _settings.duplicate()
	for name in given:
		knobs[name] = _setting(_ranges[name], position)
	return knobs


# All the setup's knobs, with every live one this much harder. One that it lacks is at its start.
func moved_by(offset):
	if offset == 0:
		return _unmoved
	var knobs = _settings.duplicate()
	for name in given:
		knobs[name] = _setting(_ranges[name], given[name] + offset)
	return knobs


# Only those that this moves.
func changed_by(offset):
	var moved = moved_by(offset)
	var changed = {}
	for name in given:
		if Json.write(moved[name]) != Json.write(_unmoved[name]):  # choices may differ in type
			changed[name] = moved[name]
	return changed


static func mean_position(positions):
	return Maths.sum(positions.values()) / positions.size()


static func _number(knob, setting):
	if knob["choices"]:
		return knob["choices"].find(setting) if knob["choices"].has(setting) else knob["start"]
	return setting if Maths.is_number(setting) else knob["start"]


static func _position(knob, number):
	var easy = float(knob["easy"])
	var hard = float(knob["hard"])
	var bounded = _between(number, easy, hard)
	return log(bounded / easy) / log(hard / easy) if knob["logarithmic"] else (bounded - easy) / (hard - easy)


# A whole number is a float too, as in a setup.
static func _setting(knob, position):
	var easy = float(knob["easy"])
	var hard = float(knob["hard"])
	var number = _between(easy * pow(hard / easy, position) if knob["logarithmic"] else easy + (hard - easy) * position, easy, hard)
	if not knob["whole"]:
		return number
	var whole = floor(number + 0.5)
	return knob["choices"][int(whole)] if knob["choices"] else whole


static func _between(number, easy, hard):
	return Maths.within(number, easy, hard) if easy < hard else Maths.within(number, hard, easy)
