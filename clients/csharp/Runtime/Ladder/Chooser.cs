namespace Sparring.Internal
{
    using System;
    using System.Linq;
    using Items = System.Collections.Generic.List<object>;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // Gives each round its setup: the server's, or else one from the ladder, or else the last one again.
    sealed class Chooser
    {
        const string OneRung = "With no server, the game plays the one setup that it has.";

        readonly Map shipped;
        readonly Save save;
        readonly Log log;
        Map group, ladder; // in an experiment, the ladder is the group's own
        Climber climber;

        public Chooser(Map ladder, Save save, Log log)
        {
            this.ladder = shipped = ladder;
            this.save = save;
            this.log = log;
            save.Read(ClimberOf); // so that a broken ladder fails here, and not in the middle of a game
        }

        public Setup Choose(Map served, string context, string challenge)
        {
            if (served != null) Remember(served);
            var fields = served ?? save.Read(state => FallBack(state, context ?? "", challenge));
            return new Setup(new Map(fields) { ["offline"] = served == null, ["context"] = context, ["challenge"] = challenge });
        }

        // Whether what was learned is saved.
        public bool Learn(Setup setup, Map played, Map result) => save.Change(state =>
        {
            Follow(Experiment.FindGroup(shipped, setup.Group));
            if (Adapts) ClimberOf(state)?.Learn(setup, result);
            state["last"] = new Map(played.Copy()) { ["id"] = setup.Id };
            if (setup.Fields.Part("pacing") != null) RememberPacing(state, setup, result);
        });

        // For the ladder's next setup, and for `last`, which may be played again. A party's is not this player's.
        static void RememberPacing(Map state, Setup setup, Map result)
        {
            Map memory = PacingJson.PlayedIn(result)?.Part("memory"), pacing = setup.Fields.Part("pacing"), last = state.Part("last");
            if (memory != null && !(setup.Fields.List("party")?.Count > 0)) state["memory"] = memory;
            last["knobs"] = last.Part("knobs").Under(PacingJson.CorrectedKnobs(result));
            last["pacing"] = ForPlayer(pacing, pacing.Number("rounds") + 1, state);
        }

        static Map ForPlayer(Map pacing, double rounds, Map state) =>
            new Map(pacing) { ["rounds"] = rounds, ["memory"] = state.Get("memory") }.Copy();

        // The state is a new one whenever another instance has saved.
        Climber ClimberOf(Map state)
        {
            if (ladder != null && climber?.IsOf(state) != true) climber = new Climber(ladder, state, log);
            return climber;
        }

        void Remember(Map served) => save.Change(state =>
        {
            state["served"] = new Map
            {
                ["personalities"] = served.Part("personalities").Copy(), ["version"] = (shipped ?? served).Get("version"),
            };
            if (served.Get("group") is string label) state["group"] = label;
        });

        // The server was not adapting, for a reason that the ladder does not know.
        bool MustRepeat(Map last) => last.Text("mode") == "control"
            ? Experiment.FindGroup(shipped, last.Get("group") as string) == null
            : last.Text("mode") == "watch" || last.Text("mode") == "freeze";

        // Once drawn it is saved, so that a later ladder's shares do not move them.
        Map OwnGroup(Map state)
        {
            var own = Experiment.FindGroup(shipped, state.Text("group"));
            if (own != null || shipped?.Part("experiment") == null) return own;
            own = Experiment.DrawGroup(shipped, state.Part("account")?.Text("player") ?? save.Name);
            save.Change(now => now["group"] = own["label"]);
            return own;
        }

        void Follow(Map other)
        {
            if (other == group) return;
            group = other;
            ladder = other == null ? shipped : Experiment.LadderOf(shipped, other);
            climber = null;
        }

        bool Adapts => group == null || (bool)group["adapts"];

        Map FallBack(Map state, string context, string challenge)
        {
            Map last = state.Part("last"), setup;
            var repeats = last != null && (shipped == null || MustRepeat(last));
            Follow(repeats ? null : OwnGroup(state));
            if (repeats)
                setup = new Map(last.Copy())
                {
                    ["personalities"] = Personalities(state, last), ["reason"] = "With no server, the last setup is played again.",
                };
            else if (ladder != null) setup = FromLadder(state, context, challenge);
            else
                setup = new Map
                {
                    ["knobs"] = new Map(), ["brains"] = new Map(), ["personalities"] = Personalities(state, null),
                    ["reason"] = "With no server and no ladder, the game decides.",
                };
            setup["id"] = Guid.NewGuid().ToString("N");
            return setup;
        }

        Map FromLadder(Map state, string context, string challenge)
        {
            int count = ladder.List("rungs").Count, index = ClimberOf(state).Choose(context, challenge);
            var setup = new Map
            {
                ["knobs"] = climber.Knobs(context, index),
                ["brains"] = (climber.Rung(index).Part("brains").Count > 0 ? climber.Rung(index) : ladder).Part("brains").Copy(),
                ["personalities"] = Personalities(state, ladder),
                ["reason"] = count > 1 ? $"Rung {index + 1} of {count} suits how you have played so far." : OneRung,
                ["mode"] = "ladder",
                ["version"] = ladder["version"],
                ["rung"] = index,
            };
            if (group != null) setup["group"] = group["label"];
            var pacing = climber.Pacing(context, challenge);
            if (pacing != null) setup["pacing"] = ForPlayer(pacing, state.Number("rounds"), state);
            if (!(ladder.List("repertoire")?.Count > 0)) return setup;
            var opponent = PickOpponent(Maps.Numbers(state.Get("opponent")), setup.Part("knobs").Number("tier")).Copy();
            foreach (var part in new[] { "brains", "personalities" }) setup[part] = setup.Part(part).Under(opponent.Part(part));
            return setup;
        }

        // Any of the tier's but the last one met, which is given as its tier and index.
        Map PickOpponent(double[] last, double tier)
        {
            var opponents = (Items)ladder.List("repertoire")[(int)tier - 1];
            var others = Enumerable.Range(0, opponents.Count).Where(one => last == null || last[0] != tier || last[1] != one);
            var index = others.OrderBy(_ => Guid.NewGuid()).FirstOrDefault();
            save.Change(state => state["opponent"] = new[] { tier, index });
            return (Map)opponents[index];
        }

        // A server's last, unless the ladder's version has changed since: the game may have other NPCs.
        Map Personalities(Map state, Map otherwise)
        {
            var served = state.Part("served");
            var holds = served != null && Adapts && (ladder == null || Equals(served.Get("version"), ladder["version"]));
            return ((holds ? served : otherwise)?.Part("personalities")).Copy();
        }
    }
}
