"""Stages 3 and 4 in Dutch and Spanish: their questions, figures and counted states."""

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from bnbuild.maths.build import node_of
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import TypedBoxes
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.files.rows import Layout
from elicitation.languages import in_language
from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.stage import stage_of
from probabilities import wording
from probabilities.maths.summary import AnswerSpread
from probabilities.models import Training
from probabilities.queries.training import EXERCISES
from structure.files.study import read_structure
from structure.handover import chosen_structure
from structure.maths.graph import Structure
from tests.cast import Clinician, opened
from tests.folders import folder_of
from tests.test_own_words import CLINICAL
from validation.maths.comparison import compare
from validation.maths.targets import target_of
from variables.actions.definitions import change_variable
from variables.forms import VariableForm
from variables.maths.definitions import Category, Definition
from variables.maths.states import counted_state, suggested_normal

DUTCH = {
    "study": 'title = "Rug"\nlanguage = "nl"\npopulation = "volwassenen"\nusual_care = "Rust"',
    "variables": "variable,category,states,normal,phrases\nOvergewicht,risk,ja|nee,nee,\n"
    "Hernia,judgement,ja|nee,nee,een hernia hebben|geen hernia hebben\n"
    "Rust,treatment,ja|nee,nee,\n",
    "links": "cause,effect\nOvergewicht,Hernia\nHernia,Rust\n",
}
READINGS = {
    "nl": {
        **dict.fromkeys(("1 op 1.000", "1 op de 1000", "1/1.000", "0,1", "0.1"), 0.1),
        "1,125": 1.125,
        **dict.fromkeys(("1.000", "1.000 op 10.000", "1 of 2", "1 tot 5"), None),
    },
    "es": {"1 de cada 1.000": 0.1, "1 de cada 100 000": 0.001, "1.000": None, "1 a 5": None},
}


@pytest.fixture
def dutch(tmp_path, researcher):
    folder_of(tmp_path, **DUTCH)
    return import_study(source=tmp_path, by=researcher)


def test_a_round_is_worded_in_the_studys_language_whoever_opens_it(dutch):
    Clinician(dutch)
    round_ = opened(dutch, "probabilities")
    worded = {each["name"]: each for each in round_.context["wording"]["variables"].values()}
    assert worded["Hernia"]["ask"].endswith(" die een hernia hebben?")
    assert worded["Overgewicht"]["phrases"] == [
        "in de groep “Overgewicht” vallen",
        "niet in de groep “Overgewicht” vallen",
    ]
    assert [each["counted"] for each in worded.values()] == [0, 0, 0]
    item = round_.items.get(label="Hernia (referentiegroep)")
    with in_language("nl"), pytest.raises(InputError, match="50,5") as refused:
        stage_of(round_).clean(round_, item, {"shares": [20.5, 30]})
    assert "must total" not in str(refused.value)


def test_the_questions_command_follows_the_folders_language(tmp_path, capsys):
    folder_of(tmp_path, **DUTCH)
    for options in ([], ["--html"]):
        call_command("questions", str(tmp_path), "--panel", "1", "--per-person", "9", *options)
        printed = capsys.readouterr().out
        assert "Denk aan 100 volwassenen" in printed
        assert not any(word in printed for word in ("How many", "improve", "reference group"))
    assert '<html lang="nl">' in printed


def test_the_researcher_proofreads_the_dutch_and_is_told_how_a_phrase_goes(
    dutch, client, researcher
):
    client.force_login(researcher)
    page = client.get(reverse("probabilities:proofread", args=[dutch.pk])).text
    for words in ("die een hernia hebben?", "are model-translated", "Edit the phrases"):
        assert words in page
    assert "A phrase completes “patiënten die …”" in page
    form = VariableForm(None, dutch.variables.get(name="Hernia"))
    assert "“patiënten die …”" in form.fields["phrases"].help_text


def test_spanish_default_phrases_say_has_and_has_not():
    hernia = Definition("Hernia", Category.JUDGEMENT, states=("Sí", "no"))
    with in_language("es"):
        has, lacks = (wording.phrase(hernia, state) for state in (0, 1))
        assert has == "están en el grupo «Hernia»"
        assert lacks == f"no {has}"
        assert wording.ask(hernia, "") == "¿A cuántos de esos 100 casos se aplica «Hernia»?"


