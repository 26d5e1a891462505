// Sparring's client for Unity and .NET. Copy this file into your game; it needs nothing else.
//
//   var client = new Sparring.Client("dungeon", "ann", ladder: ladderJson, url: "http://127.0.0.1:8750");
//   var setup = await client.NextRound();
//   float speed = (float)setup.Number("enemy_speed");
//   client.Report(setup, duration: 41.5, outcome: "caught");
//
// No call waits for the network. Without a server's answer the setup comes from the ladder, and results wait on
// disk until a server takes them.

#if NET6_0_OR_GREATER
#pragma warning disable SYSLIB0014 // HttpWebRequest is the one client that every runtime has
#endif

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using Items = System.Collections.Generic.List<object>;
using Map = System.Collections.Generic.Dictionary<string, object>;

namespace Sparring
{
    /// <summary>What a round is played with.</summary>
    public sealed class Setup
    {
        public readonly Map Fields;

        internal Setup(Map fields) { Fields = fields; }

        public string Id => (string)Fields["id"];
        public string Reason => (string)Fields["reason"];
        public bool Offline => (bool)Fields["offline"];
        public Map Knobs => Fields.Part("knobs");
        public Map Personalities => Fields.Part("personalities");

        public double Number(string knob) => Knobs.Number(knob);
        public int Whole(string knob) => (int)Math.Round(Number(knob));
        public string Choice(string knob) => Convert.ToString(Knobs[knob], CultureInfo.InvariantCulture);

        /// <summary>What an NPC's brain does, given a number for each of its inputs.</summary>
        public string Decide(string npc, IDictionary<string, double> inputs, ICollection<string> legal = null) =>
            Brain.Decide(Fields.Part("brains").Part(npc), inputs, legal);

        /// <summary>An NPC's weight for each of its actions.</summary>
        public Dictionary<string, double> Personality(string npc) =>
            ((Map)Personalities[npc]).ToDictionary(one => one.Key, one => (double)one.Value);

        /// <summary>One of the available actions, by an NPC's personality.</summary>
        public string Pick(string npc, IEnumerable<string> available = null, double? roll = null) =>
            Brain.Pick(Personality(npc), available, roll);
    }

    /// <summary>One player of one game.</summary>
    public sealed class Client
    {
        const int MostWaiting = 500, MostTraces = 5; // rounds kept for a server; the latest that keep their trace
        const int MostMeasured = 30; // rounds kept of each measure
        const double Largest = 1e15; // the size at which a measure's values are cut off
        const double RequestSeconds = 5;
        const string OneRung = "With no server, the game plays the one setup that it has.";
        static readonly string[] Outcomes = { "caught", "won", "timeout", "quit" };
        static readonly int[] Refused = { 400, 409, 413, 422 }; // sending it again would not help

        /// <summary>Where problems are told. In Unity, set it to Debug.LogWarning.</summary>
        public static Action<string> Warn = Console.Error.WriteLine;

        readonly string game, player, url, key, file;
        readonly double patience, wait;
        readonly Map ladder;
        readonly Map state = new Map { ["measures"] = new Map(), ["anchors"] = new Map(), ["outbox"] = new Items() };
        readonly HashSet<string> warned = new HashSet<string>();
        Task jobs = Task.FromResult(0);

        /// <param name="ladder">The text of the file from `sparring export`.</param>
        /// <param name="url">The server, if there is one.</param>
        /// <param name="key">The game's key, if the server needs it.</param>
        /// <param name="folder">Where the player's state is saved. In Unity, Application.persistentDataPath.</param>
        /// <param name="patience">The seconds after which NextRound stops waiting for the server.</param>
        /// <param name="wait">Further seconds that the server may take to learn from the last round.</param>
        public Client(string game, string player, string ladder = null, string url = null, string key = null,
            string folder = null, double patience = 1, double wait = 0)
        {
            this.ladder = ladder == null ? null : Json.ObjectOrEmpty(ladder);
            var format = this.ladder?.Get("format");
            if (format != null && !Equals(format, 1.0) && !Equals(format, 2.0))
                throw new ArgumentException("This ladder has a newer format. Update Sparring's client in your game.");
            if (ladder != null && (format == null || !Equals(this.ladder.Get("game"), game)))
                throw new ArgumentException($"This is not a ladder of {game}. Make one with `sparring export`.");
            if (url != null && !Regex.IsMatch(url, "^https?://"))
                throw new ArgumentException($"The url must start with http:// or https://, unlike {url}.");
            this.game = game;
            this.player = player;
            this.url = url?.TrimEnd('/');
            this.key = key;
            this.patience = patience;
            this.wait = wait;
            var home = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
            using (var sha = SHA256.Create())
            {
                var digest = BitConverter.ToString(sha.ComputeHash(Encoding.UTF8.GetBytes($"{game}/{player}")), 0, 12);
                file = Path.Combine(folder ?? Path.Combine(home, ".sparring"), digest.Replace("-", "") + ".json");
            }
            if (File.Exists(file))
                foreach (var saved in Json.ObjectOrEmpty(File.ReadAllText(file))) state[saved.Key] = saved.Value;
            Flush();
        }

