// A small picture of a proposed link: what leads to it, what else has its effect, and what follows.
import { words } from "./grid-cells.js";
import { element, fill } from "./markup.js";

const MOST = 2; // Names in each place. The rest are counted.

function part(className, ...children) {
  const box = element("div", { className });
  box.append(...children);
  return box;
}

function place(className, names) {
  if (!names.length) return "";
  const shown = names.length > MOST + 1 ? names.slice(0, MOST) : names;
  const more = shown === names ? "" : element("small", {}, fill(words.more, { count: names.length - MOST }));
  return part(className, ...shown.map((name) => element("span", {}, name)), more);
}

export function pictureOf({ cause, effect }, listed) {
  const others = Object.values(listed).filter((link) => ![link.cause, link.effect].every((end) => end === cause || end === effect));
  const before = others.filter((link) => link.effect === cause);
  const beside = others.filter((link) => link.effect === effect);
  const after = others.filter((link) => link.cause === effect);
  const picture = part(
    "neighbours",
    place("before", before.map((link) => link.cause)),
    part("cause", element("b", {}, cause)),
    place("beside", beside.map((link) => link.cause)),
    part("effect", element("b", {}, effect)),
    place("after", after.map((link) => link.effect)),
  );
  const links = [...before, ...beside, ...after].map((link) => `${link.cause} → ${link.effect}`).join("; ");
  return Object.assign(picture, { role: "img", ariaLabel: links ? fill(words.neighbours, { links }) : `${cause} → ${effect}` });
}
