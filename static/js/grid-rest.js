// Filling the rest of a row, with 0 or with the person's earlier scores, and taking that back.
import * as answers from "./answers.js";
import { byKey, fill, markOf, words } from "./grid-cells.js";

const done = []; // { row, keeps, cells, marks }, latest last.
const keysIn = (row) => row.cells.map(({ key }) => key);

// The latest of all, or of one row.
export const lastFilled = (row) => done.findLast((each) => !row || each.row === row);

export function fillRow(row) {
  const { keys, keeps } = answers.fillRest(keysIn(row), 0);
  const cells = keys.map((key) => byKey.get(key));
  if (cells.length) done.push({ row, keeps, cells, marks: cells.map(markOf) });
}

// A score that was changed in the meantime stays.
export function undo(filled) {
  done.splice(done.indexOf(filled), 1);
  filled.cells.forEach((cell, index) => markOf(cell) === filled.marks[index] && answers.unfill(cell.key));
}

// Returns how many cells the shortcut would fill.
export function paintShortcut(root, row) {
  const { keys, keeps } = answers.restOf(keysIn(row));
  const label = root.querySelector("[data-zero]");
  const text = keeps || (!keys.length && row.cells.some(({ key }) => answers.earlier(key)?.own)) ? words.keep : label.dataset.zero;
  if (label.textContent !== text) label.textContent = text;
  return keys.length;
}

export function paintUndo(root, filled) {
  const facts = filled && { cause: filled.row.cause.name, count: filled.cells.length };
  const said = filled ? fill(filled.keeps ? words.kept : words.zeroed, facts) : "";
  const status = root.querySelector(".undo [role=status]");
  if (status.textContent !== said) status.textContent = said;
  root.querySelector("[data-undo]").hidden = !filled;
}