        /// <summary>What the server calls this player. With keys it has a random ending.</summary>
        public string Name { get { lock (state) return (string)state.Part("account")?["player"] ?? player; } }

        Items Outbox => state.List("outbox");

        /// <summary>Await it, or poll IsCompleted each frame. It never fails.</summary>
        public Task<Setup> NextRound(string context = null)
        {
            var coming = new TaskCompletionSource<Setup>(TaskCreationOptions.RunContinuationsAsynchronously);
            if (url == null) return Task.FromResult(Finished(null, context));
            Task.Delay(TimeSpan.FromSeconds(patience + wait))
                .ContinueWith(_ => coming.TrySetResult(Finished(null, context)), TaskScheduler.Default);
            Queue(() =>
            {
                Map reply = null;
                if (!coming.Task.IsCompleted && Upload() && !coming.Task.IsCompleted)
                    Call("POST", "/rounds?wait=" + Json.Write(wait), Json.Write(new Map { ["context"] = context }), out reply);
                var isSetup = reply?.Get("id") is string && reply.Get("knobs") is Map;
                if (isSetup && !coming.Task.IsCompleted) Remember(reply);
                return coming.TrySetResult(Finished(isSetup ? reply : null, context));
            });
            return coming.Task;
        }

        /// <summary>`more` may hold "trace", "decisions", "absent" and so on. Saved on return.</summary>
        public void Report(Setup setup, double duration, string outcome, double? margin = null, Map more = null,
            IDictionary<string, double> measures = null)
        {
            if (Array.IndexOf(Outcomes, outcome) < 0)
                throw new ArgumentException("outcome must be one of " + string.Join(", ", Outcomes) + ".");
            if (!(duration >= 0)) throw new ArgumentException("duration must be a finite number from 0 up.");
            var played = new Map();
            foreach (var name in new[] { "knobs", "brains", "personalities", "mode", "version" })
                played[name] = setup.Fields.Get(name);
            var body = new Map
            {
                ["duration"] = duration, ["outcome"] = outcome, ["context"] = setup.Fields["context"], ["setup"] = played,
            };
            more = new Map(more ?? new Map());
            if (margin != null) more["margin"] = margin.Value;
            if (measures != null) more["measures"] = new Dictionary<string, double>(measures);
            var entry = new Map { ["id"] = setup.Id, ["body"] = Json.Write(body), ["trace"] = Json.Write(more.Get("trace")) };
            foreach (var name in new[] { "duration", "outcome", "trace" }) more.Remove(name);
            entry["more"] = Json.Write(more);
            lock (state)
            {
                if (played["mode"] == null || Equals(state.Part("last")?["id"], setup.Id)) return;
                Learn(setup, duration, outcome, (string)entry["more"]);
                state["last"] = new Map(Copy(played)) { ["id"] = setup.Id };
                Outbox.Add(entry);
                if (Outbox.Count > MostWaiting) Outbox.RemoveAt(0);
                if (Outbox.Count > MostTraces) ((Map)Outbox[Outbox.Count - 1 - MostTraces])["trace"] = "null";
                Save();
            }
            Flush();
        }

        /// <summary>Try to upload now. Gives the number of results that still wait.</summary>
        public Task<int> Flush()
        {
            if (url == null) return Task.FromResult(Outbox.Count);
            return Queue(() => { Upload(); lock (state) return Outbox.Count; });
        }

        // The ladder.

        Setup Finished(Map served, string context)
        {
            lock (state) return new Setup(new Map(served ?? FallBack(context)) { ["offline"] = served == null, ["context"] = context });
        }

