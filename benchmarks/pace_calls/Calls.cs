// Times Client.Pace over ten minutes of play, given the path of a ladder that has waves.
//
//     mcs -optimize -out:calls.exe benchmarks/pace_calls/Calls.cs -recurse:"clients/csharp/Runtime/*.cs"
//     mono calls.exe LADDER
//
// For each rate it prints the calls a second, a call's mean microseconds, and the mean of those that end a tick.
// The bytes allocated go to standard error.

using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using Sparring;
using Map = System.Collections.Generic.Dictionary<string, object>;

static class Calls
{
    const int Seconds = 600, TicksInACycle = 120;

    sealed class Tally
    {
        public double Count, Microseconds, Bytes;
    }

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var ladder = File.ReadAllText(arguments[0]);
        var folder = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName()); // so that there is no save
        var client = new Client((string)Json.ObjectOrEmpty(ladder)["game"], "ann", ladder, folder: folder);
        Play(client, 10, new Tally(), new Tally()); // compiles it
        foreach (var rate in new[] { 10, 144 })
        {
            Tally between = new Tally(), ticks = new Tally();
            Play(client, rate, between, ticks);
            var mean = (between.Microseconds + ticks.Microseconds) / (between.Count + ticks.Count);
            Console.WriteLine($"{rate} {mean:F2} {ticks.Microseconds / ticks.Count:F2}");
            Console.Error.WriteLine(
                $"At {rate}: {between.Bytes / between.Count:F3} bytes a call between ticks, and {ticks.Bytes / ticks.Count:F0} at a tick");
        }
        if (Directory.Exists(folder)) Directory.Delete(folder, recursive: true);
    }

    // Stress follows the target with a lag, so that every phase comes up. The times include reading the clock.
    static void Play(Client client, int rate, Tally between, Tally ticks)
    {
        var setup = client.NextRound().Result;
        var tick = (double)((Map)((Map)setup.Fields["pacing"])["waves"])["cycle"] / TicksInACycle;
        var pacer = client.Pacer(setup);
        double stress = 0, ticksEnded = 0;
        foreach (var time in Enumerable.Range(0, Seconds * rate).Select(call => (double)call / rate))
        {
            stress += (pacer.Target.Value - stress) / (3 * rate);
            var noisy = stress + 0.03 * Math.Sin(2 * time);
            long bytes = GC.GetAllocatedBytesForCurrentThread(), start = Stopwatch.GetTimestamp();
            client.Pace(setup, time, noisy);
            long taken = Stopwatch.GetTimestamp() - start, allocated = GC.GetAllocatedBytesForCurrentThread() - bytes;
            var ended = Math.Floor(time / tick + 1e-6);
            var tally = ended > ticksEnded ? ticks : between;
            ticksEnded = ended;
            tally.Count++;
            tally.Microseconds += 1e6 * taken / Stopwatch.Frequency;
            tally.Bytes += allocated;
        }
    }
}
