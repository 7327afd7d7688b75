// Words a question: whom to picture, what changed, and what to compare them with.
import { say } from "../figures/text.js";
import { byId, element } from "../markup.js";
import { asked } from "./parts.js";
import { inWords, own } from "./reference.js";

const MARGIN_PX = 4;
const write = (id, text) => (byId(id).textContent = text);
const isAbsent = ([id, state]) => asked.usuallyAbsent.includes(id) && state === asked.variables[id].normal;
const tag = () => element("span", { className: "tag blue" }, say("changed"));

// `last` is the question before this one, if there is one.
export function describe(question, last) {
  const variable = asked.variables[question.variable];
  const before = new Map(last?.given);
  const hasChanged = ([id, state]) => before.has(id) && before.get(id) !== state;
  // One absent condition reads best in its own phrase. Several share a line, the changed ones first.
  const absent = question.given.filter(isAbsent).sort((a, b) => hasChanged(b) - hasChanged(a));
  const gathered = absent.length > 1 ? absent : [];
  const listed = question.given.filter((given) => !gathered.includes(given));

  write("name", variable.name);
  write("clarification", variable.question);
  write("opening", listed.length ? asked.described : asked.alone);
  write("assume", question.given.length ? asked.assume : "");
  byId("given").replaceChildren(...listed.map((given) => bullet(given, hasChanged(given))));
  byId("absent").hidden = !gathered.length;
  byId("absent-names").replaceChildren(...gathered.map((given) => absence(given, hasChanged(given))));
  showDefinitions(false);
}

function bullet([id, state], hasChanged) {
  const { phrases, normal, question } = asked.variables[id];
  const phrase = element(state === normal ? "span" : "mark", {}, phrases[state]);
  return element("li", {}, phrase, " ", hasChanged ? tag() : "", definition(question));
}

function absence([id], hasChanged) {
  const { name, question } = asked.variables[id];
  return element("span", {}, name, ...(hasChanged ? [" ", tag()] : []), definition(question));
}

const definition = (text) => element("span", { className: "hint definition" }, text);

function showDefinitions(isOpen) {
  byId("question").classList.toggle("defined", isOpen);
  byId("define").ariaExpanded = isOpen;
}

byId("define").addEventListener("click", () => showDefinitions(byId("define").ariaExpanded !== "true"));

// The team's meaning of "improve" is part of the question, in lighter type.
export function writeAsk(text) {
  const aside = `(${asked.improvement})`;
  const [start, end] = text.split(aside);
  byId("name").classList.toggle("repeated", text.includes(byId("name").textContent));
  byId("ask").replaceChildren(start, ...(end === undefined ? [] : [element("span", { className: "muted" }, aside), end]));
}

export function compare(question) {
  const compared = own(question.usual ?? question.reference);
  const words = compared && !compared.never && { answer: inWords(asked.variables[question.variable], compared) };
  write("usual", words ? say(question.usual ? "usual" : "reference", words) : "");
}

// Where Next is below the screen, the type tightens. If that is not enough, the absent conditions and
// the panel's earlier figures are cut short until asked for, but only if that brings Next into view.
export function fitToScreen() {
  const { classList } = byId("question");
  const fits = () => document.querySelector(".turn").getBoundingClientRect().bottom + scrollY + MARGIN_PX <= innerHeight;

  function cut(isCut) {
    classList.toggle("cut", isCut);
    write("define", say(isCut ? "showAll" : "definitions"));
    byId("define").hidden = !isCut && !byId("question").querySelector(".definition:not(:empty)");
  }

  cut(false);
  classList.remove("tight");
  classList.toggle("tight", !fits());
  if (fits()) return;
  cut(true);
  if (!fits()) cut(false);
}
