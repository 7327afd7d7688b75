// Asks the server where the room is: each second, and as soon as a sleeping phone wakes.
import { request } from "../request.js";

const EVERY_MS = 1000;
const TIMEOUT_MS = 5000;
const MISSES_TO_WARN = 3;

export const room = () => document.getElementById("room");
export const ask = (url) => request(url, {}, TIMEOUT_MS);

export async function listen(onPulse) {
  let wake = () => {};
  addEventListener("visibilitychange", () => wake());
  addEventListener("online", () => wake());
  for (let misses = 0; ; ) {
    const due = new Promise((resolve) => setTimeout((wake = resolve), EVERY_MS));
    try {
      await onPulse(await (await ask(room().dataset.pulse)).json());
      misses = 0;
    } catch {
      misses += 1;
    }
    document.getElementById("lost").hidden = misses < MISSES_TO_WARN;
    await due;
  }
}
