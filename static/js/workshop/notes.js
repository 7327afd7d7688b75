// The facilitator's notes save themselves, and before any button moves the room on.
// A box's `defaultValue` is the text that its writer began from, which the server merges against.
import { request } from "../request.js";

const PAUSE_MS = 800;
const RETRY_MS = 3000;
const boxes = () => [...document.querySelectorAll("[data-notes] textarea")];
const unsaved = () => boxes().filter((box) => box.value !== box.defaultValue);
const say = (box, text) => (box.form.querySelector("[role=status]").textContent = text);
let saving = Promise.resolve();
let timer;

function saveAll() {
  clearTimeout(timer);
  return (saving = saving.then(() => Promise.all(unsaved().map(save))));
}

async function save(box) {
  const { form, value } = box;
  const body = new FormData(form);
  body.set("seen", box.defaultValue);
  try {
    const { problem } = await (await request(form.action, { method: "POST", body, keepalive: true })).json();
    if (!problem) box.defaultValue = value;
    say(box, problem ?? form.dataset.saved);
  } catch {
    say(box, form.dataset.failed);
    timer = setTimeout(saveAll, RETRY_MS);
  }
}

// Other facilitators' words appear in a box whenever nobody is writing in it.
addEventListener("room-pulse", ({ detail: { notes } }) => {
  for (const box of boxes()) {
    const stored = notes[box.form.elements.key.value] ?? box.value;
    const isIdle = box !== document.activeElement && box.value === box.defaultValue;
    if (isIdle && stored !== box.value) box.value = box.defaultValue = stored;
  }
});
addEventListener("input", ({ target }) => {
  if (!target.closest("[data-notes]")) return;
  say(target, "");
  clearTimeout(timer);
  timer = setTimeout(saveAll, PAUSE_MS);
});
addEventListener("visibilitychange", saveAll);
addEventListener("submit", async (event) => {
  if (!unsaved().length) return;
  event.preventDefault();
  await saveAll();
  if (unsaved().length) return;
  if (event.submitter) event.submitter.click(); // Safari 15 has no requestSubmit.
  else event.target.submit();
});
