// The list of findings, its search, those entered, and the question to ask next.

const stateButtons = findAll(".finding button");

function stateButton(variable, state, text) {
  const button = element("button", "", text);
  Object.assign(button.dataset, { variable, state });
  return button;
}

function showFindings(known) {
  for (const button of stateButtons) {
    const isPressed = String(known[button.dataset.variable] === Number(button.dataset.state));
    if (button.getAttribute("aria-pressed") !== isPressed) button.setAttribute("aria-pressed", isPressed);
  }
  const chips = findingsOf(known).map((finding) => {
    const chip = stateButton(...finding, findingText(finding));
    chip.setAttribute("aria-label", say("remove", { finding: findingText(finding) }));
    return chip;
  });
  find("#chips").replaceChildren(...chips);
  find("#none-entered").hidden = chips.length > 0;
}

// Every word must occur, whatever its case or accents.
function searchFindings() {
  const plain = (text) => text.normalize("NFD").replace(/\p{Mark}/gu, "").toLowerCase();
  const wanted = plain(find("#search").value).split(/\s+/);
  for (const row of findAll(".finding")) {
    const text = plain(row.textContent);
    row.hidden = !wanted.every((word) => text.includes(word));
  }
  for (const group of findAll(".group")) group.hidden = !group.querySelector(".finding:not([hidden])");
  find("#no-match").hidden = Boolean(find(".group:not([hidden])"));
}

function* showQuestion(view, skipped) {
  const { flags, problem } = view;
  const best = problem ? undefined : yield* nextQuestion(view, skipped);
  const hadFocus = find("#next").contains(document.activeElement);
  find("#asking").hidden = best === undefined;
  find("#nothing-to-ask").hidden = best !== undefined;
  if (best !== undefined) {
    const { name, labels, question } = model.variables[best];
    find("#next-why").textContent = flags.length ? words.askAboutFlag : words.askNext;
    find("#next-question").textContent = question || name;
    find("#next-states").replaceChildren(...labels.map((text, state) => stateButton(best, state, text)));
    find("#skip").value = best;
  }
  find("#unskip").hidden = skipped.size === 0;
  if (hadFocus) find(best === undefined ? "#nothing-to-ask" : "#next-question").focus({ preventScroll: true });
}
