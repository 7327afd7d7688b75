// Answers wait here, on the device, until the server has acknowledged them.
import { isPreview, panellist, shelf } from "./device.js";
import { request } from "./request.js";

const BATCH = 200;
const RETRY_MS = 3000;
export const inOrder = (a, b) => a.sequence - b.sequence;

export const unsent = shelf("outbox");
// The last acknowledged change of each kind to each item, for a page that is older than it: one reloaded offline.
export const sent = shelf("sent");
// Workshop votes that did not count, until the voter has read so. A phone reloads as the room moves on.
export const uncounted = shelf("uncounted");

// Emits "state" (saving, saved, offline, signedOut) and "receipt" (saved, late, refused).
export const outbox = new EventTarget();
const emit = (type, detail) => outbox.dispatchEvent(new CustomEvent(type, { detail }));

// crypto.randomUUID needs HTTPS, which a laptop serving a workshop room does not have.
function uuid() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export const waiting = () => unsent.values().sort(inOrder);

export function post(url, answer) {
  const device = (localStorage["delphinet:device"] ??= uuid());
  const sequence = Math.max(Number(localStorage["delphinet:sequence"] ?? 0) + 1, Date.now());
  localStorage["delphinet:sequence"] = sequence;
  const entry = { ...answer, url, id: uuid(), device, sequence, at: Date.now() };
  if (!isPreview) unsent.set(entry.id, entry);
  flush();
  return entry;
}

let flushing = null;
let retry = null;

// Resolves to true once nothing is waiting, or to false if the server cannot be reached.
export function flush() {
  // Starting on a later tick lets a whole row of answers go in one request.
  flushing ??= Promise.resolve().then(drain);
  return flushing;
}

async function drain() {
  clearTimeout(retry);
  let state = null;
  for (let entries = waiting(); entries.length; entries = waiting()) {
    if (!retry) emit("state", "saving");
    state = await send(entries.filter((entry) => entry.url === entries[0].url).slice(0, BATCH));
    if (state !== "saved") break;
  }
  flushing = null;
  if (retry) state ??= "saved"; // Another tab sent them.
  retry = state && state !== "saved" ? setTimeout(flush, RETRY_MS) : null;
  if (state) emit("state", state);
  return !retry;
}

async function send(entries) {
  const answers = entries.map(({ url, at, ...answer }) => ({ ...answer, age_ms: Date.now() - at }));
  try {
    const response = await request(entries[0].url, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",
      },
      body: JSON.stringify({ panellist, answers }),
    });
    if (response.status === 403) return "signedOut";
    // A hospital's wifi portal replies 200 with a page of its own, which fails here.
    const { receipts, at } = await response.json();
    for (const receipt of receipts) {
      const entry = entries.find(({ id }) => id === receipt.id);
      const place = `${entry.url} ${entry.key} ${entry.change}`;
      if (receipt.fate === "saved" && !(sent.get(place)?.sequence > entry.sequence)) {
        sent.set(place, { ...entry, storedAt: at });
      }
      if (entry.url.includes("?vote=")) {
        // A re-vote that counts makes up for a late vote on the same topic.
        const topic = `${entry.url.split("?")[0]} ${entry.key}`;
        if (receipt.fate === "saved") uncounted.remove(topic);
        else uncounted.set(topic, receipt.message);
      }
      unsent.remove(entry.id);
      emit("receipt", { ...receipt, entry });
    }
    return "saved";
  } catch {
    return "offline";
  }
}

addEventListener("online", flush);
// Closing a tab can leave its answers for another to send.
addEventListener("visibilitychange", flush);
