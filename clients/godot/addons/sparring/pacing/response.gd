# How one player's stress answers the knobs, fitted by recursive least squares as they play.
#
#     the rise of stress in a tick = gain * the position `delay` ticks ago - decay * stress + drift
#
# That covers stress which settles at a level set by the knobs, and enemies that pile up once they come faster
# than the player kills them. Each of several delays has its own fit, and the best is used.

const Maths = preload("../common/maths.gd")

const DELAYS = [1, 3, 6, 9, 12, 16, 20, 25, 31]  # ticks
const SMOOTHING = 0.25  # of stress and position alike, which leaves their relation as it is but lessens noise
const FLOOR = 0.05  # stress. Beyond these two it no longer follows the knobs, so it teaches nothing
const SATURATED = 0.97
const REMEMBERED = 40.0  # the weight of about three waves
const ENOUGH = 1.0  # weight, for a first fit
const REFIT = 4  # ticks

# The first guess, and its weight in a fit. The gain is such that the start's position settles at this stress.
const USUAL_DELAY = 12
const USUAL_DECAY = 0.04
const USUAL_STRESS = 0.6
const GAIN_WEIGHT = 0.002
const DECAY_WEIGHT = 0.05
const LEAST_GAIN = 0.02
const MOST_DECAY = 0.5

# Weighted sums. Those with the position follow the shared ones, for each delay in turn.
enum { WEIGHT, STRESS, STRESS_STRESS, RISE, STRESS_RISE, SHARED_SUMS }
enum { POSITION, POSITION_POSITION, POSITION_STRESS, POSITION_RISE, OWN_SUMS }

var delay = USUAL_DELAY
var sums = []

var _usual_gain = 0.0
var _gain = 0.0
var _decay = USUAL_DECAY
var _drift = 0.0
var _stress = 0.0
var _ticks = 0
# Ring buffers. An index that counts back from the latest wraps round by being negative.
var _positions = _zeros(DELAYS[-1] + 1)
var _smoothed = _zeros(DELAYS[-1] + 1)
var _latest = 0


func _init(start, last_sums):
	_usual_gain = USUAL_DECAY * USUAL_STRESS / Maths.larger(start, 0.1)
	_gain = _usual_gain
	sums = _zeros(SHARED_SUMS + OWN_SUMS * DELAYS.size())
	if last_sums.size() == sums.size():
		for index in sums.size():
			sums[index] = float(last_sums[index])
	_fit()


func is_known():
	return sums[WEIGHT] > ENOUGH


func observe(position, stress):
	var smoothed = _smoothed[_latest]
	_latest = (_latest + 1) % _positions.size()
	_positions[_latest] = position
	_smoothed[_latest] = smoothed + SMOOTHING * (position - smoothed)
	var rise = SMOOTHING * (stress - _stress)
	if _stress > FLOOR and _stress < SATURATED:
		_add(_stress, rise)
	_stress += rise
	_ticks += 1
	if not is_known():  # the first guess, shifted to agree with what is happening now
		_drift = rise - _gain * _smoothed[_latest - delay] + _decay * _stress
	elif _ticks % REFIT == 0:
		_fit()


func forget(share):
	for index in sums.size():
		sums[index] *= 1.0 - share


# Once all that is already on its way has arrived: a Smith predictor.
func forecast(stress):
	for index in range(_latest - delay + 1, _latest + 1):
		stress = stress + _gain * _positions[index] - _decay * stress + _drift
		if stress < 0.0:
			stress = 0.0
	return stress


func position_for(stress, rise):
	return (rise + _decay * stress - _drift) / _gain


# Only new evidence pushes out the old, so a long rest forgets nothing.
func _add(stress, rise):
	var weight = (stress - FLOOR) * (SATURATED - stress)
	forget(weight / REMEMBERED)
	sums[WEIGHT] += weight
	sums[STRESS] += weight * stress
	sums[STRESS_STRESS] += weight * (stress * stress)
	sums[RISE] += weight * rise
	sums[STRESS_RISE] += weight * (stress * rise)
	for index in DELAYS.size():
		var own = SHARED_SUMS + OWN_SUMS * index
		var position = _smoothed[_latest - DELAYS[index]]
		sums[own + POSITION] += weight * position
		sums[own + POSITION_POSITION] += weight * (position * position)
		sums[own + POSITION_STRESS] += weight * (position * stress)
		sums[own + POSITION_RISE] += weight * (position * rise)


# By ridge regression towards the first guess. A name of two words is a sum of centred products.
func _fit():
	if not is_known():
		return
	var best = -INF
	var stress = sums[STRESS] / sums[WEIGHT]
	var rise = sums[RISE] / sums[WEIGHT]
	var stress_stress = Maths.larger(sums[STRESS_STRESS] - sums[STRESS] * stress, 0.0) + DECAY_WEIGHT
	var stress_rise = sums[STRESS_RISE] - sums[STRESS] * rise - DECAY_WEIGHT * USUAL_DECAY
	for index in DELAYS.size():
		var own = SHARED_SUMS + OWN_SUMS * index
		var total = sums[own + POSITION]
		var position = total / sums[WEIGHT]
		var position_position = sums[own + POSITION_POSITION] - total * position + GAIN_WEIGHT
		var position_stress = sums[own + POSITION_STRESS] - total * stress
		var position_rise = sums[own + POSITION_RISE] - total * rise + GAIN_WEIGHT * _usual_gain
		var determinant = Maths.larger(position_position * stress_stress - position_stress * position_stress, 1e-9)
		var gain = Maths.larger((position_rise * stress_stress - position_stress * stress_rise) / determinant, LEAST_GAIN)
		var decay = Maths.within((gain * position_stress - stress_rise) / stress_stress, 0.0, MOST_DECAY)
		var explained = gain * (2.0 * position_rise - gain * position_position + 2.0 * decay * position_stress)
		explained -= decay * (2.0 * stress_rise + decay * stress_stress)
		if explained > best:
			best = explained
			delay = DELAYS[index]
			_gain = gain
			_decay = decay
			_drift = rise - gain * position + decay * stress


# Godot 3's packed arrays have single precision.
static func _zeros(count):
	var zeros = []
	for _index in count:
		zeros.append(0.0)
	return zeros
