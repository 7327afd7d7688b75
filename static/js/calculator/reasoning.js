// What follows from a case's probabilities. A case holds each variable's state, or UNKNOWN.
// The costly functions are generators that yield after each evaluation, so a tap can cut in.

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const model = embedded("model");
const evaluator = new Evaluator(embedded("plan"));

const UNKNOWN = -1;
const emptyCase = () => model.variables.map(() => UNKNOWN);
const findingsOf = (known) => [...known.entries()].filter(([, state]) => state !== UNKNOWN);
const isPossible = (result) => result.logProbability > -Infinity;
const chanceOf = (result, row) => result.marginal(row.variable)[row.state];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

const nameOf = (variable) => model.variables[variable].name;
const statesOf = (variable) => model.variables[variable].states;
const byName = (known) => new Map(findingsOf(known).map(([variable, state]) => [nameOf(variable), statesOf(variable)[state]]));

function evaluate(known, draw) {
  const { logProbability, marginal, logWithout } = evaluator.evaluate(byName(known), draw);
  const marginals = [];
  return {
    logProbability,
    marginal: (variable) => (marginals[variable] ??= marginal(nameOf(variable))),
    logWithout: (variable) => logWithout(nameOf(variable)),
  };
}

function supposing(known, ...findings) {
  const changed = [...known];
  for (const [variable, state] of findings) changed[variable] = state;
  return changed;
}

function raisedFlags(result) {
  const raised = model.flags.filter((flag) => chanceOf(result, flag) > flag.threshold);
  return raised.sort((a, b) => chanceOf(result, b) - chanceOf(result, a));
}

function scoreOf(result) {
  const { variable, values } = model.score;
  return sum(values.map((value, state) => value * result.marginal(variable)[state]));
}

const stepOf = (score) => model.score.cutoffs.filter((cutoff) => Number(score.toFixed(12)) >= cutoff).length;

// There is none where it could be milder than a raised flag calls for.
function actionFor(score, flags) {
  const { variable, values, actions } = model.score;
  const covers = (flag) => flag.variable === variable && stepOf(score) >= stepOf(values[flag.state]);
  return flags.every(covers) ? actions[stepOf(score)] : undefined;
}

// A variable's states stay together, and the likeliest condition is first.
function openConditions(known, result) {
  const rows = model.conditions.filter((row) => known[row.variable] === UNKNOWN);
  const totals = new Map(rows.map((row) => [row.variable, 0]));
  for (const row of rows.filter((each) => each.present)) {
    totals.set(row.variable, totals.get(row.variable) + chanceOf(result, row));
  }
  return rows.sort((a, b) => totals.get(b.variable) - totals.get(a.variable));
}

function likeliest(rows, result) {
  return [...rows].sort((a, b) => b.present - a.present || chanceOf(result, b) - chanceOf(result, a))[0];
}

// Of the groups that the panel would never offer a treatment, the one this patient is likeliest in.
function adviceAgainst(treatment, known, result) {
  const chanceOfBeing = (group) => {
    if (group.some(([variable, state]) => ![UNKNOWN, state].includes(known[variable]))) return 0;
    if (group.length === 1) return result.marginal(group[0][0])[group[0][1]];
    return Math.exp(evaluate(supposing(known, ...group)).logProbability - result.logProbability);
  };
  return treatment.notFor
    .map((group) => ({ group, chance: chanceOfBeing(group) }))
    .sort((a, b) => b.chance - a.chance)
    .find(({ chance }) => chance >= model.limits.worthACaution);
}

// Of each variable that is not yet known, the groups of states that a question should tell apart.
// For flags, that is each flagged state, and all the others as one.
function outcomesOf(rows, known, { pooled }) {
  const variables = new Set(rows.map((row) => row.variable).filter((variable) => known[variable] === UNKNOWN));
  return [...variables].flatMap((variable) => {
    const states = [...statesOf(variable).keys()];
    const isApart = (state) => !pooled || rows.some((row) => row.variable === variable && row.state === state);
    const groups = [...states.filter(isApart).map((state) => [state]), states.filter((state) => !isApart(state))];
    return groups.map((group) => ({ variable, group }));
  });
}

// The candidate with the most mutual information with the outcomes, if any is worth asking.
function* mostInformative(known, result, outcomes, candidates) {
  const entropy = (shares) => -sum(shares.map((p) => (p > 0 ? p * Math.log2(p) : 0)));
  const now = candidates.map((candidate) => entropy(result.marginal(candidate)));
  const bits = candidates.map(() => 0);
  for (const { variable, group } of outcomes) {
    const weights = group.map((state) => result.marginal(variable)[state]);
    const total = sum(weights);
    if (total === 0) continue;
    const supposed = group.map((state) => evaluate(supposing(known, [variable, state])));
    candidates.forEach((candidate, n) => {
      const rows = supposed.map((each) => each.marginal(candidate));
      const shares = rows[0].map((_, state) => sum(rows.map((row, k) => weights[k] * row[state])) / total);
      bits[n] += total * (now[n] - entropy(shares));
    });
    yield;
  }
  const rounded = bits.map((each) => Number(each.toFixed(9)));
  const most = Math.max(...rounded);
  return most >= model.limits.worthAsking ? candidates[rounded.indexOf(most)] : undefined;
}

// While a flag is raised, the question is about what is flagged, or else about anything serious.
function* nextQuestion({ known, result, flags, conditions }, skipped) {
  const candidates = model.askable.filter((variable) => known[variable] === UNKNOWN && !skipped.has(variable));
  for (const rows of flags.length ? [flags, model.flags] : [conditions]) {
    const outcomes = outcomesOf(rows, known, { pooled: flags.length > 0 });
    const best = yield* mostInformative(known, result, outcomes, candidates);
    if (best !== undefined) return best;
  }
  return undefined;
}

// Each finding's log₁₀ likelihood ratio for a state, given the other findings.
function supportFor(row, known) {
  const supposed = statesOf(row.variable).map((_, state) => evaluate(supposing(known, [row.variable, state])));
  const logOdds = (logWeightOf) => {
    const logs = supposed.map(logWeightOf);
    return -Math.log10(sum(logs.map((log, state) => (state === row.state ? 0 : Math.exp(log - logs[row.state])))));
  };
  const withAll = logOdds((each) => each.logProbability);
  // A state that is settled without the finding gives NaN: the finding adds nothing.
  return findingsOf(known)
    .map((finding) => ({ finding, support: withAll - logOdds((each) => each.logWithout(finding[0])) || 0 }))
    .sort((a, b) => Math.abs(b.support) - Math.abs(a.support));
}

function* drawnResults(known) {
  const results = [];
  for (let draw = 0; draw < evaluator.drawCount; draw++) {
    results.push(evaluate(known, draw));
    yield;
  }
  return results.filter(isPossible);
}

// Percentiles interpolate linearly. Draws that are all alike have no interval.
function intervalOf(values) {
  const sorted = Float64Array.from(values).sort();
  const last = sorted.length - 1;
  if (!(sorted[last] - sorted[0] > 1e-12 * Math.abs(sorted[last]))) return undefined;
  return model.limits.intervalEnds.map((end) => {
    const below = Math.floor(end * last);
    return sorted[below] + (end * last - below) * (sorted[below + 1] - sorted[below]);
  });
}
