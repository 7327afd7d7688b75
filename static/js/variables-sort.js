// Step 1: a list for each variable.
import * as answers from "./answers.js";
import { fill } from "./markup.js";

const cards = [...document.querySelectorAll("#sort .sort-item")];
const keys = cards.map((card) => card.id);
const rest = document.querySelector("#rest button");

function draw() {
  for (const card of cards) {
    const { status, value } = answers.get(card.id);
    for (const input of card.querySelectorAll("input")) input.checked = input.value === (value ?? status);
    card.querySelector("[data-elsewhere]").hidden = status !== "blank" || !answers.isSettled(card.id);
  }
  const counter = document.getElementById("sorted");
  counter.textContent = fill(counter.dataset.text, { done: keys.filter(answers.isSettled).length, all: keys.length });
  const { keys: left, keeps } = answers.restOf(keys);
  rest.textContent = fill(rest.dataset[keeps ? "keep" : "text"], { count: left.length });
  rest.parentElement.hidden = !left.length;
}

export function startSorting() {
  for (const card of cards) {
    card.querySelector(".choices").addEventListener("change", ({ target: { value } }) => {
      if (value === "outside_expertise") answers.saveOutsideExpertise(card.id);
      else answers.save(card.id, value);
    });
  }
  rest.addEventListener("click", () => {
    answers.fillRest(keys, "out");
    if (rest.parentElement.hidden) document.querySelector("#sort-end summary, #sort .finish a").focus();
  });
  answers.onChange(draw);
  draw();
}
