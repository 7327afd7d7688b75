from collections import Counter
from itertools import groupby

import numpy as np
import pytest

from bnbuild.maths.build import build_network
from bnbuild.maths.fitting.known import PublishedFigure
from bnbuild.maths.planning import Respondent, plan_batch, suggest_figures
from bnbuild.maths.rehearsal.simulation import SimulatedPanel, structure_of, three_layers
from elicitation.maths.settings import MethodSettings
from probabilities.maths.questions import core_questions, question_with
from structure.maths.graph import Link, Structure
from tests.probabilities.examples import family, priors, said, treatment_study, variable
from variables.maths.definitions import Category

SETTINGS = MethodSettings()
TRUTH = three_layers(np.random.default_rng(7), 12)
STRUCTURE = structure_of(TRUTH, [n.name for n in TRUTH.nodes if n.category == "judgement"])


def panel(size, budget):
    return [Respondent(f"P{i}", budget) for i in range(size)]


def plan(structure, answers, people, **options):
    return plan_batch(structure, answers, people, SETTINGS, seed=0, **options)


def asked(batch):
    return Counter(question for questions in batch.values() for question in questions)


def test_a_whole_plan_spends_each_budget_covers_every_link_and_keeps_topics_together():
    batch = plan(STRUCTURE, [], panel(6, 20), final=True)
    for name in STRUCTURE.order:
        rows = [dict(question.given) for question in asked(batch) if question.variable == name]
        assert all(len({row[p] for row in rows}) == 2 for p in STRUCTURE.parents(name))
        assert sum(any(q.variable == name for q in own) for own in batch.values()) >= 2
    for questions in batch.values():
        assert len(set(questions)) == len(questions) == 20
        topics = [list(own) for _, own in groupby(questions, lambda q: q.variable)]
        assert len(topics) == len({question.variable for question in questions})
        assert all(question_with(STRUCTURE, own[0].variable, {}) not in own[1:] for own in topics)
    assert batch == plan(STRUCTURE, [], panel(6, 20)[::-1], final=True)


@pytest.mark.parametrize(("size", "budget"), [(1, 45), (6, 25)])
def test_eight_batches_spend_the_budget_without_a_repeat_and_build(size, budget):
    simulated, answers = SimulatedPanel(TRUTH, np.random.default_rng(0)), []
    for _ in range(8):
        batch = plan(STRUCTURE, answers, panel(size, budget))
        answers += [simulated.answer(name, q) for name, own in batch.items() for q in own]
    assert len({(a.panellist, a.question) for a in answers}) == len(answers) == size * budget
    assert len(build_network(STRUCTURE, answers, SETTINGS).fits) == 12


def test_expertise_held_declined_and_published_questions_are_respected():
    core = core_questions(STRUCTURE)
    people = [
        Respondent("A", 30, outside={"Judgement 1"}),
        Respondent("B", 30, held=core[:2]),
        Respondent("C", 30, declined=core[-2:]),
    ]
    batch = plan(STRUCTURE, [], people, final=True, figures=[PublishedFigure(core[2], (0.9, 0.1))])
    assert [len(batch[name]) for name in "ABC"] == [30, 28, 30]
    assert all(question.variable != "Judgement 1" for question in batch["A"])
    assert not {*core[:2]} & {*batch["B"]}
    assert not {*core[-2:]} & {*batch["C"]}
    assert core[2] not in asked(batch)


def test_a_question_whose_two_answers_cannot_both_be_meant_is_asked_again():
    structure = Structure((variable("A"), variable("B")), ())
    answers = said(structure, "A", {}, 0.4, 0.45) + said(structure, "B", {}, 0.08, 0.92)
    assert plan(structure, answers, panel(3, 1))["P2"] == [question_with(structure, "B", {})]


def test_several_causes_are_asked_only_of_patients_who_exist():
    chances = {"Common": 0.3, "Usual": 0.3, "Rare": 0.0005, "Cancer": 0.2, "Sepsis": 0.2}
    causes = [variable(name, serious=name in ("Cancer", "Sepsis")) for name in chances]
    structure = family(variable("Sign", category=Category.SIGN), *causes)
    answers = [a for name, p in chances.items() for a in said(structure, name, {}, *[p] * 3)]
    questions = asked(plan(structure, answers, panel(8, 30), final=True))
    rows = [{cause for cause, state in q.given if state == "yes"} for q in questions]
    assert {"Rare"} in rows and {"Common", "Usual"} in rows
    assert not any({"Cancer", "Sepsis"} <= row or ("Rare" in row and len(row) > 1) for row in rows)


