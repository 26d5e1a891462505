namespace Sparring.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // What was played, thinned so that a round of any length stays small.
    sealed class Recording
    {
        const int MostMoments = 300;

        public struct Moment
        {
            public double Time, Target;
            public double? Stress;
            public string Phase;
            public PacedKnobs Knobs;
        }

        readonly List<Moment> moments = new List<Moment>(MostMoments + 1);
        readonly string[] names;
        int stride = 2, ticks;

        public Recording(IEnumerable<string> liveKnobs) { names = liveKnobs.ToArray(); }

        // At each tick.
        public void Add(Moment moment)
        {
            if (ticks++ % stride == 0) moments.Add(moment);
            if (moments.Count <= MostMoments) return;
            var kept = (moments.Count + 1) / 2;
            for (var index = 1; index < kept; index++) moments[index] = moments[2 * index];
            moments.RemoveRange(kept, moments.Count - kept);
            stride *= 2;
        }

        public Map Columns(Moment last)
        {
            var rows = moments.FindAll(one => one.Time < last.Time - 0.01);
            rows.Add(last);
            return new Map
            {
                ["times"] = rows.ConvertAll<object>(one => Math.Round(one.Time, 2)),
                ["stress"] = rows.ConvertAll(one => one.Stress == null ? null : (object)Math.Round(one.Stress.Value, 3)),
                ["target"] = rows.ConvertAll<object>(one => Math.Round(one.Target, 3)),
                ["phases"] = rows.ConvertAll<object>(one => one.Phase),
                ["knobs"] = names.ToDictionary(name => name, name => (object)rows.ConvertAll(one => Shortened(one.Knobs[name]))),
            };
        }

        // To the seven digits of an engine's own numbers, unless it is whole.
        static object Shortened(object setting) => setting is double && (double)setting % 1 != 0
            ? double.Parse(((double)setting).ToString("G7", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture)
            : setting;
    }
}
