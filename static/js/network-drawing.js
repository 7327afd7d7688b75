// Zooming the network's drawing, highlighting a variable's links, and saving it as a PNG.
import { linkArrows } from "./arrows.js";

const figure = document.querySelector("[data-network-figure]");
const frame = figure.querySelector(".network-frame");
const svg = frame.querySelector("svg");
const choice = figure.querySelector("select");
const details = figure.querySelector("[data-details]");
const boxes = [...svg.querySelectorAll("[data-variable]")];
const links = [...svg.querySelectorAll("[data-cause]")];
const { width, height } = svg.viewBox.baseVal;
const [STEP, LARGEST, READABLE, PNG_PIXELS] = [1.3, 2.5, 0.7, 16e6];

const fitted = () => Math.min(1, frame.clientWidth / width, (0.85 * innerHeight - 4) / height);
let scale;

function zoom(wanted) {
  const before = scale ?? wanted;
  scale = Math.min(LARGEST, Math.max(fitted(), wanted));
  const [x, y] = [frame.clientWidth / 2, frame.clientHeight / 2];
  const [left, top] = [frame.scrollLeft + x, frame.scrollTop + y];
  svg.style.width = `${Math.floor(width * scale)}px`;
  frame.scrollTo((left * scale) / before - x, (top * scale) / before - y);
}

function select(name) {
  const causes = links.filter((link) => link.dataset.effect === name).map((link) => link.dataset.cause);
  const effects = links.filter((link) => link.dataset.cause === name).map((link) => link.dataset.effect);
  const near = new Set([name, ...causes, ...effects]);
  choice.value = name;
  svg.classList.toggle("has-selection", Boolean(name));
  for (const link of links) link.classList.toggle("near", [link.dataset.cause, link.dataset.effect].includes(name));
  for (const box of boxes) {
    box.classList.toggle("near", near.has(box.dataset.variable));
    box.setAttribute("aria-pressed", box.dataset.variable === name);
  }
  details.hidden = !name;
  if (!name) return;
  details.querySelector("[data-causes]").textContent = causes.join("; ") || details.dataset.none;
  details.querySelector("[data-effects]").textContent = effects.join("; ") || details.dataset.none;
  details.querySelector("a").href = choice.selectedOptions[0].dataset.table;
}

async function savePng({ dataset }) {
  const image = new Image();
  image.src = dataset.source;
  await image.decode();
  const sharpness = Math.min(2, Math.sqrt(PNG_PIXELS / (width * height))); // Safari's largest canvas.
  const canvas = Object.assign(document.createElement("canvas"), { width: width * sharpness, height: height * sharpness });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => {
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: dataset.png }).click();
  });
}

const options = new Map([...choice.options].map((option) => [option.value, option.dataset]));
linkArrows(svg, (cause, effect) => `${options.get(effect).reasons}#from-${options.get(cause).place}`);
svg.setAttribute("role", "group");
for (const box of boxes) {
  const toggle = () => select(choice.value === box.dataset.variable ? "" : box.dataset.variable);
  box.setAttribute("role", "button");
  box.setAttribute("tabindex", 0);
  box.addEventListener("click", toggle);
  box.addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    toggle();
  });
}
figure.addEventListener("keydown", (event) => event.key === "Escape" && select(""));
choice.addEventListener("change", () => {
  select(choice.value);
  const box = svg.querySelector("[aria-pressed=true]")?.getBBox();
  if (box) frame.scrollTo((box.x + box.width / 2) * scale - frame.clientWidth / 2, box.y * scale - frame.clientHeight / 2);
});
for (const button of figure.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => zoom({ in: scale * STEP, out: scale / STEP, fit: 0 }[button.dataset.zoom]));
}
document.querySelector("[data-png]").addEventListener("click", (event) => savePng(event.currentTarget));
select("");
zoom(Math.max(READABLE, Math.min(1, frame.clientWidth / width)));
