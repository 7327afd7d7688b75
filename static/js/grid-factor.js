// One factor at a time, for a narrow screen: chips to pick the related links, and a card to score each.
import { get, markPlace, restOf } from "./answers.js";
import {
  afterChanges, blanks, byKey, changeLayout, grids, isHidden, isShownWhole, labelOf, leftIn, mark,
  markOf, rows, sentence, words,
} from "./grid-cells.js";
import { pictureOf } from "./grid-neighbours.js";
import { reasonsFor } from "./grid-reasons.js";
import { chipFor, detailsOf, hasChip, isRelated, paintChip, relate } from "./grid-related.js";
import { fillRow, lastFilled, paintShortcut, paintUndo, undo } from "./grid-rest.js";
import { commentBox, earlierBox } from "./item-extras.js";
import { element } from "./markup.js";

export const root = document.getElementById("one-factor");
const picker = document.getElementById("factor");
const heading = root.querySelector("h2");
const related = document.getElementById("related");
const [rest, pass, next] = ["[data-rest]", "[data-pass]", '[data-step="1"]'].map((each) => root.querySelector(each));
const template = document.getElementById("link-card").content.firstElementChild;
const chips = new Map();
const cards = new Map();
export let current = null;

picker.append(...grids.map((grid) => {
  const group = element("optgroup", { label: grid.title });
  group.append(...grid.rows.map(() => element("option")));
  return group;
}));

export function show(cell, focus = true) {
  if (isShownWhole(cell)) return changeLayout(cell, focus);
  const { row } = (current = cell);
  const picked = row.cells.filter(hasChip);
  const question = cell.effect.treatment ? words.treatmentPick : words.pick;
  const caption = element("span", { className: "caption" }, row.grid.title);
  heading.replaceChildren(...(picked.length ? sentence(cell, question) : [caption, " ", element("b", {}, row.cause.name)]));
  document.getElementById("factor-note").textContent = row.cause.note;
  document.getElementById("effect-of").replaceChildren(...sentence(cell, words.effectOf));
  root.classList.toggle("under-way", row !== rows[0]);
  related.hidden = !picked.length;
  chips.clear();
  cards.clear();
  for (const each of picked) chips.set(each, chipFor(each));
  for (const each of row.cells) cards.set(each, cardFor(each));
  related.querySelector(".chips").replaceChildren(...chips.values());
  document.getElementById("factor-links").replaceChildren(...cards.values());
  picker.selectedIndex = rows.indexOf(row);
  for (const button of root.querySelectorAll("[data-step]")) button.hidden = !stepTo(button);
  paint();
  if (!focus) return;
  markPlace(cell.key);
  const isFirst = cell === row.cells[0];
  const box = (cards.get(cell).hidden ? chips : cards).get(cell);
  (isFirst ? heading : (box.querySelector(":checked") ?? box.querySelector("input"))).focus({ preventScroll: true });
  (isFirst ? root : box).scrollIntoView();
}

function cardFor(cell) {
  const card = template.cloneNode(true);
  const [legend, choices] = [card.querySelector("legend"), card.querySelector(".choices")];
  const listed = cell.row.grid.listed?.[cell.key];
  legend.append(...sentence(cell));
  if (hasChip(cell)) {
    card.classList.add("brief");
    legend.className = "visually-hidden";
    choices.before(nameOf(cell));
  } else {
    const hint = (text) => (text ? element("p", { className: "hint" }, text) : "");
    const proposed = listed ? [pictureOf(listed, cell.row.grid.listed), hint(listed.proposer)] : [];
    choices.before(hint(cell.effect.note), ...proposed, ...reasonsFor(cell), earlierBox(cell.key));
  }
  if (!listed) card.querySelector(".other-way").remove();
  for (const input of card.querySelectorAll("input")) input.name = cell.key;
  card.append(commentBox(cell.key, labelOf(cell)));
  return card;
}

// It opens to show the definition and the team's reasons, where there are any.
function nameOf(cell) {
  const details = detailsOf(cell);
  const box = element(details.length ? "details" : "p", { className: "name" });
  box.append(element(details.length ? "summary" : "span", {}, cell.effect.name), ...details);
  return box;
}

// A link that was tapped as related waits for its own score.
const others = () => current.row.cells.filter((cell) => !hasChip(cell) || !isRelated(cell));

function paint() {
  const { row } = current;
  for (const [cell, chip] of chips) paintChip(chip, cell);
  for (const [cell, card] of cards) {
    for (const input of card.querySelectorAll("input")) input.checked = input.value === markOf(cell);
    card.querySelector("[data-elsewhere]").hidden = !isHidden(cell);
    // A card that has just been given 0 stays, so that nothing moves under the finger.
    const isInUse = !card.hidden && (card.dataset.scored || card.matches(":focus-within"));
    card.hidden = hasChip(cell) && !isRelated(cell) && !get(cell.key).comment && !isInUse;
  }
  const hasCards = [...cards.values()].some((card) => !card.hidden);
  document.getElementById("to-score").hidden = !hasCards;
  document.getElementById("how-to-pick").hidden = hasCards || !blanks(row.cells).length;
  rows.forEach((each, index) => {
    picker.options[index].text = `${each.cause.name} (${leftIn(each.cells)})`;
  });
  rest.hidden = !paintShortcut(root, others());
  pass.disabled = rest.hidden || restOf(others().map(({ key }) => key)).keeps;
  rest.classList.toggle("secondary", !hasCards || !chips.size); // Nothing urges a shortcut before any thought.
  next.classList.toggle("secondary", blanks(row.cells).length > 0);
  paintUndo(root, lastFilled(row));
}

function finishRow(value) {
  fillRow(current.row, others(), value);
  paint();
  const unscored = blanks(current.row.cells).find((cell) => !cards.get(cell).hidden);
  const onward = next.hidden ? document.querySelector(".finish a") : next;
  if (rest.hidden) (cards.get(unscored)?.querySelector("input") ?? onward).focus();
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
  else if (target.type === "radio") {
    current = byKey.get(target.name);
    cards.get(current).dataset.scored = true;
    mark(current, target.value);
  } else if (target.type === "checkbox") {
    current = byKey.get(target.value);
    delete cards.get(current).dataset.scored;
    relate(current, target.checked);
    paint();
  }
});

root.addEventListener("click", ({ target, detail }) => {
  if (target.matches("[data-step]")) turnTo(stepTo(target));
  else if (target.matches("[data-define]")) target.ariaExpanded = related.classList.toggle("defined");
  else if (detail > 1); // The second of a double tap would land on what the first one brought up.
  else if (target === rest || target === pass) finishRow(target === rest ? 0 : null);
  else if (target.matches("[data-undo]")) {
    undo(lastFilled(current.row));
    paint();
    rest.focus();
  }
});

// The meanings of the scores stay in view under the bar, which is taller while there is no connection.
const bar = document.getElementById("save-bar");
new ResizeObserver(() => root.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);

afterChanges(() => current && paint());
