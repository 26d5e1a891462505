namespace Sparring
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using Sparring.Internal;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>What a round is played with.</summary>
    public sealed class Setup
    {
        /// <summary>All of it, as JSON.</summary>
        public readonly Map Fields;

        internal readonly RoundUnderWay UnderWay = new RoundUnderWay();
        internal Pacer Pacer; // null until the game asks for it
        internal bool IsReported;

        internal Setup(Map fields) { Fields = fields; }

        /// <summary>The round's id.</summary>
        public string Id => Fields.Text("id");

        /// <summary>Why it was chosen, in a sentence.</summary>
        public string Reason => Fields.Text("reason");

        /// <summary>Whether it was chosen without a server.</summary>
        public bool Offline => Fields.Get("offline") as bool? ?? false;

        /// <summary>In an experiment: the player's group, as EXPERIMENT/GROUP. Otherwise null.</summary>
        public string Group => Fields.Get("group") as string;

        /// <summary>Each knob's value, by name.</summary>
        public Map Knobs => Fields.Part("knobs");

        /// <summary>Each NPC's weights, by name.</summary>
        public Map Personalities => Fields.Part("personalities");

        /// <summary>The value of a knob that is a number.</summary>
        public double Number(string knob) => Knobs.Number(knob);

        /// <summary>The value of a knob that is a whole number.</summary>
        public int Whole(string knob) => (int)Math.Round(Number(knob));

        /// <summary>The value of a knob that has choices.</summary>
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
}
