// The pieces that both forms of answer are made from.
import { figureControl } from "../figures/control.js";
import { element } from "../markup.js";

export const asked = JSON.parse(document.getElementById("asked").textContent);

let figures = 0;

// A figure's control under its label.
export function figure(label, scale, onInput) {
  const { box, line, show } = figureControl(scale, onInput);
  box.id = `figure-${++figures}`;
  const caption = element("label", { htmlFor: box.id }, label);
  return { node: element("div", { className: "figure" }, caption, box, line), box, caption, show };
}
