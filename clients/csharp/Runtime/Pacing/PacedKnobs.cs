namespace Sparring
{
    using System;
    using System.Collections.ObjectModel;
    using System.Globalization;
    using Map = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>Each knob's value at one moment of a round, by name. It never changes, so it is safe to keep.</summary>
    public sealed class PacedKnobs : ReadOnlyDictionary<string, object>
    {
        internal PacedKnobs(Map settings) : base(settings) { }

        /// <summary>The value of a knob that is a number.</summary>
        public double Number(string knob) => (double)this[knob];

        /// <summary>The value of a knob that is a whole number.</summary>
        public int Whole(string knob) => (int)Math.Round(Number(knob));

        /// <summary>The value of a knob that has choices.</summary>
        public string Choice(string knob) => Convert.ToString(this[knob], CultureInfo.InvariantCulture);
    }
}
