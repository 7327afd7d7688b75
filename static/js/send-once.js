// Ignores a second press while a form is on its way. The server also acts only once.
const PAUSE_MS = 3000; // After that the page has not moved on: a download, or a lost request.
let pressed = null;

addEventListener("submit", (event) => {
  const control = event.submitter ?? event.target;
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (control === pressed) return event.preventDefault();
  // A later listener may yet hold the form back, and send it itself.
  setTimeout(() => {
    if (event.defaultPrevented) return;
    pressed = control;
    setTimeout(() => (pressed = null), PAUSE_MS);
  });
});
addEventListener("pageshow", () => (pressed = null));
