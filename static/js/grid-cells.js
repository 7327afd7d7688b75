// The cells of a round's grids, and this person's answers to them.
// A mark is how an answer is typed: "0" to "3", "reversed", "x" for outside my expertise, or "" for none.
import * as answers from "./answers.js";
import { element, fill } from "./markup.js";

export const words = document.getElementById("scoring").dataset;

export const grids = JSON.parse(document.getElementById("grids").textContent);
for (const grid of grids) {
  grid.rows = grid.causes.map((cause) => {
    const row = { grid, cause };
    row.all = grid.effects.map((effect, column) => ({
      key: `${cause.key}_${effect.key}`,
      asked: cause.asked[column] === "1",
      absent: cause.asked[column] === "-",
      row,
      column,
      effect,
    }));
    row.cells = row.all.filter((cell) => cell.asked);
    return row;
  });
}
export const rows = grids.flatMap((grid) => grid.rows);
export const cells = rows.flatMap((row) => row.cells);
export const byKey = new Map(cells.map((cell) => [cell.key, cell]));

// A wide screen shows a grid whole. Proposed links are always cards.
export const wide = matchMedia("(min-width: 56rem)");
export const isShownWhole = (cell) => wide.matches && !cell.row.grid.listed;
export const changeLayout = (cell, focus) => dispatchEvent(new CustomEvent("grid-layout", { detail: { cell, focus } }));

export const blanks = (some) => some.filter((cell) => !answers.isSettled(cell.key));
export const isHidden = (cell) => answers.isSettled(cell.key) && markOf(cell) === "";

export function markOf(cell) {
  const { status, value } = answers.get(cell.key);
  return { answered: String(value), outside_expertise: "x", blank: "" }[status];
}

export const inWords = (cell) =>
  isHidden(cell) ? words.hidden : ({ "": words.blank, x: words.outside }[markOf(cell)] ?? markOf(cell));

export function mark(cell, typed) {
  if (typed === markOf(cell)) return;
  if (typed === "") answers.clear(cell.key);
  else if (typed === "x") answers.saveOutsideExpertise(cell.key);
  else answers.save(cell.key, typed === "reversed" ? typed : Number(typed));
}

export function leftIn(some) {
  const count = blanks(some).length;
  return count ? fill(words.left, { count }) : words.done;
}

export const namesOf = (cell) => ({ cause: cell.row.cause.name, effect: cell.effect.name });

export const labelOf = (cell) => `${cell.row.cause.name} → ${cell.effect.name}`;

// The cell as a question, with the names in bold.
export function sentence(cell, text = cell.effect.treatment ? words.treatmentSentence : words.sentence) {
  const parts = text.split(/\{(\w+)\}/);
  return parts.map((part, index) => (index % 2 ? element("b", {}, namesOf(cell)[part]) : part));
}

// Calls the listener once for a whole row of changes.
export function afterChanges(listener) {
  const changed = new Set();
  answers.onChange((key) => {
    if (!byKey.has(key)) return;
    if (!changed.size) {
      queueMicrotask(() => {
        listener([...changed]);
        changed.clear();
      });
    }
    changed.add(byKey.get(key));
  });
}
