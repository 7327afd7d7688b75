import numpy as np
import pytest
from django.urls import reverse

from bnbuild.maths.network import Network, Node
from bnbuild.models import NetworkVersion
from elicitation.errors import InputError
from elicitation.rounds.actions import lifecycle
from probabilities.actions.next_round import send_back
from tests.cast import Clinician, finalised, opened
from tests.validation.studies import VARIABLES, build, build_from_scratch, judge, write
from validation.scenarios.actions import prepare_round
from validation.scenarios.stage import ValidationStage

stage = ValidationStage()


def url(name, study):
    return reverse(f"validation:{name}", args=[study.pk])


def validators(study, count=3):
    return [Clinician(study, role="validator") for _ in range(count)]


def test_a_planted_wrong_answer_is_traced_sent_back_and_mended(
    study, panel, researcher, team_client, monkeypatch
):
    # The panel says that 8 in 100 with sciatica have leg pain, where it means 80.
    monkeypatch.setitem(VARIABLES, "Leg pain", ("sign", "Sciatica", [[90, 10], [92, 8]]))
    build_from_scratch(study, panel)
    write(study)
    independent = validators(study)
    prepare_round(study=study, validators_only=True, by=researcher)
    round_ = opened(study, "validation")
    for validator, sciatica in zip(independent, (60, 67, 70), strict=True):
        judge(round_, validator, Sciatica=[sciatica])
    [found] = finalised(round_).snapshot["disagreements"]
    assert (found["variable"], found["network"]) == ("Sciatica", pytest.approx(100 / 6, abs=0.1))
    assert {driver["label"]: driver["higher"] for driver in found["drivers"]} == {
        "Sciatica": True,
        "Leg pain (Sciatica: yes)": True,
        "Leg pain (reference group)": False,
    }
    [key] = [d["key"] for d in found["drivers"] if d["label"] == "Leg pain (Sciatica: yes)"]
    page = team_client.get(stage.url("results", round_)).text
    assert f'value="{key}"' in page
    assert "3 of the 3 people" in page
    assert "Too few cases for a ROC area" in page

    draft = team_client.post(url("send_back", study), {"question": [key, key]}, follow=True)
    assert "Questions sent back to the panel" in draft.text
    again = opened(study, "probabilities")
    assert [item.key for item in again.items.all()] == [key]
    for clinician in panel:
        assert clinician.get("probabilities:answer", again.pk).status_code in (200, 302)
        clinician.answer(again, {key: {"shares": [20, 80]}})
    finalised(again)
    assert build(study).problems == []

    shown = team_client.get(url("compare", study)).context
    before, after = (side.mean_difference for side in shown["columns"])
    assert (before, after) == pytest.approx(((67 - 100 / 6) / 7, (67 - 200 / 3) / 7), abs=0.02)
    [change] = shown["changes"].tables
    assert (change.row.variable, change.row.given) == ("Leg pain", (("Sciatica", "yes"),))
    assert (change.before, change.after) == pytest.approx((8, 80), abs=0.1)


def test_questions_are_sent_back_only_when_they_can_be_asked(study, panel, researcher, team_client):
    build_from_scratch(study, panel)
    key = study.rounds.get().items.first().key
    for keys, cause in (([], "Tick at least one"), ([key, "gone"], "no longer apply")):
        with pytest.raises(InputError, match=cause):
            send_back(study=study, keys=keys, by=researcher)
    lifecycle.discard_draft(round_=send_back(study=study, keys=[key], by=researcher), by=researcher)
    assert opened(study, "probabilities").items.count() > 1
    with pytest.raises(InputError, match="Round 2 of probabilities is under way"):
        send_back(study=study, keys=[key], by=researcher)
    assert "valid choice" in team_client.get(url("compare", study), {"before": "9"}).text


def test_the_panel_has_no_part_in_a_round_for_validators(study, panel, researcher):
    build_from_scratch(study, panel)
    write(study)
    with pytest.raises(InputError, match="Nobody has been invited as a validator"):
        prepare_round(study=study, validators_only=True, by=researcher)
    independent = validators(study)
    prepare_round(study=study, validators_only=True, by=researcher)
    round_ = opened(study, "validation")
    assert set(stage.people(round_)) == {validator.panellist for validator in independent}
    assert panel[0].get("validation:answer", round_.pk).status_code == 404
    assert panel[0].get("check", round_.pk).status_code == 404
    assert "Slipped" in independent[0].get("validation:answer", round_.pk).text
    with pytest.raises(InputError, match="already opened"):
        prepare_round(study=study, validators_only=False, by=researcher)


@pytest.mark.parametrize(("count", "shown"), [(0, 0), (2, None), (3, 3)])
def test_one_or_two_independent_validators_are_not_counted_out(study, panel, count, shown):
    build_from_scratch(study, panel)
    write(study)
    people, round_ = panel + validators(study, count), opened(study, "validation")
    for clinician in people:
        judge(round_, clinician)
    assert finalised(round_).snapshot["independence"] == {"people": 3 + count, "independent": shown}


def test_a_network_from_a_file_is_validated_on_drawn_scenarios(study, panel, team_client):
    flu = Node("Flu", ("no", "yes"), (), np.array([0.9, 0.1]))
    fever = Node("Fever", ("no", "yes"), ("Flu",), np.array([[0.9, 0.1], [0.1, 0.9]]))
    data = Network((flu, fever)).to_json()
    NetworkVersion.objects.create(study=study, number=1, data=data, origin="imported")
    team_client.post(url("draw_scenarios", study), {"count": 8, "seed": 1})
    assert sorted(study.scenarios.values_list("vignette", flat=True)) == [
        "Think of adults with low back pain. They are in the “Fever” group.",
        "Think of adults with low back pain. They are not in the “Fever” group.",
    ]
    edit = reverse("validation:change_scenario", args=[study.pk, study.scenarios.first().pk])
    assert " selected>" in team_client.get(edit).text
    round_ = opened(study, "validation")
    for clinician in panel:
        clinician.answer(round_, {item.key: [2] for item in round_.items.all()})
    [found] = finalised(round_).snapshot["disagreements"]
    assert found["network"] == pytest.approx(50)
    page = team_client.get(stage.url("results", round_)).text
    assert "“Fever” given Flu = no" in page
    assert "Send the ticked" not in page
    assert team_client.get(url("compare", study)).context["columns"][0].compared == 2


def test_a_later_version_that_fails_leads_to_its_results(study, panel):
    second = build_from_scratch(study, panel)
    study.networks.filter(pk=second.pk).update(number=2)
    write(study)
    round_ = opened(study, "validation")
    for clinician in panel:
        judge(round_, clinician, Sciatica=[1], Fracture=[95], Exercise=[1])
    finalised(round_)
    assert stage.status_between_rounds(study).step.url == stage.url("results", round_)
