// Sorting hides what does not match. Ranking links to each match, since a list must stay whole.
import { fill } from "./markup.js";
import { asked, suggestions } from "./variables-lists.js";
import { matches } from "./variables-names.js";

function search(id, showMatches) {
  const box = document.getElementById(id);
  if (!box) return;
  const said = box.parentNode.querySelector("[role=status]");
  function update() {
    const typed = box.value.trim();
    const count = showMatches([...asked, ...suggestions()].filter((variable) => matches(variable, typed)), typed);
    said.textContent = typed && fill(said.dataset[count ? "some" : "none"], { count });
  }
  box.addEventListener("input", update);
  update(); // On slow wifi, someone may type before this script arrives.
}

export function clearSearch() {
  for (const box of document.querySelectorAll("[type=search]")) {
    box.value = "";
    box.dispatchEvent(new Event("input"));
  }
}

search("sort-search", (found, typed) => {
  const cards = [...document.querySelectorAll("#sort .sort-item")];
  for (const card of cards) card.hidden = !found.some(({ key }) => key === card.id);
  // "Leave out the rest" would reach variables that are out of sight.
  document.getElementById("sort").classList.toggle("searching", Boolean(typed));
  return cards.filter((card) => !card.hidden).length;
});

search("rank-search", (found, typed) => {
  const links = found
    .filter(({ key }) => typed && document.getElementById(`rank:${key}`))
    .map(({ key, name }) => Object.assign(document.createElement("a"), { href: `#rank:${key}`, textContent: name }));
  document.getElementById("found").replaceChildren(...links);
  return links.length;
});
