"""One rule says what is out of date, and every page and document follows it."""

import io
import random
import zipfile

import numpy as np
import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from bnbuild.actions.sources import ask_panel
from bnbuild.maths.sampling import sample_patients
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.registry import parts
from structure.actions import confirm_structure, decide_link
from tests.cast import finalised, opened, owner_of, run_waiting, with_token
from tests.shared import shared
from tests.validation.studies import build, judge, write
from validation.accuracy.actions import updated_with
from validation.evidence.actions import accept_update
from validation.files.cases import Cases
from validation.patients.actions import start_analysis, store_dataset
from variables.actions.decisions import (
    LEAVE_OUT,
    confirm_variables,
    merge_variables,
    overrule_variable,
    undo_merge,
    use_own_categories,
)

CATEGORIES = {
    "Fall": "risk",
    "Fracture": "judgement",
    "Sciatica": "judgement",
    "Leg pain": "sign",
    "Limp": "sign",
    "Exercise": "treatment",
}
# Exercise inherits Fracture from usual care, so the network has a seventh link.
LINKS = [
    ("Fall", "Fracture"),
    ("Sciatica", "Leg pain"),
    ("Sciatica", "Limp"),
    ("Fracture", "Limp"),
    ("Fracture", "Usual care"),
    ("Sciatica", "Exercise"),
]
LATER = {"probabilities", "bnbuild", "validation"}


def set_link(study, cause, effect, decision):
    by = owner_of(study)
    decide_link(study=study, cause=cause, effect=effect, decision=decision, reason="Why", by=by)


def confirm(study):
    confirm_variables(study=study, by=owner_of(study))
    confirm_structure(study=study, by=owner_of(study))


def ask(study, panel, outside=""):
    """Simulated answers. Nobody would offer exercise with a fracture."""
    round_, names = opened(study, "probabilities"), dict(study.variables.values_list("pk", "name"))
    for clinician in panel:
        for item in round_.items.all():
            name = names[item.payload["variable"]]
            causes = {names[pk] for pk, state in item.payload["given"] if state}
            value = {"shares": [80 - 25 * len(causes), 20 + 25 * len(causes)]}
            if name == "Exercise" and "Fracture" in causes:
                value = {"never": True}
            status = "outside_expertise" if name == outside else "answered"
            clinician.send(round_, clinician.revision(item.key, value, status=status))
        clinician.answer(round_, {})
    return finalised(round_)


def stale(study):
    """The study page's tags, which must agree with the rule."""
    found = {part.key for part in parts() if part.why_stale(study)}
    assert found == {part.key for part in parts() if part.status(study).stale}
    return found


def status(study, key):
    return next(part.status(study) for part in parts() if part.key == key)


def words(response):
    return " ".join(strip_tags(response.text).split())


def analyse(study, kind):
    if not study.datasets.exists():
        network = study.networks.last().network
        findings = sample_patients(network, 60, np.random.default_rng(0))
        cases = Cases("clinic", findings, tuple(range(60)), (), (), {})
        store_dataset(study=study, name="Clinic", network=network, cases=cases, by=None)
    row = start_analysis(dataset=study.datasets.get(), kind=kind, options={}, by=owner_of(study))
    run_waiting()
    row.refresh_from_db()
    return row


@pytest.fixture
def structured(study, researcher):
    for name, category in CATEGORIES.items():
        study.variables.create(name=name, guess=category)
    use_own_categories(study=study, reason="Agreed", by=researcher)
    confirm_variables(study=study, by=researcher)
    for link in LINKS:
        set_link(study, *link, "keep")
    confirm_structure(study=study, by=researcher)
    return study


@pytest.fixture
def built(structured, panel):
    ask(structured, panel)
    assert build(structured).problems == []
    return structured


@pytest.fixture
def validated(built, panel):
    write(built)
    round_ = opened(built, "validation")
    for clinician in panel:
        judge(round_, clinician)
    finalised(round_)
    return built


def merge(study, undo=False):
    limp, by = study.variables.get(name="Limp"), owner_of(study)
    if undo:
        undo_merge(duplicate=limp, by=by)
    else:
        merge_variables(duplicate=limp, into=study.variables.get(name="Leg pain"), by=by)


