"""The published calculator, in JavaScript, advises what the explorer does, in Python."""

from playwright.sync_api import expect

from bnbuild.handover import current_network
from tests.cast import owner_of
from tests.validation.test_advice import RULE, SERIOUS, posted
from tests.validation.test_calculator_page import opened  # noqa: F401
from tests.validation.test_decisions import CLASSIC
from tests.validation.test_explorer import address, stored
from validation.calculator.contents import Calculator, ModelCard
from validation.decisions.actions import rule_for, save_rule
from validation.exchange.example import load_chest_pain
from validation.maths.shown import in_category
from variables.maths.definitions import Category

BACK_PAIN = [
    {},
    {"Leg pain": "yes", "Night pain": "no"},
    {"Leg pain": "yes", "Weight loss": "yes", "Numbness": "yes"},
    {"Fever": "yes", "Weight loss": "yes"},
    {"Cancer": "yes"},
]
ENTER = """taps => {
    document.querySelector("#restart").click();
    for (const [variable, state] of taps) {
        const button = `.finding [data-variable="${variable}"][data-state="${state}"]`;
        document.querySelector(button).click();
    }
}"""
READ = """() => {
    const shown = (css) => [...document.querySelectorAll(css)].filter((e) => e.checkVisibility());
    const texts = (css) => shown(css).map((each) => each.textContent);
    const signed = (b) => (b.className === "against" ? -1 : 1) * b.dataset.strength;
    const treatments = texts("#treatments li > .line:first-child > span");
    return {
        flags: texts("#flags strong"),
        action: texts("#score strong"),
        ranked: treatments.length > 0,
        treatments: treatments.length ? treatments : texts("#treatments li"),
        question: shown("#skip").map((button) => Number(button.value)),
        explained: shown("#explained").map((select) => select.selectedOptions[0].text),
        support: Object.fromEntries(
            shown("#support li").map((li) => [li.firstChild.textContent, signed(li.lastChild)])
        ),
    };
}"""


def by_calculator(page):
    expect(page.locator("body[data-working]")).to_have_count(0)
    return page.evaluate(READ)


def by_explorer(client, version, fields):
    said = client.post(address(version), fields).context[0].flatten()
    labels, decision = [chance.label for chance in said["chances"]], said["decision"]
    opening = [text.removeprefix("The likeliest is ") for text in said.get("sentences", ())[:1]]
    explained = [label for text in opening for label in labels if text.startswith(label)]
    heat = said.get("heat", ())
    return {
        "flags": [flag.action for flag in decision["flags"]],
        "action": [decision["action"]] if decision["action"] else [],
        "ranked": said["ranked"] and bool(said["treatments"]),
        "treatments": [row.chance.label for row in said["treatments"]],
        "question": [entry.place for entry in said["questions"][:1]],
        "explained": explained,
        "support": {name: cells[labels.index(explained[0])].level for name, cells in heat},
    }


def test_the_calculator_and_the_explorer_agree(study, team_client, opened):  # noqa: F811
    back_pain = stored(study, SERIOUS)
    save_rule(version=back_pain, rule=RULE, by=owner_of(study))
    chest_pain = current_network(load_chest_pain(owner_of(study)))
    seen = []
    for version, cases in ((back_pain, BACK_PAIN), (chest_pain, [c for _, c in CLASSIC[::2]])):
        network = version.network
        targets = tuple(in_category(network, Category.JUDGEMENT))
        page = opened(Calculator(network, targets, rule_for(version)), ModelCard("Parity"))
        for findings in cases:
            taps = [
                [network.names.index(n), network[n].states.index(s)] for n, s in findings.items()
            ]
            page.evaluate(ENTER, taps)
            seen.append(by_explorer(team_client, version, posted(findings)))
            assert by_calculator(page) == seen[-1], findings
        page.locator("#skip").click()
        skipped = {f"skip:{network.names[seen[-1]['question'][0]]}": "on"}
        assert by_calculator(page) == by_explorer(team_client, version, posted(findings) | skipped)
    assert all(any(case[part] for case in seen) for part in seen[0])
