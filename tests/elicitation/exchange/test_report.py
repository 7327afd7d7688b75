import re
from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import docx
import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse
from openpyxl import load_workbook

from bnbuild.actions.versions import store_network
from bnbuild.exchange.report import leave_each_out
from bnbuild.files.folder_report import folder_report
from bnbuild.handover import current_network
from bnbuild.maths.build import Build
from bnbuild.maths.network import Network, Node
from elicitation.documents.blocks import Document, Table
from elicitation.exchange.report.assemble import report_html, report_of
from elicitation.exchange.report.sections import methods, response_rates, workshops
from elicitation.exchange.report.sections import panel as panel_section
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.jobs import kind_named
from elicitation.models import Round
from structure.actions import decide_link
from structure.handover import chosen_structure
from structure.maths.graph import Link
from structure.proposing import propose_links
from tests.cast import Clinician, owner_of, signed_in
from tests.folders import folder_of
from tests.shared import shared
from tests.structure.studies import confirm_variables, scored_round
from variables.maths.grounds import NO_GROUNDS
from variables.queries.results import results_of

pytestmark = pytest.mark.django_db


def fetched(study, file):
    client = signed_in(owner_of(study))
    return BytesIO(client.get(reverse(f"report_{file}", args=[study.pk])).getvalue())


def table(document, start):
    return next(t for _, t in document.every(Table) if t.caption.startswith(start))


@pytest.fixture(scope="module")
def report(example, django_db_blocker):
    with django_db_blocker.unblock():
        leave_each_out(example, lambda done, total: None)
        return report_of(example)


def test_the_analyses_start_from_what_the_stages_computed(example, report):
    computed = sum(bool(result.computed) for result in results_of(example))
    assert table(report, "Variables going forward under").rows[0][3] == computed
    assert table(report, "Variables going forward with").rows[0][1] == computed
    scored = {link for link, score in chosen_structure(example).scores.items() if score}
    assert scored <= {row[:2] for row in table(report, "Links that go forward").rows}


def test_a_stricter_threshold_gains_no_link_and_a_looser_loses_none(report):
    looser, stricter = table(report, "Links kept under").rows[1:3]
    assert looser[3] > stricter[3]
    assert (looser[5], stricter[4]) == (0, 0)


def test_leaving_someone_out_moves_the_headline_probabilities(report):
    ranges = [row[3:] for row in table(report, "Headline").rows if row[3] is not None]
    assert ranges
    assert all(low < high for low, high in ranges)


def test_the_methods_give_each_rounds_frozen_settings(example):
    last = example.rounds.filter(stage="structure").last()
    Round.objects.filter(pk=last.pk).update(settings=last.settings | {"keep_median": 2.5})
    html = report_html(example)
    assert f"The rules changed for round {last.number}" in html
    assert "median is at least 2 (" in html
    assert "median is at least 2.5 (" in html
    assert not re.search(r'(src|href)="(?!#|data:)', html)
    assert not [person for person in example.panellists.all() if person.name in html]


def test_the_main_text_is_short_and_points_to_a_supplement_with_every_link(example, report):
    main = [block for block in report.blocks if not block.supplementary]
    assert main == report.blocks[: len(main)]
    assert max(len(block.rows) for block in main if isinstance(block, Table)) <= 25
    labels = {label for label, _ in report.numbered()}
    cited = re.findall(r"(Table|Figure)s? (S\d+)", repr(main))
    assert cited and {" ".join(each) for each in cited} <= labels
    network, links = current_network(example).network, table(report, "Dictionary of the links")
    assert links.supplementary and {row[:2] for row in links.rows} == set(network.links)
    inherited = {row[:2] for row in links.rows if "Inherited from usual care" in row[2]}
    assert inherited == set(network.links) - set(chosen_structure(example).structure.links)


def test_a_treatments_figure_is_the_share_who_improve(report):
    states = {
        row[each.header.index("State")]
        for _, each in report.every(Table)
        if {"Variable", "State"} <= set(each.header)
        for row in each.rows
        if row[each.header.index("Variable")] == "Exercise therapy"
    }
    assert states == {"share who improve", "share who do not improve"}


def test_an_imported_study_keeps_its_panels_counts(example, report):
    copy = import_study(source=("study.zip", export_zip(example)), by=owner_of(example))
    imported = Document("", "", [*panel_section(copy), *response_rates(copy), *workshops(copy)])
    for caption in ("Recruitment", "Those who consented"):
        assert table(imported, caption).rows == table(report, caption).rows
    final = [row for row in table(report, "Response to").rows if row[1] == "final"]
    assert table(imported, "Response to").rows == final
    assert (
        table(imported, "The workshops").rows[0][:4] == table(report, "The workshops").rows[0][:4]
    )


