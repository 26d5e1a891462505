# In a game with no waves: slowly helping a stranger who is plainly too weak or too strong.
# A correction starts when stress is plainly out of place, and goes on until it is suitable.

const LiveKnobs = preload("knobs.gd")
const Maths = preload("../common/maths.gd")

const STEADY = "steady"
const STRANGER_FOR = 3  # rounds. After those, outcomes say more than stress does
const TOO_LOW = 0.35  # stress
const SUITABLE = 0.5
const TOO_HIGH = 0.65
const FULL_SPEED_AT = 0.25  # the distance from suitable stress
const SLOWEST_SHARE = 0.2  # the least speed short of that

# Times are in ticks of half a second.
const FASTEST = 0.005  # of a knob's range
const SLOWER_BELOW = 0.5  # near the easy end, the same step is a larger share of a knob's value
const LEAST_SCALE = 0.15
const OPENING = 24  # in which enemies are still arriving, so that calm says nothing
const QUICK = 0.25  # shares of the way that two averages of stress go
const SLOW = 0.1
const FORGETTING = 0.005  # by which the highest stress sinks. Lulls between fights do not make a player too strong

var tick = 0.5  # seconds

var _knobs = null
var _is_stranger = false
var _is_held = false
var _offset = 0.0
var _way = 0
var _ticks = 0
var _recent = 0.0
var _usual = SUITABLE
var _highest = 0.0


func _init(live_knobs, rounds):
	_knobs = live_knobs
	_is_stranger = rounds < STRANGER_FOR


func phase():
	return STEADY


func target():
	return SUITABLE


func knobs():
	return _knobs.moved_by(_offset)


func unguided_knobs():
	return knobs()


# Where the knobs ended says it all.
func memory():
	return null


func hold(held_phase):
	_is_held = held_phase != null


# A sudden drop would be noticed.
func backs_off(_recent_stress):
	return false


func advance(stress):
	if _is_held or not _is_stranger:
		return
	_ticks += 1
	_recent += QUICK * (stress - _recent)
	_usual += SLOW * (stress - _usual)
	_highest = Maths.larger(_recent, _highest - FORGETTING)
	if _usual > TOO_HIGH:
		_way = -1
	elif _highest < TOO_LOW and _ticks > OPENING:
		_way = 1
	var distance = SUITABLE - _highest if _way > 0 else _usual - SUITABLE
	if distance <= 0:
		_way = 0
	var given = _knobs.given
	var scale = Maths.within((LiveKnobs.mean_position(given) + _offset + LEAST_SCALE) / SLOWER_BELOW, LEAST_SCALE, 1.0)
	var step = _way * FASTEST * scale * Maths.within(distance / FULL_SPEED_AT, SLOWEST_SHARE, 1.0)
	_offset = Maths.within(_offset + step, -given.values().max(), 1.0 - given.values().min())
