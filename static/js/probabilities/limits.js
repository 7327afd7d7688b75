// In a discussion, a person's lowest and highest come before their best, which is the usual form.
// They are limits of one figure: the counted or normal state's share, or the most likely value.
import { PERCENT } from "../figures/control.js";
import { isUnreadable, say, tidy, whyUnreadable } from "../figures/text.js";
import { element } from "../markup.js";
import { figure } from "./parts.js";
import { scaleOf, withUnit } from "./range.js";
import { rarePrompt } from "./shares.js";

const ENDS = ["lowest", "highest"];

export function withLimits(best, variable, stored) {
  const { isRange } = best;
  const place = isRange ? 0 : (variable.counted ?? variable.normal);
  const scale = isRange ? scaleOf(variable) : PERCENT;
  const state = variable.states[place];
  const label = (end) =>
    isRange ? withUnit(say(`${end}Likely`), variable) : say(variable.counted === undefined ? `${end}State` : end, { state });
  const given = (end) => (best.holds(stored) ? (stored[end]?.[place] ?? null) : null);
  const limits = ENDS.map((end) => limit(label(end), scale, given(end)));
  const node = element(
    "div",
    {},
    element("p", { className: "hint" }, say("limitsTip")),
    ...limits.map((each) => each.node),
    element("h3", {}, say("best")),
    best.node,
  );

  function lists() {
    const places = isRange ? [0] : [...variable.states.keys()];
    const list = (value) => places.map((each) => (each === place ? value : null));
    return { lowest: list(limits[0].held()), highest: list(limits[1].held()) };
  }

  function read() {
    const [ends, reading] = [limits.map(({ held }) => held()), best.read()];
    const typed = ends.filter((end) => end !== null);
    if (!typed.length && !reading.value && !reading.cause) return {};
    if (typed.some(isUnreadable)) return { cause: whyUnreadable(typed.find(isUnreadable), isRange ? "adviseNumber" : "adviseShare") };
    if (typed.some((end) => end < scale.min || end > scale.max)) return { cause: say("outOfBounds", scale) };
    if (limits.some(({ isWrong }) => isWrong())) return { cause: say("wrongOneIn") };
    if (typed.length === 2 && ends[0] > ends[1]) return { cause: say("limitsReversed") };
    if (reading.cause) return reading;
    if (typed.length < 2 || !reading.value) return { cause: say("missingLimit"), unfinished: true };
    const middle = best.holds(reading.value)[place];
    if (middle < ends[0] || middle > ends[1]) return { cause: say("beyondLimits") };
    return { value: { ...reading.value, ...lists() } };
  }

  return { ...best, node, read, figures: () => ({ ...best.figures(), ...lists() }) };
}

// A phone's number pad cannot type "1 in 500", so a share near either end asks how rare.
function limit(label, scale, value) {
  const row = figure(label, scale, (typed) => show(typed));
  const rare = rarePrompt(say("rareCounted"), (share) => row.show((value = share)));
  const common = rarePrompt(say("rareRest"), (share) => row.show((value = tidy(100 - share))));

  function show(figure) {
    row.show((value = figure));
    const share = scale === PERCENT && typeof value === "number" ? value : null;
    rare.show(share);
    common.show(share === null ? null : tidy(100 - share));
  }

  show(value);
  const isWrong = () => [rare, common].some(({ wrong }) => wrong() !== null);
  return { node: element("div", { className: "limit-figure" }, row.node, rare.node, common.node), held: () => value, isWrong };
}
