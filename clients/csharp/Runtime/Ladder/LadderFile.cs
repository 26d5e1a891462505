namespace Sparring.Internal
{
    using System;
    using System.Linq;
    using Items = System.Collections.Generic.List<object>;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // Reads the ladder that a game gives.
    static class LadderFile
    {
        const double NewestFormat = 3;
        const string Aim = "'catch_rate': 0, 'measure?': '', 'target?': 0";

        static readonly Shape Sound = new Shape(@"{
            'format': 0, 'game': '', 'version': '', 'rungs': [{'difficulty': 0, 'reach': [0, 0], 'knobs': {}, 'brains': {}}],
            'skill': {'variance': 0, 'drift': 0}, 'spans': {'*': 0}, 'brains': {}, 'personalities?': {}, AIM, 'challenge_step?': 0,
            'contexts': {'*': {AIM, 'difficulty': 0, 'variance?': 0}},
            'patterns?': [{AIM, 'parts': [''], 'limits': '', 'ramp?': [0, 0, 0, 0]}],
            'unseen?': {'*': {'difficulty': 0, 'variance': 0, 'families': {'*': [0, 0, 0, 0]}}},
            'limits?': {'*': {'knobs': {'*': []}, 'levels': [0], 'rungs': [0, 0], 'pacing?': PACING}},
            'tracking?': {
                'spacing': 0, 'cells': 0, 'variance': 0, 'drift': 0, 'anybody': 0, 'unusual': 0, 'handover': 0, 'improving': 0,
                'trend': 0, 'believed': 0, 'loudest': 0, 'most_pull': 0, 'new_habit': 0, 'thrown_excuse': 0, 'patience': 0,
                'most_patience': 0, 'fading': 0, 'thrown_below': 0, 'thrown_share': 0, 'fewest_losses': 0, 'hysteresis': 0,
                'practice': [0], 'quitters': [[0, 0, 0]], 'loss_rates': [0], 'sooner_in': {'*': 0},
                'hints': [{'name': '', 'caught': true, 'in_context': {'*': 0}, 'unit': 0, 'usual': 0, 'per_level': 0, 'tilt': 0,
                    'spread': 0, 'strength': 0}]},
            'measures?': {'*': {'unit': 0, 'scale': 0, 'added': [0],
                'hypotheses': [{'slope': 0, 'variance': 0, 'drift': 0, 'noise': [[0, 0, 0]]}]}},
            'repertoire?': [[{}]], 'pacing?': PACING,
            'experiment?': {'name': '', 'groups': [{'label': '', 'limit': 0, 'adapts': true, 'changes': {}}]}
        }".Replace("AIM", Aim).Replace("PACING", PacingJson.OfSetup));

        // Throws unless the game can play on it.
        public static Map Read(string text, string game)
        {
            var ladder = JsonReader.ObjectOrNull(text);
            var fault = FaultIn(ladder, game);
            if (fault != null) throw new ArgumentException(fault);
            return ladder;
        }

        static string FaultIn(Map ladder, string game)
        {
            string refusal = $"This is not a ladder of {game}", advice = "Make one with `sparring export`, and pass its text.";
            if (ladder == null) return $"{refusal}: it is not a JSON object. {advice}";
            if ((ladder.Get("format") as double?) > NewestFormat)
                return "This ladder has a newer format. Update Sparring's client in your game.";
            if (ladder.Get("game") is string own && own.Normalize() != game.Normalize())
                return $"{refusal}, but of {own}. Check the game's name.";
            var field = DamagedField(ladder);
            return field == null ? null : $"{refusal}: its `{field}` is missing or malformed. {advice}";
        }

        static string DamagedField(Map ladder) => Sound.Misfit(ladder) ?? Lacking(ladder);

        static bool CanSplit(Map ladder) =>
            Experiment.GroupsOf(ladder).Any(group => group.Number("limit") >= Experiment.Tickets)
            && Experiment.GroupsOf(ladder).All(group => DamagedField(Experiment.LadderOf(ladder, group)) == null);

        // The field that lacks what a ladder of the right shape still needs, or null.
        static string Lacking(Map ladder)
        {
            var aims = new Items { ladder }.Concat(ladder.Part("contexts").Values).Concat(ladder.List("patterns") ?? new Items());
            foreach (var aim in aims.Cast<Map>().Where(one => !string.IsNullOrEmpty(one.Text("measure"))))
            {
                if (aim.Get("target") == null) return "target";
                if (ladder.Part("measures")?.Get(aim.Text("measure")) == null) return "measure";
            }
            var owners = new Items { ladder }.Concat((ladder.Part("limits") ?? new Map()).Values);
            if (!owners.Cast<Map>().All(one => PacingJson.IsSound(one.Part("pacing")))) return "pacing";
            if (ladder.Part("experiment") != null && !CanSplit(ladder)) return "experiment";
            return ladder.List("rungs").Count == 0 ? "rungs" : null;
        }
    }
}
