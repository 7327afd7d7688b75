// A click on an arrow in a drawing follows the page's link to its votes and reasons.
const pages = new Map([...document.querySelectorAll("a[data-reasons]")].map((a) => [a.textContent, a.href]));

for (const arrow of document.querySelectorAll("svg [data-cause]")) {
  const page = pages.get(`${arrow.dataset.cause} → ${arrow.dataset.effect}`);
  if (!page) continue;
  const target = arrow.querySelector("path").cloneNode(); // A thin line is hard to hit.
  target.setAttribute("stroke-width", 10);
  target.setAttribute("opacity", 0);
  arrow.append(target);
  arrow.style.cursor = "pointer";
  arrow.addEventListener("click", () => location.assign(page));
}
