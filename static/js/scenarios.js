// Shows one scenario at a time, and how much is left.
import * as answers from "./answers.js";
import { finishTyping } from "./figures/editor.js";
import { pager } from "./pager.js";
import { setUpJudgement } from "./scenario-judgement.js";

const root = document.getElementById("scenarios");
const sections = [...root.querySelectorAll(".scenario")];
const itemsIn = (element) => [...element.querySelectorAll(".judgement")];
const blankIn = (element) => itemsIn(element).filter((item) => !answers.isSettled(item.dataset.key));

const itemFor = (key) => itemsIn(root).find(({ dataset }) => dataset.key === key);

function turnTo(item) {
  if (!item) return;
  finishTyping();
  const section = item.closest(".scenario");
  for (const other of sections) other.hidden = other !== section;
  pages.mark(item.dataset.key);
  // Whoever comes to a scenario's first question must read about the patient before it.
  if (item !== itemsIn(section)[0]) {
    item.scrollIntoView({ block: "center" });
    item.querySelector("input").focus({ preventScroll: true });
  } else {
    scrollTo(0, 0);
    section.querySelector("h1").focus({ preventScroll: true });
  }
}

// What a shortcut's button would fill. A figure that is typed but not saved is not blank,
// and 0 is no answer where the patients are shared among states.
function restFor(button) {
  const boxesIn = (item) => [...item.querySelectorAll(".share input")];
  const keysOf = (items) => items.map(({ dataset }) => dataset.key);
  const empty = itemsIn(button.closest(".judgements")).filter((item) => boxesIn(item).every((box) => !box.value));
  return keysOf(answers.restOf(keysOf(empty)).keeps ? empty : empty.filter((item) => boxesIn(item).length === 1));
}

function showProgress() {
  for (const button of root.querySelectorAll("[data-rest]")) {
    button.textContent = answers.restOf(restFor(button)).keeps ? root.dataset.keepRest : root.dataset.zeroRest;
  }
  const time = document.getElementById("time-left");
  const minutes = Math.ceil((blankIn(root).length * time.dataset.seconds) / 60);
  time.textContent = minutes ? time.dataset.left.replace("{minutes}", minutes) : time.dataset.done;
  for (const section of sections) {
    const note = section.querySelector("[data-blank]");
    const count = blankIn(section).length;
    note.textContent = count ? note.dataset.blank.replace("{count}", count) : "";
  }
}

function mayLeave(section) {
  const [unsaved] = itemsIn(section).filter((item) => !judgements.get(item).mayLeave());
  unsaved?.scrollIntoView({ block: "center" });
  return !unsaved;
}

root.addEventListener(
  "click",
  (event) => {
    if (!event.target.matches("[data-onward]") || mayLeave(event.target.closest(".scenario"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

root.addEventListener("click", ({ target }) => {
  if (target.dataset.go) {
    const turn = "onward" in target.dataset ? pages.forward : pages.back;
    turn(itemsIn(sections[target.dataset.go])[0].dataset.key);
  } else if ("rest" in target.dataset) {
    answers.fillRest(restFor(target), [0]);
  }
});

// The address follows them down the page, so that a reload comes back to the same question.
for (const type of ["focusin", "pointerup"]) {
  root.addEventListener(type, ({ target }) => {
    const key = target.closest(".judgement")?.dataset.key;
    if (key) pages.mark(key);
  });
}

root.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Enter" || !target.matches(".share input:not([aria-invalid=true])")) return;
  const stops = [...target.closest(".scenario").querySelectorAll(".share input, .actions > *")];
  // After this key press has ended, so that it does not also press the button that it lands on.
  setTimeout(() => stops[stops.indexOf(target) + 1].focus());
});

const judgements = new Map(itemsIn(root).map((item) => [item, setUpJudgement(item)]));
const pages = pager((key) => turnTo(itemFor(key)));
answers.onChange(showProgress);
showProgress();
const [firstBlank] = blankIn(root);
const opening = itemFor(answers.place()) ?? itemsIn(firstBlank?.closest(".scenario") ?? root)[0];
const reached = sections.slice(0, sections.indexOf(opening.closest(".scenario")) + 1);
pages.resume(reached.map((section) => itemsIn(section)[0].dataset.key));
turnTo(opening);
