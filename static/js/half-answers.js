// Figures that are not yet an answer. They stay on this device, and the last saved answer stands.
import * as answers from "./answers.js";

const { drafts } = answers;
const standing = (key) => JSON.stringify([answers.get(key).status, answers.get(key).value]);

// Null once the answer that they were typed over has changed.
export function get(key) {
  const draft = drafts.get(key);
  return draft?.over === standing(key) ? draft.figures : null;
}

// Null drops them. That is written too, so that other tabs hear of it.
export function keep(key, figures) {
  if (figures || drafts.get(key)?.figures) drafts.set(key, { key, figures, over: standing(key) });
  warn();
}

export const onOtherTab = (listener) => drafts.watch(({ key }) => listener(key));

// A figure that is still being typed is not saved either, and the bar says so.
export function showTyping(isTyping) {
  document.getElementById("typing").hidden = !isTyping;
  warn();
}

function warn() {
  const link = document.getElementById("unfinished");
  const keys = drafts.keys().filter(get);
  const isTyping = !document.getElementById("typing").hidden;
  link.hidden = isTyping || !keys.length;
  link.closest(".save-bar").classList.toggle("unsaved", isTyping || keys.length > 0);
  link.textContent = link.dataset.words.replace("{count}", keys.length);
  link.hash = encodeURIComponent(keys[0] ?? "");
}

answers.onChange(warn);
onOtherTab(warn);
warn();
