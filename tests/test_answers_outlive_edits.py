"""An answer applies while the study asks what it asked. Every answer here is simulated."""

import gzip
import io
import json
import zipfile

import lxml.html
import pytest
from django.db import transaction
from django.urls import reverse
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from bnbuild.actions.amending import amend
from bnbuild.actions.versions import build_version
from bnbuild.maths.fitting.known import PublishedFigure
from bnbuild.queries.amendments import figures_for
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.rounds.actions.outcomes import current_outcome, freeze_outcome
from elicitation.statements.actions import save_list
from elicitation.statements.models import StatementList
from elicitation.statements.queries import latest_figures, listed
from probabilities.handover import answers_for
from probabilities.maths.answers import Question
from structure.handover import chosen_structure
from tests.cast import Clinician, finalised, opened, with_token
from tests.elicitation.hosting.test_backups import lines_of, run
from tests.forms import OpenForm
from tests.shared import RELEASES
from tests.site import Site, site_environment
from tests.validation.studies import (
    FINDINGS,
    build_from_scratch,
    confirm_structure,
    elicit,
    judge,
    write,
)
from validation.scenarios.queries.findings import resolve
from variables.actions.decisions import merge_variables
from variables.actions.definitions import change_variable
from variables.exchange.upgrading import link_numbered_states, numbered
from variables.maths.definitions import Kind

RELEASE = RELEASES / "0.1.0"
FOUR_STAGES = RELEASE / "four-stages.zip"
# Three people answer 9 questions. Three are about Fall or its effect, Fracture.
ALL, WITHOUT_FALL = 27, 18


@pytest.fixture
def version(study, panel):
    return build_from_scratch(study, panel)


def answers(study):
    return answers_for(study, chosen_structure(study))


def built(study):
    return build_version(study, lambda done, total: None)


def form_for(client, study, name):
    url = reverse("variables:change", args=[study.pk, study.variables.get(name=name).pk])
    return OpenForm(client, url, "states")


def reply(form, page, button):
    assert page.status_code == 409
    return OpenForm(form.client, form.url, button, page).send(**{button: "yes"})


def words(page):
    return lxml.html.fromstring(page.text).text_content()


def test_capitals_set_nothing_aside(study, version, team_client):
    for states in ("No\r\nYes", "no\r\nyes"):
        assert form_for(team_client, study, "Fall").send(states=states).status_code == 302
        assert len(answers(study)) == ALL
    assert built(study) == version


def test_a_corrected_spelling_keeps_everything(study, version, team_client, researcher):
    scenario, question = write(study), Question("Fracture", (("Fall", "yes"),))
    amend(study=study, meaning=PublishedFigure(question, (0.9, 0.1), "A cohort"), by=researcher)
    form = form_for(team_client, study, "Fall")
    page = form.send(states="no\r\nyes, lately")
    assert "“yes” becomes “yes, lately”" in words(page)
    reply(form, page, "reworded")
    assert len(answers(study)) == ALL
    [figure] = figures_for(study, chosen_structure(study))
    assert figure.question.given == (("Fall", "yes, lately"),)
    assert resolve(scenario, built(study)) == (FINDINGS | {"Fall": "yes, lately"}, [])


def test_a_new_state_says_what_it_sets_aside_and_can_be_undone(study, version, team_client):
    write(study)
    form = form_for(team_client, study, "Fall")
    page = form.send(kind="labelled", states="no\r\nyes\r\ntwice")
    assert "Probabilities: this sets aside 9 answers." in words(page)
    assert "1 scenario will need" in words(page)
    assert 'name="reworded"' not in page.text
    assert len(answers(study)) == ALL
    reply(form, page, "set_aside")
    assert len(answers(study)) == WITHOUT_FALL
    assert form_for(team_client, study, "Fall").send(kind="binary", states="no\r\nyes").url
    assert len(answers(study)) == ALL
    assert built(study) == version


