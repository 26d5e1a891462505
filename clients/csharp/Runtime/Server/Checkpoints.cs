namespace Sparring.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Threading;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // What the checkpoints of one round have led to. Its Setup holds it.
    sealed class RoundUnderWay
    {
        public readonly List<Map> Taken = new List<Map>();
        public Map Waiting;
        public double SentAt = double.PositiveInfinity;
        public bool IsOver;
    }

    // Sends checkpoints one at a time, on a connection of its own, so that no other call waits. Nothing is saved.
    sealed class Checkpoints
    {
        public const double Wait = 6; // seconds that the server may think
        const double Gap = 1; // seconds of play between two
        const string Cause = "checkpoint"; // of all its warnings, so that only one is told
        static readonly string[] Totals = { "fitness", "measures", "margin" };
        static readonly Shape Moment = new Shape("{'time': 0, 'fitness?': {'*': 0}, 'measures?': {'*': 0}, 'margin?': 0}");
        static readonly Shape Answer = new Shape("{'change?': {'time': 0, 'brains': {'*': {}}, 'personalities': {'*': {'*': 0}}}}");

        sealed class Request
        {
            public RoundUnderWay Round;
            public int Taken; // changes, when it was made
            public string Player, Id, Json;
            public bool IsPosted;
        }

        readonly object gate = new object();
        readonly Connection connection;
        readonly Save save;
        readonly Log log;
        readonly Pump pump;
        bool isSending;
        Request request; // only the Pump touches it

        public Checkpoints(Connection connection, Save save, Log log)
        {
            this.connection = connection;
            this.save = save;
            this.log = log;
            pump = new Pump(Step);
        }

        public bool Send(Setup setup, double time, Map parts)
        {
            var round = setup.UnderWay;
            if (setup.Offline || !Equals(setup.Fields.Get("mode"), "adapt")) return false;
            lock (gate)
            {
                if (isSending || round.IsOver || Math.Abs(time - round.SentAt) < Gap) return false;
                var json = Write(time, round.Taken, parts);
                if (json == null) return false;
                round.SentAt = time;
                isSending = true;
                Start(new Request { Round = round, Taken = round.Taken.Count, Player = setup.Fields.Text("player"), Id = setup.Id, Json = json });
                return true;
            }
        }

        public Change Take(RoundUnderWay round, double time, Map totals)
        {
            lock (gate)
            {
                if (round.Waiting == null) return null;
                round.Taken.Add(AsOf(round.Waiting, time, totals ?? new Map()));
                round.Waiting = null;
                return new Change(round.Taken.Last().Copy());
            }
        }

        // Null if there are none.
        public Map[] TakenIn(RoundUnderWay round)
        {
            lock (gate) return round.Taken.Count > 0 ? round.Taken.ToArray() : null;
        }

        public void Finish(RoundUnderWay round)
        {
            lock (gate)
            {
                round.Waiting = null;
                round.IsOver = true;
            }
        }

        // Null if it cannot be written.
        string Write(double time, List<Map> taken, Map parts)
        {
            try
            {
                if (!Maths.IsFinite(time)) throw new ArgumentException("time must be finite.");
                var body = new Map { ["time"] = Math.Max(time, 0), ["changes"] = taken };
                var others = new Map(parts ?? new Map());
                foreach (var name in body.Keys) others.Remove(name);
                return Entry.Pack(null, body, others).ToResult();
            }
            catch (ArgumentException error)
            {
                log.Once($"Sparring cannot send a checkpoint: {error.Message}", Cause);
                return null;
            }
        }

        // If the game's time or totals are unsound, the checkpoint's stand.
        static Map AsOf(Map change, double time, Map totals)
        {
            var now = Totals.ToDictionary(name => name, totals.Get).WithoutNulls();
            now["time"] = Math.Max(time, change.Number("time"));
            try { now = now.Copy(); }
            catch (ArgumentException) { return change; }
            return AreTotals(now) ? change.Under(now) : change;
        }

        // Any that the server would refuse would cost the result all its other parts.
        static bool AreTotals(Map given)
        {
            if (!Moment.Fits(given)) return false;
            var numbers = given.Values.SelectMany(total => (total as Map)?.Values.ToArray() ?? new[] { total }).Cast<double>();
            var margin = (double?)given.Get("margin") ?? 0;
            return numbers.All(number => Math.Abs(number) <= Maths.Largest) && margin >= 0 && margin <= 1;
        }

        void Start(Request made) => pump.Post(() => request = made);

        bool Step()
        {
            try
            {
                if (!request.IsPosted) Post();
                var reply = connection.Poll(pump.Now);
                if (reply == null) return true;
                Receive(reply);
            }
            catch (Exception error) when (!(error is ThreadAbortException)) // which is how Unity ends threads when it reloads scripts
            {
                connection.Close(); // a fault here must neither end the game nor stop later checkpoints
                log.Once($"Sparring cannot send a checkpoint: {error}", Cause);
            }
            lock (gate) isSending = false;
            return false;
        }

        void Post()
        {
            var path = $"/{Uri.EscapeDataString(request.Player)}/rounds/{Uri.EscapeDataString(request.Id)}/checkpoint";
            connection.Post(path, request.Json, save.Token, Wait, pump.Now);
            request.IsPosted = true;
        }

        // The exchanges will tell of a server that is away.
        void Receive(Reply reply)
        {
            if (reply.Status == 404 || reply.Status == 413 || reply.Status == 422)
                log.Once($"Sparring's server refused a checkpoint: {reply.Error ?? reply.Status.ToString()}", Cause);
            if (reply.Status != 200 || !reply.Fields.ContainsKey("change") || !Answer.Fits(reply.Fields)) return;
            lock (gate)
                if (request.Round.Taken.Count == request.Taken && !request.Round.IsOver) request.Round.Waiting = reply.Fields.Part("change");
        }
    }
}
