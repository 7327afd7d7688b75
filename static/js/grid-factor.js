// One factor at a time, for a narrow screen: a card for each link in its row.
import { markPlace } from "./answers.js";
import {
  afterChanges, byKey, changeLayout, element, grids, isHidden, isShownWhole, labelOf, leftIn, mark, markOf,
  rows, sentence,
} from "./grid-cells.js";
import { pictureOf } from "./grid-neighbours.js";
import { reasonsFor } from "./grid-reasons.js";
import { fillRow, lastFilled, paintShortcut, paintUndo, undo } from "./grid-rest.js";
import { commentBox, earlierBox } from "./item-extras.js";

export const root = document.getElementById("one-factor");
const picker = document.getElementById("factor");
const heading = root.querySelector("h2");
const template = document.getElementById("link-card").content.firstElementChild;
const cards = new Map();
export let current = null;

picker.append(...grids.map((grid) => {
  const group = Object.assign(element("optgroup"), { label: grid.title });
  group.append(...grid.rows.map(() => element("option")));
  return group;
}));

export function show(cell, focus = true) {
  if (isShownWhole(cell)) return changeLayout(cell, focus);
  const { row } = (current = cell);
  const caption = Object.assign(element("span", row.grid.title), { className: "caption" });
  heading.replaceChildren(caption, " ", row.cause.name);
  document.getElementById("factor-note").textContent = row.cause.note;
  cards.clear();
  document.getElementById("factor-links").replaceChildren(...row.cells.map(cardFor));
  picker.selectedIndex = rows.indexOf(row);
  for (const button of root.querySelectorAll("[data-step]")) button.hidden = !stepTo(button);
  paint();
  if (!focus) return;
  markPlace(cell.key);
  const isFirst = cell === row.cells[0];
  (isFirst ? heading : (cards.get(cell).querySelector(":checked") ?? cards.get(cell).querySelector("input"))).focus({ preventScroll: true });
  (isFirst ? heading : cards.get(cell)).scrollIntoView();
}

function cardFor(cell) {
  const card = template.cloneNode(true);
  card.querySelector("legend").append(...sentence(cell));
  card.querySelector(".hint").textContent = cell.effect.note;
  const listed = cell.row.grid.listed?.[cell.key];
  if (listed) {
    const proposer = listed.proposer && Object.assign(element("p", listed.proposer), { className: "hint" });
    card.querySelector(".choices").before(pictureOf(listed, cell.row.grid.listed), proposer);
  } else card.querySelector(".other-way").remove();
  for (const input of card.querySelectorAll("input")) input.name = cell.key;
  card.querySelector(".choices").before(...reasonsFor(cell), earlierBox(cell.key));
  card.append(commentBox(cell.key, labelOf(cell)));
  cards.set(cell, card);
  return card;
}

function paint() {
  for (const [cell, card] of cards) {
    for (const input of card.querySelectorAll("input")) input.checked = input.value === markOf(cell);
    card.querySelector("[data-elsewhere]").hidden = !isHidden(cell);
  }
  rows.forEach((row, index) => {
    picker.options[index].text = `${row.cause.name} (${leftIn(row.cells)})`;
  });
  root.querySelector("[data-rest]").disabled = !paintShortcut(root, current.row);
  paintUndo(root, lastFilled(current.row));
}

const stepTo = (button) => rows[rows.indexOf(current.row) + Number(button.dataset.step)];

// Each factor has an entry in the browser's history, so that Back goes to the one before.
function turnTo(row, focus) {
  history.replaceState({ key: current.key }, "");
  history.pushState({ key: row.cells[0].key }, "");
  show(row.cells[0], focus);
  markPlace(row.cells[0].key);
}

root.addEventListener("change", ({ target }) => {
  if (target === picker) turnTo(rows[picker.selectedIndex], false);
  else if (target.type === "radio") mark((current = byKey.get(target.name)), target.value);
});

root.addEventListener("click", ({ target }) => {
  if (target.matches("[data-step]")) turnTo(stepTo(target));
  if (target.matches("[data-rest]")) {
    fillRow(current.row);
    if (!paintShortcut(root, current.row)) document.querySelector('[data-step="1"]:not([hidden]), .finish a').focus();
  }
  if (target.matches("[data-undo]")) {
    undo(lastFilled(current.row));
    paint();
    root.querySelector("[data-rest]").focus();
  }
});

afterChanges(() => current && paint());
