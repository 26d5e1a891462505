namespace Sparring.Internal
{
    // Numbers from a game loop, which may be anything.
    static class Numbers
    {
        // Cut off at these ends. Null for what is not a number.
        public static double? In(double? given, double low, double high) =>
            given == null || double.IsNaN(given.Value) ? (double?)null : Maths.Clamp(given.Value, low, high);
    }
}
