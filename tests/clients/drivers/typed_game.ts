// Uses every export. test_javascript_package.py compiles it strictly, and plays it.
import { Client, decide, Pacer, pick, simulate, StressMeter, Twin, type Brain, type Order, type Result, type Setup } from "sparring-client";

type Dungeon = { enemy_speed: number; arena: "cave" | "field" };

export async function play(url: string, player: string): Promise<string> {
  const client = new Client<Dungeon>("dungeon", player, { url, patience: 60 });
  client.setChallenge("easy");
  const setup = await client.nextRound("boss", { party: [] });
  const trace = { time: new Float32Array([0, 1]), actor: ["me", "me"], role: ["player", "player"], x: [0, 1], y: [0, 1] };
  client.hold(setup, client.phase(setup) === "steady" ? null : "peak");
  const knobs = client.pace(setup, 1, { ann: new StressMeter(4).update(1, 0.1, 3, 0.9), bob: null }, client.pacer(setup).target);
  const isSaved: boolean = client.report(setup, { duration: knobs.enemy_speed, outcome: "won", trace });
  return `offline ${setup.offline}, saved ${isSaved}, waiting ${await client.flush()}`;
}

export function changeBrains(client: Client, setup: Setup, time: number): void {
  if (client.checkpoint(setup, time, { fitness: { wolf1: 2 }, absent: ["wolf2"] })) return;
  Object.assign(setup.brains, client.takeChange(setup, time, { margin: 0.5 })?.brains);
}

export function beSimulator(brain: Brain): Promise<void> {
  return simulate((order: Order<Dungeon>): Result => {
    const available = ["run", "hide"] as const;
    const chosen: "run" | "hide" | null = order.twin ? new Twin(order.twin, order.seed).decide({ near: true }, available) : pick({ run: 1 }, available);
    const pacer = new Pacer(order.setup);
    const duration = pacer.pace(0, [0.2, null]).enemy_speed;
    return { duration, outcome: decide(brain, { near: 1 }) ? "caught" : "won", decisions: [{ chosen, available }], pacing: pacer.played() };
  });
}

export async function makeMistakes(client: Client<Dungeon>, ladder: { format: number; game: string; rungs: object[] }): Promise<void> {
  new Client("dungeon", 7, { ladder, storage: localStorage });
  const setup = await client.nextRound();
  // @ts-expect-error: no such outcome
  client.report(setup, { duration: 1, outcome: "lost" });
  // @ts-expect-error: no such knob
  setup.knobs.enemy_sped;
  // @ts-expect-error: no such phase
  client.hold(setup, "boss");
  // @ts-expect-error: paced knobs are frozen
  client.pace(setup, 0, 0.5).enemy_speed = 1;
  // @ts-expect-error: the ladder is parsed JSON
  new Client("dungeon", "ann", { ladder: "ladder.json" });
  // @ts-expect-error: text is no list of actions
  pick({}, "run");
}
