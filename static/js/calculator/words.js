// Sentences and numbers in the page's language, and elements that hold them as text.

const words = embedded("words");
const language = document.documentElement.lang;
const say = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

const collator = new Intl.Collator(language);

// Making a format is slow, so each is kept.
const numberFormats = new Map();
function numberText(value, options = { maximumSignificantDigits: 6 }) {
  const key = JSON.stringify(options);
  if (!numberFormats.has(key)) numberFormats.set(key, new Intl.NumberFormat(language, options));
  return numberFormats.get(key).format(value);
}

const RAREST = 1e-6;
const SMALL = 0.0095; // Below this, a figure is given as "1 in N".
const NEARLY_ALL = 0.995;
const oneIn = (p) => Number((1 / p).toPrecision(2));
const asShown = (p) => (p < SMALL ? 1 / oneIn(p) : Math.round(100 * p) / 100);

function frequencyText(p) {
  if (p < RAREST) return words.rarest;
  if (p < SMALL) return say("oneIn", { count: numberText(oneIn(p)) });
  if (p >= NEARLY_ALL) return words.commonest;
  return say("inHundred", { share: Math.round(100 * p) });
}

function chanceText(p) {
  if (p <= 0) return words.ruledOut;
  return p >= 1 ? words.certain : frequencyText(p);
}

function rangeText(low, high) {
  return say("interval", { range: low === high ? high : say("range", { low, high }) });
}

function intervalText([low, high]) {
  const ends = [frequencyText(low), frequencyText(high)];
  if (ends[0] !== ends[1] && low >= SMALL && high < NEARLY_ALL) ends[0] = Math.round(100 * low);
  return rangeText(...ends);
}

function benefitText(difference) {
  const points = Math.round(100 * difference);
  return points === 0 ? words.same : say(points > 0 ? "more" : "fewer", { count: Math.abs(points) });
}

// With enough decimal places that rounding does not carry the score across a cut-off.
function scoreText(score) {
  let places = 2;
  while (places < 12 && stepOf(Number(score.toFixed(places))) !== stepOf(score)) places++;
  return numberText(score, { minimumFractionDigits: places, maximumFractionDigits: places });
}

function flagText(flag, p) {
  const limit = numberText(flag.threshold, { style: "percent", maximumSignificantDigits: 6 });
  return say(asShown(p) > flag.threshold ? "flag" : "flagJustOver", { name: flag.label, chance: chanceText(p), limit });
}

const findingText = ([variable, state]) => `${nameOf(variable)}: ${model.variables[variable].labels[state]}`;
const listFormat = new Intl.ListFormat(language);
const listText = (texts) => listFormat.format(texts.map((text) => say("quoted", { text })));

function conflictText(known) {
  const conflict = evaluator.conflict(byName(known)).map((finding) => finding.join(": "));
  return say(conflict.length > 1 ? "impossibleTogether" : "impossible", { findings: listText(conflict) });
}

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}
