namespace Sparring.Internal
{
    using System;
    using System.Linq;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // In a game with no waves: slowly helps a stranger who is plainly too weak or too strong.
    // A correction starts when stress is plainly out of place, and goes on until it is suitable.
    sealed class Corrector : IController
    {
        public const string Steady = "steady";
        const int StrangerFor = 3; // rounds. After those, outcomes say more than stress does
        const double TooLow = 0.35, Suitable = 0.5, TooHigh = 0.65; // stress
        const double FullSpeedAt = 0.25, SlowestShare = 0.2; // the distance from suitable stress, and the least speed short of that

        // Times are in ticks of half a second.
        const double Fastest = 0.005; // of a knob's range
        const double SlowerBelow = 0.5, LeastScale = 0.15; // near the easy end, the same step is a larger share of a knob's value
        const int Opening = 24; // in which enemies are still arriving, so that calm says nothing
        const double Quick = 0.25, Slow = 0.1; // shares of the way that two averages of stress go
        const double Forgetting = 0.005; // by which the highest stress sinks. Lulls between fights do not make a player too strong

        readonly LiveKnobs knobs;
        readonly double given, leastOffset, mostOffset;
        readonly bool isStranger;
        bool isHeld;
        int way, ticks;
        double offset, recent, usual = Suitable, highest;

        public Corrector(LiveKnobs knobs, double rounds)
        {
            this.knobs = knobs;
            isStranger = rounds < StrangerFor;
            given = knobs.Movable.Average(knob => knob.Given);
            leastOffset = -knobs.Movable.Max(knob => knob.Given);
            mostOffset = 1 - knobs.Movable.Min(knob => knob.Given);
        }

        public double Tick => 0.5;
        public string Phase => Steady;
        public double Target => Suitable;

        public PacedKnobs Knobs() => knobs.MovedBy(offset);
        public PacedKnobs UnguidedKnobs() => Knobs();
        public Map Memory() => null; // where the knobs ended says it all
        public void Hold(string phase) => isHeld = phase != null;
        public bool BacksOff(double recentStress) => false; // a sudden drop would be noticed

        public void Advance(double stress)
        {
            if (isHeld || !isStranger) return;
            ticks++;
            recent += Quick * (stress - recent);
            usual += Slow * (stress - usual);
            highest = Math.Max(recent, highest - Forgetting);
            if (usual > TooHigh) way = -1;
            else if (highest < TooLow && ticks > Opening) way = 1;
            var distance = way > 0 ? Suitable - highest : usual - Suitable;
            if (distance <= 0) way = 0;
            var scale = Maths.Clamp((given + offset + LeastScale) / SlowerBelow, LeastScale, 1);
            var step = way * Fastest * scale * Maths.Clamp(distance / FullSpeedAt, SlowestShare, 1);
            offset = Maths.Clamp(offset + step, leastOffset, mostOffset);
        }
    }
}
