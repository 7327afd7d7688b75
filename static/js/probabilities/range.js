// A ranked answer as the most likely value, and the range that holds 8 in 10 patients.
import { isUnreadable, readNumber, say, whyUnreadable } from "../figures/text.js";
import { element } from "../markup.js";
import { figure } from "./parts.js";
import { people, swatch } from "./people.js";
import { onScale, patientsFor } from "./truncated.js";

const REACH = 10;
const EXACT = 5e-10; // A gap that is 10 on paper is 10.

export function scaleOf({ cuts }) {
  const [min, max] = [Math.min(...cuts), Math.max(...cuts)];
  return { min, max, step: 10 ** Math.floor(Math.log10((max - min) / 20)), read: readNumber };
}

export const withUnit = (label, { cuts, unit }) => (cuts.length > 2 && unit ? `${label} (${unit})` : label);

export function rangeForm(variable, stored) {
  const { cuts, states } = variable;
  const scale = scaleOf(variable);
  const { min, max } = scale;
  const isMeasured = cuts.length > 2;
  const values = stored?.range?.slice() ?? [null, null, null];

  const rows = ["mostLikely", "low", "high"].map((name, index) =>
    figure(withUnit(say(name), variable), scale, (value) => {
      values[index] = value;
      show();
    }),
  );
  const marks = element("p", { className: "marks hint", hidden: isMeasured });
  marks.append(...states.map((name) => element("span", {}, name)));
  const preview = element("div", { className: "preview card" });
  const picture = people();
  const node = element("div", { className: "range-figures" }, rows[0].node, marks, rows[1].node, rows[2].node, preview);

  function scaled() {
    const [mode, ...ends] = values.map((value) => onScale(value, cuts));
    return { mode, start: Math.min(...ends), end: Math.max(...ends) };
  }

  function read() {
    const given = values.filter((value) => value !== null);
    if (!given.length) return {};
    if (given.some(isUnreadable)) return { cause: whyUnreadable(given.find(isUnreadable), "adviseNumber") };
    if (given.some((value) => value < min || value > max)) return { cause: say("outOfBounds", scale) };
    if (given.length < values.length) return { cause: say("missingFigure"), unfinished: true };
    if (values[1] > values[2]) return { cause: say("reversed") };
    const { mode, start, end } = scaled();
    if (Math.max(start - mode, mode - end) > REACH + EXACT) return { cause: say("outOfReach") };
    return { value: { range: [...values] } };
  }

  function show() {
    rows.forEach((row, index) => row.show(values[index]));
    const counts = read().value ? patientsFor(values, variable) : null;
    preview.classList.toggle("waiting", !counts);
    const drawn = picture.show(counts ?? []);
    const bars = (counts ?? states.map(() => 0)).map((patients, state) =>
      element(
        "div",
        {},
        element("span", {}, swatch(state), states[state]),
        element("progress", { max: 100, value: patients, ariaHidden: true }),
        element("output", { ariaLive: "off" }, counts ? drawn[state] : "–"),
      ),
    );
    preview.replaceChildren(element("p", { className: "hint" }, say(counts ? "preview" : "noPreview")), picture.node, ...bars);
  }

  show();
  return { node, read, figures: () => ({ range: values }), holds: (value) => value?.range, ask: variable.askRange, isRange: true };
}
