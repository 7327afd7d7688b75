// Evaluates the data from validation/calculator/compiling.py. The forward pass gives the
// probability of the findings, and the backward pass its derivative by each indicator, from which
// come all the marginals.
// Findings are a Map, or an object, from a variable's name to its state's name.

class Evaluator {
  #data;
  #variables = new Map(); // By name: its states, and the first cell of its indicator.
  #indicatorCells = 0;
  #tables;
  #drawnCodes;
  #values;
  #slopes;
  #terms; // Three cells for each multiplication: the first times the second adds to the third.

  constructor(data) {
    this.#data = data;
    for (const { name, states } of data.variables) {
      this.#variables.set(name, { states, start: this.#indicatorCells });
      this.#indicatorCells += states.length;
    }
    this.#tables = new Float64Array(Evaluator.#bytes(data.tables));
    this.#values = new Float64Array(data.cells);
    this.#slopes = new Float64Array(data.cells);
    this.#terms = new Int32Array(3 * data.multiplications);
    let count = 0;
    for (const [sizes, left, right, result] of data.steps) {
      const list = (axis, a, b, c) => {
        if (axis === sizes.length) {
          this.#terms[count++] = a;
          this.#terms[count++] = b;
          this.#terms[count++] = c;
          return;
        }
        const next = axis + 1;
        for (let i = 0; i < sizes[axis]; i++) {
          list(next, a + i * left[next], b + i * right[next], c + i * result[next]);
        }
      };
      list(0, left[0], right[0], result[0]);
    }
  }

  // How many draws of the tables the file holds. With none, there are no intervals.
  get drawCount() {
    return this.#data.draws?.count ?? 0;
  }

