// Draws the variables and links, and reports clicks and moves. It decides nothing.
const [LINE, HEAD, ROOM, KEY_STEP, DRAG_FROM, ZOOM_STEP, SMALLEST, READABLE] = [17, 9, 60, 10, 4, 1.3, 0.1, 0.7];
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const sameLink = (one) => (other) => one[0] === other[0] && one[1] === other[1];

function element(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Where a line from the box's centre towards a point leaves the box.
function edgeOf({ at: [x, y], size: [width, height] }, [u, v]) {
  const share = Math.min(1, (width / 2 + 2) / Math.abs(u - x), (height / 2 + 2) / Math.abs(v - y));
  return [x + (u - x) * share, y + (v - y) * share];
}

// Slightly bent, so that a long link does not hide behind the boxes in line with it.
function arrowPath(from, to) {
  const [[x, y], [u, v]] = [from.at, to.at];
  const bend = [(x + u) / 2 + (v - y) / 12, (y + v) / 2 - (u - x) / 12];
  const tip = edgeOf(to, bend);
  const angle = Math.atan2(tip[1] - bend[1], tip[0] - bend[0]);
  const barb = (turn) => [tip[0] - HEAD * Math.cos(angle + turn), tip[1] - HEAD * Math.sin(angle + turn)];
  return `M${edgeOf(from, bend)}Q${bend} ${tip}M${barb(0.45)}L${tip}L${barb(-0.45)}`;
}

export class Canvas {
  boxes = new Map();
  arrows = [];
  scale = 1;

  // `on` has pick(name), pickLink(link) and move(name, position, byKey).
  constructor(frame, on) {
    Object.assign(this, { frame, on, svg: frame.querySelector("svg") });
    this.svg.addEventListener("click", (event) => event.target === this.svg && on.pick(""));
  }

  // `marks` has the picked variable, and the links that are new, near it or in a cycle.
  draw({ variables, links }, positions, marks) {
    const focused = document.activeElement.dataset?.variable;
    this.boxes = new Map(variables.map((each) => [each.name, this.box(each, positions.get(each.name), marks)]));
    const refused = marks.cycle.filter((link) => !links.some(sameLink(link)));
    const drawable = [...links, ...refused].filter((link) => link.every((name) => this.boxes.has(name)));
    this.arrows = drawable.map((link) => this.arrow(link, { ...marks, refused }));
    this.svg.replaceChildren(...[...this.arrows, ...this.boxes.values()].map((each) => each.element));
    this.resize();
    this.boxes.get(focused)?.element.focus({ preventScroll: true });
  }

  box({ name, lines, size, fill, outline }, at, { picked, cycle }) {
    const [width, height] = size;
    const group = element(
      "g",
      { "data-variable": name, role: "button", tabindex: 0, "aria-label": name, "aria-pressed": name === picked, transform: `translate(${at})` },
      element("rect", { x: -width / 2, y: -height / 2, width, height, rx: 5, fill, stroke: outline }),
      ...lines.map((line, index) => element("text", { y: (index - (lines.length - 1) / 2) * LINE }, line)),
    );
    group.classList.toggle("cycle", cycle.flat().includes(name));
    const box = { name, size, at, element: group, arrows: [] };
    group.addEventListener("pointerdown", (event) => event.button === 0 && this.drag(box, event));
    group.addEventListener("click", () => box.dragged || this.on.pick(name));
    group.addEventListener("keydown", (event) => this.press(box, event));
    return box;
  }

  arrow(link, marks) {
    const ends = link.map((name) => this.boxes.get(name));
    const paths = [element("path", { class: "reach" }), element("path", {})];
    const kinds = ["new", "near", "cycle", "refused"].filter((kind) => marks[kind].some(sameLink(link)));
    const attributes = { class: ["editor-link", ...kinds].join(" "), "data-cause": link[0], "data-effect": link[1] };
    const arrow = {
      element: element("g", attributes, element("title", {}, link.join(" → ")), ...paths),
      route: () => paths.forEach((path) => path.setAttribute("d", arrowPath(...ends))),
    };
    arrow.element.addEventListener("click", () => this.on.pickLink(link));
    for (const box of ends) box.arrows.push(arrow);
    arrow.route();
    return arrow;
  }

  // Touches only this box and its own links, so a drag costs the same in a network of any size.
  place(box, at) {
    box.at = at.map((value, axis) => Math.round(Math.max(value, box.size[axis] / 2 + 4)));
    box.element.setAttribute("transform", `translate(${box.at})`);
    for (const arrow of box.arrows) arrow.route();
  }

  drag(box, down) {
    const [x, y] = box.at;
    const listening = new AbortController();
    const listen = (type, listener) => addEventListener(type, listener, { signal: listening.signal });
    box.dragged = false;
    listen("pointermove", (event) => {
      const [right, below] = [event.clientX - down.clientX, event.clientY - down.clientY];
      box.dragged ||= Math.hypot(right, below) > DRAG_FROM;
      // The drawing may have been made afresh since the drag began.
      if (box.dragged) this.place(this.boxes.get(box.name), [x + right / this.scale, y + below / this.scale]);
    });
    for (const type of ["pointerup", "pointercancel"]) {
      listen(type, () => {
        listening.abort();
        if (box.dragged) this.moved(this.boxes.get(box.name), false);
      });
    }
  }

  press(box, event) {
    const way = ARROW_KEYS[event.key];
    if (!way && !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    if (!way) return this.on.pick(box.name);
    const step = KEY_STEP * (event.shiftKey ? 5 : 1);
    this.place(box, box.at.map((value, axis) => value + step * way[axis]));
    this.moved(box, true);
    this.reveal(box.name);
  }

  moved(box, byKey) {
    this.resize();
    this.on.move(box.name, box.at, byKey);
  }

  reveal(name) {
    this.boxes.get(name)?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  extent() {
    return [0, 1].map((axis) => ROOM + Math.max(0, ...[...this.boxes.values()].map((box) => box.at[axis] + box.size[axis] / 2)));
  }

  resize() {
    const shown = [this.frame.clientWidth, this.frame.clientHeight];
    const [width, height] = this.extent().map((length, axis) => Math.max(length, shown[axis] / this.scale));
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.svg.setAttribute("width", Math.floor(width * this.scale));
    this.svg.setAttribute("height", Math.floor(height * this.scale));
  }

  zoom(how) {
    const [width, height] = this.extent();
    const across = Math.min(1, this.frame.clientWidth / width);
    const wanted = {
      in: this.scale * ZOOM_STEP,
      out: this.scale / ZOOM_STEP,
      fit: Math.min(across, this.frame.clientHeight / height),
      readable: Math.max(across, READABLE),
    };
    this.scale = Math.min(2.5, Math.max(SMALLEST, wanted[how]));
    this.resize();
  }
}
