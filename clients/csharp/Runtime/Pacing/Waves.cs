namespace Sparring.Internal
{
    using System;
    using System.Linq;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // Steers stress along the waves, by model predictive control. At each tick, it takes the position that would bring the
    // forecast of stress to the phase's target.
    sealed class WaveController : IController
    {
        const double StressSmoothing = 0.4, Hardening = 0.3, Easing = 0.6; // shares of the way that are gone in a tick
        const double Horizon = 12; // ticks in which to close the gap to the target. Half the delay is added
        const double Push = 0.05; // by which a build aims past its cut-off, so that it gets there
        const double Impatience = 0.002; // added to that for each tick that it is late
        const double Calm = 0.6; // of the position that would keep stress at rest
        const double Overwhelming = 0.6; // of the way from the peak to a stress of 1
        const double NearlyHardest = 0.95;

        // The ceiling is the hardest position that has been found safe. It grows while more stress is wanted.
        const double FirstCeiling = 0.35; // of the start's position
        const double LowestCeiling = 0.03, Growth = 0.03, FastestFrom = 0.4;

        // A wave that goes far astray may mean another player, or another kind of level.
        const double Retreat = 0.04; // the share of the ceiling, and of the model, that is given up in an overwhelming tick
        const double MostRetreat = 0.65; // of the wave's hardest position
        const int Stalled = 10; // ticks by which a build may be late with no stress yet
        const double Doubt = 0.2; // the share of the model that is given up in each tick after that

        readonly LiveKnobs knobs;
        readonly WaveCycle cycle;
        readonly Response response;
        double ceiling, position, smoothedPosition, smoothedStress, hardest;
        bool isOverwhelmed;

        public WaveController(Map waves, LiveKnobs knobs, Map memory)
        {
            this.knobs = knobs;
            double start = knobs.Movable.Average(knob => knob.Start), given = knobs.Movable.Average(knob => knob.Given);
            memory = memory ?? new Map { ["ceiling"] = FirstCeiling * start, ["trim"] = WaveCycle.FirstTrim, ["seed"] = WaveCycle.FirstSeed };
            Tick = waves.Number("cycle") / WaveCycle.Cycle;
            cycle = new WaveCycle(waves, Heat(start, given), memory.Number("trim"), memory.Number("seed"));
            response = new Response(start, Maps.Numbers(memory.Get("sums")));
            ceiling = Maths.Clamp(memory.Number("ceiling"), LowestCeiling, 1);
            position = Maths.Clamp(response.PositionFor(cycle.Rest, 0), 0, ceiling);
            BeginWave();
        }

        public double Tick { get; }
        public string Phase => cycle.Phase;
        public double Target => cycle.Target;

        public PacedKnobs Knobs() => knobs.At(position);
        public PacedKnobs UnguidedKnobs() => knobs.MovedBy(0);
        public void Hold(string phase) => cycle.Hold(phase);

        public Map Memory() => new Map
        {
            ["ceiling"] = ceiling, ["trim"] = cycle.Trim, ["seed"] = (double)cycle.Seed, ["sums"] = response.Sums.Cast<object>().ToList(),
        };

        public bool BacksOff(double recentStress)
        {
            var wasOverwhelmed = isOverwhelmed;
            isOverwhelmed = recentStress > cycle.Peak + Overwhelming * (1 - cycle.Peak);
            if (wasOverwhelmed || !isOverwhelmed) return false;
            position = 0;
            cycle.CutShort();
            return true;
        }

        public void Advance(double stress)
        {
            smoothedStress += StressSmoothing * (stress - smoothedStress);
            smoothedPosition += StressSmoothing * (position - smoothedPosition);
            hardest = Math.Max(hardest, position);
            response.Observe(smoothedPosition, smoothedStress);
            DoubtIfAstray();
            var forecast = response.Forecast(smoothedStress);
            if (cycle.Advance(smoothedStress, forecast, response.Delay, position > NearlyHardest)) BeginWave();
            var wanted = isOverwhelmed || cycle.IsLettingGo ? 0 : WantedPosition(forecast);
            position += (wanted - position) * (wanted > position ? Hardening : Easing);
        }

        void BeginWave()
        {
            cycle.BeginWave(response.Delay, response.IsKnown);
            hardest = 0;
        }

        void DoubtIfAstray()
        {
            if (isOverwhelmed)
            {
                var lower = (1 - Retreat) * Math.Min(ceiling, hardest);
                ceiling = Math.Max(Math.Max(lower, (1 - MostRetreat) * hardest), LowestCeiling);
                if (cycle.IsTypical) response.Forget(Retreat);
            }
            else if (cycle.Lateness > Stalled && cycle.Highest < cycle.Rest + Push) response.Forget(Doubt);
        }

        double WantedPosition(double forecast)
        {
            var rise = (Aim() - forecast) / (Horizon + response.Delay / 2.0);
            var wanted = response.PositionFor(forecast, rise);
            if (Phase == WaveCycle.Resting) return Maths.Clamp(Calm * wanted, 0, ceiling);
            if (wanted >= ceiling)
            {
                var headroom = Maths.Clamp(cycle.CutOff + 2 * Push - Math.Max(smoothedStress, forecast), 0, 1);
                ceiling = Math.Min(ceiling + Growth * Math.Min(ceiling + LowestCeiling, FastestFrom) * headroom, 1);
            }
            return Maths.Clamp(wanted, 0, ceiling);
        }

        double Aim()
        {
            if (Phase == WaveCycle.Resting || cycle.IsHeld) return cycle.Target;
            var push = Phase == WaveCycle.Building ? Push + Impatience * cycle.Lateness : 0;
            return cycle.Target + cycle.CutOff - cycle.Peak + push;
        }

        // How far the goal has moved the live knobs from their start: from -1 at their easiest to 1.
        static double Heat(double start, double given) =>
            Math.Abs(given - start) < 1e-9 ? 0 : (given - start) / (given > start ? 1 - start : start);
    }
}
