// Decides when the figures in a form become the saved answer: once the person has finished typing
// them, and only if they can be read. On its way to "1/1000", a box holds 1.
import * as answers from "../answers.js";
import * as halves from "../half-answers.js";

const typing = new Set(); // What saves each form that is being typed in.

export const finishTyping = () => typing.forEach((commit) => commit());

// A form has a `node`; `figures()`, for a draft; `holds(value)`, for whether it can show a saved
// value; and `read()`, which gives { value }, { cause } or, when it is empty, {}.
// `report` is given each reading, and whether they are still typing.
export function editor(key, form, report) {
  let isEdited, isWarned, isSaving;

  function reset() {
    isEdited = Boolean(halves.get(key));
    isWarned = false;
  }

  function commit() {
    typing.delete(commit);
    halves.showTyping(typing.size > 0);
    const reading = form.read();
    if (isEdited) {
      if (!reading.cause) save(reading.value);
      halves.keep(key, reading.cause ? form.figures() : null);
      isEdited = Boolean(reading.cause);
    }
    report(reading, false);
    return reading;
  }

  function save(value) {
    isSaving = true;
    if (value) answers.save(key, value);
    else if (form.holds(answers.get(key).value)) answers.clear(key);
    isSaving = false;
  }

  // Figures that cannot be saved hold the person back once, so that they see why.
  function mayLeave() {
    if (!commit().cause || isWarned) return true;
    isWarned = true;
    return false;
  }

  form.node.addEventListener("input", () => {
    [isEdited, isWarned] = [true, false];
    typing.add(commit);
    halves.showTyping(true);
    const reading = form.read();
    halves.keep(key, reading.cause ? form.figures() : null);
    report(reading, true);
  });
  form.node.addEventListener("change", commit);
  form.node.addEventListener("focusout", () => typing.has(commit) && commit());
  form.node.addEventListener("keydown", (event) => event.key === "Enter" && commit());

  // While this is true, redrawing the form would overwrite what they are typing.
  const isBusy = () => isSaving || typing.has(commit) || (isEdited && form.node.contains(document.activeElement));

  reset();
  return { commit, isBusy, mayLeave, reset };
}

// A phone leaves the focus in a box when its owner scrolls on, taps elsewhere or puts it away.
addEventListener("click", ({ target }) => target.matches("[type=text]") || finishTyping(), { capture: true });
addEventListener("pointercancel", ({ target }) => target.matches("[type=text]") || finishTyping());
document.addEventListener("visibilitychange", () => document.hidden && finishTyping());
addEventListener("pagehide", finishTyping);

// A box that loses focus may complain, and so move a button from under the finger.
addEventListener("mousedown", (event) => {
  if (typing.size && event.target.closest("button, a, summary, .tick, .figure-line")) event.preventDefault();
});
