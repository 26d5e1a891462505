# What was played, thinned so that a round of any length stays small.
# A moment has a `time`, a `stress` or null, a `target`, a `phase` and the `knobs`.

const MOST_MOMENTS = 300
const TINY = 1e-290  # below which a number's scale would overflow

var _moments = []
var _stride = 2
var _ticks = 0


# At each tick.
func add(moment):
	if _ticks % _stride == 0:
		_moments.append(moment)
	if _moments.size() > MOST_MOMENTS:
		var thinned = []
		for index in range(0, _moments.size(), 2):
			thinned.append(_moments[index])
		_moments = thinned
		_stride *= 2
	_ticks += 1


func columns(last, names):
	var table = {"times": [], "stress": [], "target": [], "phases": [], "knobs": {}}
	for name in names:
		table["knobs"][name] = []
	for moment in _moments:
		if moment["time"] < last["time"] - 0.01:
			_append(table, moment)
	_append(table, last)
	return table


static func _append(table, moment):
	table["times"].append(_rounded(moment["time"], 2))
	table["stress"].append(null if moment["stress"] == null else _rounded(moment["stress"], 3))
	table["target"].append(_rounded(moment["target"], 3))
	table["phases"].append(moment["phase"])
	for name in table["knobs"]:
		table["knobs"][name].append(_shortened(moment["knobs"].get(name)))


# To the seven digits of an engine's own numbers, unless it is whole.
static func _shortened(setting):
	if not (setting is float) or setting == floor(setting):
		return setting
	return 0.0 if abs(setting) < TINY else _rounded(setting, 6 - floor(log(abs(setting)) / log(10.0)))


static func _rounded(number, places):
	var scale = pow(10.0, places)
	return round(number * scale) / scale
