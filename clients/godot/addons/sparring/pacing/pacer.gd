## Paces one round: from a game's calls, at any rate and on any clock, to even ticks. The client makes its own.
## A headless build uses this directly:
##
##     var pacer = Sparring.Pacer.new(order["setup"])
##     var knobs = pacer.pace(time, stress)  # in the game's loop
##     result["pacing"] = pacer.played()

const Corrector = preload("correction.gd")
const LiveKnobs = preload("knobs.gd")
const Maths = preload("../common/maths.gd")
const Numbers = preload("numbers.gd")
const PacingSchema = preload("pacing_schema.gd")
const Recording = preload("recording.gd")
const Stress = preload("stress.gd")
const WaveController = preload("waves.gd")
const WaveCycle = preload("phases.gd")

const FIRST_GAP = 4.0  # ticks between two calls that count as play. The rest is taken for a pause
const LONGEST_GAP = 30.0
const STALE = 10.0  # ticks for which the last stress stands in for a missing one
const REACTION = 0.4  # seconds over which stress is averaged to tell whether a player is overwhelmed
const ON_TIME = 1e-6  # of a tick, so that sums of frames' times do not just miss its end

var _knobs = {}  # never changed in place, since the recording shares it
var _controller = null  # if the round is paced
var _names = []  # of the live knobs
var _arousal_weight = 0.0
var _recording = Recording.new()
var _has_begun = false
var _was_aroused = false
var _time = 0.0
var _longest_gap = FIRST_GAP
var _ticks = 0  # whole ones
var _progress = 0.0  # the share of the next that has passed
var _stress = 0.0  # the last known
var _own_stress = 0.0  # and without arousal
var _area = 0.0
var _recent = 0.0
var _unknown_for = INF


## If the setup has no `pacing`, its knobs never change.
func _init(setup):
	if setup.get("knobs") is Dictionary:
		_knobs = setup["knobs"].duplicate()
	var pacing = setup.get("pacing")
	if pacing == null:
		return
	if not PacingSchema.can_pace(pacing):
		push_error("This setup's `pacing` is malformed, so its knobs stay as they are.")
		return
	var live = LiveKnobs.new(pacing["knobs"], _knobs)
	_knobs = live.moved_by(0.0)
	_names = live.given.keys()
	_arousal_weight = pacing["arousal"]
	if _names.size() > 0 and pacing.get("waves") != null:
		_controller = WaveController.new(pacing, live)
	elif _names.size() > 0:
		_controller = Corrector.new(live, pacing["rounds"], pacing["shift"])


## One of "building", "peak", "fading" and "resting", or "steady" if there are no waves.
func phase():
	return Corrector.STEADY if _controller == null else _controller.phase()


## The stress that is wanted now, or null if the round is not paced.
func target():
	return null if _controller == null else _controller.target()


## All the knobs, with the live ones as they should be now. It logs no error, whatever it is given.
##   time: seconds since the round began. A jump counts as a short gap, and a step back as none.
##   stress: from 0 to 1, or null if it is not known. Of a party's array or dictionary, the highest counts.
##   arousal: from 0 to 1. It adds to stress only if the game's file has `goal.emotion`.
func pace(time, stress, arousal = null):
	if _controller == null:
		return _knobs.duplicate()
	var before = _stress
	var own = Stress.highest_stress(stress)
	if own != null:
		var aroused = _arousal_weight * Numbers.number_or(0.0, arousal, 0.0, 1.0)
		_was_aroused = _was_aroused or aroused > 0
		_stress = own + aroused * (1.0 - own)
		_own_stress = own
		if _unknown_for > STALE:
			before = _stress
			_knobs = _controller.knobs()
	var ticks = _ticks_until(time)
	_unknown_for = _unknown_for + ticks if own == null else 0.0
	if not _has_begun:
		_has_begun = true
		_recording.add(_moment())
	_advance(ticks, before)
	return _knobs.duplicate()


## Goes to this phase and stays in it, or with null goes on. With no waves, any keeps the knobs still.
## False, with an error in the log, if there is no such phase.
func hold(held_phase):
	if held_phase != null and not str(held_phase) in WaveCycle.PHASES:
		push_error("phase must be one of building, peak, fading, resting or null, not %s." % str(held_phase))
		return false
	if _controller != null:
		_controller.hold(null if held_phase == null else str(held_phase))
	return true


## The `pacing` of the round's result, or null if nothing was paced.
func played():
	if not _has_begun:
		return null
	var columns = _recording.columns(_moment(), _names)
	var learned = _controller.learned()
	if _was_aroused and learned["memory"] != null:  # or it could be worked out from them
		learned["memory"]["sums"] = []
	for field in learned:
		columns[field] = learned[field]
	return columns


# A game that always calls seldom is soon believed.
func _ticks_until(time):
	var now = Numbers.number_in(time, -Maths.LARGEST, Maths.LARGEST)
	if now == null:
		return 0.0
	var ticks = Maths.within((now - _time) / _controller.tick, 0.0, _longest_gap)
	_time = now
	_longest_gap = Maths.within(2.0 * ticks, _longest_gap, LONGEST_GAP)
	return ticks


# Stress is taken to have run in a straight line, so that the rate of calls hardly matters.
func _advance(ticks, stress):
	var slope = (_stress - stress) / ticks if ticks > 0 else 0.0
	while ticks > 0:
		var span = Maths.smaller(ticks, 1.0 - _progress)
		var mean = stress + slope * span / 2.0
		ticks -= span
		stress += slope * span
		_progress += span
		_area += mean * span
		_recent = mean + (_recent - mean) * exp(-span * _controller.tick / REACTION)
		if _unknown_for <= STALE and _controller.backs_off(_recent):
			_knobs = _controller.knobs()
		if _progress > 1.0 - ON_TIME:
			_end_tick()


func _end_tick():
	if _unknown_for <= STALE:
		_controller.advance(_area)
		_knobs = _controller.knobs()
	elif _unknown_for < INF:  # a game that has never given stress plays its setup
		_knobs = _controller.unguided_knobs()
	_ticks += 1
	_progress -= 1.0
	_area = 0.0
	_recording.add(_moment())


# Without arousal, which must not outlast a player's erased readings.
func _moment():
	var time = Maths.larger(_ticks + _progress, 0.0) * _controller.tick
	var stress = _own_stress if _unknown_for <= STALE else null
	return {"time": time, "stress": stress, "target": _controller.target(), "phase": _controller.phase(), "knobs": _knobs}
