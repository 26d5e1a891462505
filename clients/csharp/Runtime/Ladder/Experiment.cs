namespace Sparring.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // The player's group in a ladder's experiment, and that group's own ladder.
    static class Experiment
    {
        const int Digits = 6; // hexadecimal ones in a player's ticket
        public const double Tickets = 1 << (4 * Digits);

        public static IEnumerable<Map> GroupsOf(Map ladder) => ladder?.Part("experiment")?.List("groups").Cast<Map>() ?? new Map[0];

        // Null unless the ladder has an experiment with such a group.
        public static Map FindGroup(Map ladder, string label) => GroupsOf(ladder).FirstOrDefault(group => group.Text("label") == label);

        // As the server would, for a newcomer of this name.
        public static Map DrawGroup(Map ladder, string player)
        {
            var digest = Hex.Digest($"{ladder.Part("experiment").Text("name")}/{player}");
            var ticket = Convert.ToInt32(digest.Substring(0, Digits), 16);
            return GroupsOf(ladder).First(group => ticket < group.Number("limit"));
        }

        public static Map LadderOf(Map ladder, Map group) => new Map(ladder.Under(group.Part("changes"))) { ["experiment"] = null };
    }
}
