# In a game with no waves: slowly helping a stranger who is plainly too weak or too strong.
# A correction starts when stress is plainly out of place, and goes on until it is at its target.

const LiveKnobs = preload("knobs.gd")
const Maths = preload("../common/maths.gd")

const STEADY = "steady"
const STRANGER_FOR = 3  # rounds. After those, outcomes say more than stress does
const SUITABLE = 0.5  # stress for the game's goal
const PER_LEVEL = 0.08  # and for a harder or easier aim
const MOST_SHIFT = 3.5
const PLAINLY = 0.15  # the distance from that to start a correction
const ALARMING = 0.25  # and to take one back at once
const FULL_SPEED_AT = 0.25  # the distance from suitable stress
const SLOWEST_SHARE = 0.2  # the least speed short of that

# Times are in ticks of half a second.
const FASTEST = 0.005  # of a knob's range
const SLOWER_BELOW = 0.5  # near the easy end, the same step is a larger share of a knob's value
const LEAST_SCALE = 0.15
const UNDOING = 0.1  # the share of a hardening that is taken back in a tick
const OPENING = 24  # in which enemies are still arriving, so that calm says nothing
const QUICK = 0.25  # shares of the way that two averages of stress go
const SLOW = 0.1
const AHEAD = 3.0  # times the gap between those two, which is where stress is heading
const FORGETTING = 0.005  # by which the highest stress sinks. Lulls between fights do not make a player too strong

var tick = 0.5  # seconds

var _knobs = null
var _is_stranger = false
var _is_held = false
var _was_stirred = false
var _target = SUITABLE
var _offset = 0.0
var _settled = 0.0  # the mean offset, with weights that grow with time
var _way = 0
var _ticks = 0
var _recent = 0.0
var _usual = 0.0
var _highest = 0.0


# `shift` is the levels by which this round's aim is harder than the game's.
func _init(live_knobs, rounds, shift):
	_target = SUITABLE + PER_LEVEL * Maths.within(shift, -MOST_SHIFT, MOST_SHIFT)
	_knobs = live_knobs
	_is_stranger = rounds < STRANGER_FOR


func phase():
	return STEADY


func target():
	return _target


func knobs():
	return _knobs.moved_by(_offset)


func unguided_knobs():
	return knobs()


# Stress that never stirred may be that of somebody who was not there.
func learned():
	return {"corrected": _knobs.changed_by(_settled) if _was_stirred else {}, "memory": null}


func hold(held_phase):
	_is_held = held_phase != null


# A sudden drop would be noticed.
func backs_off(_recent_stress):
	return false


func advance(stress):
	if _is_held or not _is_stranger:
		return
	_ticks += 1
	_was_stirred = _was_stirred or stress > 0
	_recent += QUICK * (stress - _recent)
	_usual += SLOW * (stress - _usual)
	_highest = Maths.larger(_recent, _highest - FORGETTING)
	var heading = _recent + AHEAD * (_recent - _usual)
	if _offset > 0 and Maths.smaller(heading, _recent + PLAINLY) > _target + ALARMING:
		_offset *= 1.0 - UNDOING
		_way = 0
	_choose_way()
	_move(_target - Maths.larger(_highest, heading) if _way > 0 else Maths.smaller(_recent, heading) - _target)
	_settled += 2.0 / (_ticks + 1) * (_offset - _settled)


func _choose_way():
	if _recent > _target + PLAINLY and _usual > _target:
		_way = -1
	elif _highest < _target - PLAINLY and _ticks > OPENING:
		_way = 1
	elif _way * (_target - (_highest if _way > 0 else _usual)) <= 0:
		_way = 0


func _move(distance):
	if distance <= 0:
		return
	var given = _knobs.given
	var scale = Maths.within((LiveKnobs.mean_position(given) + _offset + LEAST_SCALE) / SLOWER_BELOW, LEAST_SCALE, 1.0)
	var step = _way * FASTEST * scale * Maths.within(distance / FULL_SPEED_AT, SLOWEST_SHARE, 1.0)
	_offset = Maths.within(_offset + step, -given.values().max(), 1.0 - given.values().min())
