// Shows whether answers are saved, on every page of the panel's, and sends any left over.
import { askToKeepStorage, isPreview, keepPageForOffline } from "./device.js";
import { flush, outbox, uncounted, waiting } from "./outbox.js";
import { request } from "./request.js";

const bar = document.getElementById("save-bar");
const status = document.getElementById("save-status");
const refusals = new Map(); // An item's key → why, until that item is saved.
let late = false;

outbox.addEventListener("receipt", ({ detail: { fate, message, entry } }) => {
  if (fate === "refused") {
    refusals.set(entry.key, message);
  } else {
    refusals.delete(entry.key);
    late = fate === "late";
  }
});

function say(state, words = [bar.dataset[state]]) {
  bar.dataset.state = state;
  status.textContent = words.join(" ");
}

outbox.addEventListener("state", ({ detail: state }) => {
  if (state === "saved" && refusals.size) say("refused", [bar.dataset.refused, ...[...new Set(refusals.values())].slice(-3)]);
  else say(state === "saved" && late ? "late" : state);
  if (state === "offline" || state === "signedOut") askToKeepStorage();
  showUncounted();
});

const notice = document.getElementById("uncounted");

function showUncounted() {
  const reasons = uncounted.values();
  notice.hidden = !reasons.length;
  notice.querySelector("span").textContent = reasons.join(" ");
}

notice.querySelector("button").addEventListener("click", () => {
  uncounted.keys().forEach(uncounted.remove);
  showUncounted();
});
uncounted.watch(showUncounted);
showUncounted();

// Any small file of ours will do to find out.
const isConnected = () => request(bar.dataset.worker, { method: "HEAD" }).then(() => true, () => false);

// A link or form marked data-after-saving leads to a page that must see every answer.
// With no connection the person stays where they are, and is told why.
for (const element of document.querySelectorAll("[data-after-saving]")) {
  const isForm = element instanceof HTMLFormElement;
  element.addEventListener(isForm ? "submit" : "click", async (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    if (await (waiting().length ? flush() : isConnected())) {
      if (isForm) element.submit();
      else location.assign(element.href);
    } else if (!waiting().length || bar.dataset.state === "offline") {
      say("offline", [bar.dataset.cannotGo]);
    }
  });
}

addEventListener("online", () => bar.dataset.state === "offline" && !waiting().length && !isPreview && say("saved"));
addEventListener("load", () => keepPageForOffline().catch(() => {})); // Some hospitals forbid it.

if (waiting().length && (await flush()) && bar.dataset.state === "saved") {
  if (document.querySelector("[data-reload-after-saving]")) location.reload();
}
