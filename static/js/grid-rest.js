// Filling the rest of a row, with one answer or with the person's earlier scores, and taking that back.
import * as answers from "./answers.js";
import { byKey, markOf, words } from "./grid-cells.js";
import { fill } from "./markup.js";

const done = []; // { row, said, cells, marks }, latest last.
const keysOf = (cells) => cells.map(({ key }) => key);

// The latest of all, or of one row.
export const lastFilled = (row) => done.findLast((each) => !row || each.row === row);

// `among` are the cells that it may fill. A value of null is outside my expertise.
export function fillRow(row, among = row.cells, value = 0) {
  const { keys, keeps } = answers.fillRest(keysOf(among), value);
  const cells = keys.map((key) => byKey.get(key));
  const text = keeps ? words.kept : value === null ? words.passed : words.zeroed;
  const said = fill(text, { cause: row.cause.name, count: cells.length });
  if (cells.length) done.push({ row, said, cells, marks: cells.map(markOf) });
}

// A score that was changed in the meantime stays.
export function undo(filled) {
  done.splice(done.indexOf(filled), 1);
  filled.cells.forEach((cell, index) => markOf(cell) === filled.marks[index] && answers.unfill(cell.key));
}

// Returns how many cells the shortcut would fill.
export function paintShortcut(root, among) {
  const { keys, keeps } = answers.restOf(keysOf(among));
  const label = root.querySelector("[data-zero]");
  const text = keeps || (!keys.length && among.some(({ key }) => answers.earlier(key)?.own)) ? words.keep : fill(label.dataset.zero, { count: keys.length });
  if (label.textContent !== text) label.textContent = text;
  return keys.length;
}

export function paintUndo(root, filled) {
  const said = filled?.said ?? "";
  const status = root.querySelector(".undo [role=status]");
  if (status.textContent !== said) status.textContent = said;
  root.querySelector("[data-undo]").hidden = !filled;
}
