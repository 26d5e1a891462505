// C#'s own ways of calling the client, which no other language has. It prints what each gives.

using System;
using System.Collections.Generic;
using System.Dynamic;
using System.IO;
using System.Linq;
using System.Net;
using System.Reflection;
using Sparring;
using Map = System.Collections.Generic.Dictionary<string, object>;

static class Calls
{
    static void Main(string[] arguments)
    {
        var byHand = new Map { ["format"] = 1, ["modes"] = new[] { new Map { ["next"] = new[] { 1 }, ["delay"] = 0 } } };
        var actions = Enumerable.Range(0, 1000).Select(number => $"{number}").ToList();
        IDictionary<string, object> expando = new ExpandoObject();
        var loop = new Map();
        loop["again"] = loop;
        ServicePointManager.Expect100Continue = ServicePointManager.UseNagleAlgorithm = true; // the game's own
        var client = new Client("dungeon", "ann", File.ReadAllText(arguments[0]), arguments[1], folder: "saves", patience: 20);
        var setup = client.NextRound().Result;
        Func<Map, object> report = more => client.Report(setup, 1, "won", more: more);

        var calls = new Dictionary<string, Func<object>>
        {
            ["negative seed"] = () => new Twin(byHand, -7).Decide(expando, actions),
            ["no twin"] = () => new Twin(null, 0),
            ["struct"] = () => report(new Map { ["trace"] = new KeyValuePair<int, int>(1, 2) }),
            ["loop"] = () => report(loop),
            ["text for decisions"] = () => report(new Map { ["decisions"] = "left" }),
            ["path for ladder"] = () => new Client("dungeon", "ann", arguments[0]),
            ["no host"] = () => new Client("dungeon", "ann", url: "http://"),
            ["twice"] = () => new[] { report(null), report(null), client.Flush().Result },
            ["saved later"] = () => SavedLater(File.ReadAllText(arguments[0]), arguments[2]),
            ["after a minute"] = () => AfterAMinute(client).Offline,
            ["settings"] = () => new[] { ServicePointManager.Expect100Continue, ServicePointManager.UseNagleAlgorithm },
            ["not whole"] = () => new[] { "{\"a\": 1}\0", "{\"a\": [1 2]}", "{\"a\": \"\0\"}", "{\"a\": NaN}", "{\"a\": \"\\u12" }.Select(Json.ObjectOrEmpty),
            ["order"] = () => { var order = Simulator.ReadOrder(); return new[] { order.TraceOnly, order.Setup.Offline }; },
            ["not an order"] = Simulator.ReadOrder,
            ["no such phase"] = () => { client.Hold(setup, "boss"); return null; },
            ["no crowd"] = () => new StressMeter(0),
            ["kinds of stress"] = () => KindsOfStress(client),
            ["between ticks"] = () => BetweenTicks(client),
            ["kinds of knob"] = () => KindsOfKnob(client),
            ["unwritable checkpoints"] = () => UnwritableCheckpoints(client, loop),
            ["unwritable totals"] = () => UnwritableTotals(client),
        };
        Console.WriteLine(Json.Write(calls.ToDictionary(call => call.Key, call => Try(call.Value))));
    }

