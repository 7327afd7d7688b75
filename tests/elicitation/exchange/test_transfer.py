"""The study folder, out of a site and into one."""

import csv
import io
import json
import re
import zipfile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from bnbuild.actions.amending import amend
from bnbuild.actions.versions import build_version
from bnbuild.exchange.report import LEFT_OUT
from bnbuild.handover import current_network
from bnbuild.maths.build import build_network
from bnbuild.maths.fitting.known import PublishedFigure
from bnbuild.queries.inputs import inputs_of
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_study, export_zip
from elicitation.exchange.transfer.importing import copy_study, import_study
from elicitation.files.folder import StudyFolder
from elicitation.models import Answer, Ballot, Pseudonym, Study
from elicitation.rounds.actions.lifecycle import draft_round, open_round
from elicitation.rounds.stage import stage_of
from elicitation.statements.queries import results_of as statement_results
from probabilities.files.answers import read_answers
from probabilities.handover import answers_for
from structure.files.study import read_structure
from structure.handover import chosen_structure
from structure.queries.proposal import proposal_for
from structure.queries.snapshots import take_snapshot
from tests.cast import Clinician, owner_of
from tests.shared import shared
from variables.queries.results import results_of

pytestmark = pytest.mark.django_db


def files_in(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "study.zip", content.getvalue()


def consensus(content, stage, tmp_path):
    (tmp_path / "study.zip").write_bytes(content)
    out = io.StringIO()
    call_command("consensus", tmp_path / "study.zip", stage=stage, stdout=out, stderr=io.StringIO())
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def build(source):
    folder = StudyFolder(source)
    structure = read_structure(folder)
    return build_network(structure, read_answers(folder, structure), folder.settings).network


def assert_same_tables(network, expected, tolerance=1e-12):
    assert {node.name for node in network.nodes} == {node.name for node in expected.nodes}
    for node in expected.nodes:
        np.testing.assert_allclose(network[node.name].table, node.table, rtol=0, atol=tolerance)


@pytest.fixture(scope="module")
def exported(example):
    return export_zip(example)


def test_export_import_export_is_identical(example):
    for study in Study.objects.filter(is_example=True):
        first = export_zip(study)
        second = export_zip(import_study(source=("study.zip", first), by=owner_of(study)))
        assert [n for n, text in files_in(first).items() if files_in(second)[n] != text] == []
        assert second == first


def test_building_the_export_gives_the_sites_tables(example, exported):
    assert_same_tables(build(("study.zip", exported)), current_network(example).network)


def test_consensus_on_the_export_gives_the_sites_figures(example, exported, tmp_path):
    rows = {row["variable"]: row for row in consensus(exported, "variables", tmp_path)}
    ranked = [result for result in results_of(example) if result.figures.score is not None]
    assert ranked
    for result in ranked:
        row = rows[result.variable.name]
        assert row["status"] == result.status
        for figure in ("share", "median", "ipr", "score"):
            assert float(row[figure]) == pytest.approx(float(getattr(result.figures, figure)))
    cells = {link: cell for link, cell in proposal_for(example).cells.items() if cell.n}
    assert {
        (row["cause"], row["effect"]): (int(row["n"]), float(row["median"]), row["status"])
        for row in consensus(exported, "structure", tmp_path)
    } == {link: (cell.n, cell.median, cell.status) for link, cell in cells.items()}
    assert {
        (int(row["round"]), row["item"]): (int(row["n"]), row["verdict"])
        for row in consensus(exported, "statements", tmp_path)
    } == {
        (round_.number, result.item.label): (result.figures.n, result.figures.verdict)
        for round_ in example.rounds.filter(stage="statements")
        for result in statement_results(round_)
        if result.figures
    }


def test_the_export_names_nobody_and_holds_only_redacted_comments(example):
    rows = list(Answer.objects.all())
    Answer.objects.all().delete()
    for row in rows:
        row.comment = "My own secret words"
    Answer.objects.bulk_create(rows)
    text = "\n".join(files_in(export_zip(example)).values())
    people = [word for p in example.panellists.all() for word in (p.name, p.email) if word]
    assert [
        word for word in (*people, "secret words", owner_of(example).email) if word in text
    ] == []
    assert not re.search(r"[0-9a-f]{8}-[0-9a-f]{4}-", text)


def test_a_withheld_vote_is_not_exported(example, exported):
    def votes(content):
        rounds = json.loads(files_in(content)["study.json"])["round"]
        answers = (a for r in rounds if r["is_workshop"] for p in r["people"] for a in p["answers"])
        return [value for _ballot, _key, value in answers if isinstance(value, int)]

    assert votes(exported)
    for ballot in Ballot.objects.filter(round__study=example, snapshot__isnull=False):
        ballot.snapshot = {"counts": {}, "withheld": dict.fromkeys(ballot.keys, "few")}
        ballot.save()
    assert votes(export_zip(example)) == []


def test_an_imported_study_has_its_pages_and_takes_a_new_panel(example, exported):
    owner, client = owner_of(example), Client()
    client.force_login(owner)
    response = client.post(reverse("import_study"), {"file": SimpleUploadedFile("s.zip", exported)})
    study = Study.objects.latest("pk")
    assert response.url == study.get_absolute_url() != example.get_absolute_url()
    urls = [response.url, reverse("export_study", args=[study.pk])]
    for section in client.get(response.url).context["links"].values():
        urls += [tab.url for tab in client.get(section.url).wsgi_request.place.tabs]
    for round_ in study.rounds.all():
        urls += [round_.get_absolute_url(), stage_of(round_).url("results", round_)]
    assert [url for url in urls if client.get(url, follow=True).status_code != 200] == []
    assert current_network(study).inputs_hash == inputs_of(study).hash
    assert [(r.variable.name, r.figures) for r in results_of(study)] == [
        (r.variable.name, r.figures) for r in results_of(example)
    ]
    Clinician(study)
    open_round(round_=draft_round(study=study, stage="probabilities", by=owner), by=owner)
    assert study.rounds.get(state="open").items.exists()


def test_a_published_figure_still_applies_after_import(example):
    chosen, owner = chosen_structure(example), owner_of(example)
    question = next(a.question for a in answers_for(example, chosen) if a.question.given)
    count = len(chosen.structure[question.variable].states)
    figure = PublishedFigure(question, (1 / count,) * count, "=A paper")
    amend(study=example, meaning=figure, by=owner)
    content = export_zip(example)
    assert "'=A paper" in files_in(content)["literature.csv"]
    study = import_study(source=("study.zip", content), by=owner)
    assert figure in inputs_of(study).amendments.values()


def test_a_file_cannot_name_a_row_outside_it(example, exported):
    files, before = files_in(exported), Study.objects.count()
    archive = json.loads(files["study.json"])
    archive["variable"][0]["merged_into"] = 5000
    archive["variable"][1]["merged_into"] = 5001
    with pytest.raises(InputError) as refusal:
        import_study(
            source=zipped(files | {"study.json": json.dumps(archive)}), by=owner_of(example)
        )
    assert refusal.value.problems == (
        "study.json: variable 1: There is no variable 5000 in this study.",
        "study.json: variable 2: There is no variable 5001 in this study.",
    )
    assert Study.objects.count() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"study.json": "[" * 100_000}, "study.json: It is nested too deeply"),
        ({"study.json": '{"format": 1, "files": {}}'}, "since the export"),
        ({"study.json": '{"format": 3, "files": {}}'}, "reads formats 1 to 2, not 3"),
        ({"links.csv": "cause,effect\n"}, "since the export: links.csv"),
    ],
)
def test_a_damaged_export_is_refused(example, exported, change, message):
    with pytest.raises(InputError, match=message):
        import_study(source=zipped(files_in(exported) | change), by=owner_of(example))


