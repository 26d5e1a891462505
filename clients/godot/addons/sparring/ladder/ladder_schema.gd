# What a sound ladder holds.

const Experiment = preload("experiment.gd")
const PacingSchema = preload("../pacing/pacing_schema.gd")
const Schema = preload("../common/schema.gd")

const NUMBER = "number"
const LINE = [NUMBER, NUMBER, NUMBER, NUMBER]
const HINT = {
	"name": TYPE_STRING, "caught": TYPE_BOOL, "in_context": {"*": NUMBER}, "unit": NUMBER, "usual": NUMBER,
	"per_level": NUMBER, "tilt": NUMBER, "spread": NUMBER, "strength": NUMBER,
}
const TRACKING = {
	"spacing": NUMBER, "cells": NUMBER, "variance": NUMBER, "drift": NUMBER, "anybody": NUMBER, "unusual": NUMBER,
	"handover": NUMBER, "improving": NUMBER, "trend": NUMBER, "believed": NUMBER, "loudest": NUMBER, "most_pull": NUMBER,
	"new_habit": NUMBER, "thrown_excuse": NUMBER, "patience": NUMBER, "most_patience": NUMBER, "fading": NUMBER,
	"thrown_below": NUMBER, "thrown_share": NUMBER, "fewest_losses": NUMBER, "hysteresis": NUMBER, "practice": [NUMBER],
	"hints": [HINT], "quitters": [[NUMBER, NUMBER, NUMBER]], "loss_rates": [NUMBER], "sooner_in": {"*": NUMBER},
}
const HYPOTHESIS = {"slope": NUMBER, "variance": NUMBER, "drift": NUMBER, "noise": [[NUMBER, NUMBER, NUMBER]]}
const LADDER = {
	"format": NUMBER,
	"game": TYPE_STRING,
	"version": TYPE_STRING,
	"rungs": [{"difficulty": NUMBER, "reach": [NUMBER, NUMBER], "knobs": {}, "brains": {}}],
	"skill": {"variance": NUMBER, "drift": NUMBER},
	"spans": {"*": NUMBER},
	"brains": {},
	"personalities?": {},
	"catch_rate": NUMBER,
	"measure?": TYPE_STRING,
	"target?": NUMBER,
	"challenge_step?": NUMBER,
	"contexts": {"*": {"catch_rate": NUMBER, "measure?": TYPE_STRING, "target?": NUMBER, "difficulty": NUMBER, "variance?": NUMBER}},
	"patterns?": [
		{"catch_rate": NUMBER, "measure": TYPE_STRING, "target": NUMBER, "parts": [TYPE_STRING], "limits": TYPE_STRING, "ramp?": LINE}
	],
	"unseen?": {"*": {"difficulty": NUMBER, "variance": NUMBER, "families": {"*": LINE}}},
	"limits?": {"*": {"knobs": {"*": TYPE_ARRAY}, "levels": [NUMBER], "rungs": [NUMBER, NUMBER]}},
	"tracking?": TRACKING,
	"measures?": {"*": {"unit": NUMBER, "scale": NUMBER, "added": [NUMBER], "hypotheses": [HYPOTHESIS]}},
	"repertoire?": [[{}]],
	"experiment?": {"name": TYPE_STRING, "groups": [{"label": TYPE_STRING, "limit": NUMBER, "adapts": TYPE_BOOL, "changes": {}}]},
}


# The first that is missing or of the wrong shape, or empty.
static func damaged_field(ladder):
	for field in LADDER:
		var bare = field.trim_suffix("?")
		var is_blank = ladder.has(bare) and ladder[bare] == null and bare != "tracking"
		if is_blank or not Schema.fits(ladder, {field: LADDER[field]}):
			return bare
	for aim in [ladder] + ladder["contexts"].values() + ladder.get("patterns", []):
		if aim.get("measure") and not (aim.has("target") and ladder.get("measures", {}).has(aim["measure"])):
			return "measure" if aim.has("target") else "target"
	for holder in [ladder] + ladder.get("limits", {}).values():
		if holder.has("pacing") and not PacingSchema.can_pace(holder["pacing"]):
			return "pacing"
	if ladder.has("experiment") and not _can_split(ladder):
		return "experiment"
	return "rungs" if ladder["rungs"].size() == 0 else ""


static func _can_split(ladder):
	var takes_all = false
	for group in Experiment.groups_of(ladder):
		if damaged_field(Experiment.ladder_of(ladder, group)) != "":
			return false
		takes_all = takes_all or group["limit"] >= Experiment.TICKETS
	return takes_all