    static Setup Paced() => new Setup(Json.ObjectOrEmpty(@"{
        'knobs': {'packs': 3, 'sky': 'rain', 'speed': 2.5},
        'pacing': {'waves': {'peak': 0.75, 'rest': 0.2, 'cycle': 60}, 'scope': 1, 'arousal': 0, 'shift': 0, 'rounds': 0, 'knobs': {
            'packs': {'easy': 1, 'hard': 90, 'easiest': 1, 'hardest': 90, 'start': 30, 'whole': true, 'logarithmic': false, 'choices': []},
            'sky': {'easy': 0, 'hard': 1, 'easiest': 0, 'hardest': 1, 'start': 1, 'whole': true, 'logarithmic': false, 'choices': ['sun', 'rain']}}}
    }".Replace('\'', '"')));

    // The stress that is recorded for each.
    static object KindsOfStress(Client client) => new Action<Setup>[]
    {
        setup => client.Pace(setup, 0f, 0.5f, 1f),
        setup => client.Pace(setup, 0, new[] { float.NaN, 0.5f, 0.25f }),
        setup => client.Pace(setup, 0, new List<double> { 0.25, 0.5, double.NaN }),
        setup => client.Pace(setup, 0, new double?[] { null, 0.5 }),
        setup => client.Pace(setup, 0, new Dictionary<int, float> { [1] = 0.5f, [2] = -3 }),
        setup => client.Pace(setup, 0, new[] { 1, 2 }.Select(one => one / 4f)),
        setup => client.Pace(setup, 0, null),
        setup => client.Pace(setup, 0, (float[])null),
        setup => client.Pace(setup, 0, "high"),
    }.Select(pace =>
    {
        var setup = Paced();
        pace(setup);
        return client.Pacer(setup).Played()["stress"];
    });

    // The bytes allocated by a game's calls within one tick, after the first of each, and the number of objects that they gave.
    static object BetweenTicks(Client client)
    {
        var setup = Paced();
        var meter = new StressMeter();
        var floats = new[] { 0.1f, 0.2f };
        var doubles = new List<double> { 0.1, 0.2 };
        var given = new HashSet<object>();
        long bytes = 0;
        for (var frame = 0; frame < 400; frame++)
        {
            if (frame == 1) bytes = GC.GetAllocatedBytesForCurrentThread();
            var time = frame / 1000f;
            given.Add(client.Pace(setup, time, meter.Update(time, enemies: 1), 0.5));
            given.Add(client.Pace(setup, time, floats));
            given.Add(client.Pace(setup, time, doubles));
            client.Pace(setup, time, null).Whole("packs");
            client.Phase(setup);
            client.Checkpoint(setup, time);
            client.TakeChange(setup, time);
        }
        bytes = GC.GetAllocatedBytesForCurrentThread() - bytes;
        return new[] { bytes, given.Count };
    }

    // The first knobs are read after they have changed.
    static object KindsOfKnob(Client client)
    {
        var setup = Paced();
        return new[] { client.Pace(setup, 0, null), client.Pace(setup, 2, 1) }
            .Select(knobs => new object[] { knobs.Whole("packs"), knobs.Choice("sky"), knobs.Number("speed") });
    }

    static object UnwritableCheckpoints(Client client, Map loop)
    {
        var setup = new Setup(new Map { ["mode"] = "adapt" });
        var warnings = new List<string>();
        var warn = Client.Warn;
        Client.Warn = warnings.Add;
        var sent = new[]
        {
            client.Checkpoint(setup, double.NegativeInfinity), client.Checkpoint(setup, double.NaN), client.Checkpoint(setup, 1, loop),
            client.Checkpoint(setup, 1, new Map { ["decisions"] = 3 }),
        };
        Client.Warn = warn;
        return new object[] { sent, warnings };
    }

    // What the game is given, and what is kept after it has changed that.
    static object UnwritableTotals(Client client)
    {
        var setup = Paced();
        setup.UnderWay.Waiting = Json.ObjectOrEmpty(
            "{'time': 5, 'margin': 1, 'brains': {'wolf': {'layers': []}}, 'personalities': {'medic': {'heal': 1}}}".Replace('\'', '"'));
        var change = client.TakeChange(setup, 9, new Map { ["margin"] = double.NaN });
        change.Brains["wolf"].Clear();
        return new object[] { change.Time, Brain.Pick(change.Personalities["medic"]), setup.UnderWay.Taken };
    }

    static object SavedLater(string ladder, string deadUrl)
    {
        File.WriteAllText("blocked", "A file is in the folder's way.");
        var client = new Client("dungeon", "ann", ladder, deadUrl, folder: "blocked");
        var setup = client.NextRound().Result;
        var refused = new[] { client.Report(setup, 1, "won"), client.Report(setup, 1, "won") };
        File.Delete("blocked");
        return new object[] { refused, client.Report(setup, 1, "won"), new Client("dungeon", "ann", folder: "blocked").Flush().Result };
    }

    static Setup AfterAMinute(Client client)
    {
        Func<object, string, FieldInfo> field = (owner, name) => owner.GetType().GetField(name, BindingFlags.NonPublic | BindingFlags.Instance);
        var uplink = field(client, "uplink").GetValue(client);
        var connection = field(uplink, "connection").GetValue(uplink);
        field(connection, "lastReply").SetValue(connection, DateTime.UtcNow.AddMinutes(-1));
        return client.NextRound("after a minute").Result;
    }

    static object Try(Func<object> call)
    {
        try { return call(); }
        catch (Exception error) when (error is ArgumentException || error is FormatException) { return error.Message; }
    }
}
