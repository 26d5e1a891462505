extends SceneTree

const Client = preload("res://clients/godot/sparring.gd")
var frames = 0


func _idle(_delta):
	frames += 1


func _initialize():
	var file = File.new()
	file.open(OS.get_environment("STEPS"), File.READ)
	var client = null
	var answers = []
	for step in JSON.parse(file.get_as_text()).result:
		var answer = null
		if step["do"] == "open":
			client = Client.new()
			root.add_child(client)
			client.open(step["game"], step["player"], step["options"])
		elif step["do"] == "round":
			var before = frames
			client.next_round(step["context"], step.get("party"), step.get("tokens"))
			answer = yield(client, "round_ready")
			client.report(answer, step["result"])
			answer["returned_first"] = frames > before + 3
		elif step["do"] == "flush":
			client.flush()
			while client.is_uploading():
				yield(self, "idle_frame")
			answer = {"waiting": client.waiting(), "name": client.player_name()}
		elif step["do"] == "token":
			answer = client.token()
		elif step["do"] == "challenge":
			client.set_challenge(step["challenge"])
			answer = client.challenge()
		elif step["do"] == "decide":
			answer = Client.decide(step["brain"], step["inputs"], step["legal"])
		elif step["do"] == "pick":
			answer = Client.pick(step["personality"], step["available"], step["roll"])
		elif step["do"] == "abandon":
			client.next_round()
			var setup = yield(client, "round_ready")
			answer = Client.pick(setup["personalities"][step["npc"]], null, 0)
			setup["personalities"][step["npc"]].clear()
		elif step["do"] == "report_nan":
			client.next_round()
			if not client.report(yield(client, "round_ready"), {"duration": 1, "outcome": "won", "margin": NAN}):
				answer = "refused"
		answers.append(answer)
	print(JSON.print(answers))
	quit()