def drop(study, undo=False):
    set_link(study, "Fracture", "Limp", "keep" if undo else "drop")


def warnings(study, client):
    """Whether each place that shows a result says that it is out of date."""
    pk, api = study.pk, with_token(owner_of(study))
    rounds = {r.stage: r.pk for r in study.rounds.all()}
    pages = {
        **{name: [1] for name in ("bnbuild:network", "bnbuild:review", "validation:explorer")},
        **{name: [] for name in ("bnbuild:amendments", "report")},
        **{f"{stage}:results": [round_id] for stage, round_id in rounds.items()},
        "bnbuild:table": [1, 0],
        "validation:strength": [study.analyses.get(kind="strength").pk],
        "validation:accuracy": [study.analyses.get(kind="accuracy").pk],
    }
    found = {
        name: 'id="out-of-date"' in client.get(reverse(name, args=[pk, *args])).text
        for name, args in pages.items()
    }
    word = zipfile.ZipFile(
        io.BytesIO(client.get(reverse("report_report.docx", args=[pk])).getvalue())
    )
    report = client.get(reverse("read_report", args=[pk])).text
    file = client.get(reverse("bnbuild:download", args=[pk, 1, "network.xmlbif"]))
    return found | {
        "Word": b"The network, which is out of date" in word.read("word/document.xml"),
        "HTML": "Parts of this report are out of date" in report,
        # What matters most, validation, accuracy and the strength of the links.
        "sections": report.count("These results are out of date") == 4,
        "download": "out-of-date" in file["Content-Disposition"],
        "API": bool(api.get(reverse("api:network", args=[pk, 1])).json()["out_of_date"]),
        **{
            f"API {stage}": bool(
                api.get(reverse("api:results", args=[pk, r])).json()["out_of_date"]
            )
            for stage, r in rounds.items()
        },
    }


@pytest.mark.parametrize(("change", "first"), [(merge, {"variables"}), (drop, set())])
def test_a_change_shows_everywhere_until_it_is_undone(validated, team_client, change, first):
    study = validated
    analyse(study, "strength"), analyse(study, "accuracy")
    change(study)
    assert stale(study) == first | {"structure", "patients"} | LATER
    assert [place for place, warns in warnings(study, team_client).items() if not warns] == []
    confirm(study)
    assert stale(study) >= {"bnbuild", "validation", "patients"}
    round_ = study.rounds.get(stage="probabilities")
    results = team_client.get(reverse("probabilities:results", args=[study.pk, round_.pk]))
    # Limp had a reference question, and one for each of its two causes.
    assert "so 3 of these questions no longer apply" in results.text
    assert results.text.count("No longer applies") == 3
    change(study, undo=True)
    confirm(study)
    assert stale(study) == set()
    assert [place for place, warns in warnings(study, team_client).items() if warns] == []


def test_variables_that_are_confirmed_back_need_no_new_structure(built, researcher):
    for undo in (False, True):
        merge(built, undo)
        confirm_variables(study=built, by=researcher)
    assert stale(built) == set()
    assert status(built, "structure").done


def test_a_round_on_links_that_were_then_undone_changes_nothing(validated, panel):
    study, first = validated, validated.networks.get()
    drop(study), confirm(study), ask(study, panel)
    drop(study, undo=True), confirm(study)
    assert stale(study) == set()
    assert stale(import_study(source=("s.zip", export_zip(study)), by=owner_of(study))) == set()
    drop(study), confirm(study), build(study)
    assert stale(study) == {"validation"}
    drop(study, undo=True), confirm(study), build(study)
    assert (study.networks.count(), study.networks.last().data) == (3, first.data)
    assert stale(study) == set()


def test_the_network_is_current_exactly_when_every_change_is_undone(built):
    luck, extra = random.Random(1), [("Fall", "Sciatica"), ("Fracture", "Leg pain")]
    kept = set(LINKS)
    for _step in range(16):
        link = luck.choice([*extra, ("Fracture", "Limp")])
        kept ^= {link}
        set_link(built, *link, "keep" if link in kept else "drop")
        assert ("bnbuild" in stale(built)) or kept == set(LINKS)
        confirm(built)
        assert ("bnbuild" in stale(built)) == (kept != set(LINKS))


