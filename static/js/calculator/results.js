// Draws the results. A `view` holds a case, its probabilities, its raised flags and open conditions.

const prior = evaluate(emptyCase());
const untested = (flags = []) =>
  ![model, ...flags].every(({ isTested }) => isTested) && element("span", "untested", words.untested);

function place(bar, from, to) {
  bar.style.left = `${100 * from}%`;
  bar.style.width = `${100 * (to - from)}%`;
  return bar;
}

// A figure whose interval comes later: `view.intervals` gets the function that fills it in.
function chanceItem(row, view, note) {
  const p = chanceOf(view.result, row);
  const gauge = element("div", "gauge", place(element("i", "fill"), 0, p));
  const interval = element("span", "interval");
  view.intervals.push((drawn) => {
    const ends = intervalOf(drawn.map((result) => chanceOf(result, row)));
    if (!ends) return;
    interval.textContent = intervalText(ends);
    gauge.append(place(element("i", "whisker"), ...ends));
  });
  const isFlagged = view.flags.some((flag) => flag.variable === row.variable && flag.state === row.state);
  return element(
    "li",
    isFlagged ? "flagged" : "",
    element("div", "line", element("span", "", row.label), " ", element("b", "", chanceText(p))),
    gauge,
    (note || evaluator.drawCount > 0) && element("div", "line hint", element("span", "", note), " ", interval),
  );
}

const actionsOf = (flags) => [...new Set(flags.map((flag) => flag.action))];

// Flags that call for the same action share a card.
function showFlags({ flags, result }) {
  const card = (action) => {
    const own = flags.filter((flag) => flag.action === action);
    return element(
      "section",
      "card flag",
      element("h3", "eyebrow", words.serious),
      element("p", "action", element("strong", "", action), " ", untested(own)),
      ...own.map((flag) => element("p", "", flagText(flag, chanceOf(result, flag)))),
    );
  };
  find("#flags").replaceChildren(...actionsOf(flags).map(card));
}

function showScore(view) {
  find("#decision").hidden = !(model.score && view.canAdvise);
  if (find("#decision").hidden) return;
  const { actions, cutoffs } = model.score;
  const score = scoreOf(view.result);
  const interval = element("span", "interval hint");
  view.intervals.push((drawn) => {
    const ends = intervalOf(drawn.map(scoreOf));
    if (ends) interval.textContent = rangeText(...ends.map(scoreText));
  });
  const steps = cutoffs.map((cutoff, n) => say("step", { action: actions[n + 1], cutoff: numberText(cutoff) }));
  const action = actionFor(score, view.flags);
  find("#score").replaceChildren(
    action ? element("p", "action", element("strong", "", action), " ", untested()) : element("p", "", words.overridden),
    element("p", "line", element("span", "", say("score", { score: scoreText(score) })), " ", interval),
    element("p", "hint", action && steps.join(" ")),
  );
}

function showConditions(view) {
  const before = (row) => view.canAdvise && say("before", { chance: chanceText(chanceOf(prior, row)) });
  find("#conditions").hidden = view.conditions.length === 0;
  find("#conditions-title").textContent = view.canAdvise ? words.withFindings : words.beforeFindings;
  find("#conditions ul").replaceChildren(...view.conditions.map((row) => chanceItem(row, view, before(row))));
}

// Before any finding, or while a flag is raised, they are listed by name and with no figure.
function showTreatments(view) {
  const { known, result, flags, canAdvise, problem } = view;
  const isRanked = canAdvise && flags.length === 0;
  const usual = model.treatments.find((row) => row.isUsual);
  const listed = (problem ? [] : model.treatments)
    .map((row) => ({ row, advice: adviceAgainst(row, known, result) }))
    .map((each) => ({ ...each, isAgainst: each.advice?.chance >= 0.5 }));
  const byChance = (a, b) => a.isAgainst - b.isAgainst || chanceOf(result, b.row) - chanceOf(result, a.row);
  listed.sort(isRanked ? byChance : (a, b) => collator.compare(a.row.label, b.row.label));
  const item = ({ row, advice }) => {
    const benefit = usual && row !== usual && benefitText(chanceOf(result, row) - chanceOf(result, usual));
    const made = isRanked ? chanceItem(row, view, benefit) : element("li", "", row.label);
    if (advice) {
      const values = { group: listText(advice.group.map(findingText)), chance: chanceText(advice.chance) };
      made.append(element("p", "caution", say(advice.group.length ? "neverOfferedWith" : "neverOffered", values)));
    }
    return made;
  };
  find("#treatments").hidden = listed.length === 0;
  find("#treatments h3").textContent = isRanked ? words.improving : words.treatments;
  find("#unranked").hidden = flags.length === 0;
  find("#treatments ul").replaceChildren(...listed.map(item));
}

// The bar that stays in view on a phone. Screen readers announce it at any size.
function showSummary({ flags, result, conditions, canAdvise, problem }) {
  const lines = [];
  if (!canAdvise) {
    lines.push(problem || words.noFindings);
  } else if (flags.length) {
    lines.push(element("strong", "", actionsOf(flags).join("; ")), untested(flags));
    lines.push(element("span", "names", flags.map((flag) => flag.label).join("; ")));
  } else {
    if (model.score) lines.push(element("strong", "", actionFor(scoreOf(result), flags)), untested());
    const leader = likeliest(conditions, result);
    if (leader) lines.push(say("likeliest", { name: leader.label, chance: chanceText(chanceOf(result, leader)) }));
  }
  find("#glance").classList.toggle("flag", Boolean(problem) || flags.length > 0);
  find("#summary").replaceChildren(...lines.filter(Boolean).map((line) => element("div", "", line)));
}

function showResults(view) {
  find("#impossible").hidden = !view.problem;
  find("#impossible").textContent = view.problem;
  find("#figures").hidden = Boolean(view.problem);
  for (const show of [showFlags, showScore, showConditions, showTreatments, showSummary]) show(view);
}

// It explains the condition that the user chose, or else a flagged one, or else the likeliest
// of those that the findings have moved.
function showExplanation({ known, result, flags, conditions, canAdvise }, chosen) {
  find("#explanation").hidden = !canAdvise || conditions.length === 0;
  if (find("#explanation").hidden) return;
  const same = (wanted) => conditions.find((row) => row.variable === wanted?.variable && row.state === wanted.state);
  const levels = model.limits.supportLevels;
  const odds = (p) => p / (1 - p);
  const hasMoved = (each) => Math.abs(Math.log10(odds(chanceOf(result, each)) / odds(chanceOf(prior, each)))) >= levels[0];
  const row = [chosen, ...flags, likeliest(conditions.filter(hasMoved), result)].map(same).find(Boolean) ?? conditions[0];
  const option = (each) => new Option(each.label, model.conditions.indexOf(each), false, each === row);
  const item = ({ finding, support }) => {
    const level = Math.sign(support) * levels.filter((least) => Math.abs(support) >= least).length;
    const verdict = element("b", ["against", "", "for"][Math.sign(level) + 1], words.support[levels.length + level]);
    verdict.dataset.strength = Math.abs(level);
    return element("li", "line", element("span", "", findingText(finding)), " ", verdict);
  };
  find("#explained").replaceChildren(...conditions.map(option));
  find("#support").replaceChildren(...supportFor(row, known).map(item));
}

function* showIntervals(view) {
  if (view.problem) return;
  const drawn = yield* drawnResults(view.known);
  for (const fill of view.intervals.splice(0)) fill(drawn);
}
