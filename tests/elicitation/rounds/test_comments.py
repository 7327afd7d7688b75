import pytest
from django.urls import reverse

from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.feedback import earlier_for
from tests.cast import Clinician, finalised, opened

SAID = ["As on Ward 9 last week", "<b>Rarely</b>", "Names a patient"]


@pytest.fixture
def final(round_, panel):
    for number, (clinician, comment) in enumerate(zip(panel, SAID, strict=True), start=1):
        clinician.send(round_, clinician.revision("a", number, comment=comment))
        clinician.answer(round_, {"b": 6})
    return finalised(round_)


def earlier(clinician, round_):
    return earlier_for(clinician.visitor, sheet_for(clinician.visitor, round_))


def test_nobody_reads_comments_while_the_round_could_reopen(round_, panel, team_client):
    url = reverse("comments", args=[round_.study_id, round_.pk])
    assert team_client.get(url).status_code == 404


def test_until_release_a_later_round_shows_only_their_own_answer(final, study, panel):
    shown = earlier(panel[1], opened(study, "dice"))
    assert shown["a"] == {"own": "Threw 2", "ownValue": 2}
    assert panel[1].get("released_comments", final.pk).status_code == 404


def test_the_panel_reads_comments_as_the_team_redacted_them(final, study, researcher, team_client):
    ids = dict(final.comments.values_list("text", "pk"))
    edits = {str(ids[SAID[0]]): "As last week", str(ids[SAID[2]]): ""}
    team_client.post(reverse("comments", args=[study.pk, final.pk]), edits)
    lifecycle.release_round(round_=final, by=researcher)
    newcomer = Clinician(study)
    shown = earlier(newcomer, opened(study, "dice"))["a"]
    assert sorted(shown.pop("comments")) == ["<b>Rarely</b>", "As last week (edited by the team)"]
    assert shown == {"spread": {"text": "High", "bars": (("six", 3),)}}
    page = newcomer.get("released_comments", final.pk).text
    assert "&lt;b&gt;Rarely" in page
    assert "Ward 9" not in page + "".join(study.audit.values_list("text", flat=True))