        Map FallBack(string context)
        {
            var id = Guid.NewGuid().ToString("N");
            var last = state.Part("last");
            if (last != null && (ladder == null || Array.IndexOf(new[] { "watch", "freeze", "control" }, last["mode"]) >= 0))
                return new Map(Copy(last))
                {
                    ["id"] = id, ["personalities"] = Personalities(last),
                    ["reason"] = "With no server, the last setup is played again.",
                };
            if (ladder == null)
                return new Map
                {
                    ["id"] = id, ["knobs"] = new Map(), ["brains"] = new Map(), ["personalities"] = Personalities(null),
                    ["reason"] = "With no server and no ladder, the game decides.",
                };
            int count = ladder.List("rungs").Count, index = Choose(context ?? "");
            return new Map
            {
                ["id"] = id,
                ["knobs"] = new Map(Rung(index).Part("knobs")),
                ["brains"] = (Rung(index).Part("brains").Count > 0 ? Rung(index) : ladder)["brains"],
                ["personalities"] = Personalities(ladder),
                ["reason"] = count > 1 ? $"Rung {index + 1} of {count} suits how you have played so far." : OneRung,
                ["mode"] = "ladder",
                ["version"] = ladder["version"],
                ["rung"] = index,
            };
        }

        int Choose(string context)
        {
            var anchor = state.Part("anchors").Get(context) ?? state.Get("anchor");
            int low = 0, high = ladder.List("rungs").Count - 1;
            if (anchor != null)
            {
                var reach = Rung(Nearest((double)anchor, low, high)).List("reach");
                low = (int)(double)reach[0];
                high = (int)(double)reach[1];
            }
            var measure = MeasureOf(context);
            if (measure != null)
            {
                Map model = ladder.Part("measures").Part(measure), aim = Aim(model, context);
                var tracked = MeasureFilter.Track(model.List("hypotheses"), Seen(measure, context), aim.Number("own_share"));
                var added = (Level(model, aim.Number("target")) - aim.Number("level") - tracked[1]) / tracked[2];
                return Least(index => Math.Abs((double)model.List("added")[index] - added), low, high);
            }
            double[] skill = Skill();
            var rate = Math.Min(Math.Max(Situation(context).Number("catch_rate"), 0.02), 0.98);
            var wanted = Math.Log(rate / (1 - rate)) / Sureness(skill[1]) + skill[0] - Situation(context).Number("difficulty");
            return Nearest(wanted, low, high);
        }

        // The measure that a context aims at, or null for a catch rate.
        string MeasureOf(string context)
        {
            string found = null;
            foreach (var measure in ladder.Part("measures") ?? new Map())
            {
                var model = (Map)measure.Value;
                if (model.Part("contexts").ContainsKey(context)) return measure.Key;
                if (model.Get("usual") != null && !ladder.Part("contexts").ContainsKey(context)) found = measure.Key;
            }
            return found;
        }

        // The kept rounds, in the levels of this ladder.
        List<double[]> Seen(string measure, string coming)
        {
            var model = ladder.Part("measures").Part(measure);
            var seen = new List<double[]>();
            foreach (Items kept in state.Part("measures").List(measure) ?? new Items())
            {
                var context = (string)kept[1];
                if (MeasureOf(context) != measure) continue;
                var level = Level(model, (double)kept[2]) - Aim(model, context).Number("level");
                var added = (double)model.List("added")[(int)((double)kept[0] * (model.List("added").Count - 1) + 0.5)];
                seen.Add(new[] { level, (double)kept[3] * Math.Sign(model.Number("scale")), added, context == coming ? 1 : 0 });
            }
            return seen;
        }

        static Map Aim(Map model, string context) => model.Part("contexts").Part(context) ?? model.Part("usual");

        static double Level(Map model, double value)
        {
            var size = Math.Abs(value / model.Number("unit")); // older runtimes have no Math.Asinh
            return Math.Sign(value) * Math.Log(size + Math.Sqrt(size * size + 1)) / model.Number("scale");
        }

        void Remember(Map setup)
        {
            var version = (ladder ?? setup).Get("version");
            var served = new Map { ["personalities"] = Copy(setup.Part("personalities")), ["version"] = version };
            lock (state) { state["served"] = served; Save(); }
        }

        // A server's last, unless the ladder's version has changed since: the game may have other NPCs.
        Map Personalities(Map otherwise)
        {
            var served = state.Part("served");
            var holds = served != null && (ladder == null || Equals(served["version"], ladder["version"]));
            return Copy((holds ? served : otherwise)?.Part("personalities"));
        }

