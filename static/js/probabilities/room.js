// A workshop's ballot on one question: a lowest, a highest and a best figure.
import { frequency, isUnreadable, readNumber, readShare, say, tidy, whyUnreadable, written } from "../figures/text.js";

export const card = document.getElementById("figures");
export const problem = card.querySelector(".problem");
export const reason = card.querySelector("textarea");
// `state` is the one whose limits are asked, or null where they are of a most likely value.
const { state, states, min, max } = JSON.parse(document.getElementById("figure-form").textContent);
const boxes = [...card.querySelectorAll("[data-box]")];
const ticks = [...card.querySelectorAll("[data-instead]")];
const isRange = state === null;
const read = isRange ? readNumber : readShare;
const places = [...Array(states).keys()];

// Gives { value }, where null is "outside my expertise", or else { fault }.
export function ballot() {
  const instead = ticks.find((tick) => tick.checked)?.dataset.instead;
  if (instead) return { value: instead === "never" ? { never: true } : null };
  const figures = Object.fromEntries(boxes.map((box) => [box.dataset.box, read(box.value)]));
  const all = Object.values(figures);
  const unreadable = all.find(isUnreadable);
  if (unreadable) return { fault: whyUnreadable(unreadable, isRange ? "adviseNumber" : "adviseShare") };
  if (all.some((figure) => figure !== null && (figure < min || figure > max))) return { fault: say("outOfBounds", { min, max }) };
  if (all.includes(null)) return { fault: say("incomplete") };
  const { lowest, highest, best, low, high } = figures;
  if (best < lowest || best > highest) return { fault: say("disordered") };
  if (isRange) {
    if (best < low || best > high) return { fault: say("outOfReach") };
    return { value: { range: [best, low, high], lowest: [lowest], highest: [highest] } };
  }
  const shares = places.map((place) => (place === state ? best : (figures[place] ?? tidy(100 - best))));
  const total = tidy(shares.reduce((sum, share) => sum + share));
  if (Math.abs(total - 100) > 1) return { fault: say("wrongTotal", { total }) };
  const beside = (limit) => places.map((place) => (place === state ? limit : null));
  return { value: { shares, lowest: beside(lowest), highest: beside(highest) } };
}

export function fill({ status, value, comment }) {
  const place = state ?? 0;
  const [best, low, high] = value?.range ?? [value?.shares?.[place]];
  const figures = { ...value?.shares, best, low, high, lowest: value?.lowest?.[place], highest: value?.highest?.[place] };
  for (const box of boxes) box.value = written(figures[box.dataset.box]) ?? "";
  const instead = value?.never ? "never" : status === "outside_expertise" && "outside";
  for (const tick of ticks) tick.checked = tick.dataset.instead === instead;
  reason.value = comment ?? "";
  echo();
}

// Says each share back in words, so that 0.1 is not taken for 1 in 10.
function echo() {
  for (const box of boxes) {
    const share = read(box.value);
    const isShare = !isRange && typeof share === "number" && share >= 0 && share <= 100;
    box.nextElementSibling.textContent = isShare ? frequency(share) : "";
    box.disabled = ticks.some((tick) => tick.checked);
  }
}

card.addEventListener("input", ({ target }) => {
  if (ticks.includes(target)) for (const tick of ticks) tick.checked &&= tick === target;
  echo();
});
card.form.addEventListener("reset", () => fill({}));
