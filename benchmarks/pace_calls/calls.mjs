// How long the JavaScript client's `pace` takes over ten minutes of play: node calls.mjs LADDER
//
// Prints `RATE MEAN_US TICK_MEAN_US` for each rate of calls. The first round is the process's first, as in a game, and
// the times include reading the clock.

import { readFileSync } from "node:fs";
import { Client } from "../../clients/javascript/sparring.js";

const [RATES, SECONDS, TICKS_IN_CYCLE] = [[10, 144], 600, 120];

const ladder = JSON.parse(readFileSync(process.argv[2], "utf8"));
const tick = (ladder.pacing.waves?.cycle ?? 60) / TICKS_IN_CYCLE;
const stressAt = (time) => 0.1 + 0.7 * Math.sin(time / 24) ** 6 + 0.03 * Math.sin(time * 2);
const ticksBy = (time) => Math.floor(time / tick + 1e-6);

for (const rate of RATES) {
  const client = new Client(ladder.game, "bot", { ladder, storage: { getItem: () => null, setItem() {} } });
  const setup = await client.nextRound();
  let [inAll, inTicks] = [0, 0]; // milliseconds
  for (let call = 1; call <= SECONDS * rate; call++) {
    const time = call / rate;
    const stress = stressAt(time);
    const started = performance.now();
    client.pace(setup, time, stress);
    const taken = performance.now() - started;
    inAll += taken;
    if (ticksBy(time) > ticksBy((call - 1) / rate)) inTicks += taken;
  }
  console.log(`${rate} ${((1000 * inAll) / (SECONDS * rate)).toFixed(2)} ${((1000 * inTicks) / ticksBy(SECONDS)).toFixed(2)}`);
}
