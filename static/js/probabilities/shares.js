// An answer as patients out of 100 in each state.
import { announce, figureBox, PERCENT } from "../figures/control.js";
import { isUnreadable, oneIn, readOneIn, say, tidy, whyUnreadable } from "../figures/text.js";
import { element } from "../markup.js";
import { figure } from "./parts.js";
import { people, swatch } from "./people.js";

const RAREST = 100000;
const brief = (number) => Number(number.toFixed(6));

export function sharesForm(variable, stored) {
  const { states, counted } = variable;
  const isBinary = counted !== undefined;
  let shares = stored?.shares?.slice() ?? states.map(() => null);
  let beforeRare = null; // The shares as they were before the "1 in" that is being typed.
  const numbers = () => shares.map((share) => (isUnreadable(share) ? null : share));
  const total = () => tidy(numbers().reduce((sum, share) => sum + share, 0));
  const unset = () => [...shares.keys()].filter((state) => shares[state] === null);

  const rows = states.map((name, state) => {
    const row = figure(isBinary ? say("counted") : name, PERCENT, (share) => set(state, share));
    if (isBinary && state !== counted) row.node = "";
    if (!isBinary) row.caption.prepend(swatch(state));
    return row;
  });
  const prompts = states.map((name, state) => {
    const words = !isBinary ? "rare" : state === counted ? "rareCounted" : "rareRest";
    return rarePrompt(say(words, { state: name }), (share) => setRare(state, share));
  });
  const note = element("p", { className: "hint" });
  const fix = element("button", { type: "button", className: "secondary small", onclick: complete });
  const parts = rows.flatMap((row, state) => (isBinary ? row.node : [row.node, prompts[state].node]));
  const after = isBinary ? prompts.map(({ node }) => node) : [fix];
  const picture = people();
  const tip = element("p", { className: "hint" }, say("rareTip"));
  const node = element("div", { tabIndex: -1, className: isBinary ? "one-figure" : "many-states" }, picture.node, ...parts, note, tip, ...after);

  function set(state, share) {
    shares[state] = share;
    if (isBinary) shares[1 - state] = typeof share === "number" ? tidy(100 - share) : null;
    beforeRare = null;
    show();
  }

  // The commonest state makes room, so the total stays as it was.
  function setRare(state, share) {
    if (beforeRare?.state !== state) beforeRare = { state, shares };
    shares = [...beforeRare.shares];
    const others = numbers().map((other, index) => (index === state ? 0 : other));
    const commonest = others.indexOf(Math.max(...others));
    if (others[commonest] > share) shares[commonest] = tidy(shares[commonest] + shares[state] - share);
    shares[state] = share;
    show(state);
  }

  function complete() {
    const [sum, [last]] = [total(), unset()];
    if (last === undefined) shares = shares.map((share) => tidy((100 * share) / sum));
    else shares[last] = tidy(100 - sum);
    beforeRare = null;
    show();
    announce(node);
    node.focus({ preventScroll: true }); // The button has gone.
  }

  function show(typing) {
    shares.forEach((share, state) => {
      rows[state].show(share);
      if (state !== typing) prompts[state].show(share);
    });
    const [sum, missing] = [total(), unset()];
    picture.show(isBinary ? [0, numbers()[counted]] : numbers());
    tip.hidden = prompts.some((prompt) => !prompt.node.hidden);
    if (isBinary) {
      const facts = { rest: brief(shares[1 - counted] ?? 0), state: states[1 - counted] };
      const isShown = !missing.length && !outOfBounds();
      note.textContent = isShown ? say(variable.treatment ? "restUntreated" : "rest", facts) : "";
      tip.hidden ||= isShown;
      return;
    }
    tip.hidden ||= missing.length < states.length;
    note.textContent = tip.hidden ? say("total", { total: brief(sum) }) : "";
    const isNoHelp = missing.length ? missing.length > 1 || sum > 100 : sum <= 0 || Math.abs(sum - 100) < 0.001;
    fix.hidden = isNoHelp || shares.some(isUnreadable);
    fix.textContent = missing.length
      ? say("giveRest", { rest: brief(100 - sum), state: states[missing[0]] })
      : say("rescale");
  }

  const outOfBounds = () => numbers().some((share) => share < 0 || share > 100);

  function read() {
    const [sum, missing] = [total(), unset()];
    if (missing.length === states.length) return {};
    if (shares.some(isUnreadable)) return { cause: whyUnreadable(shares.find(isUnreadable), "adviseShare") };
    if (outOfBounds()) return { cause: say("outOfBounds", PERCENT) };
    if (prompts.some(({ wrong }) => wrong() !== null)) return { cause: say("wrongOneIn") };
    if (missing.length) return { cause: say("missingShare", { state: states[missing[0]] }), unfinished: true };
    if (sum < 99 || sum > 101) return { cause: say("wrongTotal", { total: brief(sum) }) };
    return { value: { shares: [...shares] } };
  }

  show();
  stored?.wrongOneIn?.forEach((count, state) => count !== null && prompts[state].showWrong(count));
  const figures = () => ({ shares, wrongOneIn: prompts.map(({ wrong }) => wrong()) });
  return { node, read, figures, holds: (value) => value?.shares, ask: variable.ask };
}

export function rarePrompt(question, onShare) {
  const isWrong = (count) => count !== null && (isUnreadable(count) || count < 2 || count > RAREST);
  const { box, held, show: showCount } = figureBox(readOneIn, (count) => {
    if (!isWrong(count)) onShare(count ? tidy(100 / count) : 0);
  });
  const hint = element("span", { className: "hint" }, say("rareHint"));
  const parts = [element("strong", {}, question), `${say("oneIn")} `, box, hint];
  const node = element("label", { className: "rare notice" }, ...parts);

  function show(share) {
    node.hidden = typeof share !== "number" || share < 0 || share >= 1;
    showCount(!node.hidden && share > 0 ? Math.min(RAREST, oneIn(share)) : null);
  }

  function showWrong(count) {
    node.hidden = false;
    showCount(count);
  }
  return { node, show, showWrong, wrong: () => (isWrong(held()) ? held() : null) };
}
