// Every screen but the game itself. Each gives the contents of the sheet.

import { make, note } from "./shared/elements.js";

const CHOICES = { first: "The first set", second: "The second set", both: "Both equally", neither: "Neither" };

const prose = (text) => (text ?? "").split(/\n\s*\n/).filter((part) => part.trim()).map((part) => make("p", {}, part));
const main = (label, more) => make("button", { className: "main", ...more }, label);
const link = (href, label, more) => make("a", { href, className: "main", rel: "noreferrer", ...more }, label);

function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)));
  };
  return make("form", { onsubmit }, ...children);
}

function options(name, text, labels, className = "") {
  const option = ([value, label]) => make("label", {}, make("input", { type: "radio", name, value, required: true }), label);
  return make("fieldset", {}, make("legend", {}, text), make("div", { className: `options ${className}` }, labels.map(option)));
}

function question({ text, choices, scale, ends }, index, longest) {
  const name = `q${index}`;
  if (choices.length) return options(name, text, choices.map((choice) => [choice, choice]));
  if (!scale) return make("label", {}, make("span", { className: "asked" }, text), make("textarea", { name, maxLength: longest }));
  const field = options(name, text, Array.from({ length: scale }, (_, point) => [point + 1, point + 1]), "scale");
  field.append(make("p", { className: "note ends" }, make("span", {}, `1: ${ends[0]}`), make("span", {}, `${scale}: ${ends[1]}`)));
  return field;
}

const byKey = (act) => make("details", {}, make("summary", {}, "I have begun already, and have my key"),
  form(({ key }) => act.resume(key), make("input", { name: "key", ariaLabel: "Your key", required: true, autocomplete: "off" }), make("button", { className: "quiet" }, "Carry on")));

export const SHEETS = {
  consent: ({ text }, act) => [
    prose(text),
    note("Nothing is recorded unless you agree. To decline, close this page. You can withdraw and be erased at any time."),
    main("I agree to take part", { id: "agree", onclick: act.consent }),
    byKey(act),
  ],
  full: (_, act) => [prose("This study has all the participants that it needs just now. Nothing about you is kept."), byKey(act)],
  withdrawn: () => prose("You have withdrawn. Your answers and your rounds have been erased."),
  elsewhere: () => prose("The study is now open in another window. Carry on there, or reload this page."),
  ask({ questions, longest }, act) {
    const answers = (given) => questions.map(({ name, scale }, index) => [name, scale ? Number(given[`q${index}`]) : given[`q${index}`]]);
    return [form((given) => act.answer(Object.fromEntries(answers(given))), questions.map((one, index) => question(one, index, longest)), main("Continue"))];
  },
  choose: ({ text, choices }, act) => [form(act.answer, options("choice", text, choices.map((choice) => [choice, CHOICES[choice]])), main("Continue"))],
  play: ({ text, game_page }, { key }) => [
    prose(text),
    make("p", {}, "Play this round in the game. This page moves on by itself, so keep it open. If the game asks for your key, it is:"),
    make("p", { className: "code" }, key),
    game_page && link(game_page.replace("{key}", key), "Open the game", { target: "_blank" }),
  ],
  done: ({ text, code, redirect }, { next }) => [
    prose(text),
    make("p", {}, "Your answers are stored. Your completion code is:"),
    make("p", { className: "code", id: "code" }, code),
    redirect && link(redirect, "Return to the site that sent you"),
    next && make("details", {}, make("summary", {}, "Somebody else is next at this computer"), make("button", { className: "quiet", onclick: next }, "Forget my key here, and start afresh")),
  ],
};
