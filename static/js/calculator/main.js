// Holds the case, in memory only, and answers taps. The main results are drawn at once; the next
// question, the explanation and the intervals follow in short slices, which a new tap abandons.

const SLICE_MS = 4;
let known, skipped, explained, view, extras, timer;

function update() {
  const result = evaluate(known);
  const problem = isPossible(result) ? "" : conflictText(known);
  const hasFindings = findingsOf(known).length > 0;
  const canAdvise = hasFindings && !problem;
  const flags = canAdvise ? raisedFlags(result) : [];
  const conditions = problem ? [] : openConditions(known, result);
  const isNewAlarm = problem || flags.some((flag) => !view.flags.includes(flag));
  view = { known, result, problem, canAdvise, flags, conditions, intervals: [] };
  showFindings(known);
  showResults(view);
  if (isNewAlarm) find("#results").scrollTo(0, 0);
  find("#looks-wrong").disabled = !hasFindings;
  startExtras();
}

function startExtras() {
  extras = (function* () {
    yield* showQuestion(view, skipped);
    yield;
    showExplanation(view, explained);
    yield* showIntervals(view);
  })();
  document.body.dataset.working = "";
  clearTimeout(timer);
  timer = setTimeout(continueExtras);
}

function continueExtras(milliseconds = SLICE_MS) {
  const until = performance.now() + milliseconds;
  while (!extras.next().done) {
    if (performance.now() > until) {
      timer = setTimeout(continueExtras);
      return;
    }
  }
  delete document.body.dataset.working;
}

function startAgain() {
  [known, skipped, explained] = [emptyCase(), new Set(), undefined];
  find("#search").value = "";
  find("#saving form").reset();
  searchFindings();
  showExpected();
  update();
}

// A phone shows the findings or the results, and returns to the same place in the findings.
let findingsScroll = 0;
function showPane(name) {
  if (document.body.dataset.view === "findings") findingsScroll = scrollY;
  document.body.dataset.view = name;
  find(`#${name}-title`).focus({ preventScroll: true });
  scrollTo(0, name === "findings" ? findingsScroll : 0);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { variable, state, shows, opens, closes } = button.dataset;
  if (variable) {
    if (button.closest("#chips")) find("#results-title").focus({ preventScroll: true });
    const isUndone = known[variable] === Number(state) && !button.closest("#next");
    known = supposing(known, [variable, isUndone ? UNKNOWN : Number(state)]);
    update();
  }
  if (shows) showPane(shows);
  if (opens) find(`#${opens}`).showModal();
  if (closes !== undefined) button.closest("dialog").close();
});

const on = (selector, type, listener) => find(selector).addEventListener(type, listener);
on("#search", "input", () => {
  searchFindings();
  // Otherwise a phone's keyboard would hide the matches.
  if (matchMedia("(pointer: coarse)").matches) find("#list").scrollIntoView();
});
on("#skip", "click", ({ target }) => {
  skipped.add(Number(target.value));
  startExtras();
});
on("#unskip", "click", () => {
  skipped.clear();
  startExtras();
});
on("#explained", "change", ({ target }) => {
  explained = model.conditions[target.value];
  startExtras();
});
on("#restart", "click", () => {
  startAgain();
  showPane("findings");
  scrollTo(0, 0);
});
on("#print", "click", () => print());
on("#wrong", "change", showExpected);
on("#saving", "close", () => (find("#saved").hidden = true));
on("#saving form", "submit", (event) => {
  event.preventDefault();
  saveCase(view);
});
addEventListener("beforeprint", () => {
  continueExtras(Infinity);
  find("#printed").textContent = new Date().toLocaleString(language, { dateStyle: "long", timeStyle: "short" });
});
// The bar's height varies with its text, and it must never cover what has the focus.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.scrollPaddingBottom = `${target.offsetHeight + 8}px`;
}).observe(find("#glance"));

// For programs: {variable: state} gives {target: {state: probability}}. The page does not change.
window.delphinet = { query: (findings) => evaluator.query(findings) };

find("#overdue").hidden = !(model.reviewBy && new Date(`${model.reviewBy}T23:59:59`) < new Date());
startAgain();
