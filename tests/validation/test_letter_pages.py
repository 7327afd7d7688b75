"""The letters here are model-written."""

import logging

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from elicitation.jobs import run_waiting
from tests.browsing import as_team, expect_accessible
from tests.validation.test_explorer import stored
from tests.validation.test_letter_files import pdf
from tests.validation.test_letter_forms import zip_of
from validation.files.lexicon import read_lexicon
from validation.letters.actions import lexicon_of, save_lexicon, store_batch
from validation.maths.letters.extraction import Mention
from validation.patients import spool

PLANTED = "Zqxjvorth"
LEXICON = b"label,phrase\nLeg pain = yes,leg pain\nNumbness = yes,numb*\n"
TYPED = {"label": ["Leg pain = yes", "Numbness = yes"], "phrase": ["leg pain", "numb*"]}
LETTER = f"<b>{PLANTED}</b> has no numbness. Her mother has leg pain."


def url(study, name, *args):
    return reverse(f"validation:{name}", args=[study.pk, *args])


def upload(client, study, files):
    sent = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    client.post(url(study, "upload_letters"), {"letters": sent})
    assert len(list(spool.SPOOL.iterdir())) == 1
    run_waiting()


@pytest.fixture(autouse=True)
def ready(study, researcher):
    stored(study)
    save_lexicon(study=study, lexicon=read_lexicon(("lexicon.csv", LEXICON)), by=researcher)


def test_a_bad_row_is_named_and_nothing_typed_is_lost(team_client, study):
    page = team_client.post(url(study, "lexicon"), TYPED | {"phrase": ["sciatic*", "a|b"]}).text
    assert "row 3" in page and 'value="sciatic*"' in page
    assert lexicon_of(study).entries[0].phrase == "leg pain"


def test_a_tried_letter_stays_text_and_each_match_is_explained_in_words(team_client, study):
    page = team_client.post(url(study, "try_lexicon"), TYPED | {"letter": LETTER}).text
    assert "&lt;b&gt;" in page and "<b>" not in page
    assert "[Numbness = yes: denied]" in page
    assert "[Leg pain = yes: ignored, about a relative]" in page


def test_letters_become_labels_that_can_be_checked_downloaded_and_deleted(team_client, study):
    files = {"A_2024-01-01.txt": LETTER, "A_2024-02-01.txt": "Numb.", "B.txt": "Leg pain."}
    upload(team_client, study, files | {"C_2024-03-01.txt": " "})
    batch = study.letter_batches.get()
    assert batch.features() == {
        "A": {"Leg pain = yes": "absent", "Numbness = yes": "denied"},
        "B": {"Leg pain = yes": "present", "Numbness = yes": "absent"},
    }
    sample = SimpleUploadedFile("s.csv", b"patient,label\nA,Leg pain = yes\nB,Leg pain = yes\n")
    page = team_client.post(batch.get_absolute_url(), {"file": sample}, follow=True).text
    assert "C.txt: It has no text" in page
    assert '1.00</td><td class="number">0.50' in page
    labels = team_client.get(url(study, "download_letter_batch", batch.pk)).getvalue()
    assert b"A,Numbness = yes,denied\n" in labels
    team_client.post(url(study, "delete_letter_batch", batch.pk))
    assert not study.letter_batches.exists()


def test_an_uploaded_lexicon_reads_an_uploaded_pdf_and_a_bad_one_changes_nothing(
    team_client, study
):
    def send(rows):
        file = SimpleUploadedFile("mine.csv", b"label,phrase\nFever = yes,fever\n" + rows)
        return team_client.post(url(study, "upload_lexicon"), {"file": file})

    assert "mine.csv, row 3" in send(b"Fever = yes,[denied]\n").text
    assert lexicon_of(study).labels == ("Leg pain = yes", "Numbness = yes")
    send(b"Fever = yes,[denied] afebrile\n")
    letter = SimpleUploadedFile("A_2024-01-01.pdf", pdf("She is afebrile."))
    team_client.post(url(study, "upload_letters"), {"letters": letter})
    run_waiting()
    assert study.letter_batches.get().features() == {"A": {"Fever = yes": "denied"}}