        static Map Copy(Map map) => Json.ObjectOrEmpty(Json.Write(map ?? new Map()));

        // From a server's rounds too, so that the ladder takes over where the server left off.
        void Learn(Setup setup, double duration, string outcome, string more)
        {
            if (ladder == null || !(setup.Fields.ContainsKey("rung") || setup.Knobs.Count > 0)) return;
            var context = (string)setup.Fields["context"] ?? "";
            var index = (int?)setup.Fields.Get("rung")
                ?? Least(one => Distance(Rung(one).Part("knobs"), setup.Knobs), 0, ladder.List("rungs").Count - 1);
            state["anchor"] = state.Part("anchors")[context] = Rung(index)["difficulty"];
            var measure = MeasureOf(context);
            var position = index / Math.Max(ladder.List("rungs").Count - 1.0, 1);
            if (measure != null) Keep(measure, position, context, duration, outcome, Json.ObjectOrEmpty(more));
            else if (outcome != "quit") Rate(Rung(index).Number("difficulty") + Situation(context).Number("difficulty"), outcome);
        }

        // A bound of 1 says "at least this value", and -1 "at most".
        void Keep(string measure, double position, string context, double duration, string outcome, Map more)
        {
            var value = (more.Get("measures") as Map)?.Get(measure) as double?;
            double bound = 0;
            if (measure == "duration")
            {
                value = duration;
                bound = outcome == "timeout" || outcome == "quit" ? 1 : 0;
            }
            else if (outcome == "quit") return;
            else if (measure == "margin")
            {
                value = (more.Get("margin") ?? (outcome == "caught" ? (object)0.0 : null)) as double?;
                bound = value == 1 ? 1 : value == 0 ? -1 : 0;
            }
            if (value != null)
            {
                var kept = state.Part("measures").List(measure) ?? new Items();
                kept.Add(new Items { position, context, Math.Min(Math.Max(value.Value, -Largest), Largest), bound });
                if (kept.Count > MostMeasured) kept.RemoveAt(0);
                state.Part("measures")[measure] = kept;
            }
            else if (warned.Add(measure)) Warn($"Sparring's goal is on {measure}, but a result has no number for it.");
        }

        void Rate(double difficulty, string outcome)
        {
            double[] skill = Skill();
            var chance = Brain.Sigmoid(Sureness(skill[1]) * (difficulty - skill[0]));
            double surprise = (outcome == "caught" ? 1 : 0) - chance, gain = skill[1] * Sureness(skill[1]);
            var drift = ladder.Part("skill").Number("drift");
            skill = new[] { skill[0] - gain * surprise, skill[1] - gain * gain * chance * (1 - chance) + drift };
            state["skill"] = new Items(Array.ConvertAll(skill, one => (object)(Math.Floor(one * 1e6 + 0.5) / 1e6)));
        }

        double Distance(Map ours, Map theirs)
        {
            double distance = 0;
            foreach (var knob in ours)
            {
                var other = theirs.Get(knob.Key) ?? knob.Value;
                var span = ladder.Part("spans").Get(knob.Key);
                if (span != null && other is double) distance += Math.Pow(((double)knob.Value - (double)other) / (double)span, 2);
                else if (!Equals(knob.Value, other)) distance += 1;
            }
            return distance;
        }

        Map Rung(int index) => (Map)ladder.List("rungs")[index];

        int Nearest(double wanted, int low, int high) =>
            Least(index => Math.Abs(Rung(index).Number("difficulty") - wanted), low, high);

        double[] Skill() => state.List("skill")?.ConvertAll(one => (double)one).ToArray()
            ?? new[] { 0, ladder.Part("skill").Number("variance") };

        Map Situation(string context) => ladder.Part("contexts").Part(context)
            ?? new Map { ["difficulty"] = 0.0, ["catch_rate"] = ladder["catch_rate"] };

        static double Sureness(double variance) => 1 / Math.Sqrt(1 + Math.PI * variance / 8);

        static int Least(Func<int, double> cost, int low, int high)
        {
            var best = low;
            for (var index = low + 1; index <= high; index++) if (cost(index) < cost(best)) best = index;
            return best;
        }

