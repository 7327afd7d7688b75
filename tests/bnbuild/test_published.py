"""Published figures, and the bias that they show. The figures and answers here are invented."""

import math
from dataclasses import replace

import lxml.html
import pytest
from django.core.management import call_command
from django.urls import reverse

from bnbuild.actions.amending import amend
from bnbuild.files.sections import bias_in_words
from bnbuild.files.study import read_figures
from bnbuild.maths.build import Bias, PublishedFigure
from bnbuild.queries import planner
from bnbuild.queries.amendments import figures_for
from bnbuild.queries.status import NetworkPart
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.jobs import run_waiting
from elicitation.maths.vocabulary import Vocabulary
from elicitation.rounds.actions import lifecycle
from probabilities.maths.answers import Question
from probabilities.queries.answers import rows_of
from probabilities.stage import ProbabilitiesStage
from structure.handover import chosen_structure
from structure.maths.graph import Structure
from tests.bnbuild.test_amendments import choice, enter, enter_row
from tests.cast import Clinician, opened, owner_of
from tests.folders import folder_of
from tests.shared import RELEASES
from tests.validation.studies import VARIABLES, build, build_from_scratch, confirm_structure, elicit
from variables.maths.definitions import Category, Definition


def marks(study):
    return {
        f.question.variable: f.same_population for f in figures_for(study, chosen_structure(study))
    }


def test_a_figures_population_survives_export_and_import(study, team_client, researcher):
    confirm_structure(study)
    enter_row(team_client, study, same_population="on")
    enter(team_client, study, "Leg pain", 4, given={"Sciatica": "yes"})
    content = export_zip(study)
    copy = import_study(source=("study.zip", content), by=researcher)
    assert marks(study) == marks(copy) == {"Fracture": True, "Leg pain": False}
    chosen = chosen_structure(study)
    in_csv = read_figures(StudyFolder(("study.zip", content)), chosen.structure)
    assert in_csv == figures_for(study, chosen)


def test_a_file_says_the_population_on_any_one_of_a_figures_rows(tmp_path):
    def read(first, second):
        rows = f"A,yes,10,X,{first}\nA,no,90,X,{second}\n"
        literature = f"variable,state,percent,citation,same_population\n{rows}"
        structure = Structure((Definition("A", Category.RISK),), ())
        return read_figures(folder_of(tmp_path, literature=literature), structure)[
            0
        ].same_population

    assert [read("", ""), read("Yes", ""), read("", "yes")] == [False, True, True]
    with pytest.raises(InputError, match=r"row 3: .*both yes and no"):
        read("yes", "no")
    with pytest.raises(InputError, match=r"row 2: .*must be yes or no"):
        read("similar", "")


def sources(client, version, name):
    place = version.network.names.index(name)
    page = client.get(reverse("bnbuild:table", args=[version.study_id, version.number, place]))
    return lxml.html.fromstring(page.text).xpath("//table/tbody/tr/td[last()]/text()")


def test_a_table_says_where_each_row_came_from(study, panel, team_client):
    build_from_scratch(study, panel)
    enter_row(team_client, study)
    build(study)
    assert sources(team_client, study.networks.last(), "Fracture") == ["Asked", "Published"]


def test_a_row_that_nobody_answered_is_inferred(study, panel, team_client, monkeypatch):
    rows = [[90, 10], [50, 50], [20, 80]]
    monkeypatch.setitem(VARIABLES, "Leg pain", ("sign", "Distress", rows))
    send_all = Clinician.send

    def send_others(clinician, round_, *revisions):
        skipped = (
            replace(r, status="outside_expertise") if r.value == {"shares": rows[1]} else r
            for r in revisions
        )
        return send_all(clinician, round_, *skipped)

    monkeypatch.setattr(Clinician, "send", send_others)
    version = build_from_scratch(study, panel)
    assert sources(team_client, version, "Leg pain") == ["Asked", "Inferred", "Asked"]


# The simulated panel gives each of these rows about twice the odds.
TRUTH = {
    Question("Fall", ()): 0.0531,
    Question("Fracture", (("Fall", "yes"),)): 0.0637,
    Question("Leg pain", (("Sciatica", "no"),)): 0.0526,
    Question("Leg pain", (("Sciatica", "yes"),)): 0.6673,
    Question("Usual care", ()): 0.2579,
}


def publish(study):
    confirm_structure(study)
    for question, share in TRUTH.items():
        figure = PublishedFigure(
            question, (1 - share, share), "An invented cohort", same_population=True
        )
        amend(study=study, meaning=figure, by=owner_of(study))


@pytest.fixture
def corrected(study, panel):
    publish(study)
    elicit(study, panel)
    assert build(study).problems == []
    return study.networks.last()


def text_of(page):
    return " ".join(lxml.html.fromstring(page.text).text_content().split())


def report_of(client, study):
    page = client.get(reverse("report_report.html", args=[study.pk]))
    return " ".join(lxml.html.fromstring(page.getvalue()).text_content().split())


def test_the_researcher_is_prompted_and_each_suggestion_opens_its_row(study, panel, team_client):
    url = reverse("bnbuild:published", args=[study.pk])
    assert "Confirm the structure first" in team_client.get(url).text
    confirm_structure(study)
    draft = lifecycle.draft_round(study=study, stage="probabilities", by=owner_of(study))
    for page in (reverse("progress", args=[study.pk, "probabilities"]), draft.get_absolute_url()):
        assert url in team_client.get(page).text
    row = "“Leg pain” given Sciatica = yes"
    part = reverse("bnbuild:suggested_figures", args=[study.pk])
    assert f'hx-get="{part}"' in team_client.get(url).text
    [suggestion] = [s for s in team_client.get(part).context["suggestions"] if s.row == row]
    form = team_client.get(suggestion.url.partition("#")[0]).context["form"]
    assert form["given0"].value() == choice(study, "Sciatica", "yes")
    assert not form["same_population"].value()
    assert (
        url
        in enter(
            team_client, study, "Leg pain", 4, given={"Sciatica": "yes"}, same_population="on"
        ).url
    )
    assert "Entered: 1 of 10" in team_client.get(url).text
    assert row not in [s.row for s in team_client.get(part).context["suggestions"]]


