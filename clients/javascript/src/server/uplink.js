// Exchanges, accounts and retries.

import { bytesIn, toJson } from "../json.js";
import { warnOnce } from "../logs.js";
import { now, randomHex } from "../platform.js";
import { MOST_BYTES } from "../results.js";
import { Connection } from "./connection.js";
import { warnOf } from "./failures.js";
import { countDown, keepAlive } from "./timers.js";

const BATCH_RESULTS = 25; // in one exchange
const SMALL_BODY = 1000; // bytes that no proxy refuses
const MOST_REGISTRATIONS = 3; // in one upload, lest a server that refuses every account be asked for ever
const PATIENCE = { http: 1, https: 3 }; // seconds; handshakes take further round trips
const UPLOAD_DELAY = 0.05; // seconds, so that a result and the request for the next round share an exchange
const UPLOAD_GRACE = 3; // seconds for which an upload that nobody awaits keeps Node running
const LONGEST_REFUSAL = 24 * 3600; // seconds, after which the server is taken to have lost the account

/** Uploads the outbox and asks for rounds, one exchange at a time, as the player's account. */
export class Uplink {
  #save; #connection; #player; #key; #patience; #wait; #url; #delay;
  #jobs = Promise.resolve();
  #queuedUpload = null; // one that has not begun, and so will find any new result
  #hasFailed = false;

