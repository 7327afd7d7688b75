// The warm-up puzzles, all on one page so that they need no connection. A choice never leaves it.
import { isPreview, shelf } from "../device.js";
import { byId } from "../markup.js";
import { request } from "../request.js";

const RETRY_MS = 3000;
const root = byId("warm-up");
const puzzles = [...document.querySelectorAll(".puzzle")];
const progress = shelf("warm-up");
let retry;

function show(number) {
  clearTimeout(retry);
  byId("waiting").hidden = true;
  root.replaceChildren(puzzles[number - 1].content.cloneNode(true));
  byId("exercise").addEventListener("submit", explain);
  byId("explanation").querySelector("button").addEventListener("click", () => finish(number));
  root.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function explain(event) {
  event.preventDefault();
  const [form, verdict] = [event.target, byId("verdict")];
  verdict.textContent = verdict.dataset[form.querySelector("[data-right]").checked ? "right" : "wrong"];
  for (const other of form.querySelectorAll("input:not(:checked)")) other.disabled = true;
  for (const part of root.querySelectorAll("[data-reveal]")) part.hidden = false;
  form.querySelector("button").remove();
  byId("explanation").focus({ preventScroll: true });
  byId("explanation").scrollIntoView({ block: "nearest" });
}

function finish(number) {
  progress.set("done", Math.max(number, progress.get("done")));
  if (number === puzzles.length) return openQuestions();
  tellServer();
  history.pushState({ number: number + 1 }, "", puzzles[number].dataset.url);
  show(number + 1);
}

async function openQuestions() {
  clearTimeout(retry);
  if (await tellServer()) return location.assign(root.dataset.after);
  if (byId("waiting").hidden) Object.assign(byId("waiting"), { hidden: false }).focus();
  retry = setTimeout(openQuestions, RETRY_MS);
}

// Resolves to whether the server was reached. If it refused, its next page says why.
async function tellServer() {
  if (isPreview) return true;
  const body = new FormData(byId("progress"));
  body.set("done", progress.get("done"));
  return request(byId("progress").action, { method: "POST", body, keepalive: true }).then(
    (response) => response.status < 500,
    () => false,
  );
}

addEventListener("popstate", ({ state }) => state && show(state.number));

const doneHere = "resumes" in root.dataset ? progress.get("done") : 0;
const first = Math.min(puzzles.length, Math.max(Number(root.dataset.number), doneHere + 1));
history.replaceState({ number: first }, "");
show(first);
