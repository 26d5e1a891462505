// Calls to the service.

import { chosenRange, queryOf } from "./address.js";

const PATIENCE = 60_000; // milliseconds, for figures

let key = ""; // in memory only, so that it is gone with the page

/** With no `status`, the service gave no answer. */
export class CallError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  get needsKey() {
    return [401, 403].includes(this.status);
  }

  get isWrongAddress() {
    return [404, 422].includes(this.status);
  }
}

export const hasKey = () => key !== "";
export const useKey = (text) => (key = text);

function unanswered() {
  throw new CallError("The service is not answering.");
}

/** `names` are the parts of a path under the games. */
async function call(names, options, request) {
  const dots = names.find((name) => /^\.\.?$/.test(name)); // which a browser would take for a step in the path
  if (dots) throw new CallError(`Nothing can be looked up under the name '${dots}'.`, 404);
  const path = ["v1/games", ...names.map(encodeURIComponent)].join("/") + queryOf(options);
  const response = await fetch(path, { ...request, headers: key ? { Authorization: `Bearer ${key}` } : {} }).catch(unanswered);
  if (response.ok) return response;
  const reply = await response.json().catch(() => null); // a proxy's is not JSON
  throw new CallError(reply?.error ?? `The service answered with status ${response.status}.`, response.status);
}

export const get = async (names, options = {}) => (await call(names, options, { signal: AbortSignal.timeout(PATIENCE) })).json().catch(unanswered);
export const getInRange = (names, options = {}) => get(names, { ...chosenRange(), ...options });
export const getFile = async (names, options = {}) => (await call(names, options)).blob().catch(unanswered);
export const erase = async (names) => (await call(names, {}, { method: "DELETE" })).json().catch(unanswered);
