// Plays in the stand-in for Unity, and prints what happens. Its arguments are what to play, a url and a key.

using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Sparring;
using UnityEngine;

static class Game
{
    static void Main(string[] arguments)
    {
        PlayerLoop.Start(typeof(Client).Assembly);
        var playing = arguments[0] == "sample" ? PlaySample(arguments[1], arguments[2]) : PlayRounds(arguments[0], arguments[1], arguments[2]);
        while (!playing.IsCompleted) PlayerLoop.Frame();
        playing.Wait();
        if (arguments[0] == "sample") return; // which the editor plays too, where threads come and go
        foreach (var thread in Directory.GetDirectories("/proc/self/task")) Console.WriteLine($"thread {File.ReadAllText($"{thread}/comm").Trim()}");
    }

    static async Task PlaySample(string url, string key)
    {
        var sample = new Sparring.Samples.Dungeon { url = url, key = key };
        PlayerLoop.Call(sample, "Start");
        PlayerLoop.Pressed = "I won";
        for (var won = 0; won < 3; await Task.Yield())
        {
            PlayerLoop.Call(sample, "OnGUI");
            if (!PlayerLoop.Label.StartsWith("Enemy")) continue;
            Console.WriteLine($"label {PlayerLoop.Label}");
            won++;
        }
        var again = new Client("dungeon", "ann", url: url, key: key);
        Console.WriteLine($"waiting {await again.Flush()}");
        Console.WriteLine($"name {again.Name}");
    }

    static async Task PlayRounds(string way, string url, string key)
    {
        var ladder = Resources.Load<TextAsset>("DungeonLadder").text;
        var client = new Client("dungeon", "zoë", ladder, url, key, patience: way == "impatiently" ? 0.2 : 5);
        for (var round = 0; round < 3; round++)
        {
            var coming = client.NextRound();
            for (var frame = 0; frame < 2; frame++) await Task.Yield(); // so that the request is under way
            if (way == "with a long frame" && round == 1) Thread.Sleep(5500);
            var setup = await coming;
            Console.WriteLine($"{(setup.Offline ? "offline" : "served")} {setup.Id}");
            if (way == "with checkpoints") await Checkpoint(client, setup);
            Console.WriteLine($"accepted {client.Report(setup, 41.5, "won")}");
        }
        if (way != "impatiently") Console.WriteLine($"waiting {await client.Flush()}");
        Console.WriteLine($"name {client.Name}");
    }

    // The second is sent only once the first has ended.
    static async Task Checkpoint(Client client, Setup setup)
    {
        foreach (var time in new[] { 10f, 20f })
            while (!client.Checkpoint(setup, time, new Dictionary<string, object> { ["margin"] = 0.5f })) await Task.Yield();
        Console.WriteLine($"change {client.TakeChange(setup, 21)?.Reason}");
    }
}
