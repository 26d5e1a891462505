extends Node
## Sparring's client, for Godot 3.2 and newer and for Godot 4. The plug-in makes it the autoload Sparring. For several
## players at once, make a node of it for each, and add them to the tree.
##
##     Sparring.open("dungeon", "ann", {"ladder": "res://ladder.json", "url": "http://127.0.0.1:8750"})
##     Sparring.next_round()
##     var setup = await Sparring.round_ready  # Godot 3: yield(Sparring, "round_ready")
##     Sparring.report(setup, {"duration": 41.5, "outcome": "caught"})
##
## No call waits for the network. Without a server's answer the setup comes from the ladder, and results wait in
## user:// until a server takes them.

## The answer to next_round, with `knobs`, `brains`, `personalities`, `reason` and whether it is `offline`.
signal round_ready(setup)

## Decides as one player does, for one simulated round: Sparring.Twin.new(order["twin"], order["seed"]).
const Twin = preload("play/twin.gd")
## Paces a round with no client, as in a simulator: Sparring.Pacer.new(order["setup"]).
const Pacer = preload("pacing/pacer.gd")
## A ready measure of stress, from damage, close enemies and health: Sparring.StressMeter.new().
const StressMeter = preload("pacing/stress.gd")

const Checkpoints = preload("server/checkpoints.gd")
const Clock = preload("server/clock.gd")
const Connection = preload("server/connection.gd")
const Engines = preload("engine/engines.gd")
const Entry = preload("save/entry.gd")
const Fallback = preload("ladder/fallback.gd")
const Json = preload("common/json.gd")
const Ladder = preload("ladder/ladder.gd")
const LadderFile = preload("ladder/ladder_file.gd")
const Log = preload("common/log.gd")
const Maths = preload("common/maths.gd")
const Npcs = preload("play/npcs.gd")
const Outbox = preload("save/outbox.gd")
const Random = preload("common/random.gd")
const Results = preload("play/results.gd")
const Save = preload("save/save.gd")
const Simulator = preload("play/simulator.gd")
const Storage = preload("save/storage.gd")
const Uplink = preload("server/uplink.gd")

const OPTIONS = ["ladder", "url", "key", "folder", "patience", "wait"]
const PATIENCE = 1.0  # seconds
const SECURE_PATIENCE = 3.0  # since a handshake takes further round trips
const MOST_PACERS = 16  # of the latest rounds

var _clock = Clock.new()
var _options = {}
var _save = null
var _outbox = null
var _fallback = null
var _uplink = null  # with a url that can be used
var _checkpoints = null  # likewise
var _pacers = {}  # by the round's id
var _asks = []  # calls to next_round that have no setup yet
var _reported = {}  # ids, in this launch


## Starts as this player of this game. Calling it again changes player. Options:
##   ladder: the file from `sparring export`, as a path, JSON text or a Dictionary.
##   url: the server, if there is one. key: the game's key, if the server needs it.
##   folder: where the player's save is kept, by default user://.
##   patience: the seconds after which next_round stops waiting for the server. By default 1, or 3 with https.
##   wait: further seconds that the server may take to finish learning from the last round.
func open(game, player, options = {}):
	_options = _given(options)
	_check_options()
	var digest = ("%s/%s" % [game, str(player)]).sha256_text().substr(0, 24)
	var storage = Storage.new(_options.get("folder", "user://"), "sparring-%s.json" % digest)
	storage.clear_stale_drafts()
	_outbox = Outbox.new(storage)
	_save = Save.new(storage, _outbox, str(player))
	_fallback = Fallback.new(LadderFile.read(_options.get("ladder"), game), _save)
	_uplink = null
	_checkpoints = null
	var url = _options.get("url", "").rstrip("/")
	if url.begins_with("http://") or url.begins_with("https://"):
		_uplink = Uplink.new(Connection.new(url, _clock), _save, _outbox, game, _options.get("key", "").strip_edges())
		_uplink.upload_soon()
		_checkpoints = Checkpoints.new(Connection.new(url, _clock), _save, game)
	elif url != "":
		push_error("The url must start with http:// or https://, unlike %s. Rounds wait until it does." % url)
	for ask in _asks:  # of the last player
		ask["setup"] = null
		ask["is_over"] = true
	Engines.current().keep_running_when_paused(self)


## The player's choice of "easy", "normal" or "hard", from the next round on. True once it is saved.
func set_challenge(choice):
	if not Ladder.CHALLENGES.has(choice):
		return _refuse("challenge must be one of easy, normal, hard.")
	if not _refresh():
		return false
	_save.state["challenge"] = str(choice)
	return _save.write()


## The player's choice, or null.
func challenge():
	return null if _save == null else _save.state["challenge"]