def test_the_methods_state_a_rule_once_it_is_used(study, researcher):
    people = [Clinician(study) for _ in range(3)]
    confirm_variables(study)
    scored_round(study, people)
    newer = ("runs the other way", "form a cycle", "A later round asks", "workshop", "changed")
    assert [words for words in newer if words in repr(list(methods(study)))] == []
    both = {Link("Age", "Smoking"): NO_GROUNDS, Link("Smoking", "Age"): NO_GROUNDS}
    propose_links(study=study, links=both, by=researcher)
    scored_round(study, people, dict.fromkeys(both, 3))
    assert [words for words in newer if words in repr(list(methods(study)))] == [*newer[:3]]


def test_an_edit_that_was_undone_is_still_listed(study, researcher):
    confirm_variables(study)
    link = {"study": study, "cause": "Age", "effect": "Fracture", "by": researcher}
    decide_link(**link, decision="keep", reason="A cohort")
    decide_link(**link, decision="", reason="Retracted")
    assert [row[1:] for row in table(report_of(study), "Every overrule").rows[-2:]] == [
        ("Age → Fracture", "Kept or added", "A cohort"),
        ("Age → Fracture", "Back to the computed result", "Retracted"),
    ]


def test_word_holds_every_table_and_figure(example, report):
    word, figures = docx.Document(fetched(example, "report.docx")), fetched(example, "figures.zip")
    drawings = [fromstring(ZipFile(figures).read(name)) for name in ZipFile(figures).namelist()]
    assert len(word.inline_shapes) == len(drawings) >= 5
    assert [len(t.rows) - 1 for t in word.tables] == [len(t.rows) for _, t in report.every(Table)]
    assert f"Variables: {len(current_network(example).network.nodes)}." in "".join(
        paragraph.text for paragraph in word.paragraphs
    )


def test_a_draft_study_has_a_protocol_and_a_report(study):
    study.settings = {"agreement_percent": 70}
    study.save()
    text = "\n".join(p.text for p in docx.Document(fetched(study, "protocol.docx")).paragraphs)
    for expected in (
        "more than 70%",
        "Timetable",
        "Think of 100 adults with low back pain",
        "Who sees your answers",
        study.consent_texts.latest().statement,
        "A workshop is not anonymous",
        "being recorded",
    ):
        assert expected in text
    assert "No round has been held" in report_html(study)
    assert load_workbook(fetched(study, "tables.xlsx")).sheetnames[0] == "Contents"


def test_build_writes_a_report_from_the_folder_alone(tmp_path):
    folder = next(p.parent for p in sorted(shared("cases").rglob("answers.csv")))
    call_command("build", str(folder), out=tmp_path)
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert {"Methods", "Fits", "The network", "Supplement"} <= {
        *re.findall(r"<h2[^>]*>(.*?)<", html)
    }


def test_an_imported_network_has_a_report(study, researcher):
    network = Network((Node("Fever", ("no", "yes"), (), np.array([0.75, 0.25])),))
    store_network(study=study, network=network, origin="imported", by=researcher)
    document = report_of(study)
    assert table(document, "Each variable's probabilities").rows[1] == ("Fever", "", "yes", 25)


def test_a_folders_rankings_and_ratings_are_in_its_report(tmp_path):
    folder = folder_of(
        tmp_path,
        variables="variable,category,type,states\nAge,risk,binary,no|yes\nFlu,judgement,binary,no|yes\n",
        rankings="panellist,variable,category,position\n"
        + "".join(f"{p},Age,risk,1\n" for p in "abc"),
        ratings="panellist,cause,effect,score\na,Age,Flu,2\nb,Age,Flu,2\nc,Age,Flu,3\n",
    )
    network = Network((Node("Age", ("no", "yes"), (), np.array([0.5, 0.5])),))
    html = folder_report(folder, Build(network, (), {}, noise=0.5))
    assert "Delphinet chooses the questions" not in html and "rest to 0" not in html
    text = " ".join(re.sub("<[^>]+>", " ", html).split())
    assert "Age Risk factor agreed 100 1 0 1 yes" in text
    assert "Age Flu 3 2 0.8 1.73 fixed" in text  # 2 × (1 − 0.8 ÷ 6)


def test_the_ranges_are_a_heavy_job_that_ends_at_the_report(study, team_client):
    team_client.post(reverse("report", args=[study.pk]))
    job = study.jobs.get()
    assert job.queue == "heavy"
    url = kind_named(job.kind).work(lambda done, total: None, **job.arguments)
    assert "Study report" in team_client.get(url).text


def test_the_information_sheet_warns_that_workshops_are_open_and_may_be_recorded(study):
    information = study.consent_texts.latest().information
    assert "A workshop is not anonymous" in information
    assert "A workshop may be recorded" in information
