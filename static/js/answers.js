// What a stage's page reads and writes: this person's answers to this round.
// An answer is { status, value, comment }; its status is answered, outside_expertise or blank.
// Only what the person changed is sent. The server combines it with what their other devices sent.
import { isPreview, panellist, shelf } from "./device.js";
import { inOrder, outbox, post, sent, unsent, waiting } from "./outbox.js";
import { request } from "./request.js";

const saved = JSON.parse(document.getElementById("saved").textContent);
const BLANK = { status: "blank", value: null, comment: "" };
const AWAY_MS = 10000; // Long enough to have answered on another device.
const isOurs = (entry) => entry.url === saved.url;
const listeners = [];
// By address, what the server last said that it holds. A page reloaded offline is older.
const copies = shelf("stored");
let answers = new Map();
let hidden = new Set(); // Keys answered through another sign-in link, and not since through this one.

export const keys = () => [...answers.keys()];
export const get = (key) => answers.get(key) ?? BLANK;
export const isSettled = (key) => get(key).status !== "blank" || hidden.has(key);

// From earlier rounds, any of { own, ownValue, isHidden, spread: { text, bars }, comments }; or undefined.
export const earlier = (key) => saved.earlier[key];

// The listener is given the key, after any change: by this page, another tab, another device or a refusal.
export const onChange = (listener) => listeners.push(listener);

const asAnswer = (value) => ({ status: value === null ? "outside_expertise" : "answered", value });
export const save = (key, value) => revise(key, "value", { status: "answered", value });
export const saveOutsideExpertise = (key) => revise(key, "value", asAnswer(null));
export const clear = (key) => revise(key, "value", { status: "blank", value: null });
export const saveComment = (key, comment) => revise(key, "comment", { status: "blank", comment });

// Which of these items a shortcut for "the rest" would fill, and whether it keeps earlier answers.
// It does while any blank item was answered in an earlier round. It never overrides such an answer,
// so it passes over an item whose earlier answer is hidden from this sign-in link.
export function restOf(some) {
  const blank = some.filter((key) => !isSettled(key));
  const kept = blank.filter((key) => earlier(key)?.ownValue !== undefined);
  return { keys: kept.length ? kept : blank.filter((key) => !earlier(key)?.isHidden), keeps: kept.length > 0 };
}

// The server fills only those that are blank there too. Returns what restOf gave.
export function fillRest(some, value) {
  const rest = restOf(some);
  for (const key of rest.keys) revise(key, "fill", asAnswer(rest.keeps ? earlier(key).ownValue : value));
  return rest;
}

export const unfill = (key) => revise(key, "fill", { status: "blank", value: null });

// Half an answer, such as shares that do not total 100 yet. It stays on this device.
export const drafts = shelf(`draft ${saved.url}`);

// Where to open the page: the item in the address, else where they last were, else null.
const places = shelf("place");
export const markPlace = (key) => places.set(saved.url, { key, at: Date.now() });
export function place() {
  if (location.hash.length > 1) return decodeURIComponent(location.hash.slice(1));
  const here = places.get(saved.url);
  const answeredElsewhereSince = saved.last && (!here || saved.last.at > here.at + 5000);
  return (answeredElsewhereSince ? saved.last : here)?.key ?? null;
}

function revise(key, change, fields) {
  const entry = post(saved.url, { key, change, ...fields });
  markPlace(key);
  show(entry);
}

function apply({ key, change, status, value, comment }) {
  if (change === "fill" && status !== "blank" && isSettled(key)) return;
  const answer = { ...get(key) };
  if (!change || change === "comment") answer.comment = comment;
  if (change !== "comment") {
    Object.assign(answer, { status, value });
    hidden.delete(key);
  }
  answers.set(key, answer);
}

function announce(key) {
  for (const listener of listeners) listener(key);
}

function show(entry) {
  apply(entry);
  announce(entry.key);
}

// Starts again from what the server holds, and adds what this device has said since.
function rebuild(stored = copies.get(saved.url) ?? saved) {
  const states = () => new Map([...keys(), ...hidden].map((key) => [key, JSON.stringify([get(key), hidden.has(key)])]));
  const before = states();
  answers = new Map(Object.entries(stored.answers));
  hidden = new Set(stored.hidden);
  const since = sent.values().filter(({ storedAt }) => storedAt >= stored.at);
  [...since, ...waiting()].filter(isOurs).sort(inOrder).forEach(apply);
  const after = states();
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    if (before.get(key) !== after.get(key)) announce(key);
  }
}

function adopt({ answers: held, hidden: elsewhere, at }) {
  const stored = { answers: held, hidden: elsewhere, at };
  if (!isPreview) copies.set(saved.url, stored);
  for (const name of sent.keys()) {
    const entry = sent.get(name);
    if (entry && isOurs(entry) && entry.storedAt < at) sent.remove(name);
  }
  rebuild(stored);
}

let asking = 0;

async function catchUp() {
  if (isPreview || document.hidden) return;
  const turn = ++asking;
  const url = new URL(saved.url, location.href);
  url.searchParams.set("panellist", panellist);
  // With no connection the page stays as it is, and asks again when there is one.
  const stored = await request(url).then((response) => response.json()).catch(() => null);
  if (stored?.answers && turn === asking) adopt(stored);
}

let anyRefused = false;
let mayHaveYielded = false; // To an answer from another device.

outbox.addEventListener("receipt", ({ detail: { fate, entry } }) => {
  if (!isOurs(entry)) return;
  anyRefused ||= fate === "refused";
  mayHaveYielded ||= entry.change === "fill" || Date.now() - entry.at > AWAY_MS;
});

outbox.addEventListener("state", ({ detail: state }) => {
  if (state === "saving") return;
  if (anyRefused) rebuild();
  if (mayHaveYielded) catchUp();
  anyRefused = mayHaveYielded = false;
});

unsent.watch((entry) => isOurs(entry) && show(entry));

for (const type of ["focus", "visibilitychange", "online"]) addEventListener(type, catchUp);
addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
// A laptop keeps the focus while its owner answers on their phone.
let lastActive = Date.now();
for (const type of ["mousemove", "keydown"]) {
  addEventListener(type, () => {
    if (Date.now() - lastActive > 3 * AWAY_MS) catchUp();
    lastActive = Date.now();
  });
}

if (copies.get(saved.url)?.at >= saved.at) {
  rebuild();
  catchUp();
} else adopt(saved);
