// `navigator.clipboard` is missing on a room's own network, which has no HTTPS.
document.getElementById("copy")?.addEventListener("click", () => {
  const link = document.getElementById("link");
  const status = document.getElementById("copied");
  link.focus();
  link.setSelectionRange(0, link.value.length);
  if (document.execCommand("copy")) status.textContent = status.dataset.done;
});