        void Save()
        {
            try
            {
                Directory.CreateDirectory(Path.GetDirectoryName(file));
                File.WriteAllText(file + ".draft", Json.Write(state));
                if (File.Exists(file)) File.Replace(file + ".draft", file, null);
                else File.Move(file + ".draft", file);
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                Warn($"Sparring cannot save to {file}: {error.Message}");
            }
        }

        // The server: one job at a time, off the calling thread.

        Task<T> Queue<T>(Func<T> job)
        {
            lock (state)
            {
                var queued = jobs.ContinueWith(_ => job(), CancellationToken.None, TaskContinuationOptions.LongRunning, TaskScheduler.Default);
                jobs = queued;
                return queued;
            }
        }

        // Whether nothing is left waiting.
        bool Upload()
        {
            while (true)
            {
                Map entry, reply;
                lock (state) entry = Outbox.Count > 0 ? (Map)Outbox[0] : null;
                if (entry == null) return true;
                string body = (string)entry["body"], more = (string)entry["more"], trace = (string)entry["trace"];
                var extras = more == "{}" ? "" : "," + more.Substring(1, more.Length - 2);
                body = body.Substring(0, body.Length - 1) + extras + ",\"trace\":" + trace + "}";
                var status = Call("PUT", $"/rounds/{entry["id"]}/result", body, out reply);
                if (Array.IndexOf(Refused, status) >= 0 && reply.ContainsKey("error"))
                {
                    Warn($"Sparring's server refused a result: {reply["error"]}");
                    lock (state) { entry["more"] = "{}"; entry["trace"] = "null"; }
                    if (extras != "" || trace != "null") continue; // the round itself may still be sound
                }
                else if (!Equals(reply.Get("id"), entry["id"])) return false;
                lock (state) { Outbox.Remove(entry); Save(); }
            }
        }

        // As this player, who first gets a token if the game has a key.
        int Call(string method, string path, string body, out Map reply)
        {
            var players = $"{url}/v1/games/{Uri.EscapeDataString(game)}/players";
            string token;
            lock (state) token = (string)state.Part("account")?["token"];
            if (key != null && token == null)
            {
                var name = player.Substring(0, Math.Min(player.Length, 100)) + "-" + Guid.NewGuid().ToString("N").Substring(0, 8);
                Request("POST", players, Json.Write(new Map { ["player"] = name }), key, out reply);
                if ((token = reply.Get("token") as string) == null) return 0;
                lock (state) { state["account"] = reply; Save(); }
            }
            var status = Request(method, $"{players}/{Uri.EscapeDataString(Name)}{path}", body, token, out reply);
            if (status == 401 && reply.ContainsKey("error")) lock (state) state["account"] = null; // the player was erased
            return status;
        }

        // The status and the JSON object, or 0 and an empty one for anything less than a whole reply in time.
        int Request(string method, string address, string body, string secret, out Map reply)
        {
            reply = new Map();
            try
            {
                var request = (HttpWebRequest)WebRequest.Create(address);
                request.Method = method;
                request.ContentType = "application/json";
                request.AllowAutoRedirect = request.KeepAlive = false;
                if (request.RequestUri.IsLoopback) request.Proxy = null;
                if (secret != null) request.Headers["Authorization"] = "Bearer " + secret;
                using (new Timer(_ => request.Abort(), null, (int)(1000 * (RequestSeconds + wait)), Timeout.Infinite))
                {
                    using (var writer = new StreamWriter(request.GetRequestStream())) writer.Write(body);
                    WebResponse response;
                    try { response = request.GetResponse(); }
                    catch (WebException refusal) when (refusal.Response != null) { response = refusal.Response; }
                    using (response)
                    {
                        var status = (int)((HttpWebResponse)response).StatusCode;
                        reply = Json.ObjectOrEmpty(new StreamReader(response.GetResponseStream()).ReadToEnd());
                        if (status == 401 || status == 403 || status == 404) Warn($"Sparring's server says: {reply.Get("error")}");
                        return status;
                    }
                }
            }
            catch (Exception) // each runtime has its own kinds for a connection that breaks
            {
                return 0;
            }
        }
    }

