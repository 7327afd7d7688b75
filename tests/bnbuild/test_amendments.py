from django.urls import reverse

from bnbuild.queries.amendments import figures_for
from bnbuild.queries.status import NetworkPart
from structure.handover import chosen_structure
from tests.cast import signed_in, team_member
from tests.validation import studies
from tests.validation.studies import build, build_from_scratch, confirm_structure


def choice(study, name, state):
    row = study.variables.get(name=name)
    return f"{row.states_key}={row.states.index(state)}"


def enter(client, study, name, percent, state="yes", given=None, query="", **fields):
    """Fills in the sentence of a published figure."""
    data = {"state0": choice(study, name, state), "percent0": percent}
    data |= {f"given{i}": choice(study, *pair) for i, pair in enumerate((given or {}).items())}
    url = reverse("bnbuild:figure", args=[study.pk]) + query
    return client.post(url, data | {"citation": "A cohort <study>"} | fields)


def enter_row(client, study, **fields):
    return enter(client, study, "Fracture", 4, given={"Fall": "yes"}, **fields)


def send(client, study, name, form, **fields):
    url = reverse("bnbuild:amend", args=[study.pk, study.variables.get(name=name).pk])
    return client.post(url, {"form": form} | {f"{form}-{k}": v for k, v in fields.items()})


def test_amendments_make_the_network_stale_and_are_recorded_on_the_next(study, panel, team_client):
    first = build_from_scratch(study, panel)
    enter_row(team_client, study)
    send(team_client, study, "Fracture", "impossible", given0="no", state="yes", reason="Defined")
    send(team_client, study, "Leg pain", "model", model="logistic")
    assert NetworkPart().status(study).stale
    assert build(study).problems == []
    second = study.networks.last()
    assert second.network["Fracture"].table.tolist() == [[1, 0], [0.96, 0.04]]
    assert {fit["variable"]: fit["model"] for fit in second.fits}["Leg pain"] == "logistic"
    assert (len(first.amendments), len(second.amendments)) == (0, 3)
    assert second.round_ids == [study.rounds.get().pk]
    assert study.audit.filter(text__contains="A cohort <study>").count() == 1
    page = team_client.get(reverse("bnbuild:review", args=[study.pk, 2])).text
    assert "A cohort &lt;study&gt;" in page
    for each in study.amendments.all():
        team_client.post(reverse("bnbuild:undo_amendment", args=[study.pk]), {"amendment": each.pk})
    assert study.audit.filter(text__startswith="Undid an amendment").count() == 3
    build(study)
    assert study.networks.last().data == first.data


def test_a_figure_entered_before_the_round_outlives_a_renaming_but_not_new_states(
    study, team_client
):
    confirm_structure(study)
    enter_row(team_client, study)
    study.variables.filter(name="Fall").update(name="Trauma")
    [figure] = figures_for(study, chosen_structure(study))
    assert (figure.question.given, figure.proportions) == ((("Trauma", "yes"),), (0.96, 0.04))
    study.variables.filter(name="Trauma").update(states=["minor", "major"])
    assert figures_for(study, chosen_structure(study)) == []
    page = team_client.get(reverse("bnbuild:amendments", args=[study.pk])).text
    assert "No longer applies" in page


def test_a_refused_amendment_stores_nothing(study, team_client):
    confirm_structure(study)
    send(team_client, study, "Fall", "impossible", state="yes", reason="A reason")
    refused = send(team_client, study, "Fall", "impossible", state="no", reason="Another")
    assert "Leave at least one" in refused.text and "Another" in refused.text
    assert send(team_client, study, "Fracture", "model", model="wmin").status_code == 200
    analyst = signed_in(team_member("analyst", study))
    assert enter_row(analyst, study).status_code == 403
    assert study.amendments.count() == 1


def test_a_treatment_worse_than_usual_care_heads_the_review(study, panel, team_client, monkeypatch):
    monkeypatch.setitem(studies.VARIABLES, "Exercise", ("treatment", None, [[80, 20]]))
    build_from_scratch(study, panel)
    first = team_client.get(reverse("bnbuild:review", args=[study.pk, 1])).context["urgent"][0]
    assert first.fit.variable == "Exercise"
    assert "20% improve, against 41%" in first.fit.surprises[0]