## Emits round_ready on a later frame, also while the tree is paused.
## party: the player_name() of each other player of this round. tokens: with keys, each one's token() by name.
func next_round(context = null, party = null, tokens = null):
	if not _refresh():
		return
	var wait = _options.get("wait", 0.0)
	var opening = {"context": _name_of(context), "challenge": challenge(), "party": party, "tokens": tokens}
	opening["group"] = _save.state["group"]
	var next = Json.write(_given(opening, {"key": Random.hex(16), "wait": wait}))
	var until = _clock.now() + _patience() + wait
	var ask = {"opening": opening, "next": next, "wait": wait, "until": until, "setup": null, "is_over": false}
	_asks.append(ask)
	if next == null:
		push_error("A party must be an array of names, and tokens a dictionary of texts. This round is played offline.")
	if next == null or _uplink == null:
		ask["is_over"] = true
	else:
		_uplink.request_setup(ask)


## All the setup's knobs, with the live ones as they should be now. Call it at any rate. It needs no server, and
## report sends what was played.
##   time: seconds since the round began. A jump counts as a short gap, and a step back as none.
##   stress: from 0 to 1, or null if it is not known. Of a party's array or dictionary, the highest counts.
##   arousal: from 0 to 1. It adds to stress only if the game's file has `goal.emotion`.
func pace(setup, time, stress, arousal = null):
	return pacer(setup).pace(time, stress, arousal)


## A round's phase: "building", "peak", "fading" or "resting", or "steady" if it has no waves.
func phase(setup):
	return pacer(setup).phase()


## Goes to this phase and stays in it, as for a boss or a cutscene. Null lets the waves go on. False for no such phase.
func hold(setup, held_phase):
	return pacer(setup).hold(held_phase)


## The Pacer behind pace for this round, which also has the target() stress.
func pacer(setup):
	if not _is_setup(setup):
		push_error("Pacing needs the setup that round_ready gave.")
		return Pacer.new({})
	var id = setup["id"]
	if not _pacers.has(id):
		_pacers[id] = Pacer.new(setup)
		if _pacers.size() > MOST_PACERS:
			_pacers.erase(_pacers.keys()[0])
	return _pacers[id]


## Asks the server for new brains or personalities for a round in progress, at `time` seconds from its start.
##   parts: any of a result's `fitness`, `measures`, `margin`, `decisions`, `absent` and `trace`, for the whole round so far.
## True if it is being sent. It is dropped if the round is offline, not adapted or reported, if one is still under way,
## or within a second of the last.
func checkpoint(setup, time, parts = null):
	if not _is_setup(setup):
		return _refuse("checkpoint needs the setup that round_ready gave.")
	return _checkpoints != null and _checkpoints.send(setup, time, {} if parts == null else parts)


## The newest answer to a checkpoint, once, or null. It has the `brains` and `personalities` of the NPCs that change,
## and a `reason`. report says that it was played from `time` on.
##   totals: any of the round's `fitness`, `measures` and `margin` now. By default they are the checkpoint's, which
##   will do if that was a moment ago.
func take_change(setup, time, totals = null):
	if not _is_setup(setup):
		push_error("take_change needs the setup that round_ready gave.")
		return null
	return null if _checkpoints == null else _checkpoints.take(setup, time, {} if totals == null else totals)


## A result has a `duration` and an `outcome`, and perhaps `margin`, `trace`, `measures`, `decisions`, `absent` and so on.
## True once the round is saved. Otherwise the log says why: a result with a mistake is refused, but one that only could
## not be saved is still learned from and uploaded.
func report(setup, result):
	var fault = Results.fault_in(result)
	fault = Results.fault_in_ending(result) if fault == "" else fault
	if not _is_setup(setup):
		fault = "report needs the setup that round_ready gave."
	if fault != "":
		return _refuse(fault)
	var played = Entry.what_was_played(setup)
	var tidied = Results.tidy(result)
	_add_what_changed(setup, tidied)
	if setup.get("offline") and not tidied.has("played_at"):
		tidied["played_at"] = floor(Engines.current().unix_time())
	var entry = Entry.pack(setup, played, tidied)
	if entry == null:
		return _refuse(Json.fault_in(tidied, "result") + Json.fault_in(setup, "setup"))
	if not played.has("mode"):
		Log.once("With no server's setup and no ladder, Sparring has nothing to keep of a round. Ship a ladder.")
		return false
	if not _refresh():
		return false
	if _is_another_accounts(setup):
		Log.once("Sparring does not keep a round that was served to another account, such as one that has since been erased.")
		return false
	return _keep(setup, played, tidied, entry)


## How much the player liked the last round reported, from 0 to 1, such as 0 for a thumb down and 1 for a thumb up.
## A later one replaces it. True once it is saved. With no url, or no round yet, there is nothing to save.
func rate(rating):
	if not (Maths.is_number(rating) and rating >= 0 and rating <= 1):
		return _refuse("rating must be a number from 0 to 1.")
	if not (_refresh() and _has_url()) or _save.state["last"] == null:
		return false
	if _uplink != null:
		_uplink.upload_soon()
	return _outbox.add(Entry.pack_rating(_save.state["last"]["id"], rating))


