import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from elicitation.errors import InputError
from elicitation.models import Answer
from elicitation.rounds.stage import stages
from elicitation.statements.queries import results_of
from tests.browsing import as_clinician, as_team, expect_accessible, expect_saved
from tests.cast import Clinician, finalised, opened
from tests.elicitation.statements import enlight
from tests.structure.room import vote, workshop_on

STAGE = stages()["statements"]
FORM = {
    "title": "Advice",
    "question": "How appropriate is this?",
    "scale": "1–9",
    "low_label": "Not at all",
    "high_label": "Highly",
    "is_asked": "on",
    "statements": "Stay active\n\nScan everyone",
}


@pytest.fixture
def advice(study, team_client):
    team_client.post(reverse("statements:add_list", args=[study.pk]), FORM)
    return study.statement_lists.get()


@pytest.fixture
def first(study, advice, panel):
    round_ = opened(study, "statements")
    keys = [item.key for item in round_.items.all()]
    for clinician, score in zip(panel, (1, 5, 9), strict=True):
        clinician.answer(round_, dict(zip(keys, (9, score), strict=True)))
    return finalised(round_, release=True)


def test_statements_are_the_next_step_only_while_a_round_is_under_way(study, advice, panel):
    assert STAGE.status(study).step is None
    opened(study, "statements")
    assert "Round 1 is open" in STAGE.status(study).step.text


def test_only_what_is_not_agreed_is_asked_again(study, first):
    assert [item.label for item in STAGE.plan(study).items] == ["Scan everyone"]
    [topic] = STAGE.agenda(study)
    assert topic.before == (1, 0, 0, 0, 1, 0, 0, 0, 1)
    assert STAGE.judge(first, topic.before).decision == "Uncertain: the panel is split"
    assert STAGE.judge(first, (0, 0, 0, 1, 2)).decision == "Accepted"


def test_a_vote_in_the_room_settles_a_statement(study, first, panel, researcher):
    round_ = workshop_on(study, "statements")
    [term_id] = STAGE.agenda(study)[0].term_ids
    STAGE.clarify(study=study, term_id=term_id, definition="By MRI.", by=researcher)
    assert STAGE.terms(study)[term_id].definition == "By MRI."
    vote(round_, "Scan everyone", panel, [2, 2, 3])
    finalised(round_)
    assert "agreed: 2 of 2" in STAGE.status_between_rounds(study).summary


@pytest.mark.parametrize(
    ("change", "asked"), [({"title": "New"}, 1), ({"scale": "1–5", "set_aside": "yes"}, 2)]
)
def test_ratings_apply_until_the_scale_changes(study, advice, first, team_client, change, asked):
    team_client.post(reverse("statements:change_list", args=[study.pk, advice.pk]), FORM | change)
    assert len(STAGE.plan(study).items) == asked


@pytest.mark.parametrize("value", [True, 0, 10, 5.0, "5", [5], None])
def test_only_a_score_on_the_scale_is_stored(first, value):
    with pytest.raises(InputError):
        STAGE.clean(first, first.items.first(), value)


def test_outside_my_expertise_is_no_vote_against_a_statement(study, panel, team_client):
    """Three of three accept it. Of all five that would be 60%, under the 75% needed."""
    form = FORM | {"scale": "1–5", "statements": "Stay active"}
    team_client.post(reverse("statements:add_list", args=[study.pk]), form)
    others, round_ = [Clinician(study), Clinician(study)], opened(study, "statements")
    key = round_.items.get().key
    for clinician in panel:
        clinician.answer(round_, {key: 5})
    for clinician in others:
        clinician.send(round_, clinician.revision(key, status="outside_expertise"))
        clinician.answer(round_, {})
    [result] = results_of(finalised(round_))
    assert (result.figures.verdict, result.figures.share_high) == ("accepted", 1)


def test_figures_from_two_people_are_never_kept(study, advice, panel):
    round_ = opened(study, "statements")
    one, other = (item.key for item in round_.items.all())
    panel[0].send(round_, panel[0].revision(other, status="outside_expertise"))
    panel[0].answer(round_, {one: 9})
    for clinician in panel[1:]:
        clinician.answer(round_, {one: 9, other: 2})
    assert list(finalised(round_).snapshot["statements"]) == [one]


def test_an_import_is_stored_only_when_confirmed_and_only_once(study, team_client):
    url = reverse("statements:import", args=[study.pk])
    file = SimpleUploadedFile("r.csv", b"round,ID,A\n1,a,9\n1,b,2\n2,a,9\n2,b,8\n")
    upload = team_client.post(url, {"file": file}).context["upload"]
    assert not Answer.objects.exists()
    for _ in range(2):
        team_client.post(url, FORM | {"upload": upload, "import": ""})
    assert (study.rounds.count(), Answer.objects.count()) == (2, 4)


def test_an_uploaded_export_gives_its_authors_proportions(study, researcher, live_server, new_page):
    file = {"name": "enlight.csv", "mimeType": "text/csv", "buffer": enlight.export()}
    page = as_team(new_page(), live_server, researcher)
    page.goto(live_server.url + reverse("statements:import", args=[study.pk]))
    page.get_by_label("File of ratings").set_input_files(file)
    page.get_by_role("button", name="Check the file").click()
    expect(page.get_by_text("People: 65. Statements: 61. Scale: 1–7.")).to_be_visible()
    expect_accessible(page)
    page.get_by_role("button", name="Import as a finished round").click()
    page.get_by_text("Downloads").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Results (CSV)").click()
    enlight.assert_as_published(download.value.path().read_text("utf-8-sig"))


def test_a_phone_shows_the_last_round_and_keeps_a_rating(
    study, first, panel, live_server, new_page
):
    round_ = opened(study, "statements")
    page = as_clinician(new_page(phone=True), live_server, panel[0])
    page.goto(live_server.url + STAGE.url("answer", round_))
    expect(page.get_by_text("You said: 1 (Not at all)")).to_be_visible()
    expect(page.locator(":checked")).to_have_count(0)
    page.get_by_role("radio", name="2", exact=True).tap()
    page.keyboard.press("7")
    expect_saved(page)
    page.reload()
    expect(page.get_by_role("radio", name="7")).to_be_checked()
    expect_accessible(page)
    page.goto(live_server.url + STAGE.url("feedback", first))
    expect(page.get_by_text("You said: 9")).to_be_visible()
    expect_accessible(page)
