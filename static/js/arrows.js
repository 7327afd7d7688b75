// Makes each arrow of a drawing open a page. `pageOf(cause, effect)` gives its address, if it has one.
export function linkArrows(drawing, pageOf) {
  for (const arrow of drawing.querySelectorAll("[data-cause]")) {
    const page = pageOf(arrow.dataset.cause, arrow.dataset.effect);
    if (!page) continue;
    const target = arrow.querySelector("path").cloneNode(); // A thin line is hard to hit.
    target.setAttribute("stroke-width", 8);
    target.setAttribute("opacity", 0);
    arrow.append(target);
    arrow.style.cursor = "pointer";
    arrow.addEventListener("click", () => location.assign(page));
  }
}