## Try to upload now.
func flush():
	if _uplink != null:
		_outbox.save_held()
		_uplink.upload_now()


## Whether the client is still talking to the server. Wait for this to end, if results should arrive before the game quits.
func is_uploading():
	return _uplink != null and _uplink.is_busy()


## The number of results that no server has taken yet.
func waiting():
	return 0 if _outbox == null else _outbox.keys().size()


## What the server calls this player. With keys it has a random ending.
func player_name():
	return "" if _save == null else _save.player_name()


## With keys, what another player needs to open a round with this one. Empty until a server answers.
func token():
	return "" if _save == null else _save.token()


## The first highest of a brain's legal outputs, by name. `inputs` has a number for each of its inputs.
static func decide(brain, inputs, legal = null):
	return Npcs.decide(brain, inputs, legal)


## One of the available actions, in proportion to weight. A `roll` from 0 to 1 makes it reproducible.
static func pick(personality, available = null, roll = null):
	return Npcs.pick(personality, available, roll)


## Until Sparring is done, calls the game's method with each order, for the round's result. It needs no call to open.
## If a round takes frames to play, write the same loop yourself with an await in it.
func simulate(game, method):
	var order = read_order()
	while order != null and write_result(game.call(method, order)):
		order = read_order()


## Waits for the next order on standard input. Null once that closes.
func read_order():
	return Simulator.read_order()


## False if it cannot be written. Quit then, so that Sparring shows the error instead of waiting.
func write_result(result):
	return Simulator.write_result(result)


func _process(_delta):
	var now = _clock.now()
	if _uplink != null:
		_uplink.poll()
		_checkpoints.poll()
	if _asks.size() > 0 and not _asks[0]["is_over"] and now >= _asks[0]["until"]:
		_uplink.lose_patience(_asks[0])
	if _asks.size() > 0 and _asks[0]["is_over"]:
		_answer(_asks.pop_front())


func _answer(ask):
	var opening = ask["opening"]
	var setup = ask["setup"]
	_save.refresh()
	if setup == null:
		setup = _fallback.make_setup(opening["context"], opening["challenge"])
	else:
		_fallback.remember(setup)
	setup["offline"] = ask["setup"] == null
	setup["context"] = opening["context"]
	setup["challenge"] = opening["challenge"]
	emit_signal("round_ready", setup)


# During the round: its pacing and its changes of NPCs, unless the game gives its own.
func _add_what_changed(setup, result):
	var paced = _pacers[setup["id"]].played() if _pacers.has(setup["id"]) else null
	if paced != null and not result.has("pacing"):
		result["pacing"] = paced
	var changes = [] if _checkpoints == null else _checkpoints.finish(setup)
	if changes.size() > 0 and not result.has("changes"):
		result["changes"] = changes


# The round is saved before what it teaches, which matters less.
func _keep(setup, played, result, entry):
	var id = setup["id"]
	var last = _save.state["last"]
	if not (_reported.has(id) or (last != null and last["id"] == id) or _outbox.has(id)):
		_reported[id] = true
		if _has_url():
			_outbox.add(entry)
		_fallback.learn(setup, played, result)
	elif _has_url():
		_outbox.save_held()
	var is_state_saved = _save.write()
	if _uplink != null:
		_uplink.upload_soon()
	return not _outbox.is_unsaved(id) if _has_url() else is_state_saved


func _has_url():
	return _options.get("url", "") != ""


func _check_options():
	for option in _options:
		if not str(option) in OPTIONS:
			Log.once("Sparring ignores the unknown option `%s`. It has %s." % [option, Json.join(OPTIONS).replace(",", ", ")])
	if _options.get("key", "").strip_edges() != "" and not _has_url():
		Log.once("Sparring has a `key` but no `url`, so no round reaches a server.")
	if _options.get("url", "").rstrip("/").ends_with("/v1"):
		Log.once("Sparring's url should end before /v1, which the client adds.")


func _is_another_accounts(setup):
	var has_accounts = _options.get("key", "") != "" or _save.is_registered()
	return has_accounts and setup.get("player", player_name()) != player_name()


func _patience():
	var is_secure = _uplink != null and not _uplink.has_failed and _options["url"].begins_with("https:")
	return _options.get("patience", SECURE_PATIENCE if is_secure else PATIENCE)


# False before open.
func _refresh():
	if _save == null:
		return _refuse("Call Sparring's open first.")
	_save.refresh()
	return true


static func _is_setup(setup):
	return setup is Dictionary and setup.get("id") is String and setup.get("knobs") is Dictionary


static func _refuse(message):
	push_error(message)
	return false


# JSON gives a game the level 9 as 9.0, which Godot 4 would write so.
static func _name_of(context):
	if context is float and context == floor(context):
		return str(int(context))
	return null if context == null else str(context)


# The fields that are not null, added to some others.
static func _given(fields, others = null):
	var given = {} if others == null else others
	for field in fields:
		if fields[field] != null:
			given[field] = fields[field]
	return given
