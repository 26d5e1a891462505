// One entry of examples.json, as a command to copy beside the answer that it gets.

import { make, note } from "../shared/elements.js";

const SERVICE = new URL("..", import.meta.url).href.slice(0, -1);
const LONGEST_LINE = 44; // characters, for a phone

/** Whether this is an example of the call with this method and path, in which {names} stand for anything. */
export function isOf({ method, path }, callsMethod, callsPath) {
  const pattern = new RegExp(`^${callsPath.replace(/\{\w+\}/g, "[^/]+")}$`);
  return method === callsMethod && pattern.test(path.split("?")[0]);
}

export function example({ about, secret, method, path, body, status, answer }) {
  const command = [
    `curl -X ${method} '${SERVICE}${path}'`,
    `-H "Authorization: Bearer $${secret}"`,
    ...(body ? [`-d '${laidOut(body, "  ")}'`] : []),
  ];
  const side = (label, text) => make("div", {}, make("h3", { className: "label" }, label), make("pre", {}, text));
  const sides = [side("Request", command.join(" \\\n  ")), side(`Answer: ${status}`, laidOut(answer, ""))];
  return make("div", { className: "example" }, note(about), make("div", { className: "sides" }, sides));
}

/** JSON in which whatever fits on a line stays on one. */
function laidOut(value, indent) {
  const line = JSON.stringify(value, null, 1).replace(/(?<=[[{])\n *|\n *(?=[\]}])/g, "").replace(/\n */g, " ");
  if (line.length <= LONGEST_LINE || typeof value !== "object") return line;
  const [isList, inner] = [Array.isArray(value), `${indent}  `];
  const items = Object.entries(value).map(([key, one]) => `${inner}${isList ? "" : `"${key}": `}${laidOut(one, inner)}`);
  return `${isList ? "[" : "{"}\n${items.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}
