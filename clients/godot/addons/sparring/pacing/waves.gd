# Steering stress along the waves, by model predictive control. At each tick, it takes the position that would bring
# the forecast of stress to the phase's target.

const LiveKnobs = preload("knobs.gd")
const Maths = preload("../common/maths.gd")
const Response = preload("response.gd")
const WaveCycle = preload("phases.gd")

const STRESS_SMOOTHING = 0.4  # shares of the way that are gone in a tick
const HARDENING = 0.3
const EASING = 0.6
const HORIZON = 12.0  # ticks in which to close the gap to the target. Half the delay is added
const PUSH = 0.05  # by which a build aims past its cut-off, so that it gets there
const IMPATIENCE = 0.002  # added to that for each tick that it is late
const CALM = 0.6  # of the position that would keep stress at rest
const OVERWHELMING = 0.6  # of the way from the peak to a stress of 1
const NEARLY_HARDEST = 0.95

# The ceiling is the hardest position that has been found safe. It grows while more stress is wanted.
const FIRST_CEILING = 0.35  # of the start's position
const LOWEST_CEILING = 0.03
const GROWTH = 0.03
const FASTEST_FROM = 0.4

# A wave that goes far astray may mean another player, or another kind of level.
const RETREAT = 0.04  # the share of the ceiling, and of the model, that is given up in an overwhelming tick
const MOST_RETREAT = 0.65  # of the wave's hardest position
const STALLED = 10  # ticks by which a build may be late with no stress yet
const DOUBT = 0.2  # the share of the model that is given up in each tick after that

var tick = 0.0  # seconds

var _knobs = null
var _cycle = null
var _response = null
var _scope = 0
var _ceiling = 0.0
var _position = 0.0
var _smoothed_position = 0.0
var _hardest = 0.0
var _stress = 0.0
var _is_overwhelmed = false


func _init(pacing, live_knobs):
	var start = LiveKnobs.mean_position(live_knobs.start)
	var known = pacing.get("memory")
	if known == null or known["scope"] != pacing["scope"]:
		var last_seed = WaveCycle.FIRST_SEED if known == null else known["seed"]
		known = {"ceiling": FIRST_CEILING * start, "trim": WaveCycle.FIRST_TRIM, "seed": last_seed, "sums": []}
	tick = pacing["waves"]["cycle"] / WaveCycle.CYCLE
	_knobs = live_knobs
	_scope = pacing["scope"]
	_cycle = WaveCycle.new(pacing["waves"], live_knobs.heat(), known["trim"], known["seed"])
	_response = Response.new(start, known["sums"])
	_ceiling = Maths.within(known["ceiling"], LOWEST_CEILING, 1.0)
	_position = Maths.within(_response.position_for(_cycle.rest, 0.0), 0.0, _ceiling)
	_begin_wave()


func phase():
	return _cycle.phase


func target():
	return _cycle.target()


func knobs():
	return _knobs.at(_position)


# The setup's would be no safer: with waves they say only how severe those are.
func unguided_knobs():
	return _knobs.at(CALM * _position)


func learned():
	var sums = _response.sums.duplicate()
	return {"corrected": {}, "memory": {"ceiling": _ceiling, "trim": _cycle.trim, "seed": _cycle.wave_seed, "sums": sums, "scope": _scope}}


func hold(held_phase):
	_cycle.hold(held_phase)


# Whether the knobs have just dropped, which does not wait for a tick.
func backs_off(recent_stress):
	var was_overwhelmed = _is_overwhelmed
	_is_overwhelmed = recent_stress > _cycle.peak + OVERWHELMING * (1.0 - _cycle.peak)
	if was_overwhelmed or not _is_overwhelmed:
		return false
	_position = 0.0
	_cycle.cut_short()
	return true


func advance(stress):
	_stress += STRESS_SMOOTHING * (stress - _stress)
	_smoothed_position += STRESS_SMOOTHING * (_position - _smoothed_position)
	_hardest = Maths.larger(_hardest, _position)
	_response.observe(_smoothed_position, _stress)
	_doubt_if_astray()
	var forecast = _response.forecast(_stress)
	if _cycle.advance(_stress, forecast, _response.delay, _position > NEARLY_HARDEST):
		_begin_wave()
	var wanted = 0.0 if _is_overwhelmed or _cycle.is_letting_go() else _wanted_position(forecast)
	_position += (wanted - _position) * (HARDENING if wanted > _position else EASING)


func _begin_wave():
	_cycle.begin_wave(_response.delay, _response.is_known())
	_hardest = 0.0


func _doubt_if_astray():
	if _is_overwhelmed:
		var lower = (1.0 - RETREAT) * Maths.smaller(_ceiling, _hardest)
		_ceiling = [lower, (1.0 - MOST_RETREAT) * _hardest, LOWEST_CEILING].max()
		_response.forget(RETREAT if _cycle.is_typical else 0.0)
	elif _cycle.lateness() > STALLED and _cycle.highest < _cycle.rest + PUSH:
		_response.forget(DOUBT)


func _wanted_position(forecast):
	var rise = (_aim() - forecast) / (HORIZON + _response.delay / 2.0)
	var wanted = _response.position_for(forecast, rise)
	if _cycle.phase == WaveCycle.RESTING:
		return Maths.within(CALM * wanted, 0.0, _ceiling)
	if wanted >= _ceiling:
		var headroom = Maths.within(_cycle.cut_off() + 2.0 * PUSH - Maths.larger(_stress, forecast), 0.0, 1.0)
		var growth = GROWTH * Maths.smaller(_ceiling + LOWEST_CEILING, FASTEST_FROM) * headroom
		_ceiling = Maths.smaller(_ceiling + growth, 1.0)
	return Maths.within(wanted, 0.0, _ceiling)


func _aim():
	if _cycle.phase == WaveCycle.RESTING or _cycle.is_held:
		return _cycle.target()
	var push = PUSH + IMPATIENCE * _cycle.lateness() if _cycle.phase == WaveCycle.BUILDING else 0.0
	return _cycle.target() + _cycle.cut_off() - _cycle.peak + push
