# Runs the steps in the file that STEPS names, on the Godot client.
extends SceneTree

const Client = preload("res://clients/godot/addons/sparring/sparring.gd")
const Json = preload("res://clients/godot/addons/sparring/common/json.gd")

const NOT_IN_JSON = {"nan": NAN, "inf": INF, "-inf": -INF}

var client = null
var begun = null  # the setup that the steps of a round in progress share
var frames = 0


func _idle(_delta):
	frames += 1


func _initialize():
	var file = File.new()
	file.open(OS.get_environment("STEPS"), File.READ)
	var answers = []
	for step in JSON.parse(file.get_as_text()).result:
		var answer = call("do_" + step["do"], step)
		answers.append(yield(answer, "completed") if answer is GDScriptFunctionState else answer)
	print(Json.write(answers))  # Godot's own writer rounds to six decimals
	quit()


func do_open(step):
	client = Client.new()
	root.add_child(client)
	client.open(step["game"], step["player"], step["options"])


func do_round(step):
	var before = frames
	client.next_round(step["context"], step.get("party"), step.get("tokens"))
	OS.delay_msec(int(step.get("blocks", 0) * 1000))
	var setup = yield(client, "round_ready")
	var returned_first = frames > before + 3
	var end = OS.get_ticks_msec() + step.get("lasts", 0) * 1000
	while OS.get_ticks_msec() < end:
		yield(self, "idle_frame")
	setup["accepted"] = client.report(setup, step["result"])
	setup["returned_first"] = returned_first
	return setup


func do_play(step):
	for _round in step["rounds"]:
		client.next_round()
		var setup = yield(client, "round_ready")
		print("reporting ", setup["id"])
		print("accepted " if client.report(setup, step["result"]) else "refused ", setup["id"])


func do_begin(_step):
	client.next_round()
	begun = yield(client, "round_ready")
	return begun


func do_checkpoint(step):
	return until("checkpoint", [begun, step["time"], step["parts"]], step["tries_for"])


func do_take(step):
	return until("take_change", [begun, step["time"], step["totals"]], step["tries_for"])


func do_end(step):
	return client.report(begun, step["result"])


func do_pace(step):
	client.next_round(step["context"])
	var setup = yield(client, "round_ready")
	var seen = []
	for index in step["calls"].size():
		if step["holds"].has(str(index)):
			client.hold(setup, step["holds"][str(index)])
		var knobs = client.callv("pace", [setup] + as_given(step["calls"][index]))
		if index % int(step["every"]) == 0:
			seen.append({"knobs": knobs, "phase": client.phase(setup), "target": client.pacer(setup).target()})
	var played = client.pacer(setup).played()
	return {"setup": setup, "seen": seen, "played": played, "accepted": client.report(setup, step["result"])}


func do_pace_alone(step):
	return call_each(Client.Pacer.new(step["setup"]), "pace", step["calls"])


func do_stress(step):
	return call_each(Client.StressMeter.new(step["crowd"]), "update", step["calls"])


func do_flush(_step):
	client.flush()
	while client.is_uploading():
		yield(self, "idle_frame")
	return {"waiting": client.waiting(), "name": client.player_name()}


func do_token(_step):
	return null if client.token() == "" else client.token()


func do_challenge(step):
	client.set_challenge(step["challenge"])
	return client.challenge()


func do_rate(step):
	return client.rate(step["rating"])


func do_decide(step):
	return Client.decide(step["brain"], step["inputs"], step["legal"])


func do_pick(step):
	return Client.pick(step["personality"], step["available"], step["roll"])


func do_abandon(step):
	client.next_round()
	var setup = yield(client, "round_ready")
	var picked = Client.pick(setup["personalities"][step["npc"]], null, 0)
	setup["personalities"][step["npc"]].clear()
	return picked


func do_report_nan(_step):
	client.next_round()
	var setup = yield(client, "round_ready")
	return null if client.report(setup, {"duration": 1, "outcome": "won", "margin": NAN}) else "refused"


# The client's first answer that is neither false nor null, or else its last.
func until(method, arguments, seconds):
	var end = OS.get_ticks_msec() + seconds * 1000
	var answer = client.callv(method, arguments)
	while not answer and OS.get_ticks_msec() < end:
		yield(self, "idle_frame")
		answer = client.callv(method, arguments)
	return answer


func call_each(object, method, calls):
	var answers = []
	for arguments in calls:
		answers.append(object.callv(method, as_given(arguments)))
	return answers


func as_given(arguments):
	var given = []
	for argument in arguments:
		given.append(NOT_IN_JSON.get(argument, argument))
	return given
