// What any stage can put under an item: a comment box, and what was said in earlier rounds.
import * as answers from "./answers.js";

const PAUSE_MS = 700;
const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const boxes = new Map(); // By key, the text box that is showing.
const typing = new Map(); // By key, what saves the words typed since the last pause.

// `about` names the item for a screen reader.
export function commentBox(key, about) {
  const box = copyOf("comment-box");
  const text = box.querySelector("textarea");
  for (const name of box.querySelectorAll("[data-about]")) name.textContent = about;
  text.value = answers.get(key).comment;
  box.open = text.value !== "";
  boxes.set(key, text);

  let timer;
  const save = () => {
    clearTimeout(timer);
    typing.delete(key);
    if (text.value.trim() !== answers.get(key).comment) answers.saveComment(key, text.value.trim());
  };
  text.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
    typing.set(key, save);
  });
  text.addEventListener("change", save);
  // Pages that take digits and arrow keys must not see what is typed here.
  text.addEventListener("keydown", (event) => event.stopPropagation());
  return box;
}

// Empty in a first round.
export function earlierBox(key) {
  const { own, spread, comments = [] } = answers.earlier(key) ?? {};
  if (!own && !spread && !comments.length) return document.createDocumentFragment();
  const box = copyOf("earlier-box");
  const part = (name) => box.querySelector(`[data-part=${name}]`);
  for (const [name, text] of [["own", own], ["spread", spread?.text]]) {
    if (text) part(name).lastElementChild.textContent = text;
    else part(name).remove();
  }
  const most = Math.max(1, ...(spread?.bars ?? []).map(([, count]) => count));
  for (const [label, count] of spread?.bars ?? []) {
    const bar = copyOf("earlier-bar");
    bar.firstElementChild.textContent = label;
    bar.lastElementChild.textContent = count;
    bar.style.setProperty("--share", count / most);
    part("bars").append(bar);
  }
  for (const comment of comments) {
    box.append(Object.assign(document.createElement("blockquote"), { textContent: comment }));
  }
  return box;
}

answers.onChange((key) => {
  const text = boxes.get(key);
  const { comment } = answers.get(key);
  // A box can keep the focus while its owner is on another device, so only typing holds this back.
  if (!text || typing.has(key) || text.value.trim() === comment) return;
  text.value = comment;
  if (comment) text.closest("details").open = true;
});
for (const leaving of ["pagehide", "visibilitychange"]) {
  addEventListener(leaving, () => typing.forEach((save) => save()));
}
