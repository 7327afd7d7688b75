// The person's own answer for patients with nothing changed, and whether a new one sits oddly by it.
import * as answers from "../answers.js";
import { frequency, say, written } from "../figures/text.js";
import { asked } from "./parts.js";
import { patientsFor } from "./truncated.js";

const CLEAR_FALL = 10; // Points, or half of the reference figure if that is less.
const CLEAR_RISE = 25; // In those who improve, when something more is wrong.
const NEARLY_ALL = 80;

export const own = (key) => key && (answers.isSettled(key) ? answers.get(key).value : asked.earlier[key]);

export function inWords(variable, { shares, range }) {
  if (range) return say("rangeWords", { likely: `${written(range[0])} ${variable.unit}`.trim(), low: range[1], high: range[2] });
  if (variable.counted !== undefined) return frequency(shares[variable.counted]);
  return variable.states.map((name, state) => `${name}, ${frequency(shares[state])}`).join("; ");
}

// The name of the words that say why, or nothing.
export function doubtAbout(question) {
  const variable = asked.variables[question.variable];
  const [now, before] = [answers.get(question.key).value, own(question.reference)].map((value) => {
    const shares = value?.range ? patientsFor(value.range, variable) : value?.shares;
    return variable.treatment ? shares?.[variable.counted] : 100 - shares?.[variable.normal];
  });
  if (variable.treatment) return now >= before + CLEAR_RISE && "doubtMore";
  if (question.reference) return now < before && before - now >= Math.min(CLEAR_FALL, before / 2) && "doubtFewer";
  return question.given.length > 0 && variable.counted !== undefined && now >= NEARLY_ALL && "doubtMost";
}
