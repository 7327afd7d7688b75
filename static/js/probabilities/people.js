// A picture of 100 people, or of dots in a study of other cases.
// The numbers beside it say the same, so a screen reader skips it.
import { element } from "../markup.js";

// Light and dark alternate, so that neighbours differ without colour vision too.
const SHADES = ["#e0a030", "#0b6580", "#c2527f", "#17252c", "#6fb7d0", "#17623a", "#8a6fc0"];
const shade = (group) => SHADES[group % SHADES.length];

export function swatch(group) {
  const made = element("i", { className: "swatch" });
  made.style.color = shade(group);
  return made;
}

export function people() {
  const crowd = Array.from({ length: 100 }, () => element("i"));
  const node = element("div", { className: "people", ariaHidden: true }, ...crowd);

  // Patients per group. Returns how many of each it drew: rounding the running total keeps 100.
  function show(counts) {
    let total = 0;
    const ends = counts.map((count) => Math.round((total += count ?? 0)));
    crowd.forEach((person, place) => {
      const group = ends.findIndex((end) => place < end);
      person.style.color = group < 0 ? "" : shade(group);
    });
    return ends.map((end, group) => end - (ends[group - 1] ?? 0));
  }
  return { node, show };
}
