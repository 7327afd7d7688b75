// A phone saves its ballot whenever that is complete, since the vote may close at any moment.
import * as answers from "../answers.js";
import { say } from "../figures/text.js";
import { ballot, card, fill, problem, reason } from "./room.js";

const PAUSE_MS = 700;
const { key } = card.dataset;
const isTouched = () => [...card.elements].some((box) => (box.type === "checkbox" ? box.checked : box.value));
let pause;

function save() {
  clearTimeout(pause);
  const { value, fault } = ballot();
  const stored = answers.get(key);
  if (reason.value.trim() !== (stored.comment ?? "")) answers.saveComment(key, reason.value.trim());
  problem.textContent = fault ? `${say("notSaved")} ${fault} ${answers.isSettled(key) ? say("earlierStands") : ""}` : "";
  if (fault || (stored.status !== "blank" && JSON.stringify(value) === JSON.stringify(stored.value))) return;
  if (value === null) answers.saveOutsideExpertise(key);
  else answers.save(key, value);
}

card.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(save, PAUSE_MS);
});
card.addEventListener("change", save);
card.form.addEventListener("submit", (event) => event.preventDefault());
// On a slow connection, people type before this script has arrived.
if (isTouched()) save();
else fill(answers.get(key));