def test_the_api_asks_first_and_reordering_is_never_a_rewording(study, version, researcher):
    url = reverse("api:variable", args=[study.pk, study.variables.get(name="Fall").pk])

    def patch(**body):
        return with_token(researcher).patch(url, body, "application/json")

    assert "sets aside 9 answers" in patch(states=["yes", "no"]).json()["problems"][0]
    assert patch(states=["yes", "no"], reworded=True).status_code == 400
    assert len(answers(study)) == ALL
    assert patch(states=["yes", "no"], set_aside=True).json()["normal"] == 1
    assert len(answers(study)) == WITHOUT_FALL
    assert patch(states=["no", "yes"]).status_code == 200
    assert patch(states=["no", "once"], reworded=True).status_code == 200
    assert len(answers(study)) == ALL


def test_no_round_opens_on_a_normal_state_that_nobody_confirmed(study, version, team_client):
    form = form_for(team_client, study, "Fall")
    reply(form, form.send(states="fell\r\nsteady"), "set_aside")
    with pytest.raises(InputError, match="Fall: confirm its normal state"):
        opened(study, "probabilities")


def test_a_round_under_way_is_told_in_questions(study, version, team_client):
    opened(study, "probabilities")
    page = form_for(team_client, study, "Fall").send(changes_meaning="on")
    assert "answers to 3 questions in round 2" in words(page)


def test_a_new_meaning_can_be_undone_for_its_duplicates_too(study, version, researcher):
    fall, twin = study.variables.get(name="Fall"), study.variables.create(name="Falls")
    merge_variables(duplicate=twin, into=fall, by=researcher)
    for change, undoing in [
        ({"question": "Ever?"}, {"question": ""}),
        ({}, {"restores_meaning": True}),
    ]:
        change_variable(variable=fall, by=researcher, changes_meaning=True, **change)
        assert len(answers(study)) == WITHOUT_FALL
        assert study.variables.get(name="Falls").key != twin.key
        change_variable(variable=fall, by=researcher, **undoing)
        assert len(answers(study)) == ALL
        assert study.variables.get(name="Falls").key == twin.key


def test_confirming_a_structure_without_a_link_asks_first(researcher, team_client):
    study = import_study(source=FOUR_STAGES, by=researcher)
    script, before = with_token(researcher), len(answers(study))
    cause, effect = chosen_structure(study).structure.links[0]
    lost = sum(answer.question.variable == effect for answer in answers(study))
    link = {"cause": cause, "effect": effect, "decision": "drop", "reason": "A trial"}
    script.post(reverse("api:overrule_link", args=[study.pk]), link, "application/json")
    assert (
        script.post(
            reverse("api:confirm_structure", args=[study.pk]), {}, "application/json"
        ).status_code
        == 400
    )
    url = reverse("structure:confirm", args=[study.pk])
    warned = int(words(team_client.post(url)).split("this sets aside ")[1].split()[0])
    assert len(answers(study)) == before
    team_client.post(url, {"set_aside": "yes"})
    assert before - len(answers(study)) == warned >= lost > 0
    script.post(
        reverse("api:overrule_link", args=[study.pk]), link | {"decision": ""}, "application/json"
    )
    assert (
        script.post(
            reverse("api:confirm_structure", args=[study.pk]), {}, "application/json"
        ).status_code
        == 204
    )
    assert len(answers(study)) == before


def test_a_scenario_regains_its_judgements(study, panel, version, researcher):
    scenario, round_ = write(study), opened(study, "validation")
    for clinician in panel:
        judge(round_, clinician)
    finalised(round_)
    url = reverse("api:scenario", args=[study.pk, scenario.pk])

    def put(**changes):
        body = {"title": "Retitled", "vignette": scenario.vignette, "findings": FINDINGS} | changes
        return with_token(researcher).put(url, body, "application/json")

    assert put().status_code == 200
    assert put(vignette="Slipped on the ice.", reworded=True).status_code == 200
    assert study.scenarios.get().key == scenario.key
    assert "sets aside 15 answers" in put(vignette="Another patient.").json()["problems"][0]
    put(vignette="Another patient.", set_aside=True)
    assert study.scenarios.get().key != scenario.key
    put()
    assert study.scenarios.get().key == scenario.key


