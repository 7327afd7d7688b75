// The shared device sends its ballot as one field.
import { ballot, card, problem } from "./room.js";

const field = card.querySelector("[type=hidden]");

function prepare(event) {
  const { value, fault } = ballot();
  problem.textContent = fault ?? "";
  field.value = fault ? "" : value === null ? "outside" : JSON.stringify(value);
  if (!fault) return;
  event.preventDefault();
  problem.focus();
}

// On the way down, so that it runs before the form is sent.
document.addEventListener("submit", prepare, { capture: true });
card.form.addEventListener("reset", () => (field.value = problem.textContent = ""));
