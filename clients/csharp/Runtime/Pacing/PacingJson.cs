namespace Sparring.Internal
{
    using System;
    using System.Linq;
    using Items = System.Collections.Generic.List<object>;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // The `pacing` of a setup, and that of a result.
    static class PacingJson
    {
        // Examples, for a Shape.
        public const string Memory = "{'ceiling': 0, 'trim': 0, 'seed': 0, 'sums': [0]}";
        public const string OfSetup = @"{
            'waves?': {'peak': 0, 'rest': 0, 'cycle': 0}, 'arousal': 0, 'rounds': 0, 'memory?': " + Memory + @",
            'knobs': {'*': {'easy': 0, 'hard': 0, 'start': 0, 'whole': true, 'logarithmic': true, 'choices': []}}}";

        static readonly Shape OfResult = new Shape("{'phases': [''], 'knobs': {'*': []}, 'memory?': " + Memory + "}");

        // Whether a setup's, which has the right shape or is null, is sound. A mistake would show only in the middle of a round.
        public static bool IsSound(Map pacing) => pacing == null
            || (pacing.Part("knobs").Values.Cast<Map>().All(HasRange) && !(pacing.Part("waves")?.Number("cycle") <= 0));

        // Null if the result has none, or if the game gave one of its own that cannot be read.
        public static Map PlayedIn(Map result) => OfResult.Fits(result.Get("pacing")) ? result.Part("pacing") : null;

        // In a round with no waves: where the live knobs that moved ended.
        public static Map CorrectedKnobs(Map result)
        {
            var played = PlayedIn(result);
            if (!Equals(played?.List("phases").FirstOrDefault(), Corrector.Steady)) return new Map();
            return played.Part("knobs")
                .Where(knob => !Equals(((Items)knob.Value).FirstOrDefault(), ((Items)knob.Value).LastOrDefault()))
                .ToDictionary(knob => knob.Key, knob => ((Items)knob.Value).Last());
        }

        static bool HasRange(Map knob)
        {
            double low = Math.Min(knob.Number("easy"), knob.Number("hard")), high = Math.Max(knob.Number("easy"), knob.Number("hard"));
            var choices = knob.List("choices").Count;
            return (low > 0 || !(bool)knob["logarithmic"]) && (choices == 0 || (low >= 0 && high <= choices - 1));
        }
    }
}
