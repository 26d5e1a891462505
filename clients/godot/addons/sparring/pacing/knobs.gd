# Between a live knob's settings and its positions, which run from 0 at its easiest to 1 at its hardest.

const Maths = preload("../common/maths.gd")

var start = {}  # the position of each one's `start`
var given = {}  # and of its setting in the setup

var _ranges = {}
var _settings = {}


func _init(ranges, settings):
	_ranges = ranges
	_settings = settings
	for name in ranges:
		var knob = ranges[name]
		if knob["easy"] != knob["hard"]:
			start[name] = _position(knob, knob["start"])
			given[name] = _position(knob, _number(knob, settings.get(name)))


# All the setup's knobs, with every live one at this position.
func at(position):
	var knobs = _settings.duplicate()
	for name in given:
		knobs[name] = _setting(_ranges[name], position)
	return knobs


# All the setup's knobs, with every live one this much harder than it was given.
func moved_by(offset):
	if offset == 0:
		return _settings
	var knobs = _settings.duplicate()
	for name in given:
		knobs[name] = _setting(_ranges[name], given[name] + offset)
	return knobs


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
