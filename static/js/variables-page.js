// Opens where this person stopped, or at what the address names, so that Back and "Change" work.
import * as answers from "./answers.js";
import { commentBox, earlierBox } from "./item-extras.js";
import { stayAt } from "./variables-lists.js";
import { startRanking } from "./variables-rank.js";
import { clearSearch } from "./variables-search.js";
import { startSorting } from "./variables-sort.js";
import { startSuggesting } from "./variables-suggest.js";

const sort = document.getElementById("sort");
const rank = document.getElementById("rank");

const isInRanking = (id) => rank.contains(document.getElementById(id)) || Boolean(id?.startsWith("rank:"));

function goTo(id) {
  const target = document.getElementById(id?.startsWith("new:") ? "sort-end" : id);
  const ranking = !sort || isInRanking(id);
  if (sort) sort.hidden = ranking;
  rank.hidden = document.getElementById("finish").hidden = !ranking;
  if (!target) return;
  clearSearch();
  target.closest("details")?.setAttribute("open", "");
  target.scrollIntoView();
  const control = target.matches("fieldset, li") && (target.querySelector(":checked") ?? target.querySelector("input, button"));
  (control || target).focus({ preventScroll: true });
}

for (const card of document.querySelectorAll(".sort-item")) {
  card.querySelector(".hint").after(earlierBox(card.id));
  card.append(commentBox(card.id, card.querySelector("legend").textContent));
}
if (sort) startSorting();
startSuggesting();
startRanking();
// Not on focus, which a tab left open in the background also gets.
for (const type of ["keyup", "click"]) {
  addEventListener(type, ({ target }) => {
    const place = target.closest?.(".sort-item, .ranking li, .ranking, #sort-end");
    if (place && !target.closest("a")) stayAt(place.id);
  });
}
addEventListener("hashchange", () => {
  const id = decodeURIComponent(location.hash.slice(1));
  if (id === "main") return;
  answers.markPlace(id || "sort");
  goTo(id);
});
const start = answers.place();
// Whoever resumes in step 2 finds step 1 behind it, so that Back does not leave the questionnaire.
if (sort && !location.hash && isInRanking(start)) {
  history.replaceState(null, "", "#sort");
  history.pushState(null, "", `#${start}`);
}
goTo(start);