def test_a_letters_text_is_kept_nowhere_however_its_job_ends(
    team_client, study, caplog, monkeypatch
):
    def crash(lexicon, text):
        raise ValueError(text)

    caplog.set_level(logging.DEBUG)
    for page in (url(study, "try_lexicon"), url(study, "letter_findings", 1)):
        response = team_client.post(page, TYPED | {"letter": LETTER})
        assert PLANTED in response.text and "no-store" in response["Cache-Control"]
    upload(team_client, study, {"A.txt": LETTER})
    upload(team_client, study, {"t.csv": f"patient,text\n,{LETTER}\n"})
    monkeypatch.setattr("validation.letters.actions.extract", crash)
    upload(team_client, study, {"A.txt": LETTER})
    states = study.jobs.order_by("pk").values_list("state", flat=True)
    assert list(states) == ["done", "failed", "failed"]
    rows = [list(model._base_manager.values()) for model in apps.get_models()]
    kept = f"{rows} {caplog.text} {dict(team_client.session)} {team_client.cookies}"
    assert PLANTED.lower() not in kept.lower()
    assert list(spool.SPOOL.iterdir()) == []


def test_a_proposed_finding_is_entered_only_once_confirmed(
    live_server, new_page, study, researcher
):
    page = as_team(new_page(), live_server, researcher)
    page.goto(live_server.url + url(study, "lexicon"))
    page.get_by_role("button", name="Add a row").click()
    page.keyboard.type("Advice")
    page.get_by_label("Phrase").last.fill("advi*")
    page.get_by_label("Try it on a letter").fill(f"{LETTER} Please advise.")
    expect(page.locator("mark")).to_have_text(["numbness", "leg pain", "advise"])
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_role("button", name="Save the lexicon").click()
    expect(page.get_by_text("The lexicon is saved.")).to_be_visible()
    assert "Advice" in lexicon_of(study).labels

    page.goto(live_server.url + url(study, "explorer", 1))
    page.get_by_text("Take findings from a letter").click()
    page.get_by_label("Paste a letter").fill(LETTER)
    page.get_by_role("button", name="Propose findings").click()
    expect(page.locator(".proposals li")).to_contain_text(["has no numbness"])
    expect(page.locator(".finding input:checked:not(.unknown)")).to_have_count(0)
    page.get_by_role("button", name="Confirm Numbness: no").click()
    expect(page.locator(".chips .small")).to_have_text(["Remove Numbness: no"])
    expect_accessible(page)


def test_excels_unicode_text_is_a_table_and_not_one_letter(team_client, study):
    file = SimpleUploadedFile("all.txt", "patient\ttext\nA\tNumb.\nB\tWell.\n".encode("utf-16"))
    team_client.post(url(study, "upload_letters"), {"letters": file})
    run_waiting()
    assert list(study.letter_batches.get().features()) == ["A", "B"]


def test_a_note_keeps_the_patients_id_and_no_other_folder_or_date(study):
    names = "Ann/P1/referral_28-02-2024.pdf|Ann/P2_28-02-2024.pdf|Ann/P3.txt|Ann/list.xls"
    batch = store_batch(study=study, source=zip_of(names), by=None, progress=lambda *done: None)
    assert [x.split(":")[0] for x in batch.notes] == ["P1/referral.pdf", "P2.pdf", "list.xls"]


