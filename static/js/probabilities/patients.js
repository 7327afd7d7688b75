// Words a question: whom to picture, and what to compare them with.
import { element } from "../figures/control.js";
import { say } from "../figures/text.js";
import { asked } from "./parts.js";
import { inWords, own } from "./reference.js";

const write = (id, text) => (document.getElementById(id).textContent = text);

export function describe(question) {
  const variable = asked.variables[question.variable];
  const isDescribed = question.given.length > 0;
  write("name", variable.name);
  write("clarification", variable.question);
  write("opening", isDescribed ? asked.described : asked.alone);
  write("assume", isDescribed ? asked.assume : "");
  document.getElementById("given").replaceChildren(...question.given.map(bullet));

  const compared = own(question.usual ?? question.reference);
  const words = compared && !compared.never && { answer: inWords(variable, compared) };
  write("usual", words ? say(question.usual ? "usual" : "reference", words) : "");
}

function bullet([id, state]) {
  const { phrases, normal, question } = asked.variables[id];
  const phrase = element(state === normal ? "span" : "mark", {}, phrases[state]);
  const spoken = state === normal ? "" : element("span", { className: "visually-hidden" }, say("changed"));
  return element("li", {}, spoken, phrase, element("span", { className: "hint" }, question));
}
