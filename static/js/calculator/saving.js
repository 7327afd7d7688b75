// Saves a case that looks wrong as a file, which validation/files/saved_case.py reads.

const figures = [...model.conditions, ...model.treatments];
find("#wrong").append(...figures.map((row, n) => new Option(row.label, n)));

const namesOf = ({ variable, state }) => ({ variable: nameOf(variable), state: statesOf(variable)[state] });

function savedCase({ known, problem }) {
  const wrong = figures[find("#wrong").value];
  const expected = find("#expected").value.trim().replace(",", ".");
  const prevalences = new Map();
  for (const row of model.prevalences) {
    const { variable, state } = namesOf(row);
    prevalences.set(variable, { ...prevalences.get(variable), [state]: row.share });
  }
  return {
    format: "delphinet-case-1",
    study: model.study,
    version: model.version,
    publication: model.publication || undefined,
    findings: Object.fromEntries(byName(known)),
    probabilities: problem ? {} : evaluator.query(byName(known)),
    prevalences: Object.fromEntries(prevalences),
    wrong: wrong && { ...namesOf(wrong), expected: expected ? expected / 100 : undefined },
    note: find("#note").value.trim(),
  };
}

function saveCase(view) {
  const file = new Blob([JSON.stringify(savedCase(view), null, 1)], { type: "application/json" });
  Object.assign(element("a"), { href: URL.createObjectURL(file), download: "case.json" }).click();
  find("#saved").hidden = false;
}

function showExpected() {
  find("#expecting").hidden = find("#expected").disabled = find("#wrong").value === "";
}
