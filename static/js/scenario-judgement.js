// One variable in one scenario: a number of 100 for each state asked, tapped or typed.
import * as answers from "./answers.js";
import { figureControl, PERCENT } from "./figures/control.js";
import { editor } from "./figures/editor.js";
import { frequency, hasDecimalComma, isUnreadable, readShare, say, tidy, whyUnreadable, written } from "./figures/text.js";
import * as halves from "./half-answers.js";
import { commentBox, earlierBox } from "./item-extras.js";

const isRare = (share) => share > 0 && share < 1;
const inWords = (share) => (isRare(share) ? frequency(share) : written(Number(share.toFixed(6))));

export function setUpJudgement(item) {
  const { key } = item.dataset;
  const outside = item.querySelector("[type=checkbox]");
  const note = item.querySelector(".judgement-note");
  const rows = [...item.querySelectorAll(".share")];
  let shares = [];

  const controls = rows.map((row, state) => {
    const control = figureControl({ ...PERCENT, step: 5 }, (share) => (shares[state] = share));
    control.box.setAttribute("aria-label", row.dataset.label);
    control.box.enterKeyHint = "next";
    row.querySelector("label").before(control.line);
    row.querySelector("label").prepend(control.box);
    return control;
  });
  const read = () => readShares(shares);
  const form = { node: item.querySelector(".shares"), read, figures: () => shares, holds: Boolean };
  const editing = editor(key, form, (reading, isTyping) => {
    if (!isTyping || !shares.some(isUnreadable)) draw(reading);
  });

  function draw({ cause, value }, advice = "") {
    const { status, value: saved } = answers.get(key);
    if (cause) {
      const stands = saved && say("stands", { answer: saved.map(inWords).join(hasDecimalComma ? "; " : ", ") });
      note.textContent = [say("notSaved"), cause, stands, advice].filter(Boolean).join(" ");
    } else if (value?.length === 1 && isRare(value[0])) {
      note.textContent = say("thatIs", { frequency: frequency(value[0]) });
    } else {
      note.textContent = answers.isSettled(key) && status === "blank" ? say("hidden") : "";
    }
    item.classList.toggle("unsaved", Boolean(cause));
    item.classList.toggle("settled", answers.isSettled(key));
    outside.checked = status === "outside_expertise";
  }

  function restore() {
    if (editing.isBusy()) return;
    const figures = halves.get(key) ?? answers.get(key).value ?? rows.map(() => null);
    shares = figures.map((figure) => (isUnreadable(figure) ? readShare(figure) : figure));
    controls.forEach((control, state) => control.show(shares[state]));
    editing.reset();
    draw(read());
  }

  // Whether the scenario may be left. If not, this shows why.
  function mayLeave() {
    if (editing.mayLeave()) return true;
    draw(read(), say("pressAgain"));
    return false;
  }

  outside.addEventListener("click", () => {
    halves.keep(key, null);
    editing.reset();
    if (answers.get(key).status === "outside_expertise") answers.clear(key);
    else answers.saveOutsideExpertise(key);
  });
  halves.onOtherTab((changed) => changed === key && restore());
  form.node.before(earlierBox(key));
  item.querySelector(".judgement-more").append(commentBox(key, item.querySelector("legend").textContent));
  answers.onChange((changed) => changed === key && restore());
  restore();
  return { mayLeave };
}

// A state left blank beside others has none of the patients.
function readShares(shares) {
  if (shares.every((share) => share === null)) return {};
  if (shares.some(isUnreadable)) return { cause: whyUnreadable(shares.find(isUnreadable), "adviseShare") };
  if (shares.some((share) => share < 0 || share > 100)) return { cause: say("outOfBounds", PERCENT) };
  const value = shares.map((share) => share ?? 0);
  const total = tidy(value.reduce((sum, share) => sum + share));
  if (value.length > 1 && Math.abs(total - 100) > 1) return { cause: say("wrongTotal", { total: Number(total.toFixed(6)) }) };
  return { value };
}