def test_a_template_has_the_set_up_and_no_people(example):
    options = ["structure", "scenarios", "statements"]
    copy = copy_study(source=example, title="Next", options=options, by=owner_of(example))
    assert set(chosen_structure(copy).structure.links) == set(
        chosen_structure(example).structure.links
    )
    assert chosen_structure(copy).rows.keys() == chosen_structure(example).rows.keys()
    assert copy.scenarios.count() == example.scenarios.count() > 0
    assert not (copy.rounds.exists() or Pseudonym.objects.filter(study=copy).exists())
    bare = copy_study(source=example, title="Bare", options=[], by=owner_of(example))
    assert bare.variables.exists()
    assert not (bare.outcomes.exists() or bare.scenarios.exists() or bare.statement_lists.exists())


@pytest.mark.parametrize("case", ["models", "replicats"])
def test_a_typed_folder_builds_on_the_site_as_it_does_by_command(example, case):
    study = import_study(source=shared(f"cases/{case}"), by=owner_of(example))
    built = build_version(study, lambda done, total: None)
    assert_same_tables(built.network, build(shared(f"cases/{case}")), 1e-7)


def test_typed_rounds_keep_their_consensus_through_the_site(example, tmp_path):
    study = import_study(source=shared("cases/consensus"), by=owner_of(example))
    typed = zipped({path.name: path.read_bytes() for path in shared("cases/consensus").iterdir()})
    assert consensus(export_zip(study), "variables", tmp_path) == consensus(
        typed[1], "variables", tmp_path
    )