@pytest.mark.parametrize(("language", "rare"), [("nl", "1 op 1.000"), ("es", "1 de cada 1.000")])
def test_figures_are_written_and_read_from_paper_as_the_language_has_them(language, rare):
    with in_language(language):
        assert wording.frequency(0.1) == rare
        assert wording.frequency(12.5).startswith("12,5 ")
        words = wording.spread_words(AnswerSpread("most likely", 1.5, 4, 8, "out of 10"))
    assert words["low"] == "1,5"
    assert words["of"] != "most likely"
    assert "out of" not in words["middle"]

    def read(text):
        typed = TypedBoxes(Layout("", {"box": 0}, True), 1, [text])
        try:
            return wording.notation(language).share_in(typed, "box")
        except InputError:
            return None

    assert {text: read(text) for text in READINGS[language]} == READINGS[language]


def test_a_phone_reads_and_writes_dutch_figures(dutch, live_server, new_page):
    person = Clinician(dutch)
    Training.objects.create(panellist=person.panellist, done=len(EXERCISES))
    round_ = opened(dutch, "probabilities")
    key = round_.items.get(label="Hernia (Overgewicht: ja)").key
    page = new_page(phone=True)
    page.goto(live_server.url + person.path)
    with page.expect_navigation():
        page.locator("main button").click()
    page.goto(live_server.url + stage_of(round_).item_url(round_, key))
    box = page.locator("#figures input").first
    box.fill("1.000")
    box.press("Enter")
    expect(box).to_have_attribute("aria-invalid", "true")
    box.fill("1 op 1.000")
    box.press("Enter")
    expect(box).to_have_value("0,1")
    expect(page.locator("#figures")).to_contain_text("99,9")
    page.wait_for_function("() => !Object.keys(localStorage).join().includes('outbox')")
    assert sheet_for(person.visitor, round_).value(key) == {"shares": [0.1, 99.9]}
    read = page.evaluate(
        """async (texts) => {
            const { frequency, readShare } = await import("/static/js/figures/text.js");
            const shares = texts.map(readShare).map((s) => (typeof s === "number" ? s : null));
            return [frequency(0.1), ...shares];
        }""",
        list(READINGS["nl"]),
    )
    assert read == ["1 op 1.000", *READINGS["nl"].values()]


def test_the_warm_up_is_translated_and_has_no_clinical_word():
    def texts(language):
        with in_language(language):
            return [
                str(text)
                for each in EXERCISES
                for text in (each.story, each.question, each.trap, each.explanation, each.advice)
            ]

    assert not CLINICAL.search(" ".join(texts("en")))
    for language in ("nl", "es"):
        assert set(texts(language)).isdisjoint(texts("en"))


def test_a_treatment_counts_ja_unless_it_was_stored_counting_by_order(dutch, tmp_path, researcher):
    assert counted_state(read_structure(StudyFolder(tmp_path))["Rust"]) == 0
    assert counted_state(chosen_structure(dutch).structure["Rust"]) == 0

    dutch.variables.update(counted=None)  # As release 0.1.0 stored it, with improving in "nee".
    change_variable(variable=dutch.variables.get(name="Rust"), by=researcher, serious=True)
    export = tmp_path / "export.zip"
    export.write_bytes(export_zip(dutch))
    again = import_study(source=export, by=researcher)
    for each in (chosen_structure(again).structure, read_structure(StudyFolder(export))):
        assert counted_state(each["Rust"]) == 1


def test_states_typed_over_count_their_yes(study, researcher):
    row = study.variables.create(name="Reposo")
    change_variable(variable=row, by=researcher, states=("sí", "no"))
    assert counted_state(row.definition(Category.TREATMENT)) == 0
    assert suggested_normal(("ja", "nee")) == 1


@pytest.mark.parametrize(
    ("states", "counted", "asked", "has_it"),
    [
        (("ja", "nee"), None, "ja", 30),
        (("sí", "no"), None, "sí", 30),
        (("dense", "thin"), 0, "dense", 30),
        (("no", "yes"), 0, "no", 70),
    ],
)
def test_a_scenario_asks_for_the_counted_state(states, counted, asked, has_it):
    bloom = Definition("Bloom", Category.JUDGEMENT, states=states, counted=counted)
    built = Network((node_of(Structure((bloom,), ()), "Bloom", np.array([0.3, 0.7])),))
    target = target_of(Network.from_json(built.to_json())["Bloom"])
    assert target.states == (asked,)
    found = compare(target, dict(zip(states, (0.3, 0.7), strict=True)), [[30]], fewest=1)
    assert (found.network_present, found.validators_present) == (has_it, has_it)
