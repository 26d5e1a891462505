namespace Sparring.Internal
{
    using System;
    using System.Linq;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // In a game with no waves: slowly helps a stranger who is plainly too weak or too strong.
    // A correction starts when stress is plainly out of place, and goes on until it is at its target.
    sealed class Corrector : IController
    {
        public const string Steady = "steady";
        const int StrangerFor = 3; // rounds. After those, outcomes say more than stress does
        const double Suitable = 0.5, PerLevel = 0.08, MostShift = 3.5; // stress for the game's goal, and for a harder or easier aim
        const double Plainly = 0.15, Alarming = 0.25; // distances from that: to start a correction, and to take one back at once
        const double FullSpeedAt = 0.25, SlowestShare = 0.2; // the distance from suitable stress, and the least speed short of that

        // Times are in ticks of half a second.
        const double Fastest = 0.005; // of a knob's range
        const double SlowerBelow = 0.5, LeastScale = 0.15; // near the easy end, the same step is a larger share of a knob's value
        const double Undoing = 0.1; // the share of a hardening that is taken back in a tick
        const int Opening = 24; // in which enemies are still arriving, so that calm says nothing
        const double Quick = 0.25, Slow = 0.1; // shares of the way that two averages of stress go
        const double Ahead = 3; // times the gap between those two, which is where stress is heading
        const double Forgetting = 0.005; // by which the highest stress sinks. Lulls between fights do not make a player too strong

        readonly LiveKnobs knobs;
        readonly double given, leastOffset, mostOffset;
        readonly bool isStranger;
        bool isHeld, wasStirred;
        int way, ticks;
        double offset, recent, usual, highest;
        double settled; // the mean offset, with weights that grow with time

        // `shift` is the levels by which this round's aim is harder than the game's.
        public Corrector(LiveKnobs knobs, double rounds, double shift)
        {
            this.knobs = knobs;
            Target = Suitable + PerLevel * Maths.Clamp(shift, -MostShift, MostShift);
            isStranger = rounds < StrangerFor;
            given = knobs.Movable.Average(knob => knob.Given);
            leastOffset = -knobs.Movable.Max(knob => knob.Given);
            mostOffset = 1 - knobs.Movable.Min(knob => knob.Given);
        }

        public double Tick => 0.5;
        public string Phase => Steady;
        public double Target { get; }

        public PacedKnobs Knobs() => knobs.MovedBy(offset);
        public PacedKnobs UnguidedKnobs() => Knobs();
        public void Hold(string phase) => isHeld = phase != null;
        public bool BacksOff(double recentStress) => false; // a sudden drop would be noticed

        // Stress that never stirred may be that of somebody who was not there.
        public Map Learned() => new Map { ["corrected"] = wasStirred ? knobs.ChangedBy(settled) : new Map(), ["memory"] = null };

        public void Advance(double stress)
        {
            if (isHeld || !isStranger) return;
            ticks++;
            wasStirred |= stress > 0;
            recent += Quick * (stress - recent);
            usual += Slow * (stress - usual);
            highest = Math.Max(recent, highest - Forgetting);
            var heading = recent + Ahead * (recent - usual);
            if (offset > 0 && Math.Min(heading, recent + Plainly) > Target + Alarming)
            {
                offset *= 1 - Undoing;
                way = 0;
            }
            ChooseWay();
            Move(way > 0 ? Target - Math.Max(highest, heading) : Math.Min(recent, heading) - Target);
            settled += 2.0 / (ticks + 1) * (offset - settled);
        }

        void ChooseWay()
        {
            if (recent > Target + Plainly && usual > Target) way = -1;
            else if (highest < Target - Plainly && ticks > Opening) way = 1;
            else if (way * (Target - (way > 0 ? highest : usual)) <= 0) way = 0;
        }

        void Move(double distance)
        {
            if (distance <= 0) return;
            var scale = Maths.Clamp((given + offset + LeastScale) / SlowerBelow, LeastScale, 1);
            var step = way * Fastest * scale * Maths.Clamp(distance / FullSpeedAt, SlowestShare, 1);
            offset = Maths.Clamp(offset + step, leastOffset, mostOffset);
        }
    }
}
