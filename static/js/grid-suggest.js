// The links that this person finds missing. They are saved together, as one answer.
import * as answers from "./answers.js";
import { byKey } from "./grid-cells.js";
import { element, fill } from "./markup.js";

const root = document.getElementById("suggested");
const KEY = root.id;
const pickers = [...root.querySelectorAll("select")];
const names = new Map([...pickers[0].options].map(({ value, text }) => [value, text]));
const suggested = () => answers.get(KEY).value ?? [];
const store = (keys) => (keys.length ? answers.save(KEY, keys) : answers.clear(KEY));

function paint() {
  root.querySelector("ul").replaceChildren(...suggested().map((key) => {
    const link = key.split("_").map((end) => names.get(end)).join(" → ");
    const remove = element("button", { className: "secondary", ariaLabel: fill(root.dataset.remove, { link }) }, "×");
    remove.onclick = () => {
      store(suggested().filter((each) => each !== key));
      pickers[0].focus();
    };
    const line = element("li", {}, link);
    line.append(remove);
    return line;
  }));
}

function problemWith(cause, effect) {
  if (!cause || !effect || cause === effect) return root.dataset.two;
  if (byKey.has(`${cause}_${effect}`)) return root.dataset.asked;
  return suggested().length >= Number(root.dataset.most) ? root.dataset.full : "";
}

document.getElementById("suggest").onclick = () => {
  const ends = pickers.map(({ value }) => value);
  const problem = (root.querySelector(".errorlist").textContent = problemWith(...ends));
  if (problem) return;
  store([...new Set([...suggested(), ends.join("_")])].sort());
  for (const picker of pickers) picker.value = "";
};

answers.onChange((key) => key === KEY && paint());
paint();
root.open = suggested().length > 0;
