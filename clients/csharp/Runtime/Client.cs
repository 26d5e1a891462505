namespace Sparring
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Threading.Tasks;
    using Sparring.Internal;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>One player of one game.</summary>
    /// <remarks>
    /// No call waits for the network. Without a server's answer the setup comes from the ladder, and results wait on disk
    /// until a server takes them.
    /// </remarks>
    /// <example><code>
    /// var client = new Sparring.Client("dungeon", "ann", ladder: ladderJson, url: "http://127.0.0.1:8750");
    /// var setup = await client.NextRound();
    /// float speed = (float)setup.Number("enemy_speed");
    /// client.Report(setup, duration: 41.5, outcome: "caught");
    /// </code></example>
    public sealed class Client
    {
        static readonly string[] Outcomes = { "caught", "won", "timeout", "quit" };
        // What a result tells of its setup.
        static readonly string[] Played = { "knobs", "brains", "personalities", "mode", "version" };

        /// <summary>Where problems are told, from any thread. At first that is Unity's console, or else standard error.</summary>
        public static Action<string> Warn = Platform.Warn;

        readonly Log log = new Log();
        readonly Save save;
        readonly Outbox outbox;
        readonly Chooser chooser;
        readonly Uplink uplink; // null with no url
        readonly Checkpoints checkpoints; // likewise

        /// <summary>Opens the player's save, and starts to upload what waits there.</summary>
        /// <param name="game">The name in the game's file.</param>
        /// <param name="player">Any text that tells this player from others.</param>
        /// <param name="ladder">The text of the file from `sparring export`.</param>
        /// <param name="url">The server, if there is one.</param>
        /// <param name="key">The game's key, if the server needs it.</param>
        /// <param name="folder">
        /// Where the save is. Left out, ~/.sparring, or in Unity Application.persistentDataPath if ~/.sparring lacks this save.
        /// </param>
        /// <param name="patience">
        /// The seconds after which NextRound stops waiting for the server. Left out, 1, or 3 for https unless the last attempt failed.
        /// </param>
        /// <param name="wait">Further seconds that the server may take to learn from the last round.</param>
        /// <exception cref="ArgumentException">The ladder is damaged or not this game's, or the url is not one.</exception>
        public Client(string game, string player, string ladder = null, string url = null, string key = null,
            string folder = null, double? patience = null, double wait = 0)
        {
            var rungs = ladder == null ? null : LadderFile.Read(ladder, game);
            // Unity's inspector leaves "" for null.
            var connection = string.IsNullOrEmpty(url) ? null : new Connection(url, game, wait);
            var name = Hex.Digest($"{game}/{player}") + ".json";
            var storage = new Storage(folder ?? Platform.FolderOf(name), name, log);
            outbox = new Outbox(storage, log);
            save = new Save(storage, outbox, player);
            chooser = new Chooser(rungs, save, log);
            key = string.IsNullOrWhiteSpace(key) ? null : key.Trim();
            if (connection == null && key != null) log.Warn("Sparring has a `key` but no `url`, so no round reaches a server.");
            if (connection == null) return;
            if (url.TrimEnd('/').EndsWith("/v1", StringComparison.Ordinal))
                log.Warn("Sparring's url should end before /v1, which the client adds.");
            uplink = new Uplink(connection, save, outbox, log, key, patience, wait);
            uplink.Flush();
            checkpoints = new Checkpoints(new Connection(url, game, Checkpoints.Wait), save, log);
        }

        /// <summary>What the server calls this player. With keys it has a random ending.</summary>
        public string Name => save.Name;

        /// <summary>With keys, what another player needs to open a round with this one. Null until a server answers.</summary>
        public string Token => save.Token;

        /// <summary>The player's choice, or null.</summary>
        public string Challenge => save.Challenge;

        /// <summary>The player's choice of "easy", "normal" or "hard", from the next round on. It is saved.</summary>
        /// <exception cref="ArgumentException">It is none of those.</exception>
        public void SetChallenge(string challenge)
        {
            RequireOneOf(Climber.Challenges, challenge, nameof(challenge));
            save.Change(state => state["challenge"] = challenge);
        }

        /// <summary>Opens a round. Await its setup, or poll IsCompleted each frame. It comes whether or not a server answers.</summary>
        /// <param name="context">Where it is played, such as a level's name.</param>
        /// <param name="party">The Name of each other player of this round.</param>
        /// <param name="tokens">With keys, each one's Token by name.</param>
        public Task<Setup> NextRound(string context = null, IEnumerable<string> party = null, Dictionary<string, string> tokens = null)
        {
            var challenge = save.Read(state => state.Text("challenge"));
            if (uplink == null) return Task.FromResult(chooser.Choose(null, context, challenge));
            var next = new Map { ["context"] = context, ["challenge"] = challenge, ["party"] = party, ["tokens"] = tokens };
            next["group"] = save.Read(state => state.Get("group"));
            return uplink.Open(next.WithoutNulls().Copy(), served => chooser.Choose(served, context, challenge));
        }

        /// <summary>All the setup's knobs, with the live ones as they should be now. Call it at any rate.</summary>
        /// <remarks>It needs no server, never throws, and gives the same object until a knob changes. Report sends what was played.</remarks>
        /// <param name="setup">What NextRound gave for this round.</param>
        /// <param name="time">Seconds since the round began. A jump counts as a short gap, and a step back as none.</param>
        /// <param name="stress">From 0 to 1, or null or NaN if it is not known.</param>
        /// <param name="arousal">From 0 to 1. It adds to stress only if the game's file has `goal.emotion`.</param>
        public PacedKnobs Pace(Setup setup, double time, double? stress, double? arousal = null) => Pacer(setup).Pace(time, stress, arousal);

        /// <summary>The same for a party, given each member's stress in any collection or dictionary. The highest counts.</summary>
        public PacedKnobs Pace<T>(Setup setup, double time, IEnumerable<T> stress, double? arousal = null) =>
            Pacer(setup).Pace(time, stress, arousal);

        /// <summary>A round's phase: "building", "peak", "fading" or "resting", or "steady" if it has no waves.</summary>
        public string Phase(Setup setup) => Pacer(setup).Phase;

        /// <summary>Goes to this phase and stays in it, as for a boss or a cutscene. Null lets the waves go on.</summary>
        /// <exception cref="ArgumentException">There is no such phase.</exception>
        public void Hold(Setup setup, string phase) => Pacer(setup).Hold(phase);

        /// <summary>The one behind Pace for this round, which also has the Target stress.</summary>
        public Pacer Pacer(Setup setup) => setup.Pacer ?? (setup.Pacer = new Pacer(setup));

        /// <summary>Asks the server for new brains or personalities for a round in progress. It neither waits nor throws.</summary>
        /// <param name="setup">What NextRound gave for this round.</param>
        /// <param name="time">Seconds since the round began.</param>
        /// <param name="parts">Any of "fitness", "measures", "margin", "decisions", "absent" and "trace", for the whole round so far.</param>
        /// <returns>
        /// Whether it is being sent. It is dropped if the round is offline, not adapted or reported, if one is still under way,
        /// or within a second of the last.
        /// </returns>
        public bool Checkpoint(Setup setup, double time, Map parts = null) => checkpoints?.Send(setup, time, parts) ?? false;

        /// <summary>The newest answer to a checkpoint, once, or null. Report says that it was played from this time on.</summary>
        /// <param name="setup">What NextRound gave for this round.</param>
        /// <param name="time">Seconds since the round began.</param>
        /// <param name="totals">
        /// The round's "fitness", "measures" and "margin" now. Left out, they are the checkpoint's, which will do if that was a moment ago.
        /// </param>
        public Change TakeChange(Setup setup, double time, Map totals = null) => checkpoints?.Take(setup.UnderWay, time, totals);

        /// <summary>Learns from a round, saves it, and uploads it in the background.</summary>
        /// <param name="setup">What NextRound gave for it.</param>
        /// <param name="duration">In seconds.</param>
        /// <param name="outcome">"caught", "won", "timeout" or "quit".</param>
        /// <param name="margin">From 0 to 1, how easily the player got through.</param>
        /// <param name="more">"trace", "decisions", "absent", "rating" and so on, as dictionaries and lists.</param>
        /// <param name="measures">The game's own numbers, such as a score.</param>
        /// <returns>Whether it is safely saved. One that is not, as on a full disk, is still uploaded while the game runs.</returns>
        /// <exception cref="ArgumentException">The outcome is unknown, or a value is not JSON. Nothing has changed.</exception>
        public bool Report(Setup setup, double duration, string outcome, double? margin = null, Map more = null,
            IDictionary<string, double> measures = null)
        {
            RequireOneOf(Outcomes, outcome, nameof(outcome));
            if (!(duration >= 0 && Maths.IsFinite(duration)))
                throw new ArgumentException("duration must be a finite number from 0 up.");
            var played = Played.ToDictionary(name => name, setup.Fields.Get);
            if (setup.Group != null) played["group"] = setup.Group;
            var body = new Map
            {
                ["duration"] = duration, ["outcome"] = outcome, ["context"] = setup.Fields.Get("context"), ["setup"] = played,
            };
            if (setup.Fields.Get("challenge") != null) body["challenge"] = setup.Fields["challenge"];
            more = new Map { ["pacing"] = setup.Pacer?.Played(), ["changes"] = checkpoints?.TakenIn(setup.UnderWay) }.WithoutNulls().Under(more);
            if (setup.Offline && !more.ContainsKey("played_at")) more["played_at"] = DateTimeOffset.UtcNow.ToUnixTimeSeconds();
            if (margin != null) more["margin"] = margin.Value;
            if (measures != null) more["measures"] = new Dictionary<string, double>(measures);
            var entry = Entry.Pack(setup.Id, body, more);
            checkpoints?.Finish(setup.UnderWay);
            if (played["mode"] == null)
            {
                log.Once("Sparring keeps no round that was played with neither a server nor a ladder. Ship a ladder.");
                return false;
            }
            if (save.IsAnothers(setup.Fields.Text("player")))
            {
                log.Once("Sparring does not keep a round that was served to another account, such as one that has since been erased.");
                return false;
            }
            if (setup.IsReported) return uplink == null ? save.Write() : outbox.Secure(setup.Id);
            setup.IsReported = true;

            var result = new Map(Json.ObjectOrEmpty(entry.More))
            {
                ["duration"] = duration, ["outcome"] = outcome, ["trace"] = more.Get("trace"),
            };
            if (uplink == null) return chooser.Learn(setup, played, result);
            var isSaved = outbox.Add(entry);
            chooser.Learn(setup, played, result);
            uplink.FlushSoon();
            return isSaved;
        }

        /// <summary>Saves how much the player liked the last round reported, and uploads it in the background.</summary>
        /// <param name="rating">From 0 to 1, such as 0 for a thumb down and 1 for a thumb up. A later one replaces it.</param>
        /// <returns>Whether it is safely saved. With no url, or no round yet, there is nothing to save.</returns>
        /// <exception cref="ArgumentException">It is not from 0 to 1.</exception>
        public bool Rate(double rating)
        {
            if (!(rating >= 0 && rating <= 1)) throw new ArgumentException("rating must be a number from 0 to 1.");
            var id = save.Read(state => state.Part("last")?.Text("id"));
            if (id == null || uplink == null) return false;
            var isSaved = outbox.Add(Entry.Pack($"{id}/rating", new Map { ["rates"] = id, ["rating"] = rating }, new Map()));
            uplink.FlushSoon();
            return isSaved;
        }

        /// <summary>Tries to upload now. Gives the number of results that still wait.</summary>
        public Task<int> Flush() => uplink?.Flush() ?? Task.FromResult(outbox.Count);

        static void RequireOneOf(string[] allowed, string value, string name)
        {
            if (!allowed.Contains(value)) throw new ArgumentException($"{name} must be one of {string.Join(", ", allowed)}.");
        }
    }
}
