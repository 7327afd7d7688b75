// The structure editor. The server judges and costs each change, and stores none until they are saved.
import { byId, element, fill } from "../markup.js";
import { request } from "../request.js";
import { Canvas, sameLink } from "./canvas.js";

const words = byId("editor").dataset;
const about = (text, [cause, effect]) => fill(text, { cause, effect });
const reasonPages = JSON.parse(byId("reason-pages").textContent);
const canvas = new Canvas(document.querySelector(".editor-frame"), { pick, pickLink, move });

// A state is never changed, so undoing is going back to an earlier one.
const start = JSON.parse(byId("editor-start").textContent);
let states = [placed({ ...start, positions: new Map(Object.entries(start.positions)) })];
let [index, picked, pickedLink, queue] = [0, "", null, Promise.resolve()];
const state = () => states[index];

// Variables that have no position yet go in a column under the rest.
function placed(next) {
  const positions = new Map(next.positions);
  let bottom = Math.max(0, ...[...positions.values()].map(([, y]) => y)) + 30;
  for (const { name, size } of next.graph.variables.filter((each) => !positions.has(each.name))) {
    positions.set(name, [Math.round(20 + size[0] / 2), Math.round(bottom + 10 + size[1] / 2)]);
    bottom += size[1] + 10;
  }
  return { ...next, positions };
}

function advance(changes) {
  states = [...states.slice(0, index + 1), placed({ ...state(), nudged: null, ...changes })];
  index += 1;
}

function showProgress() {
  const { keep, drop, variables } = state().edits;
  const counts = { keep: keep.length, drop: drop.length, variables: variables.length };
  const decides = Object.values(counts).some(Boolean);
  byId("unsaved").textContent = decides ? fill(words.unsaved, counts) : index ? words.moved : "";
  byId("reason").required = decides;
  byId("undo").disabled = byId("save").querySelector("button").disabled = index === 0;
  byId("redo").disabled = index === states.length - 1;
}

function show({ status = "", problems = state().problems, cycle = [] } = {}) {
  const { graph, positions, edits, costs } = state();
  const names = graph.variables.map((each) => each.name).sort((a, b) => a.localeCompare(b));
  if (!names.includes(picked)) picked = "";
  const near = graph.links.filter(pickedLink ? sameLink(pickedLink) : (link) => link.includes(picked));
  canvas.draw(graph, positions, { picked, near, cycle, new: edits.keep });
  const options = (list) => ["", ...list].map((name) => new Option(name, name));
  byId("picked").replaceChildren(...options(names));
  byId("picked").value = picked;
  byId("effect").replaceChildren(...options(names.filter((name) => name !== picked)));
  byId("link").hidden = !picked;
  byId("picked-links").replaceChildren(...near.map(removeButton));
  if (show.costs !== costs) byId("editor-costs").innerHTML = show.costs = costs; // The server's template.
  byId("editor-status").textContent = status;
  byId("editor-problems").replaceChildren(...problems.map((textContent) => element("p", { textContent })));
  showProgress();
}

function removeButton(link) {
  const onclick = () => {
    byId("picked").focus({ preventScroll: true });
    decide(link, "drop", "keep", words.removed);
  };
  const item = element("li");
  item.append(element("button", { className: "link", textContent: about(words.remove, link), onclick }));
  const href = reasonPages[link.join(" → ")];
  if (href) item.append(" · ", element("a", { href, target: "_blank", textContent: words.reasons }));
  return item;
}

// One at a time, so that each change builds on the one before, however quickly they come.
function inTurn(work) {
  queue = queue.then(work).catch(() => show({ problems: [words.failed] }));
}

// The reply, or nothing if the server refused.
async function send(action, edits, fields = {}) {
  const token = byId("save").elements.csrfmiddlewaretoken.value;
  const body = new URLSearchParams({ action, edits: JSON.stringify(edits), csrfmiddlewaretoken: token, ...fields });
  const response = await request(location.pathname, { method: "POST", body }, 60000);
  const reply = await response.json();
  return response.ok ? reply : show({ ...reply, status: words.refused });
}

// Adding a link that was removed here, or the reverse, only takes the first change back.
function decide(link, list, opposite, message) {
  inTurn(async () => {
    const { edits } = state();
    if (edits[list].some(sameLink(link))) return;
    const others = edits[opposite].filter((each) => !sameLink(link)(each));
    const change = others.length < edits[opposite].length ? { [opposite]: others } : { [list]: [...edits[list], link] };
    const reply = await send("try", { ...edits, ...change });
    if (!reply) return;
    advance(reply);
    show({ status: about(message, link) });
  });
}

function join(link) {
  if (state().graph.links.some(sameLink(link))) return pickLink(link);
  choose("");
  decide(link, "keep", "drop", words.added);
}

function choose(name) {
  [picked, pickedLink] = [name, null];
  show({ status: name && about(words.picked, [name]) });
}

function pick(name) {
  const cause = picked;
  if (!cause || !name || name === cause) return choose(name === cause ? "" : name);
  join([cause, name]);
}

function pickLink(link) {
  [picked, pickedLink] = ["", link];
  show();
  byId("picked-links").querySelector("button").focus();
}

// A run of arrow keys on one variable is undone as one move.
function move(name, position, byKey) {
  const positions = new Map(state().positions).set(name, position);
  if (byKey && state().nudged === name) index -= 1;
  advance({ positions, arranged: true, nudged: byKey ? name : null });
  showProgress();
}

function travel(steps) {
  inTurn(() => {
    if (states[index + steps]) index += steps;
    show();
  });
}

function layOut(reply, arranged) {
  advance({ ...reply, positions: new Map(Object.entries(reply.tidy)), arranged });
  show();
  canvas.zoom("readable");
}

function onSubmit(id, work) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    inTurn(() => work(Object.fromEntries(new FormData(event.target)), event.target));
  });
}

onSubmit("link", ({ effect }) => {
  byId("picked").focus();
  if (effect) join([picked, effect]);
});

onSubmit("variable", async (fields, form) => {
  const [{ edits }, name] = [state(), fields.name.trim().replace(/\s+/g, " ")];
  const reply = await send("try", { ...edits, variables: [...edits.variables, { ...fields, name }] });
  if (!reply) return;
  advance(reply);
  form.reset();
  choose(name);
  canvas.reveal(name);
});

onSubmit("paste", async (fields, form) => {
  const reply = await send("paste", state().edits, fields);
  if (!reply) return;
  form.reset();
  if (!state().arranged) return layOut(reply, false);
  advance(reply);
  show();
});

onSubmit("save", async ({ reason }) => {
  const { edits, arranged, positions } = state();
  if (!index || !(await send("save", { ...edits, positions: arranged ? Object.fromEntries(positions) : {} }, { reason }))) return;
  [states, index] = [[state()], 0];
  location.reload();
});

byId("tidy").addEventListener("click", () =>
  inTurn(async () => {
    const reply = await send("tidy", state().edits);
    if (reply) layOut(reply, true);
  }),
);
byId("undo").addEventListener("click", () => travel(-1));
byId("redo").addEventListener("click", () => travel(1));
byId("picked").addEventListener("change", ({ target }) => {
  choose(target.value);
  canvas.reveal(picked);
});
for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => canvas.zoom(button.dataset.zoom));
}
addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea")) return;
  if (event.key === "Escape") choose("");
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  travel(key === "y" || event.shiftKey ? 1 : -1);
});
addEventListener("beforeunload", (event) => index && event.preventDefault());
show();
canvas.zoom("readable");
