// The OpenAPI description as a page, with nothing from a CDN.

import { card, make, note, table } from "../shared/elements.js";
import { example, isOf } from "./example.js";

const [api, examples] = await Promise.all(["../openapi.json", "examples.json"].map(async (file) => (await fetch(file)).json()));

function typeOf(schema) {
  if (schema.$ref) return schema.$ref.split("/").at(-1);
  if (schema.anyOf || schema.oneOf) return (schema.anyOf ?? schema.oneOf).map(typeOf).join(" or ");
  if (schema.enum) return schema.enum.map((one) => JSON.stringify(one)).join(" or ");
  if (schema.items) return `array of ${typeOf(schema.items)}`;
  if (schema.additionalProperties?.constructor === Object) return `map to ${typeOf(schema.additionalProperties)}`;
  return [schema.type ?? "JSON"].flat().join(" or ");
}

const bodyOf = (part) => part?.content?.["application/json"]?.schema;
const prose = (text) => make("p", {}, text.split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part)));
const fields = (rows) => table(["Name", "Type", "", ""], rows, true);

function operation(path, method, { summary, description, parameters = [], requestBody, responses }) {
  const extras = parameters.filter((one) => one.in !== "path");
  const rows = [
    ...extras.map((one) => [one.name, typeOf(one.schema), one.in, one.description ?? ""]),
    ...(requestBody ? [["body", typeOf(bodyOf(requestBody)), requestBody.required ? "required" : "", ""]] : []),
    ["reply", typeOf(bodyOf(responses[200]) ?? {}), "", ""],
  ];
  const shown = examples.filter((one) => isOf(one, method.toUpperCase(), path)).map(example);
  return card(summary[0] + summary.slice(1).toLowerCase(), make("code", {}, `${method.toUpperCase()} ${path}`), prose(description), fields(rows), shown);
}

function shape([name, { description = "", properties = {}, required = [] }]) {
  const rows = Object.entries(properties).map(([field, one]) => [
    field, typeOf(one), required.includes(field) ? "required" : "", one.description ?? "",
  ]);
  return make("details", {}, make("summary", {}, name), note(description), fields(rows));
}

document.querySelector("main").append(
  prose(api.info.description),
  prose("The examples call the game in `examples/dungeon`, so put your game's name in their paths. `TOKEN` comes from creating a player. Without keys you need none, and that header is ignored."),
  ...Object.entries(api.paths).flatMap(([path, methods]) => Object.entries(methods).map((one) => operation(path, ...one))),
  card("Shapes", Object.entries(api.components.schemas).map(shape)),
);
