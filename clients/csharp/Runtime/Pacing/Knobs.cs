namespace Sparring.Internal
{
    using System;
    using System.Linq;
    using Items = System.Collections.Generic.List<object>;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // Between a live knob's settings and its positions, which run from 0 at its easiest to 1 at its hardest.
    sealed class LiveKnob
    {
        public readonly string Name;
        public readonly object Setting; // the setup's
        public readonly double Start, Given; // the positions of its `start`, and of that setting

        readonly double easy, hard;
        readonly bool isWhole, isLogarithmic;
        readonly Items choices;

        public LiveKnob(string name, Map range, object setting)
        {
            Name = name;
            easy = range.Number("easy");
            hard = range.Number("hard");
            isWhole = (bool)range["whole"];
            isLogarithmic = (bool)range["logarithmic"];
            choices = range.List("choices");
            Start = PositionOf(range.Number("start"));
            Given = PositionOf(NumberOf(setting) ?? range.Number("start"));
            Setting = setting ?? SettingAt(Start);
        }

        public object SettingAt(double position)
        {
            var number = InRange(isLogarithmic ? easy * Math.Pow(hard / easy, position) : easy + (hard - easy) * position);
            if (!isWhole) return number;
            var whole = Math.Floor(number + 0.5);
            return choices.Count > 0 ? choices[(int)whole] : whole;
        }

        public object MovedBy(double offset) => offset == 0 ? Setting : SettingAt(Given + offset);

        double? NumberOf(object setting)
        {
            if (choices.Count == 0) return Numbers.In(Maps.ToNumber(setting), -Maths.Largest, Maths.Largest);
            return choices.Contains(setting) ? choices.IndexOf(setting) : (double?)null;
        }

        double PositionOf(double number) =>
            isLogarithmic ? Math.Log(InRange(number) / easy) / Math.Log(hard / easy) : (InRange(number) - easy) / (hard - easy);

        double InRange(double number) => Maths.Clamp(number, Math.Min(easy, hard), Math.Max(easy, hard));
    }

    // Gives all of a setup's knobs with the live ones moved: the same object each time, until one of them changes.
    sealed class LiveKnobs
    {
        public readonly LiveKnob[] Movable;

        readonly Map ranges, setups, settings; // the setup's settings, and the latest
        bool hasChanged = true;
        PacedKnobs latest;

        public LiveKnobs(Map ranges, Map settings)
        {
            this.ranges = ranges;
            setups = settings;
            this.settings = new Map(settings);
            Movable = ranges.Keys.Where(name => ranges.Part(name).Number("easy") != ranges.Part(name).Number("hard"))
                .Select(name => new LiveKnob(name, ranges.Part(name), settings.Get(name))).ToArray();
        }

        // How far the goal has moved them from their start, from -1 to 1: over the game's whole ranges.
        public double Heat()
        {
            var whole = ranges.Keys.Select(name => new LiveKnob(name, Widened(ranges.Part(name)), setups.Get(name))).ToArray();
            double start = whole.Average(knob => knob.Start), given = whole.Average(knob => knob.Given);
            return Math.Abs(given - start) < 1e-9 ? 0 : (given - start) / (given > start ? 1 - start : start);
        }

        // With every live one at this position.
        public PacedKnobs At(double position)
        {
            foreach (var knob in Movable) Set(knob.Name, knob.SettingAt(position));
            return Latest();
        }

        // With every live one this much harder than it was given.
        public PacedKnobs MovedBy(double offset)
        {
            foreach (var knob in Movable) Set(knob.Name, knob.MovedBy(offset));
            return Latest();
        }

        // Only those that this moves.
        public Map ChangedBy(double offset) =>
            Movable.Where(knob => !Equals(knob.MovedBy(offset), knob.Setting)).ToDictionary(knob => knob.Name, knob => knob.MovedBy(offset));

        static Map Widened(Map range) => new Map(range) { ["easy"] = range["easiest"], ["hard"] = range["hardest"] };

        void Set(string name, object setting)
        {
            hasChanged |= !Equals(settings.Get(name), setting);
            settings[name] = setting;
        }

        PacedKnobs Latest()
        {
            if (hasChanged) latest = new PacedKnobs(new Map(settings));
            hasChanged = false;
            return latest;
        }
    }
}