    // A Kalman filter for each hypothesis about a measure. Each follows two levels: the player's in general (0),
    // and in the coming context (1).
    static class MeasureFilter
    {
        // Each round is a level, a bound, what its rung adds, and which level it shows.
        // Gives their log-likelihood, the player's offset and the rungs' slope.
        public static double[] Track(Items hypotheses, List<double[]> seen, double ownShare) => Mix(hypotheses.ConvertAll(item =>
        {
            var one = (Map)item;
            double score = 0, slope = one.Number("slope"), variance = one.Number("variance"), drift = one.Number("drift");
            double[] means = { 0, 0 };
            double[,] covariance = { { variance, variance }, { variance, variance * (1 + ownShare) } };
            foreach (var round in seen)
            {
                var which = (int)round[3];
                double[] gains = { covariance[which, 0], covariance[which, 1] };
                var news = Innovation(round[0] - slope * round[2] - means[which], gains[which], round[1], one.List("noise"));
                score += news[0];
                for (var row = 0; row < 2; row++)
                {
                    means[row] += gains[row] * news[1];
                    for (var column = 0; column < 2; column++) covariance[row, column] += drift - gains[row] * gains[column] * news[2];
                }
            }
            return new[] { score, means[1], slope };
        }));

        // A round's log-likelihood, with its first derivative and minus its second by the forecast.
        static double[] Innovation(double error, double variance, double bound, Items noise)
        {
            var parts = new List<double[]>();
            foreach (Items part in noise) // a share, a mean and a variance
            {
                double off = error - (double)part[1], total = variance + (double)part[2];
                double likelihood = -(off * off / total + Math.Log(total)) / 2, gradient = off / total, curvature = 1 / total;
                if (bound != 0)
                {
                    var steepness = bound * 1.7 / Math.Sqrt(total); // the logistic function, as a normal distribution's
                    double odds = steepness * off, chance = Brain.Sigmoid(odds);
                    likelihood = -Math.Max(odds, 0) - Math.Log(1 + Math.Exp(-Math.Abs(odds)));
                    gradient = steepness * chance;
                    curvature = steepness * gradient * (1 - chance);
                }
                parts.Add(new[] { Math.Log((double)part[0]) + likelihood, gradient, curvature - gradient * gradient });
            }
            var mixed = Mix(parts);
            return new[] { mixed[0], mixed[1], mixed[2] + mixed[1] * mixed[1] };
        }

        // Each row is a log-weight and two numbers. Gives the log of the total weight, and the two means.
        static double[] Mix(List<double[]> rows)
        {
            double highest = rows.Max(row => row[0]), total = 0, first = 0, second = 0;
            foreach (var row in rows)
            {
                var weight = Math.Exp(row[0] - highest);
                total += weight;
                first += weight * row[1];
                second += weight * row[2];
            }
            return new[] { highest + Math.Log(total), first / total, second / total };
        }
    }

    public static class Brain
    {
        static readonly Random Dice = new Random();

        /// <summary>The first highest of a brain's legal outputs, by name.</summary>
        public static string Decide(Map brain, IDictionary<string, double> inputs, ICollection<string> legal = null)
        {
            List<double> values = brain.List("inputs").ConvertAll(name => inputs[(string)name]), totals = null;
            foreach (Map layer in brain.List("layers"))
            {
                totals = layer.List("biases").ConvertAll(bias => (double)bias);
                for (var row = 0; row < totals.Count; row++)
                {
                    var weights = (Items)layer.List("weights")[row];
                    for (var column = 0; column < values.Count; column++) totals[row] += (double)weights[column] * values[column];
                }
                values = Equals(layer["activation"], "sigmoid") ? totals.ConvertAll(Sigmoid) : totals;
            }
            // Before the last activation, which keeps the order but can round two outputs into a tie.
            var outputs = brain.List("outputs").ConvertAll(name => (string)name);
            var best = -1;
            for (var index = 0; index < totals.Count; index++)
                if ((legal == null || legal.Contains(outputs[index])) && (best < 0 || totals[index] > totals[best])) best = index;
            return best < 0 ? null : outputs[best];
        }

        /// <summary>One of the available actions, in proportion to weight. A roll from 0 to 1 makes it reproducible.</summary>
        public static string Pick(IDictionary<string, double> personality, IEnumerable<string> available = null, double? roll = null)
        {
            var all = (available ?? personality.Keys.OrderBy(SortKey, StringComparer.Ordinal)).ToList();
            var liked = all.FindAll(action => personality.ContainsKey(action) && personality[action] > 0);
            var actions = liked.Count > 0 ? liked : all;
            double total = 0, point;
            var ends = actions.ConvertAll(action => total += liked.Count > 0 ? personality[action] : 1);
            lock (Dice) point = (roll ?? Dice.NextDouble()) * total;
            var index = ends.FindIndex(end => point < end);
            return index < 0 ? actions.LastOrDefault() : actions[index];
        }

