"""Tables that are kept, in the model, the planner and a study folder."""

import numpy as np
import pytest

from bnbuild.files.kept import write_kept
from bnbuild.files.study import build_folder
from bnbuild.maths.build import build_network
from bnbuild.maths.kept import rule_table
from bnbuild.maths.planning import Respondent, plan_batch
from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import RowAnswer, Shares
from probabilities.maths.questions import question_with
from structure.maths.graph import Link, Structure
from variables.maths.definitions import Category, Definition

SETTINGS = MethodSettings()
CAUSES = Structure(
    (
        Definition("A", Category.RISK),
        Definition("B", Category.RISK),
        Definition("C", Category.JUDGEMENT),
    ),
    (Link("A", "C"), Link("B", "C")),
)
KEPT = {
    "A": np.array([0.7, 0.3]),
    "B": np.array([0.9, 0.1]),
    "C": np.array([[[1, 0], [0.6, 0.4]], [[0.5, 0.5], [0.2, 0.8]]]),
}


def test_rules():
    assert rule_table(CAUSES, "C", needs_all=False)[..., 1].tolist() == [[0, 1], [1, 1]]
    assert rule_table(CAUSES, "C", needs_all=True)[..., 1].tolist() == [[0, 0], [0, 1]]
    with pytest.raises(InputError, match="“A”"):
        rule_table(CAUSES, "A", needs_all=True)


def test_kept_usual_care_serves_another_treatment():
    treatments = (Definition(name, Category.TREATMENT) for name in ("Usual care", "Exercise"))
    structure = Structure(
        (Definition("A", Category.JUDGEMENT), *treatments), (Link("A", "Usual care"),)
    )
    kept = {"A": KEPT["A"], "Usual care": np.array([[0.5, 0.5], [0.8, 0.2]])}
    question = question_with(structure, "Exercise", {"A": "yes"})
    answers = [RowAnswer(f"P{n}", question, Shares((0.5, 0.5))) for n in range(5)]
    build = build_network(structure, answers, SETTINGS, kept=kept)
    assert build.network["Usual care"].table.tolist() == kept["Usual care"].tolist()
    # The odds of 1 to 4 became 1 to 1, so those of 1 to 1 become 4 to 1.
    assert build.network["Exercise"].table[:, 1] == pytest.approx([0.8, 0.5], abs=0.02)


@pytest.mark.parametrize(("share", "is_asked"), [(0.3, True), (0.0, False)])
def test_the_planner_takes_its_patients_from_kept_tables(share, is_asked):
    kept = dict.fromkeys("AB", np.array([1 - share, share]))
    plan = plan_batch(CAUSES, [], [Respondent("P", 9)], SETTINGS, seed=0, final=True, kept=kept)
    assert {question.variable for question in plan["P"]} == {"C"}
    assert (question_with(CAUSES, "C", {"A": "yes", "B": "yes"}) in plan["P"]) == is_asked


def folder(path, text):
    (path / "variables.csv").write_text(
        "variable,category\nA,risk factor\nB,risk factor\nC,judgement factor\n"
    )
    (path / "links.csv").write_text("cause,effect\nA,C\nB,C\n")
    (path / "tables.csv").write_text("variable,given,state,probability\nA,,yes,never read\n")
    (path / "kept.csv").write_text(text)
    return StudyFolder(path)


def test_a_folder_of_kept_tables_builds_with_no_answers(tmp_path):
    network = build_folder(folder(tmp_path, write_kept(CAUSES, KEPT)["kept.csv"])).network
    assert all(network[name].table.tolist() == table.tolist() for name, table in KEPT.items())


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,,no,0.5\nA,,yes,0.3", "row 2: The probabilities of “A” total 0.8"),
        ("C,,no,0.5\nC,,yes,0.5", "must name “A”, a parent of “C”"),
        ("A,,no,0.5\nA,,maybe,0.5", "maybe"),
    ],
)
def test_a_faulty_kept_table_is_named(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        build_folder(folder(tmp_path, f"variable,given,state,probability\n{rows}\n"))
