// Shows one question at a time, and saves each answer as it is given.
import * as answers from "../answers.js";
import { shelf } from "../device.js";
import { editor, finishTyping } from "../figures/editor.js";
import { say } from "../figures/text.js";
import * as halves from "../half-answers.js";
import { commentBox, earlierBox } from "../item-extras.js";
import { byId } from "../markup.js";
import { pager } from "../pager.js";
import { withLimits } from "./limits.js";
import { arriveAt, refreshAfter } from "./list.js";
import { asked } from "./parts.js";
import { compare, describe, fitToScreen, writeAsk } from "./patients.js";
import { rangeForm } from "./range.js";
import { doubtAbout, inWords } from "./reference.js";
import { sharesForm } from "./shares.js";

const { questions } = asked;
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const placeOf = (wanted) => questions.findIndex((question) => question.key === wanted);
const doubted = shelf("doubted");
let place, key, variable, form, editing;
let shown; // The saved value that the form last agreed with.

function go(index) {
  place = index;
  key = questions[place].key;
  variable = asked.variables[questions[place].variable];
  pages.mark(key);
  arriveAt(place);
  byId("earlier").replaceChildren(earlierBox(key));
  byId("earlier").querySelector("[data-part=bars]")?.append(byId(`scale-${key}`)?.content.cloneNode(true) ?? "");
  byId("comment").replaceChildren(commentBox(key, variable.name));
  if (asked.discussion) byId("comment").querySelector("summary").firstChild.textContent = say("reason");
  Object.assign(byId("question"), { hidden: false }).dataset.key = key;
  byId("position").textContent = say("position", { number: place + 1, count: questions.length });
  describe(questions[place], questions[place - 1]);
  compare(questions[place]);
  byId("never").hidden = !variable.treatment;
  byId("back").hidden = place === 0;
  byId("next").hidden = place === questions.length - 1;
  byId("finish").hidden = !byId("next").hidden;
  showForm();
  fitToScreen();
}

const latest = () => halves.get(key) ?? answers.get(key).value;

function showForm(asRange = variable.askRange && !latest()?.shares) {
  shown = answers.get(key).value;
  form = (asRange ? rangeForm : sharesForm)(variable, latest());
  if (asked.discussion) form = withLimits(form, variable, latest());
  editing = editor(key, form, showReading);
  byId("figures").replaceChildren(form.node);
  writeAsk(form.ask);
  byId("form").hidden = !variable.askRange;
  byId("form").textContent = say(asRange ? "useShares" : "useRange");
  byId("doubt").hidden = true;
  showProblem(form.read().cause);
  showStanding();
}

function showStanding() {
  const { status, value } = answers.get(key);
  const done = questions.filter((question) => answers.isSettled(question.key)).length;
  byId("tally").textContent = say("tally", { done, count: questions.length });
  byId("never").ariaPressed = Boolean(value?.never);
  byId("outside").ariaPressed = status === "outside_expertise";
}

function showProblem(cause, advice = "") {
  const { value } = answers.get(key);
  const figures = value && !value.never && { answer: inWords(variable, value) };
  const stands = figures ? say("stands", figures) : answers.isSettled(key) && say("earlierStands");
  byId("problem").textContent = cause ? [say("notSaved"), cause, stands, advice].filter(Boolean).join(" ") : "";
}

// Half an answer is a fault only on leaving, and no fault is raised in the middle of typing.
function showReading({ cause, unfinished }, isTyping) {
  if (isTyping) byId("doubt").hidden = true;
  if (!isTyping || !cause) showProblem(unfinished ? null : cause);
}

// An answer that looks reversed is saved all the same, and is queried only once.
function mayGoOn() {
  if (!editing.mayLeave()) {
    showProblem(form.read().cause, say("pressAgain"));
    byId("problem").scrollIntoView({ block: "nearest" });
    return false;
  }
  const doubt = !form.read().cause && !doubted.get(key) && doubtAbout(questions[place]);
  if (!doubt) return true;
  doubted.set(key, true);
  byId("why").textContent = say(doubt);
  byId("doubt").hidden = false;
  byId("doubt").focus({ preventScroll: true });
  byId("doubt").scrollIntoView({ block: "center" });
  return false;
}

function turnTo(wanted) {
  if (placeOf(wanted) < 0) return;
  finishTyping();
  go(placeOf(wanted));
  document.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

// Pressing the button a second time takes the answer back.
function answerInstead(id, save) {
  byId(id).addEventListener("click", () => {
    halves.keep(key, null);
    if (byId(id).ariaPressed === "true") answers.clear(key);
    else save();
    showForm();
  });
}

answerInstead("never", () => answers.save(key, { never: true }));
answerInstead("outside", () => answers.saveOutsideExpertise(key));
answerInstead("clear", () => answers.get(key).status !== "blank" && answers.clear(key));
byId("form").addEventListener("click", () => {
  halves.keep(key, null);
  showForm(!form.isRange);
});
byId("meant").addEventListener("click", () => byId(byId("next").hidden ? "finish" : "next").click());
byId("mend").addEventListener("click", () => {
  byId("doubt").hidden = true;
  byId("figures").querySelector("input").focus();
});
byId("back").addEventListener("click", () => pages.back(questions[place - 1].key));
byId("next").addEventListener("click", () => {
  if (!mayGoOn()) return;
  refreshAfter(place);
  pages.forward(questions[place + 1].key);
});
byId("finish").addEventListener(
  "click",
  (event) => {
    if (mayGoOn()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);

answers.onChange((changed) => {
  const { value } = answers.get(key);
  if (changed === key && !same(value, shown) && !editing.isBusy()) showForm();
  if (changed === key) shown = value;
  showStanding();
  compare(questions[place]);
});
halves.onOtherTab((changed) => changed === key && !editing.isBusy() && showForm());

const pages = pager(turnTo);
const firstUnanswered = questions.findIndex((question) => !answers.isSettled(question.key));
const opening = [placeOf(answers.place()), firstUnanswered, questions.length - 1].find((index) => index >= 0);
pages.resume(questions.slice(0, opening + 1).map((question) => question.key));
go(opening);