@pytest.fixture
def rated(study, panel, researcher):
    fields = {"title": "Imaging", "question": "How useful?", "low_label": "a", "high_label": "b"}
    new = save_list(
        statement_list=StatementList(study=study), fields=fields, texts=["MRI", "CT"], by=researcher
    )
    round_ = opened(study, "statements")
    for clinician in panel:
        clinician.answer(round_, {item.key: 8 for item in round_.items.all()})
    finalised(round_)
    return new


def with_ratings(study):
    return [each.text for each in listed(study) if each.key in latest_figures(study)]


@pytest.mark.parametrize(
    ("change", "undoing", "count", "left"),
    [
        ({"question": "How safe?"}, {"question": "How useful?"}, 6, []),
        ({"statements": "MRI\r\nX-ray"}, {"statements": "MRI\r\nCT"}, 3, ["MRI"]),
    ],
)
def test_statements_regain_their_ratings(study, rated, team_client, change, undoing, count, left):
    url = reverse("statements:change_list", args=[study.pk, rated.pk])
    form = OpenForm(team_client, url, "question")
    page = form.send(**change)
    assert f"sets aside {count} answers" in words(page)
    reply(form, page, "set_aside")
    assert with_ratings(study) == left
    OpenForm(team_client, url, "question").send(**undoing)
    assert with_ratings(study) == ["MRI", "CT"]


def test_a_reworded_statement_keeps_its_ratings(study, rated, team_client):
    url = reverse("statements:change_list", args=[study.pk, rated.pk])
    form = OpenForm(team_client, url, "question")
    reply(form, form.send(statements="X-ray\r\nMRI\r\nCT scan"), "reworded")
    assert with_ratings(study) == ["MRI", "CT scan"]
    OpenForm(team_client, url, "question").send(statements="MRI\r\nCT\r\nCT scan")
    assert (listed(study).count(), with_ratings(study)) == (3, ["MRI", "CT scan"])


def test_an_export_keeps_rewordings_and_what_is_set_aside(study, version, researcher):
    fall = study.variables.get(name="Fall")
    amend(
        study=study,
        meaning=PublishedFigure(Question("Fall", ()), (0.9, 0.1), "A cohort"),
        by=researcher,
    )
    change_variable(variable=fall, by=researcher, states=("no", "once"), reworded=True)
    change_variable(variable=fall, by=researcher, states=("once", "no"))
    copy = import_study(source=("study.zip", export_zip(study)), by=researcher)
    assert len(answers(copy)) == WITHOUT_FALL
    change_variable(variable=copy.variables.get(name="Fall"), by=researcher, states=("no", "once"))
    assert len(answers(copy)) == ALL
    assert [figure.citation for figure in figures_for(copy, chosen_structure(copy))] == ["A cohort"]


def with_counts_of_edits(archive):
    """The first release's export, had each variable and list been changed and changed back."""
    changed = io.BytesIO()
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name.endswith("study.json"):
                records = json.loads(content)
                for variable in records["variable"]:
                    variable["states_version"] += 2
                for statement_list in records["statementlist"]:
                    statement_list["version"] += 2
                content = json.dumps(records)
            new.writestr(name, content)
    return "study.zip", changed.getvalue()


def test_a_first_release_export_regains_its_answers(researcher):
    whole, hit = (
        import_study(source=s, by=researcher)
        for s in (FOUR_STAGES, with_counts_of_edits(FOUR_STAGES))
    )
    assert len(answers(hit)) == len(answers(whole)) > 0
    assert built(hit).number == 1
    hit = import_study(source=with_counts_of_edits(RELEASE / "study.zip"), by=researcher)
    assert len(with_ratings(hit)) == 2


COUNT = """
from elicitation.models import Study
from elicitation.statements.queries import latest_figures, listed
from probabilities.handover import answers_for
from structure.handover import chosen_structure

first, staged = Study.objects.order_by("pk")
figures = latest_figures(first)
print(sum(s.key in figures for s in listed(first)))
print(len(answers_for(staged, chosen_structure(staged))))
"""


