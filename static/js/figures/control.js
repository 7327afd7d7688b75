// The control for one figure: a box to type in, and a line to tap.
// A figure is a number, null until the person gives it, or text that cannot be read.
import { element } from "../markup.js";
import { isUnreadable, readShare, tidy, written } from "./text.js";

export const PERCENT = { min: 0, max: 100, step: 1, read: readShare };

const TAP_PX = 10; // A finger that moves further than this is not tapping.
const GRIP_PX = 24; // How near the handle a finger must land to drag it.
const STRAY_PX = 44; // A drag that leaves the line by this much is a scroll after all.
const ARROWS = { ArrowUp: 1, ArrowDown: -1 };

// Tells whatever saves the answer that the person has finished giving it.
export function announce(node) {
  for (const type of ["input", "change"]) node.dispatchEvent(new Event(type, { bubbles: true }));
}

// A number input would turn "0,5" into 5 and "10-20" into a blank, so this one is text.
export function figureBox(read, onInput) {
  const box = element("input", { type: "text", inputMode: "decimal", autocomplete: "off", maxLength: 30, spellcheck: false });
  let held = null;

  function write() {
    box.value = held === null || isUnreadable(held) ? (held ?? "") : written(Number(held.toFixed(6)) || held);
    box.setAttribute("aria-invalid", isUnreadable(held));
  }

  function show(figure) {
    if (figure === held) return;
    held = figure;
    write();
  }

  box.addEventListener("input", () => onInput((held = read(box.value))));
  box.addEventListener("blur", write);
  box.addEventListener("keydown", ({ key }) => key === "Enter" && write());
  return { box, show, held: () => held };
}

// `onInput` is given each figure on the way. Only the events of `announce` make one an answer.
export function figureControl({ min, max, step, read }, onInput) {
  const { box, show: showText, held } = figureBox(read, (figure) => set(figure));
  if (min < 0) box.inputMode = "text"; // A phone's number pad has no minus.
  const marks = [min, tidy((min + max) / 2), max].map((mark) => element("span", {}, written(mark)));
  const line = element("div", { className: "figure-line" }, element("i"), ...marks);
  line.setAttribute("aria-hidden", true);
  const within = (number) => Math.min(max, Math.max(min, tidy(number)));
  const isOnScale = (figure) => typeof figure === "number" && figure >= min && figure <= max;

  function show(figure) {
    showText(figure);
    line.classList.toggle("set", isOnScale(figure));
    line.style.setProperty("--share", `${isOnScale(figure) ? (100 * (figure - min)) / (max - min) : 0}%`);
  }

  function set(figure) {
    show(figure);
    onInput(figure);
  }

  function moveTo(x) {
    const { left, width } = line.getBoundingClientRect();
    set(within(step * Math.round((min + ((max - min) * (x - left)) / width) / step)));
  }

  box.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || !isOnScale(held())) return;
    event.preventDefault();
    set(within(held() + step * ARROWS[event.key]));
    announce(box);
  });
  followPointer(line, { moveTo, held, set });
  return { box, line, show };
}

// A range input always holds a value, and a thumb that scrolls past one changes it. On this line,
// a finger answers only by a tap, or by dragging the handle sideways.
function followPointer(line, { moveTo, held, set }) {
  let press = null;

  function cancel() {
    if (press?.isDragging) set(press.before);
    press = null;
  }

  line.addEventListener("pointerdown", ({ button, isPrimary, pointerId, pointerType, clientX, clientY }) => {
    cancel();
    if (button !== 0 || !isPrimary) return;
    const handle = line.firstElementChild.getBoundingClientRect();
    const isOnHandle = line.classList.contains("set") && Math.abs(clientX - handle.left - handle.width / 2) <= GRIP_PX;
    const isMouse = pointerType === "mouse";
    press = { x: clientX, y: clientY, before: held(), isMouse, mayDrag: isMouse || isOnHandle };
    line.setPointerCapture(pointerId);
  });
  line.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!press || press.isLifted) return;
    const [across, down] = [Math.abs(clientX - press.x), Math.abs(clientY - press.y)];
    if (!press.isDragging && Math.hypot(across, down) <= TAP_PX) return;
    const isSideways = press.isDragging ? down < STRAY_PX : across > 2 * down;
    if (!press.mayDrag || !(press.isMouse || isSideways)) return cancel();
    press.isDragging = true;
    moveTo(clientX);
  });
  line.addEventListener("pointerup", () => {
    if (press?.isDragging) {
      press = null;
      announce(line);
    } else if (press) {
      press.isLifted = true;
    }
  });
  line.addEventListener("pointercancel", cancel);
  // A touch that only stops the page from coasting has a pointerup, but no click.
  line.addEventListener("click", () => {
    if (!press) return;
    moveTo(press.x);
    press = null;
    announce(line);
  });
}
