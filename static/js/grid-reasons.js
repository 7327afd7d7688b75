// The team's rationale and references for a link and for the variables at its ends.
import { element } from "./markup.js";

const reasons = JSON.parse(document.getElementById("reasons").textContent);
const template = document.getElementById("why").content.firstElementChild;

// Nothing, where there are none. A proposed link's are open from the start.
export function reasonsFor(cell) {
  const ofEnds = [cell.row.cause, cell.effect].filter(({ key }) => reasons[key]);
  const texts = [...(reasons[cell.key] ?? []), ...ofEnds.map(({ key, name }) => `${name}: ${reasons[key].join("\n")}`)];
  if (!texts.length) return [];
  const box = template.cloneNode(true);
  box.open = Boolean(cell.row.grid.listed && reasons[cell.key]);
  box.append(...texts.flatMap((text) => text.split("\n")).map((line) => element("p", {}, line)));
  return [box];
}
