# What a setup's `pacing` holds.

const Schema = preload("../common/schema.gd")

const NUMBER = "number"
const MEMORY = {"ceiling": NUMBER, "trim": NUMBER, "seed": NUMBER, "sums": [NUMBER], "scope": NUMBER}
const LIVE_KNOB = {
	"easy": NUMBER, "hard": NUMBER, "easiest": NUMBER, "hardest": NUMBER, "start": NUMBER,
	"whole": TYPE_BOOL, "logarithmic": TYPE_BOOL, "choices": TYPE_ARRAY,
}
const PACING = {
	"waves?": {"peak": NUMBER, "rest": NUMBER, "cycle": NUMBER},
	"knobs": {"*": LIVE_KNOB},
	"scope": NUMBER,
	"arousal": NUMBER,
	"shift": NUMBER,
	"rounds": NUMBER,
	"memory?": MEMORY,
}


# Or a mistake would show only in the middle of a round.
static func can_pace(pacing):
	if not Schema.fits(pacing, PACING):
		return false
	for knob in pacing["knobs"].values():
		if knob["easiest"] == knob["hardest"]:
			return false
		for end in [knob["easy"], knob["hard"], knob["easiest"], knob["hardest"]]:
			if (knob["logarithmic"] and end <= 0) or (knob["choices"] and (end < 0 or end > knob["choices"].size() - 1)):
				return false
	return pacing.get("waves") == null or pacing["waves"]["cycle"] > 0
