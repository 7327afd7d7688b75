"""Published figures, and the bias that they show. The figures and answers here are invented."""

import lxml.html
import pytest
from django.urls import reverse

from bnbuild.files.known import read_figures
from bnbuild.sources import figures_for
from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from elicitation.transfer.export import export_zip
from elicitation.transfer.importing import import_study
from structure.handover import chosen_structure
from structure.maths.graph import Structure
from tests.bnbuild.test_amendments import FIGURE, send
from tests.folders import folder_of
from tests.validation.studies import build, build_from_scratch, confirm_structure
from variables.maths.definitions import Category, Definition


def marks(study):
    return {
        f.question.variable: f.same_population for f in figures_for(study, chosen_structure(study))
    }


def test_a_figures_population_survives_export_and_import(study, team_client, researcher):
    confirm_structure(study)
    send(team_client, study, "Fracture", "figure", **FIGURE, same_population="on")
    send(team_client, study, "Leg pain", "figure", **FIGURE)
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
    send(team_client, study, "Fracture", "figure", **FIGURE)
    build(study)
    assert sources(team_client, study.networks.last(), "Fracture") == ["Asked", "Published"]