  // With the network's tables or, given its number, with one draw of them:
  //   logProbability  of the findings, -Infinity if they are impossible;
  //   marginal(name)  the probability of each of a variable's states, all 0 if they are impossible;
  //   logWithout(name)  the log-probability of the findings other than this variable's.
  evaluate(findings, draw) {
    const open = this.#indicators(findings);
    const tables = draw === undefined ? this.#tables : this.#drawn(draw);
    // No product exceeds 1, so an underflow matters only where the total is tiny too.
    const [logProbability, logSlopes] = this.#plain(open, tables) ?? this.#inLogs(open, tables);
    const perState = (name, value) => {
      const { states, start } = this.#variable(name);
      return states.map((_, state) => value(start + state));
    };
    const share = (cell) =>
      open[cell] && logProbability > -Infinity
        ? Math.min(1, Math.exp(logSlopes[cell] - logProbability))
        : 0;
    return {
      logProbability,
      marginal: (name) => perState(name, share),
      logWithout: (name) => perState(name, (cell) => logSlopes[cell]).reduce(Evaluator.#addLogs),
    };
  }

  // {target: {state: probability}}. It throws for an unknown name, or impossible findings.
  query(findings = {}) {
    const { logProbability, marginal } = this.evaluate(findings);
    if (logProbability === -Infinity) {
      const named = this.conflict(findings).map(([name, state]) => `“${name}” is “${state}”`);
      throw new Error(`The network says that this is impossible: ${named.join(" and ")}.`);
    }
    const byState = (name) => {
      const { states } = this.#variable(name);
      return Object.fromEntries(marginal(name).map((p, state) => [states[state], p]));
    };
    return Object.fromEntries(this.#data.targets.map((name) => [name, byState(name)]));
  }

  // Of impossible findings, some [variable, state] pairs that are impossible, with none to spare.
  conflict(findings) {
    const kept = new Map(Evaluator.#entries(findings));
    for (const [name, state] of [...kept]) {
      kept.delete(name);
      if (this.evaluate(kept).logProbability > -Infinity) kept.set(name, state);
    }
    return [...kept];
  }

  #variable(name) {
    const variable = this.#variables.get(name);
    if (!variable) throw new Error(`The network has no variable called “${name}”.`);
    return variable;
  }

  #indicators(findings) {
    const open = new Float64Array(this.#indicatorCells).fill(1);
    for (const [name, state] of Evaluator.#entries(findings)) {
      const { states, start } = this.#variable(name);
      if (!states.includes(state)) {
        const known = states.map((each) => `“${each}”`).join(", ");
        throw new Error(`“${name}” has no state ${JSON.stringify(state)}. Its states are ${known}.`);
      }
      open.fill(0, start, start + states.length)[start + states.indexOf(state)] = 1;
    }
    return open;
  }

  #drawn(draw) {
    if (!(Number.isInteger(draw) && draw >= 0 && draw < this.drawCount)) {
      throw new RangeError(`There is no draw ${draw}: the file holds ${this.drawCount}.`);
    }
    const { count, rows, scale, zero, codes: packed } = this.#data.draws;
    const codes = (this.#drawnCodes ??= new Int16Array(Evaluator.#bytes(packed)));
    const tables = this.#tables;
    const cells = new Float64Array(tables.length);
    let next = draw * (codes.length / count);
    let start = 0;
    // A row has a code for each state but its likeliest: the log-odds against that one.
    for (const [variable, { states }] of this.#data.variables.entries()) {
      for (let row = 0; row < rows[variable]; row++, start += states.length) {
        const end = start + states.length;
        let likeliest = start;
        let total = 0;
        for (let i = start; i < end; i++) if (tables[i] > tables[likeliest]) likeliest = i;
        for (let i = start; i < end; i++) {
          const code = i === likeliest ? 0 : codes[next++];
          total += cells[i] = code === zero ? 0 : Math.exp(code / scale);
        }
        for (let i = start; i < end; i++) cells[i] /= total;
      }
    }
    return cells;
  }

  // The logs of the total and of its derivatives, or null where the total may have underflowed.
  #plain(open, tables) {
    const terms = this.#terms;
    const values = this.#values.fill(0);
    const last = values.length - 1;
    values.set(open);
    values.set(tables, open.length);
    for (let i = 0; i < terms.length; i += 3) {
      values[terms[i + 2]] += values[terms[i]] * values[terms[i + 1]];
    }
    if (values[last] < this.#data.safeProbability) return null;
    const slopes = this.#slopes.fill(0);
    slopes[last] = 1;
    for (let i = terms.length - 3; i >= 0; i -= 3) {
      const slope = slopes[terms[i + 2]];
      slopes[terms[i]] += slope * values[terms[i + 1]];
      slopes[terms[i + 1]] += slope * values[terms[i]];
    }
    return [Math.log(values[last]), slopes.slice(0, open.length).map(Math.log)];
  }

  // The same on logarithms: slower, but no number is too small for it.
  #inLogs(open, tables) {
    const add = Evaluator.#addLogs;
    const terms = this.#terms;
    const values = this.#values.fill(-Infinity);
    const last = values.length - 1;
    values.set(open.map(Math.log));
    values.set(tables.map(Math.log), open.length);
    for (let i = 0; i < terms.length; i += 3) {
      values[terms[i + 2]] = add(values[terms[i + 2]], values[terms[i]] + values[terms[i + 1]]);
    }
    const slopes = this.#slopes.fill(-Infinity);
    slopes[last] = 0;
    for (let i = terms.length - 3; i >= 0; i -= 3) {
      const slope = slopes[terms[i + 2]];
      slopes[terms[i]] = add(slopes[terms[i]], slope + values[terms[i + 1]]);
      slopes[terms[i + 1]] = add(slopes[terms[i + 1]], slope + values[terms[i]]);
    }
    return [values[last], slopes.slice(0, open.length)];
  }

  static #addLogs(a, b) {
    if (a === -Infinity) return b;
    if (b === -Infinity) return a;
    return Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
  }

  static #entries(findings) {
    if (findings instanceof Map) return findings;
    if (findings === null || typeof findings !== "object" || Array.isArray(findings)) {
      throw new TypeError("Give the findings as an object: {variable: state}.");
    }
    return Object.entries(findings);
  }

  static #bytes(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes.buffer;
  }
}