        // By code point, as the other clients sort.
        static string SortKey(string name) => Regex.Replace(name, @"\p{Cs}", "\uffff$&");

        internal static double Sigmoid(double value) => 1 / (1 + Math.Exp(Math.Min(-value, 700)));
    }

    /// <summary>JSON as dictionaries, lists, strings and doubles, whatever the locale. Unity has no such reader.</summary>
    public static class Json
    {
        static readonly CultureInfo Plain = CultureInfo.InvariantCulture;

        internal static object Get(this Map map, string name) { object value; return map.TryGetValue(name, out value) ? value : null; }
        internal static Map Part(this Map map, string name) => (Map)map.Get(name);
        internal static Items List(this Map map, string name) => (Items)map.Get(name);
        internal static double Number(this Map map, string name) => (double)map[name];

        public static string Write(object value)
        {
            if (value == null) return "null";
            if (value is bool) return (bool)value ? "true" : "false";
            var parts = new List<string>();
            if (value is string)
            {
                var text = new StringBuilder("\"");
                foreach (var letter in (string)value)
                    if (letter < ' ' || letter == '"' || letter == '\\') text.Append("\\u" + ((int)letter).ToString("x4"));
                    else text.Append(letter);
                return text.Append('"').ToString();
            }
            if (value is IDictionary)
            {
                foreach (DictionaryEntry entry in (IDictionary)value)
                    parts.Add(Write(Convert.ToString(entry.Key, Plain)) + ":" + Write(entry.Value));
                return "{" + string.Join(",", parts) + "}";
            }
            if (value is IEnumerable)
            {
                foreach (var item in (IEnumerable)value) parts.Add(Write(item));
                return "[" + string.Join(",", parts) + "]";
            }
            var number = Convert.ToDouble(value, Plain);
            if (double.IsNaN(number) || double.IsInfinity(number)) throw new ArgumentException("Numbers must be finite.");
            return number.ToString("R", Plain);
        }

        /// <summary>Empty unless the text is a whole JSON object.</summary>
        public static Map ObjectOrEmpty(string text)
        {
            try
            {
                var at = 0;
                return Read(text.TrimStart('\uFEFF'), ref at, 0) as Map ?? new Map();
            }
            catch (Exception error) when (error is FormatException || error is ArgumentException
                || error is IndexOutOfRangeException || error is OverflowException)
            {
                return new Map();
            }
        }

        static object Read(string text, ref int at, int depth)
        {
            if (depth > 50) throw new FormatException();
            if (Skip(text, ref at, '"')) return ReadText(text, ref at);
            if (Skip(text, ref at, '['))
            {
                var items = new Items();
                for (; !Skip(text, ref at, ']'); Skip(text, ref at, ',')) items.Add(Read(text, ref at, depth + 1));
                return items;
            }
            if (Skip(text, ref at, '{'))
            {
                var map = new Map();
                for (; !Skip(text, ref at, '}'); Skip(text, ref at, ','))
                {
                    var name = Read(text, ref at, depth + 1) as string;
                    if (name == null || !Skip(text, ref at, ':')) throw new FormatException();
                    map[name] = Read(text, ref at, depth + 1);
                }
                return map;
            }
            var start = at;
            while (char.IsLetterOrDigit(text[at]) || "+-.".IndexOf(text[at]) >= 0) at++;
            var word = text.Substring(start, at - start);
            if (word == "null") return null;
            if (word == "true" || word == "false") return word == "true";
            return double.Parse(word, NumberStyles.Float, Plain);
        }

        static bool Skip(string text, ref int at, char mark)
        {
            while (char.IsWhiteSpace(text[at])) at++;
            if (text[at] != mark) return false;
            at++;
            return true;
        }

        static string ReadText(string text, ref int at)
        {
            var read = new StringBuilder();
            for (char letter; (letter = text[at++]) != '"';)
            {
                if (letter != '\\') read.Append(letter);
                else if ((letter = text[at++]) != 'u') read.Append("\"\\/\b\f\n\r\t"["\"\\/bfnrt".IndexOf(letter)]);
                else read.Append((char)Convert.ToInt32(text.Substring((at += 4) - 4, 4), 16));
            }
            return read.ToString();
        }
    }
}
