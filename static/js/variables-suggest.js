// Suggesting a variable. What is typed is saved once it has a name and a list, with or without "Add".
import * as answers from "./answers.js";
import { fill } from "./markup.js";
import { asked, suggestionKeys, suggestions } from "./variables-lists.js";
import { resembling } from "./variables-names.js";

const form = document.getElementById("suggest");
const newKey = () => `new:${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
const typed = () => Object.fromEntries(new FormData(form));
const others = () => suggestions().filter((suggestion) => suggestion.key !== key);
const knownNames = () => [...asked, ...others()].map(({ name }) => name);
let key = newKey(); // Of the suggestion that is in the form.
let isEdited = false;

function draw() {
  document.getElementById("suggestions").replaceChildren(...others().map(rowFor));
}

function rowFor({ key: its, name, category }) {
  const row = document.getElementById("suggestion").content.cloneNode(true);
  const list = form.querySelector(`[value="${category}"] + span`).textContent;
  row.querySelector("span").textContent = `${name} (${list})`;
  row.querySelector(".visually-hidden").textContent = ` ${name}`;
  row.querySelector("button").addEventListener("click", () => {
    answers.clear(its);
    document.querySelector("#sort-end summary").focus();
  });
  return row;
}

function objectionTo(name) {
  if (knownNames().some((known) => known.toLowerCase() === name.trim().replace(/\s+/g, " ").toLowerCase())) return form.dataset.taken;
  return suggestionKeys().filter((each) => each !== key).length < Number(form.dataset.most) ? "" : form.dataset.full;
}

function checkName() {
  const { title } = form.elements;
  const names = resembling(title.value, knownNames()).map((name) => `“${name}”`).join(", ");
  const hint = document.getElementById("alike");
  hint.textContent = names && fill(hint.dataset.text, { names });
  title.setCustomValidity(objectionTo(title.value));
}

function keep() {
  if (!isEdited) return;
  const { title, ...details } = typed();
  if (form.matches(":valid")) answers.save(key, { name: title.trim(), ...details });
  else if (!title.trim() && answers.isSettled(key)) answers.clear(key);
  isEdited = false;
}

// Empties the form for the next one. If it cannot be saved, says why and returns false.
function add() {
  keep();
  if (typed().title.trim() && !form.matches(":valid")) {
    form.closest("details").open = true;
    return form.reportValidity();
  }
  key = newKey();
  answers.drafts.remove("suggestion");
  form.reset();
  checkName();
  draw();
  return true;
}

// One that is not yet saved comes back after a reload.
function restore() {
  const draft = answers.drafts.get("suggestion");
  if (!draft?.fields.title.trim() || (answers.keys().includes(draft.key) && !draft.isEdited)) return;
  ({ key, isEdited } = draft);
  for (const [name, text] of Object.entries(draft.fields)) form.elements[name].value = text;
  form.closest("details").open = true;
}

export function startSuggesting() {
  if (!form) return;
  restore();
  const remember = () => answers.drafts.set("suggestion", { key, isEdited, fields: typed() });
  const keepAndRemember = () => {
    if (!isEdited) return;
    keep();
    remember();
  };
  form.addEventListener("input", () => {
    isEdited = true;
    checkName();
    remember();
  });
  form.addEventListener("change", keepAndRemember);
  for (const leaving of ["pagehide", "visibilitychange"]) addEventListener(leaving, keepAndRemember);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    isEdited = true;
    add();
    form.elements.title.focus();
  });
  document.querySelector("#sort .finish a").addEventListener("click", (event) => {
    isEdited ||= !answers.isSettled(key);
    if (!add()) event.preventDefault();
  });
  answers.onChange(draw);
  checkName();
  draw();
}
