// Step 2: ordering each list, by button, arrow key or drag.
import * as answers from "./answers.js";
import { commentBox, earlierBox } from "./item-extras.js";
import { fill } from "./markup.js";
import { listOf, orderKey, stayAt } from "./variables-lists.js";

const step = document.getElementById("rank");
const sections = [...step.querySelectorAll(".ranking")];
const agreed = [...step.querySelectorAll(".sort-item")];
const KEYS = { ArrowUp: "up", ArrowDown: "down", Home: "top", End: "bottom" };
const EDGE = 70; // Dragging within this many pixels of the screen's edge scrolls the page.
const keysIn = (list) => [...list.children].map((row) => row.dataset.key);

function rowFor({ key, name, question, unit }) {
  const row = document.getElementById("ranked").content.firstElementChild.cloneNode(true);
  row.dataset.key = key;
  row.id = `rank:${key}`;
  row.querySelector("strong").textContent = name;
  row.querySelector(".hint").textContent = unit ? `${question} (${unit})` : question;
  for (const button of row.querySelectorAll("button")) {
    button.setAttribute("aria-label", fill(button.dataset.text, { name }));
  }
  return row;
}

function draw(section) {
  const { variables, confirmed } = listOf(section.dataset.category);
  const list = section.querySelector("ol");
  if (String(keysIn(list)) !== String(variables.map(({ key }) => key))) list.replaceChildren(...variables.map(rowFor));
  for (const button of list.querySelectorAll("button")) {
    const end = button.dataset.move === "down" ? list.lastElementChild : list.firstElementChild;
    button.setAttribute("aria-disabled", end.contains(button));
  }
  section.querySelector(".empty").hidden = variables.length > 0;
  const confirm = section.querySelector(".confirm");
  confirm.hidden = variables.length < 2;
  confirm.textContent = confirm.dataset[confirmed ? "done" : "ask"];
  confirm.setAttribute("aria-pressed", confirmed);
}

function drawAll() {
  sections.forEach(draw);
  for (const card of agreed) card.querySelector("input").checked = answers.get(card.id).status === "outside_expertise";
}

function addExtras(section) {
  const last = section.querySelector(".last-time");
  last.append(earlierBox(section.id));
  last.hidden = last.children.length < 2;
  section.append(commentBox(section.id, section.querySelector("h2").textContent));
}

const save = (section) => answers.save(orderKey(section.dataset.category), keysIn(section.querySelector("ol")));

function settle(row) {
  const keys = keysIn(row.parentElement);
  const facts = { name: row.querySelector("strong").textContent, position: keys.indexOf(row.dataset.key) + 1, all: keys.length };
  document.getElementById("moved").textContent = fill(step.dataset.moved, facts);
  save(row.closest(".ranking"));
  stayAt(row.id);
}

// The neighbours move and the row stays in the page, so it keeps the focus and the finger.
function shift(row, way) {
  const neighbour = way === "down" ? row.nextElementSibling : row.previousElementSibling;
  if (neighbour) row[way === "down" ? "before" : "after"](neighbour);
  return Boolean(neighbour);
}

function move(row, way) {
  const top = row.getBoundingClientRect().top;
  const direction = { top: "up", bottom: "down" }[way] ?? way;
  if (!shift(row, direction)) return;
  if (direction !== way) while (shift(row, direction));
  // The button stays under the finger, so that a second tap moves the same variable.
  else scrollBy(0, row.getBoundingClientRect().top - top);
  settle(row);
}

function drag(row, start) {
  const dragging = new AbortController();
  const before = String(keysIn(row.parentElement));
  let y = start.clientY;
  const middle = (element) => element.getBoundingClientRect().top + element.offsetHeight / 2;
  function follow() {
    while (row.previousElementSibling && y < middle(row.previousElementSibling)) shift(row, "up");
    while (row.nextElementSibling && y > middle(row.nextElementSibling)) shift(row, "down");
  }
  const scrolling = setInterval(() => {
    scrollBy(0, 8 * ((y > innerHeight - EDGE) - (y < EDGE)));
    follow();
  }, 16);
  function drop() {
    clearInterval(scrolling);
    dragging.abort();
    follow();
    row.classList.remove("dragging");
    if (row.isConnected && String(keysIn(row.parentElement)) !== before) settle(row);
  }
  row.classList.add("dragging");
  addEventListener("pointermove", (event) => (y = event.clientY), { signal: dragging.signal });
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, drop, { signal: dragging.signal });
}

export function startRanking() {
  step.addEventListener("click", ({ target }) => {
    if (target.matches(".confirm")) save(target.closest(".ranking"));
    else if (target.dataset.move) move(target.closest("li"), target.dataset.move);
  });
  step.addEventListener("keydown", (event) => {
    if (!(event.target.dataset.move && KEYS[event.key])) return;
    event.preventDefault();
    move(event.target.closest("li"), KEYS[event.key]);
    event.target.scrollIntoView({ block: "nearest" });
  });
  step.addEventListener("pointerdown", (event) => {
    if (event.target.matches(".grip") && event.button === 0) drag(event.target.closest("li"), event);
  });
  sections.forEach(addExtras);
  for (const card of agreed) {
    card.querySelector("input").addEventListener("change", ({ target }) => {
      const top = card.getBoundingClientRect().top;
      (target.checked ? answers.saveOutsideExpertise : answers.clear)(card.id);
      scrollBy(0, card.getBoundingClientRect().top - top); // A list above has changed its length.
    });
  }
  answers.onChange(drawAll);
  drawAll();
}
