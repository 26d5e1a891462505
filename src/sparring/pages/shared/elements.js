// Building the page. Text only ever enters as text, so a name is never markup.

export function make(tag, attributes = {}, ...children) {
  const element = Object.assign(document.createElement(tag), attributes);
  element.append(...children.flat().filter((child) => child !== null && child !== undefined));
  return element;
}

export function addShape(chart, tag, attributes, text = "") {
  const shape = chart.appendChild(document.createElementNS(chart.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
}

export function card(title, ...children) {
  return make("section", { className: "card" }, make("h2", {}, title), ...children);
}

/** The last column holds sentences if `endsInWords`. */
export function table(header, rows, endsInWords = false) {
  const cell = (value, index) => make("td", { className: endsInWords && index === header.length - 1 ? "words" : "" }, value);
  const head = make("tr", {}, header.map((name) => make("th", { scope: "col" }, name)));
  return make("div", { className: "scroll" }, make("table", {}, head, rows.map((row) => make("tr", {}, row.map(cell)))));
}

export const note = (text) => make("p", { className: "note" }, text);
export const button = (id, label, onclick) => make("button", { id, className: "quiet", onclick }, label);
export const save = (blob, download) => make("a", { href: URL.createObjectURL(blob), download }).click();
