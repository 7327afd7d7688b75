// Keeps the control screen and the projector in step with the room.
import { ask, listen, room } from "./pulse.js";

const SETTLE_MS = 1000;
const isInUse = (part) =>
  [...part.querySelectorAll("textarea")].some(
    (box) => box === document.activeElement || box.value !== box.defaultValue,
  );

async function refresh() {
  const page = new DOMParser().parseFromString(await (await ask(location.pathname)).text(), "text/html");
  for (const part of page.querySelectorAll("[data-swap]")) {
    document.getElementById(part.id).replaceWith(part);
    htmx.process(part);
    settle(part);
  }
  const writing = page.getElementById("writing");
  if (writing) swapWriting(document.getElementById("writing"), writing);
  document.body.dispatchEvent(new Event("room-moved"));
}

// A finger that was on its way to the last topic's button must not land on this one's.
function settle(part) {
  for (const button of part.querySelectorAll("button")) {
    button.disabled = true;
    setTimeout(() => (button.disabled = false), SETTLE_MS);
  }
}

// A box that someone is writing in stays where it is, and says so if the room has left its topic.
function swapWriting(shown, next) {
  const nextIds = new Set([...next.children].map((part) => part.id));
  for (const part of [...shown.children]) {
    if (isInUse(part)) part.classList.toggle("left-behind", !nextIds.has(part.id));
    else part.remove();
  }
  shown.append(...[...next.children].filter((part) => !document.getElementById(part.id)));
}

function showPace(pace) {
  const standing = pace && ["behind", "on-time", "ahead"][Math.sign(pace.ahead) + 1];
  const states = pace ? [standing, pace.left < 0 ? "over" : "left"] : [];
  for (const part of document.querySelectorAll("[data-pace]")) {
    part.hidden = !states.includes(part.dataset.pace);
  }
  for (const figure of pace ? document.querySelectorAll("[data-minutes]") : []) {
    figure.textContent = Math.abs(pace[figure.dataset.minutes]);
  }
}

listen(async (pulse) => {
  if (pulse.stamp !== room().dataset.stamp) await refresh();
  for (const part of document.querySelectorAll(".left-behind")) if (!isInUse(part)) part.remove();
  for (const figure of document.querySelectorAll("[data-live]")) {
    const text = String(pulse[figure.dataset.live]);
    if (figure.textContent !== text) figure.textContent = text;
  }
  showPace(pulse.pace);
  const timer = document.querySelector("[data-timer]");
  timer.hidden = pulse.seconds === null;
  timer.textContent = `${Math.floor(pulse.seconds / 60)}:${String(pulse.seconds % 60).padStart(2, "0")}`;
  timer.classList.toggle("up", pulse.seconds === 0);
  dispatchEvent(new CustomEvent("room-pulse", { detail: pulse }));
});

const agenda = document.querySelector(".agenda");
const current = agenda?.querySelector("[aria-current]");
if (current) agenda.scrollTop = current.offsetTop - agenda.clientHeight / 3;