def test_a_treatment_is_asked_in_a_serious_condition_only_if_the_team_links_them():
    plain = treatment_study()
    variables = (
        *plain.variables,
        variable("Cancer", serious=True),
        variable("Fracture", serious=True),
    )
    more = [("Cancer", "Usual care"), ("Fracture", "Usual care"), ("Fracture", "Surgery")]
    structure = Structure(variables, (*plain.links, *(Link(*pair) for pair in more)))
    questions = asked(plan(structure, priors(structure), panel(6, 30), final=True))
    present = {c for q in questions if q.variable == "Surgery" for c, s in q.given if s == "yes"}
    assert present == {"Distress", "Herniation", "Fracture"}


def test_nobody_has_more_than_eight_questions_in_a_row_on_one_variable():
    causes = [variable(f"X{i}", 4, Category.RISK) for i in range(4)]
    [questions] = plan(family(variable("Y"), *causes), [], panel(1, 18), final=True).values()
    assert sum(question.variable == "Y" for question in questions) == 14
    assert max(len(list(run)) for _, run in groupby(questions, lambda q: q.variable)) <= 8


def test_three_people_answer_a_published_row_blind_and_the_next_are_suggested():
    row = core_questions(STRUCTURE)[0]
    figures = [PublishedFigure(row, (0.9, 0.1), same_population=True)]
    assert asked(plan(STRUCTURE, [], panel(6, 20), figures=figures))[row] == 3
    suggested = suggest_figures(STRUCTURE, [], SETTINGS, figures, 5)
    assert len({question.variable for question in suggested} - {row.variable}) == 5
    assert any(question.variable.startswith("Judgement") for question in suggested)


def test_spare_questions_go_to_the_row_that_most_patients_fall_in():
    structure = family(variable("Disease"), variable("Risk", category=Category.RISK))
    answers = said(structure, "Risk", {}, 0.64, 0.66)
    for state in ("no", "yes"):
        answers += said(structure, "Disease", {"Risk": state}, 0.3, 0.4)
    common = question_with(structure, "Disease", {"Risk": "yes"})
    assert asked(plan(structure, answers, panel(4, 1))) == {common: 2}


@pytest.mark.parametrize(("serious", "chosen"), [(False, "Common"), (True, "Rare")])
def test_a_serious_condition_is_not_starved_for_being_rare(serious, chosen):
    structure = Structure((variable("Common"), variable("Rare", serious=serious)), ())
    answers = said(structure, "Common", {}, 0.09, 0.11) + said(structure, "Rare", {}, 0.02, 0.025)
    assert plan(structure, answers, panel(3, 1))["P2"][0].variable == chosen


def test_nobody_is_asked_about_treating_a_patient_with_nothing_wrong():
    structure = treatment_study()
    questions = asked(plan(structure, priors(structure), panel(4, 20), final=True))
    assert question_with(structure, "Surgery", {"Herniation": "yes"}) in questions
    assert question_with(structure, "Surgery", {}) not in questions


def test_a_network_without_targets_is_still_planned():
    structure = Structure(
        (variable("A", category=Category.RISK), variable("B", 3, Category.SIGN)), (Link("A", "B"),)
    )
    assert sum(asked(plan(structure, [], panel(3, 3), final=True)).values()) == 9


def test_late_in_a_round_no_link_rests_on_one_person_who_might_skip_it():
    structure = family(variable("Sign", category=Category.SIGN), variable("Rare"))
    structure = Structure((*structure.variables, variable("Common")), structure.links)
    answers = said(structure, "Rare", {}, *[0.0001] * 3) + said(structure, "Sign", {}, 0.1, 0.2)
    answers += said(structure, "Common", {}, 0.3, 0.6)
    people = [Respondent(name, 1) for name in "XYZ"]
    needed = question_with(structure, "Sign", {"Rare": "yes"})
    assert asked(plan(structure, answers, people, final=True))[needed] == 2
