// The shared device's form. A refusal leaves it filled in, and nothing stays for the next person.
import { request } from "../request.js";

const form = document.getElementById("ballot");
const problems = document.getElementById("problems");

// Gives the page to go to, or else shows why not.
async function send() {
  try {
    const reply = await request(form.action, { method: "POST", body: new FormData(form) });
    if (reply.ok && reply.redirected) return reply.url;
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    problems.replaceChildren(...page.getElementById("problems").children);
  } catch {
    const notice = Object.assign(document.createElement("p"), { className: "notice warning" });
    notice.textContent = problems.dataset.failed;
    problems.replaceChildren(notice);
  }
  problems.focus();
}

form?.addEventListener("submit", async (event) => {
  if (event.defaultPrevented) return; // The ballot's own script has found a fault.
  event.preventDefault();
  const button = form.querySelector("button:not([type=button])");
  // While it is busy the page stays, so that the voter sees what became of their vote.
  form.setAttribute("aria-busy", "true");
  button.disabled = true;
  const next = await send();
  if (next) return location.replace(next);
  form.removeAttribute("aria-busy");
  button.disabled = false;
});

// A tap on a name gives it the highest place that is free, or takes its place back.
for (const list of document.querySelectorAll(".ranks")) {
  const boxes = [...list.querySelectorAll("select")];
  for (const box of boxes) {
    box.previousElementSibling.addEventListener("click", () => {
      const taken = boxes.map((each) => Number(each.value));
      box.value = box.value ? "" : 1 + boxes.findIndex((_, index) => !taken.includes(index + 1));
    });
  }
}

// The Back button must not show the next person a vote.
for (const type of ["pagehide", "pageshow"]) addEventListener(type, () => form?.reset());
