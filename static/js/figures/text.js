// Figures as people type and read them. probabilities/files/paper.py reads the same forms from
// paper, probabilities/wording.py words them alike, and a browser test holds them equal.
const words = Object.assign({}, ...[...document.querySelectorAll("[data-page-words]")].map(({ dataset }) => ({ ...dataset })));

const format = (options) => new Intl.NumberFormat(document.documentElement.lang, options).format;
const decimal = format({ maximumFractionDigits: 10, useGrouping: false });
const grouped = format({ useGrouping: true });
export const hasDecimalComma = decimal(0.5).includes(",");

// A number in the page's language, in a form that can be typed back. Text stays as it is.
export const written = (figure) => (typeof figure === "number" ? decimal(figure || 0) : figure);

export const say = (name, facts = {}) => words[name].replace(/{(\w+)}/g, (_, fact) => written(facts[fact]));

const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?$/i;
// With the mark that the page's language puts between thousands, this may be a thousand or one.
const AMBIGUOUS = hasDecimalComma ? /^[+-]?[1-9]\d{0,2}\.\d{3}$/ : /^[+-]?[1-9]\d{0,2},\d{3}$/;
const COUNT = /^[1-9](\d{0,8}|\d{0,2}([,. '’]\d{3}){1,2})$/;
const RATIO = new RegExp(`^(.+?) ?(?:${words.joiners}|in|/|⁄) ?(\\d.*)$`, "i");

// Ten decimals keep every "1 in N" apart up to 100,000, and hide floating point's crumbs.
export const tidy = (number) => Number(number.toFixed(10));

// Each reader returns a number, null for a blank, or the text itself if it cannot be read.
export const isUnreadable = (figure) => typeof figure === "string";

const reader = (parse) => (typed) => {
  const text = typed.replace(/\s+/g, " ").trim().replace("−", "-");
  if (!text) return null;
  const number = parse(text);
  return Number.isFinite(number) ? number : typed;
};
const numberIn = (text) => (NUMBER.test(text) && !AMBIGUOUS.test(text) ? Number(text.replace(",", ".")) : NaN);
const countIn = (text) => (COUNT.test(text) ? Number(text.replace(/\D/g, "")) : NaN);

export const readNumber = reader(numberIn);

// Patients out of 100: "5", "0,5", "5%", "1/1000" or "1 in 75,000".
export const readShare = reader((text) => {
  const ratio = text.match(RATIO);
  return ratio ? tidy((100 * numberIn(ratio[1])) / countIn(ratio[2])) : numberIn(text.replace(/ ?%$/, ""));
});

// The N of "1 in N", with or without the "1 in".
export const readOneIn = reader((text) => {
  const ratio = text.match(RATIO);
  return countIn(ratio?.[1] === "1" ? ratio[2] : text);
});

// `advice` names the words that say what the box takes.
export function whyUnreadable(typed, advice) {
  const text = typed.trim();
  const leaveOut = hasDecimalComma ? "advisePoint" : "adviseComma";
  return `${say("unreadable", { text })} ${say(AMBIGUOUS.test(text) ? leaveOut : advice)}`;
}

// The N of "1 in N". A share kept to six decimals stands for the roundest N that gives it.
export function oneIn(share) {
  const rounded = [1, 2, 3, 4].map((digits) => Number((100 / share).toPrecision(digits)));
  return Math.round(rounded.find((count) => Math.abs((100 / count).toFixed(6) - share) < 1e-11) ?? 100 / share);
}

// A share of 100 in words. A bare 0 or 100 is a bound.
export function frequency(share) {
  if (share === 0) return say("hardlyAny");
  if (share === 100) return say("nearlyAll");
  if (share < 1) return say("oneInCount", { count: grouped(oneIn(share)) });
  if (share > 99) return say("allBut", { frequency: frequency(tidy(100 - share)) });
  return say("inHundred", { share: Math.round(10 * share) / 10 });
}
