namespace Sparring.Internal
{
    using System;
    using System.Linq;

    // How one player's stress answers the knobs, fitted by recursive least squares as they play.
    //
    //     the rise of stress in a tick = gain * the position `delay` ticks ago - decay * stress + drift
    //
    // That covers stress which settles at a level set by the knobs, and enemies that pile up once they come faster than
    // the player kills them. Each of several delays has its own fit, and the best is used.
    sealed class Response
    {
        static readonly int[] Delays = { 1, 3, 6, 9, 12, 16, 20, 25, 31 }; // ticks
        const double Smoothing = 0.25; // of stress and position alike, which leaves their relation as it is but lessens noise
        const double Floor = 0.05, Saturated = 0.97; // stress. Beyond these it no longer follows the knobs, so it teaches nothing
        const double Remembered = 40; // the weight of about three waves
        const double Enough = 1; // weight, for a first fit
        const int Refit = 4; // ticks

        // The first guess, and its weight in a fit. The gain is such that the start's position settles at this stress.
        const int UsualDelay = 12;
        const double UsualDecay = 0.04, UsualStress = 0.6;
        const double GainWeight = 0.002, DecayWeight = 0.05;
        const double LeastGain = 0.02, MostDecay = 0.5;

        // Weighted sums. Those with the position follow the shared ones, for each delay in turn.
        const int Weight = 0, Stress = 1, StressStress = 2, Rise = 3, StressRise = 4, SharedSums = 5;
        const int Position = 0, PositionPosition = 1, PositionStress = 2, PositionRise = 3, OwnSums = 4;
        static readonly int AllSums = SharedSums + OwnSums * Delays.Length;

        // A ring buffer, read by how many ticks ago.
        sealed class History
        {
            readonly double[] values = new double[Delays.Last() + 1];
            int latest;

            public double this[int ago] => values[(latest + ago) % values.Length];

            public void Add(double value)
            {
                latest = (latest + values.Length - 1) % values.Length;
                values[latest] = value;
            }
        }

        public readonly double[] Sums;

        readonly History positions = new History(), smoothed = new History();
        readonly double usualGain;
        double gain, decay = UsualDecay, drift, smoothedStress;
        int ticks;

        public Response(double start, double[] sums)
        {
            gain = usualGain = UsualDecay * UsualStress / Math.Max(start, 0.1);
            Sums = sums?.Length == AllSums
                ? Array.ConvertAll(sums, sum => Maths.Clamp(sum, -Maths.Largest, Maths.Largest)) // or a fit could overflow
                : new double[AllSums];
            if (IsKnown) Fit();
        }

        public int Delay { get; private set; } = UsualDelay;

        public bool IsKnown => Sums[Weight] > Enough;

        public void Observe(double position, double stress)
        {
            positions.Add(position);
            smoothed.Add(smoothed[0] + Smoothing * (position - smoothed[0]));
            var rise = Smoothing * (stress - smoothedStress);
            if (Floor < smoothedStress && smoothedStress < Saturated) Add(smoothedStress, rise);
            smoothedStress += rise;
            ticks++;
            // The first guess is shifted to agree with what is happening now.
            if (!IsKnown) drift = rise - gain * smoothed[Delay] + decay * smoothedStress;
            else if (ticks % Refit == 0) Fit();
        }

        public void Forget(double share)
        {
            for (var index = 0; index < Sums.Length; index++) Sums[index] *= 1 - share;
        }

        // Once all that is already on its way has arrived: a Smith predictor.
        public double Forecast(double stress)
        {
            for (var ago = Delay - 1; ago >= 0; ago--) stress = Math.Max(stress + gain * positions[ago] - decay * stress + drift, 0);
            return stress;
        }

        public double PositionFor(double stress, double rise) => (rise + decay * stress - drift) / gain;

        // Only new evidence pushes out the old, so a long rest forgets nothing.
        void Add(double stress, double rise)
        {
            var weight = (stress - Floor) * (Saturated - stress);
            Forget(weight / Remembered);
            Sums[Weight] += weight;
            Sums[Stress] += weight * stress;
            Sums[StressStress] += weight * (stress * stress);
            Sums[Rise] += weight * rise;
            Sums[StressRise] += weight * (stress * rise);
            for (var index = 0; index < Delays.Length; index++)
            {
                var own = SharedSums + OwnSums * index;
                var position = smoothed[Delays[index]];
                Sums[own + Position] += weight * position;
                Sums[own + PositionPosition] += weight * (position * position);
                Sums[own + PositionStress] += weight * (position * stress);
                Sums[own + PositionRise] += weight * (position * rise);
            }
        }

        // By ridge regression towards the first guess. A name of two of its terms is a sum of centred products.
        void Fit()
        {
            double stress = Sums[Stress] / Sums[Weight], rise = Sums[Rise] / Sums[Weight], best = double.NegativeInfinity;
            var stressStress = Math.Max(Sums[StressStress] - Sums[Stress] * stress, 0) + DecayWeight;
            var stressRise = Sums[StressRise] - Sums[Stress] * rise - DecayWeight * UsualDecay;
            for (var index = 0; index < Delays.Length; index++)
            {
                var own = SharedSums + OwnSums * index;
                double total = Sums[own + Position], position = total / Sums[Weight];
                var positionPosition = Sums[own + PositionPosition] - total * position + GainWeight;
                var positionStress = Sums[own + PositionStress] - total * stress;
                var positionRise = Sums[own + PositionRise] - total * rise + GainWeight * usualGain;
                var determinant = Math.Max(positionPosition * stressStress - positionStress * positionStress, 1e-9);
                var ownGain = Math.Max((positionRise * stressStress - positionStress * stressRise) / determinant, LeastGain);
                var ownDecay = Maths.Clamp((ownGain * positionStress - stressRise) / stressStress, 0, MostDecay);
                var explained = ownGain * (2 * positionRise - ownGain * positionPosition + 2 * ownDecay * positionStress)
                    - ownDecay * (2 * stressRise + ownDecay * stressStress);
                if (explained <= best) continue;
                best = explained;
                Delay = Delays[index];
                gain = ownGain;
                decay = ownDecay;
                drift = rise - gain * position + decay * stress;
            }
        }
    }
}
