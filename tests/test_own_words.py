"""A study's own nouns, counted states and usual care."""

import re
import zipfile
from html import unescape

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.maths.categories import GENERAL
from elicitation.models import Mail
from elicitation.people.panel.consent import revise_text
from elicitation.people.studies.actions import change_study, create_study
from elicitation.rounds.mail.sending import letter
from probabilities.models import Training
from probabilities.queries.training import EXERCISES
from probabilities.wording import ask
from structure.files.study import read_structure
from structure.handover import chosen_structure
from tests.cast import Clinician, finalised, opened, with_token
from tests.folders import folder_of
from tests.routes import routes
from tests.validation.studies import build
from tests.variables.steps import answers_for, listed
from validation.maths.targets import target_of
from validation.scenarios.actions import add_scenario
from variables.actions.definitions import change_variable
from variables.forms import VariableForm
from variables.handover import confirm_variables
from variables.maths.definitions import Category, Definition

CLINICAL = re.compile(r"patient|clinic|diagnos|symptom|treatment|usual care", re.IGNORECASE)
LAKES = {
    "study": 'title = "Lakes"\npopulation = "ponds"\ncases = "lakes"\nexperts = "ecologists"',
    "variables": "variable,category\nRunoff,risk\nBloom,judgement\nMurky water,sign\n",
    "links": "cause,effect\nRunoff,Bloom\nBloom,Murky water\n",
}
TREATED = {
    "study": 'title = "Meren"\ncases = "meren"\nusual_care = "Niets doen"',
    "variables": "variable,category,states,counted\nBloei,judgement,ja|nee,\n"
    "Niets doen,treatment,beter|slechter,beter\nBaggeren,treatment,nee|ja,ja\n",
    "links": "cause,effect\nBloei,Niets doen\n",
}


def imported(path, by, tables):
    folder_of(path, **tables)
    return import_study(source=path, by=by)


def words_on(response):
    """The text, with the sentences that scripts take from attributes and JSON."""
    html = response.content.decode()
    said = re.findall(r'(?:data-[\w-]+|aria-label)="([^"]* [^"]*)"', html)
    return unescape(re.sub(r'"\w+": false', "", " ".join([strip_tags(html), *said])))


def pages_of(round_, person):
    for route in routes():
        if route.is_for_panel and set(route.parameters) <= {"study_id", "round_id"}:
            args = [round_.study_id, round_.pk][: len(route.parameters)]
            response = person.client.get(reverse(route.name, args=args), follow=True)
            if response.status_code == 200 and "html" in response["Content-Type"]:
                yield route.name, words_on(response)


def test_an_ecologist_meets_no_clinical_word(tmp_path, researcher):
    study = imported(tmp_path, researcher, LAKES)
    panel, read = [Clinician(study) for _ in range(3)], []
    Training.objects.create(panellist=panel[0].panellist, done=len(EXERCISES))
    newcomer = Clinician(study, consents=False)
    read.append(("consent", words_on(newcomer.get("consent"))))

    def walk(stage, value):
        round_ = opened(study, stage)
        read.extend(pages_of(round_, panel[0]))
        mail = Mail(kind=Mail.Kind.REMINDER, round=round_)
        read.append(("mail", letter(mail, panel[0].panellist, "/").body))
        for person in panel:
            person.answer(round_, {item.key: value for item in round_.items.all()})
        read.extend(pages_of(finalised(round_, release=True), panel[0]))

    walk("probabilities", {"shares": [70, 30]})
    assert build(study).problems == []
    findings = {"Runoff": "yes"}
    add_scenario(
        study=study, title="By a farm", vignette="Green.", findings=findings, by=researcher
    )
    walk("validation", [30])

    # The answer page holds this sentence for scripts, which show it only beside a treatment.
    unshown = "With usual care, you said"
    found = {(name, w) for name, text in read for w in CLINICAL.findall(text.replace(unshown, ""))}
    assert found == set()
    everything = " ".join(text for _name, text in read)
    for expected in ("panel of ecologists", "mix of such lakes", "Lakes out of 100"):
        assert expected in everything
    assert "Of 100 such lakes, how many" in everything


def test_nor_does_one_who_sorts_variables_and_rates_links(researcher):
    words = {"population": "shallow lakes", "cases": "lakes", "experts": "ecologists"}
    study = create_study(title="Lakes", **words, categories=GENERAL, by=researcher)
    lists = {"c1": ["Runoff"], "c2": ["Bloom"], "c3": ["Murky water"]}
    listed(study, researcher, "Runoff", "Bloom", "Murky water")
    panel, read = [Clinician(study) for _ in range(3)], []
    for stage in ("variables", "structure"):
        round_ = opened(study, stage)
        read.extend(pages_of(round_, panel[0]))
        scores = {item.key: 3 for item in round_.items.all()}
        for person in panel:
            person.answer(round_, answers_for(round_, lists) if stage == "variables" else scores)
        read.extend(pages_of(finalised(round_, release=True), panel[0]))
        if stage == "variables":
            confirm_variables(study=study, by=researcher)
    assert {"variables:answer", "structure:answer"} <= dict(read).keys()
    assert {(name, word) for name, text in read for word in CLINICAL.findall(text)} == set()


