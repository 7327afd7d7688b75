// A letter's proposals change the case only when the clinician confirms one.
const form = document.getElementById("case");
const proposals = document.getElementById("proposals");

function showConfirmed() {
  for (const button of proposals.querySelectorAll("[data-confirms]")) {
    const { checked } = document.getElementById(button.dataset.confirms);
    button.firstElementChild.textContent = checked ? button.dataset.done : button.dataset.todo;
    button.classList.toggle("secondary", !checked);
  }
}

proposals.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-confirms]");
  if (!button) return;
  document.getElementById(button.dataset.confirms).checked = true;
  form.dispatchEvent(new Event("change"));
});
proposals.addEventListener("htmx:afterSwap", showConfirmed);
form.addEventListener("change", showConfirmed);

// Proposals belong to the letter that they came from, even those still on their way.
const letter = document.getElementById("letter");
letter.addEventListener("input", () => {
  htmx.trigger(letter.form, "htmx:abort");
  proposals.replaceChildren();
});