def test_what_the_panel_said_outlives_an_update_and_an_export(built, team_client):
    version = accept_update(analysis=analyse(built, "update"), by=owner_of(built))
    copy = import_study(source=("s.zip", export_zip(built)), by=owner_of(built))
    for study in (built, copy):

        def page(name, *args, study=study):
            return reverse(name, args=[study.pk, version.number, *args])

        explorer = team_client.get(page("validation:explorer"))
        entries = [entry for _title, group in explorer.context["groups"] for entry in group]
        field = next(entry.field for entry in entries if entry.name == "Fracture")
        assert "Not advised" in team_client.post(page("validation:explorer"), {field: "yes"}).text
        table = team_client.get(page("bnbuild:table", version.network.names.index("Limp")))
        assert [said.answers for said, _unusual in table.context["asked"]] == [3] * 3
        assert "Leg pain" in team_client.get(page("bnbuild:review")).text
        assert b"Limp" in team_client.get(page("bnbuild:download", "fits.csv")).getvalue()
        report = team_client.get(reverse("read_report", args=[study.pk])).text
        assert "The fits are those of version 1" in report
        assert stale(study) == set()


def test_a_later_round_puts_an_updated_network_out_of_date(built, panel):
    accept_update(analysis=analyse(built, "update"), by=owner_of(built))
    ask_panel(study=built, name="Limp", afresh=True, by=owner_of(built))
    ask(built, panel)
    assert stale(built) == {"bnbuild", "patients"}
    build(built)
    assert updated_with(built.datasets.get()) == {each.pk for each in built.networks.all()[1:]}


def test_a_variable_that_nobody_could_answer_leads_to_a_further_round(
    structured, panel, team_client
):
    study = structured
    ask(study, panel, outside="Limp")
    page = team_client.get(study.get_absolute_url())
    assert page.context["next_step"].button == "Prepare a round"
    assert "“Limp”" in page.context["next_step"].text
    assert "Build the network" not in page.text
    further = ask(study, panel)
    assert {item.label.split()[0] for item in further.items.all()} == {"Limp"}
    assert status(study, "probabilities").done
    assert build(study).problems == []


def test_pages_say_why_their_counts_differ(built, team_client):
    round_ = built.rounds.get()
    assert "Links: 6 (7 with those that treatments inherit" in status(built, "structure").summary
    network = team_client.get(built.networks.get().get_absolute_url())
    assert "Links: 7. Treatments inherit 1 of them from usual care." in words(network)
    results = team_client.get(reverse("probabilities:results", args=[built.pk, round_.pk]))
    assert f"<dt>Questions</dt><dd>{len(round_.snapshot['questions'])}</dd>" in results.text


def test_a_dropped_link_leads_to_confirming_and_not_to_a_round(built):
    drop(built)
    assert status(built, "structure").step.button == "Review the links"


def test_a_typed_folder_without_usual_care_is_current_until_it_changes(researcher):
    study = import_study(source=shared("cases/consensus"), by=researcher)
    assert stale(study) == set()
    smoking = study.variables.get(name="Smoking")
    overrule_variable(variable=smoking, decision=LEAVE_OUT, reason="Rare here", by=researcher)
    assert stale(study) == {"variables", "structure"}
    confirm_variables(study=study, by=researcher)
    assert study.variables.filter(name="Usual care").exists()


def next_button(client, study):
    return client.get(study.get_absolute_url()).context["next_step"].button


def test_building_comes_next_before_the_round_is_released(structured, panel, team_client):
    assert ask(structured, panel).state == "final"
    assert next_button(team_client, structured) == "Build the network"


@pytest.mark.parametrize(
    ("case", "button"), [("models", "Build the network"), ("consensus", "Invite the panel")]
)
def test_a_panel_is_invited_first_only_if_there_is_something_to_ask(
    researcher, team_client, case, button
):
    study = import_study(source=shared(f"cases/{case}"), by=researcher)
    assert next_button(team_client, study) == button