SMALL = {
    "variables.csv": "variable,category\n=Age,risk\nFracture,judgement\n",
    "links.csv": "cause,effect\n=Age,Fracture\n",
    "answers.csv": "panellist,variable,given,state,percent\nA,=Age,,yes,30\n"
    'A,Fracture,"{""=Age"": ""no""}",yes,10\nA,Fracture,"{""=Age"": ""yes""}",yes,40\n',
    "scenarios.csv": "scenario,variable,state\nOld,=Age,yes\n",
    "judgements.csv": "scenario,panellist,variable,state,percent\nOld,V,Fracture,no,55\n",
    "statements.csv": "panellist,item,score\nA,=1+1,8\n",
}


def test_typed_text_that_looks_like_a_formula_comes_back_unchanged(example):
    study = import_study(source=zipped(SMALL), by=owner_of(example))
    content = export_zip(study)
    assert files_in(content)["judgements.csv"].splitlines()[1] == "1,R1P01,Old,Fracture,yes,45.0"
    assert files_in(content)["links.csv"] == "cause,effect\n'=Age,Fracture\n"
    assert read_structure(StudyFolder(("study.zip", content))).order == ("=Age", "Fracture")


def yes_or_no(highest):
    return {
        "study.toml": f"statement_scale_low = 0\nstatement_scale_high = {highest}",
        "statements.csv": "panellist,item,score\nA,Rest,1\nB,Rest,1\nC,Rest,1\nD,Rest,0\n",
    }


def test_ratings_of_0_or_1_can_be_read_from_an_export(example, tmp_path):
    content = export_zip(import_study(source=zipped(yes_or_no(1)), by=owner_of(example)))
    [row] = consensus(content, "statements", tmp_path)
    assert (row["verdict"], float(row["share_high"])) == ("accepted", 0.75)


def test_a_scale_that_a_workshop_would_take_for_1_to_9_is_refused(example):
    with pytest.raises(InputError, match="cannot be rated 0–8"):
        import_study(source=zipped(yes_or_no(8)), by=owner_of(example))


def test_faults_in_several_tables_are_listed_at_once(example):
    faulty = {
        name: SMALL[name].replace("yes", "maybe") for name in ("answers.csv", "scenarios.csv")
    }
    with pytest.raises(InputError, match=r"(?s)answers.csv, row 2.*scenarios.csv, row 2"):
        import_study(source=zipped(SMALL | faulty), by=owner_of(example))


def test_an_absentees_carried_score_counts_once_after_relabelling(example, tmp_path):
    given = [
        (1, "A", 0),
        (1, "B", 1),
        (1, "C", 3),
        (1, "D", 3),
        (2, "A", 3),
        (2, "B", 3),
        (2, "C", 2),
    ]
    files = {
        "study.toml": "carry_absentees = true",
        "variables.csv": SMALL["variables.csv"],
        "ratings.csv": "round,panellist,score,cause,effect\n"
        + "".join(f"{n},{who},{score},=Age,Fracture\n" for n, who, score in given),
    }
    content = export_zip(import_study(source=zipped(files), by=owner_of(example)))
    [row] = consensus(content, "structure", tmp_path)
    assert (row["n"], float(row["median"])) == ("4", 3)
    again = import_study(source=("study.zip", content), by=owner_of(example))
    [cell] = take_snapshot(again.rounds.get(number=2))["cells"].values()
    assert cell["counts"] == [0, 0, 1, 3]


def test_a_replaced_answer_counts_once_after_relabelling(example):
    study = import_study(source=zipped(SMALL), by=owner_of(example))
    first = study.rounds.get(stage="probabilities")
    answer = Answer.objects.get(ballot__round=first, value__shares__1=30.0)
    item = first.items.get(key=answer.key)
    first.pk, first.number, first.counts_unsubmitted = None, 2, True
    first.snapshot = {"questions": []}
    first.save()
    first.items.create(key=item.key, label=item.label, payload=item.payload)
    answer.pk, answer.uuid, answer.value = None, answer.device, {"shares": [50, 50]}
    answer.ballot = first.ballots.create(is_open=False)
    Answer.objects.bulk_create([answer])
    again = import_study(source=("study.zip", export_zip(study)), by=owner_of(example))
    answers = answers_for(again, chosen_structure(again))
    assert [a.value.proportions for a in answers if a.question.variable == "=Age"] == [(0.5, 0.5)]


def test_an_export_is_audited_once(study):
    export_study(study=study, by=owner_of(study))
    assert study.audit.get(text="Exported the study folder").user == owner_of(study)


def test_working_out_the_reports_ranges_does_not_change_the_export(study):
    before = export_zip(study)
    study.outcomes.create(stage=LEFT_OUT, data={"rows": []})
    assert export_zip(study) == before
