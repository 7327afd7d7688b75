// Patients per state for a ranked answer. The preview must work with no connection, so this
// repeats probabilities/maths/distributions.py, and a browser test holds the two equal.

const FLAT = 80; // The width of a flat distribution.

// Marsaglia (2004), "Evaluating the normal distribution".
function normalBelow(z) {
  if (Math.abs(z) > 8) return z > 0 ? 1 : 0;
  let sum = z;
  for (let term = z, odd = 3; Math.abs(term) > 1e-17; odd += 2) {
    term *= (z * z) / odd;
    sum += term;
  }
  return 0.5 + (sum * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

function truncatedBelow(mode, sd) {
  const [start, end] = [0, 100].map((edge) => normalBelow((edge - mode) / sd));
  return (point) => (normalBelow((point - mode) / sd) - start) / (end - start);
}

function solve(rising, target, low, high) {
  for (let step = 0; step < 36; step++) {
    const middle = (low + high) / 2;
    if (rising(middle) < target) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

function patientsPerState(mode, width, states) {
  if (width >= FLAT - 5e-10) return Array(states).fill(100 / states);
  const widthAt = (sd) => {
    const below = truncatedBelow(mode, sd);
    return solve(below, 0.9, 0, 100) - solve(below, 0.1, 0, 100);
  };
  const below = truncatedBelow(mode, solve(widthAt, width, 0.1, 1000));
  const edge = (state) => below((100 * state) / states);
  return Array.from({ length: states }, (_, state) => 100 * Math.max(0, edge(state + 1) - edge(state)));
}

export function patientsFor(range, { cuts, states }) {
  const [mode, low, high] = range.map((value) => onScale(value, cuts));
  return patientsPerState(mode, Math.abs(high - low), states.length);
}

// From a variable's own unit to 0–100. The cut-points may run either way.
export function onScale(value, cuts) {
  const part = (state) => (value - cuts[state]) / (cuts[state + 1] - cuts[state]);
  const state = cuts.findIndex((_, index) => part(index) <= 1);
  return (100 * (state + part(state))) / (cuts.length - 1);
}