@pytest.mark.engine
def test_a_first_release_database_regains_its_answers(researcher, tmp_path):
    header, *rows = lines_of(RELEASE / "site.backup")
    for model, row in rows:
        if model == "variables.variable":
            row["states_version"] += 2
        elif model == "elicitation.statementlist":
            row["version"] += 2
    backup = tmp_path / "edited.backup"
    backup.write_bytes(gzip.compress("\n".join(map(json.dumps, [header, *rows])).encode()))
    with site_environment(tmp_path / "site") as env:
        run(env, "restore", backup)
        rated, answered = map(int, Site(env, None).python(COUNT).split())
    assert (rated, answered) == (2, len(answers(import_study(source=FOUR_STAGES, by=researcher))))


def test_states_asked_under_two_counts_of_edits_are_the_same_states(study, panel, researcher):
    confirm_structure(study)
    fall = study.variables.get(name="Fall")
    for number, people in ((1, panel), (3, [panel[0], Clinician(study), Clinician(study)])):
        fall.states_aliases = numbered(vars(fall) | {"states_version": number})
        fall.save()
        elicit(study, people)
    link_numbered_states([fall], study.rounds.order_by("number"))
    assert sum(answer.question.variable == "Fall" for answer in answers(study)) == 5
    copy = import_study(source=("study.zip", export_zip(study)), by=researcher)
    assert sum(answer.question.variable == "Fall" for answer in answers(copy)) == 5


# What the team can do to a variable. The first of each is what the panel was asked.
EDITS = {
    "Fall": [
        {"kind": Kind.BINARY, "states": ("no", "yes"), "question": ""},
        {"kind": Kind.BINARY, "states": ("No", "YES"), "question": ""},
        {"kind": Kind.BINARY, "states": ("yes", "no"), "question": ""},
        {"kind": Kind.LABELLED, "states": ("no", "yes", "twice"), "question": ""},
        {
            "kind": Kind.BINARY,
            "states": ("no", "yes"),
            "question": "Ever?",
            "changes_meaning": True,
        },
    ],
    "Distress": [
        {"kind": Kind.LABELLED, "states": ("low", "some", "high"), "cut_points": ()},
        {
            "kind": Kind.LABELLED,
            "states": ("low", "middling", "high"),
            "cut_points": (),
            "reworded": True,
        },
        {"kind": Kind.LABELLED, "states": ("high", "some", "low"), "cut_points": ()},
        {"kind": Kind.RANKED, "states": ("low", "some", "high"), "cut_points": (0, 3, 6, 10)},
    ],
}


def test_returning_to_an_earlier_state_returns_its_answers_and_network(study, version, researcher):
    structure, asked = current_outcome(study, "structure").data, answers(study)
    seen = {}

    class Edits(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.start, self.at = transaction.savepoint(), {"Fall": 0, "Distress": 0, "link": True}

        def teardown(self):
            try:
                for name in EDITS:
                    self.edit((name, 0))
                self.link(True)
                assert answers(study) == asked
                assert built(study).data == version.data
            finally:
                transaction.savepoint_rollback(self.start)

        @rule(
            choice=st.sampled_from([(name, n) for name in EDITS for n in range(len(EDITS[name]))])
        )
        def edit(self, choice):
            name, number = choice
            changes, row = EDITS[name][number], study.variables.get(name=name)
            if changes.get("reworded"):
                self.edit((name, 0))
            if self.at[name] != number:
                change_variable(variable=row, by=researcher, **changes)
            self.at[name] = number

        @rule(kept=st.booleans())
        def link(self, kept):
            data = structure | {"links": structure["links"][: 2 if kept else 1]}
            freeze_outcome(study=study, stage="structure", data=data, based_on=None, by=researcher)
            self.at["link"] = kept

        @invariant()
        def the_state_decides_the_answers(self):
            now, at = answers(study), self.at
            assert now == seen.setdefault(tuple(at.values()), now)
            assert len(now) == ALL - 9 * (at["Fall"] > 1) - 3 * (at["Distress"] > 1) - 6 * (
                not at["link"]
            )
            # Nobody's 10 in 100 for a fall is ever read as another state's.
            states = [state.lower() for state in study.variables.get(name="Fall").states]
            for answer in (each for each in now if each.question.variable == "Fall"):
                assert answer.value.proportions[states.index("yes")] == pytest.approx(0.1)

    quick = settings(max_examples=15, stateful_step_count=10, derandomize=True, deadline=None)
    run_state_machine_as_test(Edits, settings=quick)
