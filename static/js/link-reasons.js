// An arrow in the structure's drawing leads where its row in the tables does.
import { linkArrows } from "./arrows.js";

const pages = new Map([...document.querySelectorAll("a[data-reasons]")].map((a) => [a.textContent, a.href]));
linkArrows(document, (cause, effect) => pages.get(`${cause} → ${effect}`));
