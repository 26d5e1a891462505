namespace Sparring
{
    using System.Collections.Generic;
    using System.Linq;
    using Sparring.Internal;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>New brains or personalities for some of the NPCs of a round in progress.</summary>
    public sealed class Change
    {
        /// <summary>All of it, as JSON.</summary>
        public readonly Map Fields;

        internal Change(Map fields)
        {
            Fields = fields;
            Brains = fields.Part("brains").ToDictionary(npc => npc.Key, npc => (Map)npc.Value);
            Personalities = fields.Part("personalities").ToDictionary(
                npc => npc.Key, npc => ((Map)npc.Value).ToDictionary(one => one.Key, one => (double)one.Value));
        }

        /// <summary>For Brain.Decide: the brain of each NPC that gets a new one, by name.</summary>
        public Dictionary<string, Map> Brains { get; }

        /// <summary>For Brain.Pick: the personality of each NPC that gets a new one, by name.</summary>
        public Dictionary<string, Dictionary<string, double>> Personalities { get; }

        /// <summary>Why it was chosen, in a sentence.</summary>
        public string Reason => Fields.Get("reason") as string;

        /// <summary>The second of the round from which it counts as played.</summary>
        public double Time => Fields.Number("time");
    }
}
