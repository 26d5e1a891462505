# Times the Godot client's `pace` over ten minutes of play. From the repository's root:
#
#     LADDER=ladder.json godot3-server -s benchmarks/pace_calls/calls.gd
#
# For each rate it prints the calls a second, the mean microseconds of a call, and that of the calls that end a tick.
extends SceneTree

const Client = preload("res://clients/godot/addons/sparring/sparring.gd")

const RATES = [10, 144]
const SECONDS = 600
const TICKS_IN_A_CYCLE = 120.0


func _initialize():
	var file = File.new()
	file.open(OS.get_environment("LADDER"), File.READ)
	var ladder = parse_json(file.get_as_text())
	var client = Client.new()
	root.add_child(client)
	client.open(ladder["game"], "benchmark", {"ladder": ladder})  # which saves nothing, since no round is reported
	for rate in RATES:
		client.next_round()
		time_calls(client, yield(client, "round_ready"), rate)
	quit()


# Stress swells once a minute, so that every phase comes up.
func time_calls(client, setup, rate):
	var waves = setup["pacing"]["waves"]
	var tick = 0.5 if waves == null else waves["cycle"] / TICKS_IN_A_CYCLE
	var spent = 0.0
	var spent_on_ticks = 0.0
	var ticks = 0
	for frame in range(1, SECONDS * rate + 1):
		var time = float(frame) / rate
		var stress = 0.1 + 0.7 * pow(sin(PI * time / 60.0), 6) + 0.03 * sin(2.0 * time)
		var before = OS.get_ticks_usec()
		client.pace(setup, time, stress)
		var took = OS.get_ticks_usec() - before
		spent += took
		if time / tick > ticks + 1 - 1e-6:
			ticks += 1
			spent_on_ticks += took
	print("%d %.2f %.2f" % [rate, spent / (SECONDS * rate), spent_on_ticks / ticks])
