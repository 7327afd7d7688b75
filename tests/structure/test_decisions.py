import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from elicitation.errors import InputError
from structure.actions import confirm_structure, decide_link
from structure.handover import chosen_structure
from structure.queries.proposal import proposal_for
from structure.stage import StructureStage
from tests.cast import owner_of, signed_in, team_member
from tests.structure.studies import AGREED, SMALL, confirm_variables, scored_round
from variables.models import Variable

status_of = StructureStage().status_between_rounds


@pytest.fixture
def scored(study, panel):
    confirm_variables(study)
    return scored_round(study, panel)


def decide(study, cause, effect, decision="keep", reason="In the guideline"):
    by = owner_of(study)
    decide_link(study=study, cause=cause, effect=effect, decision=decision, reason=reason, by=by)


def test_confirming_hands_on_kept_and_added_links_and_every_treatment(study, scored, researcher):
    decide(study, "age", "Smoking")
    confirm_structure(study=study, by=researcher)
    chosen = chosen_structure(study)
    assert chosen.scores == AGREED | {("Age", "Smoking"): None}
    assert set(chosen.rows) == {"Age", "Smoking", "Fracture", "Tenderness", "Usual care"}


@pytest.mark.parametrize(
    ("cause", "effect", "reason", "message"),
    [
        ("Tenderness", "Age", "Why not", "Tenderness → Age: These links form a cycle: .*Fracture"),
        ("Age", "Age", "Why not", "“Age” to itself is a cycle"),
        ("Age", "Fractur", "Why not", "To: .* called “Fractur”. Did you mean “Fracture”"),
        ("Age", "Smoking", " ", "Age → Smoking: give a reason"),
    ],
)
def test_a_bad_link_is_refused_and_nothing_is_stored(study, scored, cause, effect, reason, message):
    entries = study.audit.count()
    with pytest.raises(InputError, match=message):
        decide(study, cause, effect, reason=reason)
    assert (study.overrides.filter(stage="structure").count(), study.audit.count()) == (0, entries)


def test_an_override_shows_beside_the_panels_result_and_can_be_undone(study, scored, team_client):
    decide(study, "Age", "Fracture", "drop", "<b>Confounded</b>")
    page = team_client.get(reverse("structure:links", args=[study.pk]))
    assert [row.figures.kept for row in page.context["overruled"]] == [True]
    assert "&lt;b&gt;Confounded" in page.text
    assert "Age" in proposal_for(study).selection.discarded
    decide(study, "Age", "Fracture", "")
    assert set(proposal_for(study).selection.links) == set(AGREED)


def test_the_cap_shows_its_cut_and_a_huge_table_is_refused(study, panel, researcher, team_client):
    risks = [f"Risk {n}" for n in range(9)]
    lists = {"risk": risks, "judgement": ["Fracture"]}
    confirm_variables(study, lists, kind="ranked", states=list("abcde"))
    scored_round(study, panel, {(risk, "Fracture"): 2 + (risk != "Risk 3") for risk in risks})
    page = team_client.get(reverse("structure:links", args=[study.pk]))
    assert [row.label for row in page.context["cut"]] == ["Risk 3 → Fracture"]
    with pytest.raises(InputError, match="“Fracture” would have 1,953,125 cells"):  # 5 to the 9th.
        confirm_structure(study=study, by=researcher)
    assert chosen_structure(study) is None


def test_the_study_page_always_says_what_is_next(study, panel, researcher):
    confirm_variables(study)
    assert status_of(study).step.button == "Prepare a round"
    scored_round(study, panel)
    assert status_of(study).step.button == "Review the links"
    confirm_structure(study=study, by=researcher)
    assert (status_of(study).done, status_of(study).step) == (True, None)
    decide(study, "Age", "Smoking")
    assert "confirm the structure again" in status_of(study).step.text
    confirm_variables(study, SMALL | {"sign": ["Tenderness", "Fever"]})
    assert (status_of(study).stale, status_of(study).step.button) == (True, "Prepare a round")


def test_a_change_of_meaning_makes_the_structure_stale(study, scored, researcher):
    confirm_structure(study=study, by=researcher)
    Variable.objects.filter(name="Age").update(meaning_version=2)
    assert status_of(study).stale


def test_an_analyst_can_look_but_not_decide(study, scored):
    client = signed_in(team_member("analyst", study))
    assert client.get(reverse("structure:links", args=[study.pk])).status_code == 200
    ids = Variable.objects.values_list("pk", flat=True)[:2]
    for name, args in [("confirm", []), ("add_link", []), ("decide", ids)]:
        assert client.post(reverse(f"structure:{name}", args=[study.pk, *args])).status_code == 403


def test_more_variables_cost_no_more_queries(study, panel, team_client):
    def queries(round_):
        with CaptureQueriesContext(connection) as made:
            team_client.get(reverse("structure:links", args=[study.pk]))
            team_client.get(reverse("structure:results", args=[study.pk, round_.pk]))
        return len(made)

    confirm_variables(study)
    few = queries(scored_round(study, panel))
    confirm_variables(study, SMALL | {"judgement": ["Fracture", "Cancer", "Infection"]})
    assert queries(scored_round(study, panel, {("Age", "Cancer"): 3})) == few
