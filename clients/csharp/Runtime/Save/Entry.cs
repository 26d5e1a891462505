namespace Sparring.Internal
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;
    using Items = System.Collections.Generic.List<object>;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // A round in the outbox. Its parts are JSON already, so that a large one is cheap to send.
    sealed class Entry
    {
        // What the service takes in a result, with room for the rest of an exchange.
        const int MostDecisions = 10000, MostBytes = 9990000;
        static readonly Shape Round = new Shape("{'id': '', 'body': '', 'more': ''}"), Bulk = new Shape("{'trace?': '', 'decisions?': ''}");

        public string Name; // in the outbox
        public string Id, Body, More;
        string trace, decisions; // the bulk, if it has any

        // Cut to the service's size: first the trace, then the earliest decisions.
        public static Entry Pack(string id, Map body, Map result)
        {
            var more = new Map(result);
            foreach (var name in new[] { "id", "duration", "outcome", "trace", "decisions" }) more.Remove(name);
            var decisions = Tidy(result.Get("decisions"));
            var hasInputs = decisions.Any(one => one.Part("inputs")?.Count > 0);
            if (decisions.Count > 0 && !hasInputs) more["decisions"] = decisions; // small enough to keep for long
            var entry = new Entry { Id = id, Body = Json.Write(body), More = Json.Write(more) };
            var room = MostBytes - Encoding.UTF8.GetByteCount(entry.Body + entry.More);
            var written = new Stack<string>();
            foreach (var text in Enumerable.Reverse(decisions).Where(_ => hasInputs).Select(Json.Write))
            {
                if (Encoding.UTF8.GetByteCount(text) >= room) break;
                room -= Encoding.UTF8.GetByteCount(text) + 1;
                written.Push(text);
            }
            if (written.Count > 0) entry.decisions = "[" + string.Join(",", written) + "]";
            var trace = Json.Write(result.Get("trace"));
            if (trace != "null" && Encoding.UTF8.GetByteCount(trace) <= room) entry.trace = trace;
            return entry;
        }

        // The latest that the service takes, with their inputs as a twin reads them.
        public static List<Map> Tidy(object decisions)
        {
            if (!(decisions is IEnumerable || decisions == null))
                throw new ArgumentException("decisions must be a list of dictionaries.");
            var all = ((IEnumerable)decisions ?? new Items()).Cast<object>().ToList();
            var latest = all.Skip(all.Count - MostDecisions).Select(Maps.From).ToList();
            foreach (var one in latest.Where(one => one.ContainsKey("inputs")))
                one["inputs"] = Maps.FiniteNumbers(Maps.From(one["inputs"])).ToDictionary(
                    input => input.Key, input => (object)Maths.Clamp(input.Value, -Maths.Largest, Maths.Largest));
            return latest;
        }

        public static bool IsRound(Map saved) =>
            Round.Fits(saved) && Json.ObjectOrEmpty(saved.Text("body")).Count > 0 && JsonReader.ObjectOrNull(saved.Text("more")) != null;

        public static bool IsBulk(Map saved) => Bulk.Fits(saved) && (saved.Get("trace") ?? saved.Get("decisions")) != null;

        public static Entry Unpack(Map round, Map bulk) => new Entry
        {
            Id = round.Text("id"), Body = round.Text("body"), More = round.Text("more"),
            trace = bulk?.Text("trace") == "null" ? null : bulk?.Text("trace"), decisions = bulk?.Text("decisions"),
        };

        public string RoundText => Json.Write(new Map { ["id"] = Id, ["body"] = Body, ["more"] = More });

        public string BulkText =>
            (trace ?? decisions) == null ? null : Json.Write(new Map { ["trace"] = trace, ["decisions"] = decisions });

        public int Length => Body.Length + More.Length + (trace?.Length ?? 0) + (decisions?.Length ?? 0);

        // As an exchange has it. A checkpoint has no id.
        public string ToResult()
        {
            var fields = new List<string> { Inside(Body) };
            if (Id != null) fields.Insert(0, "\"id\":" + Json.Write(Id));
            if (More != "{}") fields.Add(Inside(More));
            if (decisions != null) fields.Add("\"decisions\":" + decisions);
            if (trace != null) fields.Add("\"trace\":" + trace);
            return "{" + string.Join(",", fields) + "}";
        }

        // Drops the next part of a refused round, since the rest may still be sound. False if only its ending is left.
        public bool Shed()
        {
            if (trace != null) trace = null;
            else if (decisions != null) decisions = null;
            else if (More != "{}") More = "{}";
            else return false;
            return true;
        }

        static string Inside(string json) => json.Substring(1, json.Length - 2);
    }
}