  constructor(save, { url, game, player, key, patience, wait }) {
    [this.#save, this.#player, this.#key, this.#patience, this.#wait] = [save, player, key?.trim(), patience, wait];
    this.#connection = new Connection(url, game, wait);
    this.#url = url;
  }

  /** The server's setup, or null if none comes within the patience. */
  ask({ context, challenge, party, tokens }) {
    clearTimeout(this.#delay);
    const wanted = { context, challenge: challenge ?? undefined, party: party ?? undefined, tokens: tokens ?? undefined };
    wanted.group = this.#save.state.group ?? undefined;
    const patience = this.#patience ?? (this.#url.startsWith("https:") && !this.#hasFailed ? PATIENCE.https : PATIENCE.http);
    const coming = new Promise((resolve) => {
      const request = {
        next: toJson({ key: randomHex(16), wait: this.#wait, ...wanted }), // null once it is settled
        settle(setup) {
          request.next = null;
          stop();
          resolve(setup);
        },
      };
      const stop = countDown(patience + this.#wait, () => {
        this.#hasFailed = true;
        warnOnce("Sparring's server did not answer in time, so a round is played offline.", "silent");
        request.settle(null);
      });
      this.#queue(() => request.next && this.#exchangeAll(request)).then(() => request.settle(null));
    });
    return keepAlive(coming);
  }

  upload() {
    clearTimeout(this.#delay);
    return keepAlive(this.#queueUpload());
  }

  uploadSoon() {
    clearTimeout(this.#delay);
    this.#delay = setTimeout(() => keepAlive(this.#queueUpload(), UPLOAD_GRACE), 1000 * UPLOAD_DELAY);
  }

  #queueUpload() {
    return (this.#queuedUpload ??= this.#queue(() => {
      this.#queuedUpload = null;
      return this.#exchangeAll(null);
    }));
  }

  #queue(job) {
    return (this.#jobs = this.#jobs.then(job).catch(console.error));
  }

  /** Until all is sent and the request, if any, is settled, or the server fails. */
  async #exchangeAll(request) {
    const { outbox } = this.#save;
    const passed = new Set(); // rounds that stay for another time, and must not hold up the rest
    let [mostResults, registrations] = [BATCH_RESULTS, 0];
    while (request?.next || outbox.names().some((name) => !passed.has(name))) {
      const account = this.#key ? this.#save.openAccount(this.#player) : this.#save.registeredAccount();
      if (this.#key && (!account || account.registered === false)) {
        if (!account || ++registrations > MOST_REGISTRATIONS || !(await this.#register(account))) return;
        continue; // another instance may have changed the account meanwhile
      }
      const { rounds, bytes, isLast } = outbox.batch(mostResults, passed);
      const next = isLast && request?.next && bytes + bytesIn(request.next) <= MOST_BYTES ? request.next : null;
      if (!rounds.length && !next) return;
      const reply = await this.#exchange(account, rounds, next);
      const { status, body, error } = reply;
      if (status === 200 && Array.isArray(body.results)) {
        if (account?.refused) this.#save.updateAccount(account, { refused: undefined });
        for (const round of rounds) if (!this.#settleResult(round, body.results)) passed.add(round.name);
        if (next && error) warnOnce(`Sparring's server refused to open a round: ${error}`);
        if (next) request.settle(body.setup?.id && body.setup.knobs ? body.setup : null);
      } else if (rounds.length && (status === 413 || (error && [400, 422].includes(status)))) {
        warnOnce(`Sparring's server refused an upload, so less is sent: ${error ?? "413, too large for a proxy"}`);
        if (next && status !== 413) request.settle(null); // the fault may be the request's
        else if (rounds.length > 1) mostResults = 1;
        else if (!outbox.shed(rounds[0])) passed.add(rounds[0].name);
      } else if (status === 401 && error && account) {
        if (!this.#isForgotten(account) || ++registrations > MOST_REGISTRATIONS || !(await this.#register(account))) return;
      } else if (status === 410 && error && account && this.#key) {
        if (!this.#startAfresh(account)) return;
      } else return warnOf(reply, { url: this.#url, key: this.#key });
    }
  }

  async #exchange(account, rounds, next) {
    const path = `/${encodeURIComponent(account?.player ?? this.#player)}/exchange`;
    const text = `{"results":[${rounds.map((round) => round.text)}]${next ? `,"next":${next}` : ""}}`;
    const send = (text) => this.#post(path, text, account?.token, next ? this.#wait : 0);
    const reply = await send(text);
    // A proxy's 413 can look like a lost connection: it hangs up, or a browser hides a page that has no CORS headers.
    if (!reply.isCut || text.length < SMALL_BODY || (await send('{"results":[]}')).status !== 200) return reply;
    const again = await send(text);
    return again.isCut ? { status: 413 } : again;
  }

  async #post(path, text, secret, wait) {
    const reply = await this.#connection.post(path, text, secret, wait);
    this.#hasFailed = reply.status !== 200;
    return reply;
  }

  /** Whether the server gave its word on this round. */
  #settleResult(round, receipts) {
    const { status, error } = receipts.find((one) => one?.id === round.id) ?? {};
    const { outbox } = this.#save;
    if ([200, 409].includes(status)) outbox.remove(round.name);
    else if (![404, 422].includes(status)) return false;
    else if (outbox.shed(round)) warnOnce(`Sparring's server refused a result, which is sent again with less: ${error}`);
    else {
      console.warn(`Sparring's server refused a result, which is dropped: ${error}`);
      outbox.remove(round.name);
    }
    return true;
  }

  /** Whether there is now an account worth trying. */
  async #register(account) {
    const { player, token } = account;
    const reply = await this.#post("", JSON.stringify({ player, token }), this.#key, 0);
    if (reply.status === 200 && reply.body.token === token) {
      this.#save.updateAccount(account, { registered: true });
      return true;
    }
    if (reply.status === 410 && reply.error) return this.#startAfresh(account);
    if (reply.status === 409 && reply.error && account.registered === false) return this.#save.replaceAccount(account, this.#player);
    warnOf(reply, { url: this.#url, key: this.#key });
    return false;
  }

  /** Notes that the token was refused. Gives whether that has gone on for too long to be a passing mistake. */
  #isForgotten(account) {
    warnOnce(
      "Sparring's server does not know this player's token. Is it on the right data folder? Their rounds are kept, and " +
        `after 24 hours of this they are registered again. To start afresh instead, delete ${this.#save.place}.`,
    );
    if (!account.refused || account.refused > now()) this.#save.updateAccount(account, { refused: now() });
    return now() - (account.refused ?? Infinity) > LONGEST_REFUSAL;
  }

  #startAfresh(account) {
    warnOnce("Sparring's server has erased this player. Their save is deleted too, and they start afresh under a new name.");
    this.#save.forget(account);
    return this.#save.replaceAccount(account, this.#player);
  }
}
