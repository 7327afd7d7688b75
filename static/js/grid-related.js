// The first step on a narrow screen: a chip for each link in a row, to tap those that are related.
// A tap is not an answer. It stays on this device until the link has a score.
import * as answers from "./answers.js";
import { inWords, isHidden, mark, markOf } from "./grid-cells.js";
import { reasonsFor } from "./grid-reasons.js";
import { element } from "./markup.js";

const template = document.getElementById("link-chip").content.firstElementChild;
const undone = new Map(); // By cell, the mark that the last tap took away, which the next puts back.

// A proposed link, and one with figures from an earlier round, has to be read: it is always a card.
export const hasChip = (cell) => !cell.row.grid.listed && !answers.earlier(cell.key);

export function isRelated(cell) {
  const typed = markOf(cell);
  return typed ? typed !== "0" : Boolean(answers.drafts.get(cell.key));
}

export function relate(cell, related) {
  const back = undone.get(cell) ?? "";
  undone.set(cell, markOf(cell));
  if (related) answers.drafts.set(cell.key, true);
  else answers.drafts.remove(cell.key);
  mark(cell, related === (back === "0") ? "" : back);
  answers.markPlace(cell.key);
}

export const detailsOf = (cell) => [...(cell.effect.note ? [element("p", {}, cell.effect.note)] : []), ...reasonsFor(cell)];

export function chipFor(cell) {
  const chip = template.cloneNode(true);
  chip.querySelector("input").value = cell.key;
  chip.querySelector("[data-name]").textContent = cell.effect.name;
  chip.querySelector(".hint").append(...detailsOf(cell));
  return chip;
}

export function paintChip(chip, cell) {
  const typed = markOf(cell);
  const input = chip.querySelector("input");
  input.checked = isRelated(cell);
  input.title = inWords(cell);
  chip.querySelector("b").textContent = isHidden(cell) ? "•" : typed.toUpperCase() || (input.checked ? "✓" : "");
}
