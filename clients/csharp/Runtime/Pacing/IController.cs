namespace Sparring.Internal
{
    using Map = System.Collections.Generic.Dictionary<string, object>;

    // At each tick, picks one position for all the live knobs.
    interface IController
    {
        double Tick { get; } // in seconds
        string Phase { get; }
        double Target { get; }

        PacedKnobs Knobs();

        // For when stress has long been unknown.
        PacedKnobs UnguidedKnobs();

        // A copy of what the player's next round should know: the "corrected" knobs, and a "memory" or null.
        Map Learned();

        void Hold(string phase);

        // Whether the knobs have just dropped, which does not wait for a tick.
        bool BacksOff(double recentStress);

        // By one tick, which had this mean stress.
        void Advance(double stress);
    }
}
