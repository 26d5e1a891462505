import { Client, decide, Pacer, pick, StressMeter } from "../../../clients/javascript/sparring.js";

const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));

function block(seconds) {
  const until = performance.now() + 1000 * seconds;
  while (performance.now() < until);
}

/** JSON has no such numbers. */
const asGiven = (value) => (typeof value === "string" ? { nan: NaN, inf: Infinity, "-inf": -Infinity }[value] : value);

/** Its first answer that is neither false nor null, or else its last. */
async function until(call, seconds) {
  const deadline = performance.now() + 1000 * seconds;
  let answer;
  while (!(answer = call()) && performance.now() < deadline) await sleep(0.01);
  return answer;
}

async function pace(client, step) {
  const [setup, seen] = [await client.nextRound(step.context), []];
  for (const [index, call] of step.calls.entries()) {
    if (index in step.holds) client.hold(setup, step.holds[index]);
    const knobs = client.pace(setup, ...call.map(asGiven));
    if (index % step.every === 0) seen.push({ knobs, phase: client.phase(setup), target: client.pacer(setup).target });
  }
  return { setup, seen, played: client.pacer(setup).played(), accepted: client.report(setup, step.result) };
}

export async function run(steps) {
  let client, setup;
  const answers = [];
  for (const step of steps) {
    let answer = null;
    if (step.do === "open") {
      client = new Client(step.game, step.player, step.options);
    } else if (step.do === "round") {
      const coming = client.nextRound(step.context, { party: step.party, tokens: step.tokens });
      const returned_first = await Promise.race([coming.then(() => false), sleep(0).then(() => true)]);
      if (step.blocks) block(step.blocks);
      answer = { returned_first, ...(await coming) };
      if (step.lasts) await sleep(step.lasts);
      answer.accepted = client.report(await coming, step.result);
    } else if (step.do === "play") {
      for (let round = 0; round < step.rounds; round++) {
        const setup = await client.nextRound();
        console.log(`reporting ${setup.id}`);
        console.log(`${client.report(setup, step.result) ? "accepted" : "refused"} ${setup.id}`);
      }
    } else if (step.do === "begin") {
      answer = setup = await client.nextRound();
    } else if (step.do === "checkpoint") {
      answer = await until(() => client.checkpoint(setup, step.time, step.parts), step.tries_for);
    } else if (step.do === "take") {
      answer = await until(() => client.takeChange(setup, step.time, step.totals), step.tries_for);
    } else if (step.do === "end") {
      answer = client.report(setup, step.result);
    } else if (step.do === "pace") {
      answer = await pace(client, step);
    } else if (step.do === "pace_alone") {
      const pacer = new Pacer(step.setup);
      answer = step.calls.map((call) => pacer.pace(...call));
    } else if (step.do === "stress") {
      const meter = new StressMeter(step.crowd);
      answer = step.calls.map((call) => meter.update(...call.map(asGiven)));
    } else if (step.do === "flush") {
      answer = { waiting: await client.flush(), name: client.name };
    } else if (step.do === "token") {
      answer = client.token;
    } else if (step.do === "challenge") {
      try {
        client.setChallenge(step.challenge);
      } catch {}
      answer = client.challenge;
    } else if (step.do === "rate") {
      try {
        answer = client.rate(step.rating);
      } catch {
        answer = false;
      }
    } else if (step.do === "decide") {
      answer = decide(step.brain, step.inputs, step.legal ?? undefined);
    } else if (step.do === "pick") {
      answer = pick(step.personality, step.available ?? undefined, step.roll ?? undefined);
    } else if (step.do === "abandon") {
      const personality = (await client.nextRound()).personalities[step.npc];
      answer = pick(personality, null, 0);
      for (const action in personality) delete personality[action];
    } else if (step.do === "report_nan") {
      try {
        client.report(await client.nextRound(), { duration: 1, outcome: "won", margin: NaN });
      } catch {
        answer = "refused";
      }
    }
    answers.push(answer);
  }
  return answers;
}
