// The case explorer's search, and its shortcuts to a finding. The form alone holds the findings.
const form = document.getElementById("case");
const search = document.getElementById("search");
const results = document.getElementById("results");
const findings = [...form.querySelectorAll(".finding")];
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const words = plain(search.value).split(/\s+/);
  for (const finding of findings) {
    finding.hidden = !words.every((word) => plain(finding.dataset.words).includes(word));
  }
  for (const group of form.querySelectorAll(".finding-group")) {
    group.hidden = !group.querySelector(".finding:not([hidden])");
  }
  document.getElementById("no-match").hidden = findings.some((finding) => !finding.hidden);
}

search.addEventListener("input", filter);
search.addEventListener("change", (event) => event.stopPropagation());
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault(); // Or the browser would press the first button, and change version.
  if (event.target === search) form.querySelector(".finding:not([hidden]) input:checked")?.focus();
});

form.addEventListener("click", (event) => {
  const shortcut = event.target.closest("[data-chooses]");
  if (!shortcut) return;
  const radios = [...form.querySelectorAll(shortcut.dataset.chooses)];
  for (const radio of radios) radio.checked = true;
  // The button is about to be replaced, which would drop a keyboard's place.
  results.focus({ preventScroll: true });
  form.dispatchEvent(new Event("change"));
});

document.getElementById("print").addEventListener("click", () => window.print());

// Figures for the findings before must not pass for those of the findings now.
results.addEventListener("request-failed", () => form.classList.add("stale"));
results.addEventListener("htmx:afterSwap", () => form.classList.remove("stale"));
