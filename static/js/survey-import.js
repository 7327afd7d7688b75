// Keeps the counts on the import screen in step with the choices made on it.
const form = document.querySelector("form.survey");
let edits = 0;

async function update() {
  const sent = ++edits;
  const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("form.survey");
  // A later edit, or a refusal, leaves the page as it is. The buttons still send the form.
  if (!fresh || sent !== edits) return;
  for (const { id } of form.querySelectorAll("details[open]")) {
    page.getElementById(id)?.setAttribute("open", "");
  }
  const focused = document.activeElement;
  const { top } = focused.getBoundingClientRect();
  form.replaceChildren(...fresh.childNodes);
  const again = document.getElementById(focused.id);
  again?.focus({ preventScroll: true });
  if (again) scrollBy(0, again.getBoundingClientRect().top - top);
}

form.addEventListener("input", () => edits++);
// Replacing a button between its press and its release would lose the click.
form.addEventListener("pointerdown", ({ target }) => {
  if (target.closest("button, a")) edits++;
});
form.addEventListener("change", ({ target }) => {
  if (target.matches("select, [type=checkbox], [type=number]")) update().catch(() => {});
});
