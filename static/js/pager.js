// Keeps a questionnaire's screens in the browser's history, so that a phone's Back turns back one.
// Each entry's address ends with the key of an item on that screen.
import { markPlace } from "./answers.js";

const KEPT = 40; // Browsers forget all but their last 50 entries or so.
const depth = () => history.state?.depth ?? 0;
const addressOf = (key) => `#${encodeURIComponent(key)}`;

// `show` is given the key to turn to, which may be one that the page does not know.
export function pager(show) {
  let deepest = depth();
  let wanted = null; // Where the page's own Back is going, until the browser gets there.

  function mark(key) {
    if (location.hash !== addressOf(key)) history.replaceState(history.state, "", addressOf(key));
    markPlace(key);
  }

  function push(key) {
    history.pushState({ depth: depth() + 1 }, "", addressOf(key));
    deepest = Math.max(deepest, depth());
  }

  function forward(key) {
    push(key);
    show(key);
  }

  // Given a key for each screen up to the one that will open. Someone who carries on from an
  // earlier sitting can turn back too. Someone who followed a link to one item returns to the link.
  function resume(keys) {
    if (location.hash) return;
    const [first, ...later] = keys.slice(-KEPT / 2);
    history.replaceState(null, "", addressOf(first));
    later.forEach(push);
  }

  // Going back through the history keeps the phone's Back from then leading forwards.
  function back(key) {
    if (wanted) return;
    if (depth() <= Math.max(0, deepest - KEPT)) return show(key);
    wanted = key;
    history.back();
  }

  history.scrollRestoration = "manual";
  addEventListener("popstate", () => {
    const key = wanted ?? decodeURIComponent(location.hash.slice(1));
    wanted = null;
    show(key);
  });
  return { mark, forward, back, resume };
}
