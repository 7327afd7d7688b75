// A whole grid at a time, scored with digits and arrow keys, or with the buttons beside it.
import { markPlace } from "./answers.js";
import {
  afterChanges, blanks, byKey, cells, changeLayout, grids, inWords, isHidden, isShownWhole,
  labelOf, leftIn, mark, markOf, namesOf, rows, sentence, words,
} from "./grid-cells.js";
import { reasonsFor } from "./grid-reasons.js";
import { fillRow, lastFilled, paintShortcut, paintUndo, undo } from "./grid-rest.js";
import { commentBox, earlierBox } from "./item-extras.js";
import { element, fill } from "./markup.js";

export const root = document.getElementById("whole-grid");
const table = root.querySelector("table");
const refusal = document.getElementById("refusal");
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const squares = new Map();
export let current = null;
let rowInHand = null; // What R acts on: the row just scored, even if that score moved on to the next.

const cellsOf = (grid) => grid.rows.flatMap((row) => row.cells);
const tabs = grids.map((grid) => {
  const tab = element("button", {}, grid.title);
  tab.className = "secondary";
  tab.append(" ", element("small"));
  tab.onclick = () => show(blanks(cellsOf(grid))[0] ?? grid.rows[0].cells[0]);
  return tab;
});
document.getElementById("grid-tabs").append(...tabs);

export function show(cell, focus = true) {
  if (!isShownWhole(cell)) return changeLayout(cell, focus);
  if (cell.row.grid !== current?.row.grid) build(cell.row.grid);
  else squares.get(current).tabIndex = -1;
  current = cell;
  rowInHand = cell.row;
  const square = squares.get(cell);
  square.tabIndex = 0;
  for (const heading of table.querySelectorAll(".current")) heading.classList.remove("current");
  const [top, side] = [table.rows[0].cells[cell.column + 1], square.parentNode.cells[0]];
  for (const heading of [top, side]) heading.classList.add("current");
  root.querySelector(".sentence").replaceChildren(...sentence(cell));
  const noted = [cell.row.cause, cell.effect].filter(({ note }) => note);
  root.querySelector(".notes").textContent = noted.map((v) => `${v.name}: ${v.note}`).join("\n");
  document.getElementById("link-earlier").replaceChildren(earlierBox(cell.key));
  document.getElementById("link-why").replaceChildren(...reasonsFor(cell));
  document.getElementById("link-comment").replaceChildren(commentBox(cell.key, labelOf(cell)));
  refusal.hidden = true;
  paintControls();
  if (!focus) return;
  markPlace(cell.key);
  // Without the padding, a square would scroll to a place under the fixed headings.
  table.parentNode.style.scrollPadding = `${top.offsetHeight}px 0 0 ${side.offsetWidth}px`;
  square.focus({ preventScroll: true });
  square.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function build(grid) {
  squares.clear();
  table.replaceChildren();
  table.ariaLabel = grid.title;
  const heading = ({ name }, scope) => {
    const th = element("th", { scope });
    th.append(element("span", {}, name));
    return th;
  };
  table.createTHead().insertRow().append(element("td"), ...grid.effects.map((e) => heading(e, "col")));
  const body = table.createTBody();
  for (const row of grid.rows) body.insertRow().append(heading(row.cause, "row"), ...row.all.map(squareFor));
}

function squareFor(cell) {
  const square = element("td");
  if (cell.absent) return Object.assign(square, { ariaDisabled: "true" });
  if (!cell.asked) return Object.assign(square, { ariaDisabled: "true", title: words.fixed });
  square.tabIndex = -1;
  square.dataset.key = cell.key;
  squares.set(cell, square);
  paint(cell);
  return square;
}

function paint(cell) {
  const [square, typed] = [squares.get(cell), markOf(cell)];
  square.textContent = isHidden(cell) ? "•" : typed.toUpperCase();
  square.className = /\d/.test(typed) ? `shade-${typed}` : "";
  square.ariaLabel = `${labelOf(cell)}: ${inWords(cell)}`;
}

function paintControls() {
  grids.forEach((grid, index) => {
    tabs[index].ariaPressed = grid === current.row.grid;
    tabs[index].lastChild.textContent = leftIn(cellsOf(grid));
  });
  for (const button of root.querySelectorAll("[data-answer]")) {
    button.ariaPressed = button.dataset.answer === markOf(current);
  }
  paintShortcut(root, rowInHand.cells);
  paintUndo(root, lastFilled());
}

function answer(typed) {
  const { row } = current;
  mark(current, typed);
  show(cells[cells.indexOf(current) + 1] ?? current);
  rowInHand = row;
  paintControls();
}

function finishRow(row) {
  fillRow(row);
  show(blanks(row.cells)[0] ?? rows[rows.indexOf(row) + 1]?.cells[0] ?? current);
}

function takeBack() {
  const filled = lastFilled();
  if (!filled) return;
  undo(filled);
  show(filled.cells[0]);
}

function comment() {
  root.querySelector(".comment-box").open = true;
  root.querySelector("textarea").focus();
}

function move([down, across]) {
  const { rows: lines } = current.row.grid;
  let [line, column, next] = [lines.indexOf(current.row), current.column];
  do next = lines[(line += down)]?.all[(column += across)];
  while (next && !next.asked);
  if (next) show(next);
}

table.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const typed = event.key.toLowerCase();
  if (event.key in ARROWS) move(ARROWS[event.key]);
  else if (/^[0-3xru]$/.test(typed) && event.repeat); // A key held down would score links unread.
  else if (/^[0-3x]$/.test(typed)) answer(typed);
  else if (typed === "r") finishRow(rowInHand);
  else if (typed === "u") takeBack();
  else if (typed === "c") comment();
  else if (typed === "delete" || typed === "backspace") mark(current, "");
  else if (typed === "home" || typed === "end") show(current.row.cells.at(typed === "home" ? 0 : -1));
  else if (/^\d$/.test(typed)) {
    refusal.textContent = fill(words.refused, { ...namesOf(current), typed });
    refusal.hidden = false;
  } else return;
  event.preventDefault();
});

root.addEventListener("click", ({ target, detail }) => {
  const pressed = target.closest("[data-key], [data-answer], [data-rest], [data-undo]")?.dataset;
  if (pressed?.key) show(byKey.get(pressed.key));
  else if (pressed?.answer) answer(pressed.answer);
  else if (pressed && "undo" in pressed) takeBack();
  else if (pressed && detail < 2) finishRow(rowInHand); // A double click would reach the next row.
});

root.addEventListener("keyup", ({ key }) => key === "Escape" && show(current));

afterChanges((changed) => {
  changed.filter((cell) => squares.has(cell)).forEach(paint);
  if (current) paintControls();
});