def test_new_nouns_reach_only_the_standard_consent_text(study, researcher):
    def rename(experts):
        same = {"title": study.title, "population": study.population, "improvement": ""}
        change_study(study=study, **same, method=study.method, by=researcher, experts=experts)
        return study.consent_texts.latest().information

    assert "panel of R&D staff." in rename("R&D staff")
    revise_text(study=study, by=researcher, information="Ours.", eligibility="", statement="Yes.")
    assert rename("engineers") == "Ours."


def test_the_api_changes_one_word_and_keeps_the_rest(tmp_path, researcher):
    study = imported(tmp_path, researcher, LAKES)
    url = reverse("api:study", args=[study.pk])
    reply = with_token(researcher).patch(url, {"cases": "ponds"}, "application/json").json()
    assert (reply["cases"], reply["experts"]) == ("ponds", "ecologists")


@pytest.mark.parametrize(
    ("states", "counted", "asked"),
    [
        (("ja", "nee"), None, "“Bloom: ja” apply"),
        (("nee", "ja"), None, "“Bloom: ja” apply"),
        (("dense", "thin"), None, "“Bloom: thin” apply"),
        (("dense", "thin"), 0, "“Bloom: dense” apply"),
        (("no", "yes"), 0, "“Bloom” not apply"),
    ],
)
def test_a_question_asks_for_the_counted_state(states, counted, asked):
    variable = Definition("Bloom", Category.JUDGEMENT, states=states, counted=counted)
    assert ask(variable, "") == f"To how many of them does {asked}?"


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"study": 'usual_care = "Wachten"'}, "usual_care is “Wachten”, but variables.csv has no"),
        ({"variables": "variable,category,counted\nA,risk,ja\n"}, "ja"),
        ({"variables": "variable,category,states,counted\nA,risk,a|b|c,a\n"}, "Only a binary"),
    ],
)
def test_a_folder_must_name_what_it_has(tmp_path, changed, message):
    with pytest.raises(InputError, match=message):
        read_structure(folder_of(tmp_path, **TREATED | changed))


def test_treatments_follow_the_named_usual_care_and_counted_states(tmp_path, researcher):
    study = imported(tmp_path, researcher, TREATED)
    structure = chosen_structure(study).structure
    assert {v.name for v in structure.variables} == {"Bloei", "Niets doen", "Baggeren"}
    assert structure.parents("Baggeren") == ("Bloei",)

    panel = [Clinician(study) for _ in range(3)]
    round_, answers = opened(study, "probabilities"), {}
    for item in round_.items.all():
        worded = round_.context["wording"]["variables"][str(item.payload["variable"])]
        has_bloom = any(state == 0 for _pk, state in item.payload["given"])
        improve = 20 if has_bloom else 80  # With either treatment.
        shares = [100 - improve] * 2
        shares[worded["counted"]] = improve
        answers[item.key] = {"shares": shares}
    for person in panel:
        person.answer(round_, answers)
    finalised(round_)
    assert build(study).problems == []
    network = study.networks.get().network
    assert target_of(network["Niets doen"]).present == ("beter",)
    assert network["Niets doen"].is_usual_care
    # One of these rows was never asked, and comes from usual care.
    assert network["Baggeren"].table[:, 1] == pytest.approx([0.2, 0.8], abs=0.03)

    usual = study.variables.get(name="Niets doen")
    with pytest.raises(InputError, match="asked with “beter” as improving"):
        change_variable(variable=usual, by=researcher, counted=1)

    study.usual_care = "Wachten"  # Not yet confirmed, so the tables keep the other.
    study.save()
    export = tmp_path / "export.zip"
    export.write_bytes(export_zip(study))
    assert 'cases = "meren"' in zipfile.ZipFile(export).read("study.toml").decode()
    again = import_study(source=export, by=researcher)
    for each in (read_structure(StudyFolder(export)), chosen_structure(again).structure):
        assert each.usual_care == "Niets doen"
        assert each["Niets doen"] == structure["Niets doen"]


def test_the_form_sets_and_clears_the_counted_state_which_follows_its_name(study, researcher):
    row = study.variables.create(name="Bloom", states=["dense", "thin"])
    typed = {"name": "Bloom", "kind": "binary", "states": "dense\nthin"}

    def save(**fields):
        form = VariableForm(typed | fields, row)
        assert form.is_valid(), form.errors
        change_variable(variable=row, by=researcher, **form.changes())
        return row.counted

    assert save(counted="Dense") == 0
    change_variable(variable=row, by=researcher, states=("thin", "dense"))
    assert row.counted == 1
    assert save(counted="") is None