def test_an_unclear_mention_is_unobserved_until_a_person_settles_it(
    live_server, new_page, study, researcher, team_client, monkeypatch
):
    def extract(lexicon, text):
        return [Mention("Numbness = yes", "unclear", "", 0, len(text), text)]

    for module in ("actions", "views.lexicon"):
        monkeypatch.setattr(f"validation.letters.{module}.extract", extract)
    upload(team_client, study, {"A.txt": "?numb", "B.txt": "?numb"})
    batch = study.letter_batches.get()
    page = as_team(new_page(), live_server, researcher)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(live_server.url + batch.get_absolute_url())
    page.get_by_role("link", name="Settle unclear mentions").click()
    team_client.post(url(study, "settle_letter_batch", batch.pk), {"1-1": "denied"})
    page.get_by_role("group", name="Patient A").get_by_label("Present").check()
    expect_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="Review settled mentions")).to_be_visible()
    labels = team_client.get(url(study, "download_letter_batch", batch.pk)).getvalue()
    assert b"A,Numbness = yes,present\n" in labels and b"B,Numbness = yes,denied\n" in labels
    assert study.letter_batches.get().features(as_read=True)["A"]["Numbness = yes"] == "unclear"

    page.goto(live_server.url + url(study, "explorer", 1))
    page.get_by_text("Take findings from a letter").click()
    page.get_by_label("Paste a letter").fill("No falls, ?numb")
    page.get_by_role("button", name="Propose findings").click()
    expect(page.locator(".proposals li")).to_contain_text(["Unclear"])
    expect(page.locator(".finding input:checked:not(.unknown)")).to_have_count(0)
    page.get_by_role("button", name="Confirm Numbness: yes").click()
    expect(page.locator(".chips .small")).to_have_text(["Remove Numbness: yes"])


def test_a_failed_request_shows_an_error_and_nothing_from_the_letter_before(
    live_server, new_page, study, researcher
):
    page = as_team(new_page(), live_server, researcher)
    page.goto(live_server.url + url(study, "explorer", 1))
    page.get_by_text("Take findings from a letter").click()
    letter, proposals = page.get_by_label("Paste a letter"), page.locator("#proposals")
    propose = page.get_by_role("button", name="Propose findings")
    failures = [
        lambda: page.route("**/findings/*/", lambda route: route.abort(), times=1),
        lambda: page.route("**/findings/*/", lambda route: route.fulfill(status=500), times=1),
        lambda: page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME),
    ]
    for fail in failures:
        letter.fill("")
        expect(proposals).to_be_empty()
        letter.fill(LETTER)
        propose.click()
        expect(proposals).to_contain_text("has no numbness")
        fail()
        propose.click()
        expect(proposals.get_by_role("alert")).to_contain_text("That did not work")
        expect(proposals).not_to_contain_text("numbness")


@pytest.mark.parametrize(
    ("kind", "page"),
    [
        ("run_baselines", "start_baselines"),
        ("read_letter_batch", "upload_letters"),
        ("read_patients", "upload_patients"),
    ],
)
def test_a_failed_job_whose_file_is_gone_asks_for_the_file(team_client, study, kind, page):
    job = study.jobs.create(kind=kind, state="failed", arguments={"file_id": "gone.csv"})
    shown = team_client.get(job.get_absolute_url()).text
    assert url(study, page) in shown and "Try again" not in shown
    team_client.post(reverse("retry_job", args=[study.pk, job.pk]))
    assert study.jobs.count() == 1


def test_the_starters_rows_are_added_after_a_studys_own_once_saved(
    live_server, new_page, study, researcher
):
    own = lexicon_of(study).entries
    page = as_team(new_page(), live_server, researcher)
    page.goto(live_server.url + url(study, "lexicon"))
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Add the starter’s missing rows").click()
    expect(page.get_by_text("rows from the starter follow yours")).to_be_visible()
    assert lexicon_of(study).entries == own
    page.get_by_role("button", name="Save the lexicon").click()
    expect(page.get_by_text("The lexicon is saved.")).to_be_visible()
    saved = lexicon_of(study)
    assert saved.entries[:2] == own and "Fever = yes" in saved.labels
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Add the starter’s missing rows").click()
    expect(page.get_by_text("has every row of the starter")).to_be_visible()


def test_a_lexicon_with_too_many_wordings_is_refused(team_client, study):
    phrases = [f"w{n} " + "{a|b|c|d|e} " * 3 for n in range(401)]  # 401 × 125 = 50,125.
    page = team_client.post(url(study, "lexicon"), {"label": ["x"] * 401, "phrase": phrases})
    assert "50,000 wordings at most" in page.text
    assert len(lexicon_of(study).entries) == 2