@pytest.mark.parametrize(("wanted", "is_invited"), [(len(TRUTH) + 1, True), (len(TRUTH), False)])
def test_the_invitation_ends_with_enough_figures(study, monkeypatch, wanted, is_invited):
    monkeypatch.setattr("probabilities.stage.FIGURES_WANTED", wanted)
    publish(study)
    elsewhere = PublishedFigure(Question("Sciatica", ()), (0.9, 0.1), "Another invented cohort")
    amend(study=study, meaning=elsewhere, by=owner_of(study))
    stage = ProbabilitiesStage(planner)
    for shown in (stage.status(study), stage.plan(study)):
        assert ("enter about ten" in repr(shown)) == is_invited


def test_the_panel_is_asked_blind(study, panel, team_client, monkeypatch):
    monkeypatch.setattr("probabilities.views.rounds.exercises_owed", lambda sheet: 0)
    publish(study)
    round_ = opened(study, "probabilities")
    pages = [clinician.get("probabilities:answer", round_.pk) for clinician in panel]
    assert any("Leg pain" in page.text for page in pages)
    booklets = reverse("paper_questions", args=[study.pk, round_.pk])
    pages.append(team_client.post(booklets, {"who": "all"}))
    asked = {item.payload["variable"] for item in round_.items.all()}
    assert study.variables.get(name="Fall").pk in asked  # Its only row is published.
    for page in pages:
        assert page.status_code == 200
        for secret in ("66.73", "6673", "invented cohort"):
            assert secret not in page.getvalue().decode()


def test_the_correction_is_shown_and_can_be_turned_off(study, corrected, team_client):
    raw = corrected.uncorrected
    assert raw.network["Sciatica"].table[1] == pytest.approx(0.2, abs=0.01)
    assert 0.08 < corrected.network["Sciatica"].table[1] < 0.16  # Half the odds would be 0.11.
    assert build(study).result_url == corrected.get_absolute_url()
    page = team_client.get(corrected.get_absolute_url())
    link = lxml.html.fromstring(page.text).xpath("//a[.='See the uncorrected network']/@href")
    assert link == [raw.get_absolute_url()]
    for text in (text_of(page), report_of(team_client, study)):
        assert "compared with 5 published figures" in text and "taken out of every table" in text
    assert "not whether the panel is right" in text_of(team_client.get(link[0]))
    for switch, expected in (("no", raw), ("yes", corrected)):
        team_client.post(reverse("bnbuild:correction", args=[study.pk]), {"correct_bias": switch})
        run_waiting()
        study.refresh_from_db()
        assert study.networks.last().data == expected.data
        assert NetworkPart().status(study).done
    assert [version.is_corrected for version in study.networks.all()] == [False, True] * 2


def test_an_export_keeps_the_correction_and_builds_it_again(
    study, corrected, researcher, tmp_path, capsys
):
    (path := tmp_path / "study.zip").write_bytes(export_zip(study))
    copy = import_study(source=path, by=researcher)
    last = copy.networks.last()
    assert (last.bias, last.noise) == (corrected.bias, corrected.noise)
    assert last.uncorrected.data == corrected.uncorrected.data
    assert set(last.bias) == {"figures", "slope", "lift", "target_lift"}
    assert NetworkPart().status(copy).done
    call_command("build", path, out=tmp_path / "out")
    words = " ".join(bias_in_words(Bias(**corrected.bias), True, Vocabulary())[:3])
    assert words in capsys.readouterr().err
    report = (tmp_path / "out/report.html").read_text()
    assert "one hierarchical likelihood" in report
    assert "before they are used and after" in report and "counts as that many patients" in report
    assert "enough answers for the outlier rule: 0." in report  # Three people answered.


def test_the_bias_is_put_into_figures():
    # A lift of ln 3 triples the odds, from 1/9 to 1/3 and from 1 to 3. A second makes 1 and 9.
    words = " ".join(bias_in_words(Bias(6, 1, math.log(3), math.log(3)), True, Vocabulary()))
    assert "tends to say 25. Where 50 do, it says 75." in words
    assert "it says 50 and 90." in words


def test_a_version_from_the_first_release_is_described_by_its_own_method(researcher, team_client):
    source = RELEASES / "0.1.0/four-stages.zip"
    study = import_study(source=source, by=researcher)
    before = report_of(team_client, study)
    assert "estimated by Delphinet 0.1.0" in before and "hierarchical" not in before


def test_a_round_s_fitted_figures_give_no_published_value_away(study, panel, team_client):
    confirm_structure(study)
    enter(team_client, study, "Sciatica", 2, same_population="on")
    enter(team_client, study, "Leg pain", 5, same_population="on")
    assert len(marks(study)) == 2
    fitted = {row.label: row.fitted[0].fitted for row in rows_of(elicit(study, panel))}
    assert fitted["Sciatica"] == pytest.approx(20, abs=0.5)  # As everyone said.
    assert fitted["Leg pain (Sciatica: yes)"] == pytest.approx(80, abs=0.5)
