// The page where a panellist scores links. It picks the layout that suits the screen.
import { place } from "./answers.js";
import { afterChanges, blanks, byKey, cells, isShownWhole, wide, words } from "./grid-cells.js";
import * as oneFactor from "./grid-factor.js";
import * as wholeGrid from "./grid-whole.js";
import { fill } from "./markup.js";

let layout = null;

function show(cell, focus) {
  layout = isShownWhole(cell) ? wholeGrid : oneFactor;
  for (const each of [wholeGrid, oneFactor]) each.root.hidden = each !== layout;
  layout.show(cell, focus);
}

// The address is used once, so that a reload returns to where they have got to since.
function wanted() {
  const cell = byKey.get(place());
  if (cell && location.hash) history.replaceState({ key: cell.key }, "", location.pathname + location.search);
  return cell;
}

function count() {
  const facts = { done: cells.length - blanks(cells).length, all: cells.length };
  document.getElementById("scored").textContent = fill(words.scored, facts);
}

// Someone who has not started sees the instructions first; anyone else carries on.
const resumed = wanted();
const start = resumed ?? blanks(cells)[0] ?? cells[0];
show(start, isShownWhole(start) || Boolean(resumed) || start !== cells[0]);
count();
afterChanges(count);
addEventListener("grid-layout", ({ detail }) => show(detail.cell, detail.focus));
wide.addEventListener("change", () => show(layout.current, false));
history.scrollRestoration = "manual"; // Back shows another factor, so an old offset means nothing.
addEventListener("popstate", ({ state }) => byKey.has(state?.key) && show(byKey.get(state.key), true));
addEventListener("hashchange", () => byKey.has(location.hash.slice(1)) && show(wanted(), true));
