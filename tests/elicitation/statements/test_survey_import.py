import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from elicitation.errors import InputError
from elicitation.models import Answer, AuditEntry
from elicitation.statements.actions import undo_import
from elicitation.statements.queries import listed, results_of
from tests.browsing import as_team, expect_accessible
from tests.cast import opened


@pytest.fixture
def upload(study, team_client):
    def send(content, **fields):
        url, file = (
            reverse("statements:import", args=[study.pk]),
            SimpleUploadedFile("r.csv", content),
        )
        sealed = team_client.post(url, {"file": file, **fields}).context["upload"]
        return team_client.post(url, {"upload": sealed, "import": ""})

    return send


def test_nothing_is_stored_while_a_question_is_open(study, upload):
    assert "Which scale" in upload(b"ID,Ice\na,5\nb,5\n").text
    assert not study.rounds.exists()
    assert not study.statement_lists.exists()


def test_undoing_an_import_leaves_what_was_there_before(study, researcher, team_client, upload):
    upload(b"ID,Ice\na,8\nb,7\n")
    later = b"ID,round,Ice,Yoga\na,1,8,2\na,2,9,3\n"
    upload(later, into=study.statement_lists.get().pk)
    first, second, _ = study.rounds.all()
    with pytest.raises(InputError, match="Round 3 was imported later"):
        undo_import(round_=first, by=researcher)
    team_client.post(reverse("statements:undo_import", args=[study.pk, second.pk]))
    assert list(study.rounds.all()) == [first]
    assert [each.text for each in listed(study)] == ["Ice"]
    assert (Answer.objects.count(), study.pseudonyms.count()) == (2, 2)
    assert AuditEntry.objects.filter(text__startswith="Undid the import").count() == 2
    upload(later, into=study.statement_lists.get().pk)
    assert [each.number for each in study.rounds.all()] == [1, 2, 3]


def test_an_import_stays_once_the_panel_is_asked_again(study, researcher, panel, upload):
    upload(b"ID,Ice\na,8\nb,2\nc,5\n")
    opened(study, "statements")
    with pytest.raises(InputError, match="must stay"):
        undo_import(round_=study.rounds.first(), by=researcher)


def test_one_screen_settles_a_long_survey(study, researcher, live_server, new_page):
    heads = ",".join(
        f"How far do you agree? [Offer advice {n} at the first visit]" for n in range(100)
    )
    rows = [("a", 3, 1), ("a", 3, 5), ("b", 2, 4), ("c", 4, 5), ("d", 1, 9), ("e", 2, 2)]
    content = f"Timestamp,Name,Age,{heads}\n" + "".join(
        f"2030-01-1{day} 10:00,{who},{age}{f',{score}' * 100}\n"
        for day, (who, age, score) in enumerate(rows)
    )
    page = as_team(new_page(phone=True), live_server, researcher)
    page.goto(live_server.url + reverse("statements:import", args=[study.pk]))
    file = {"name": "advice.csv", "mimeType": "text/csv", "buffer": content.encode()}
    page.get_by_label("File of ratings").set_input_files(file)
    page.get_by_role("button", name="Check the file").click()
    expect(page.get_by_label("Age is a statement")).not_to_be_checked()
    page.get_by_label("Scale", exact=True).select_option("1–5")
    expect(page.get_by_text("Is outside the scale 1–5")).to_be_visible()
    page.get_by_label("9", exact=True).select_option("Don't know")
    page.get_by_text("5 rows count").click()
    page.get_by_label("Row 7").uncheck()
    expect(page.get_by_text("People: 4. Statements: 100. Scale: 1–5.")).to_be_visible()
    expect(page.get_by_text("Ratings: 3. Median: 5. Don't know: 1.")).to_have_count(100)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator("textarea").nth(1).fill("Stay active")
    page.get_by_role("button", name="Import as a finished round").click()
    page.get_by_role("link", name="Undo this import").click()
    first, second, *_ = results_of(study.rounds.get())
    assert (first.item.label, first.figures.counts) == ("Stay active", (0, 0, 0, 1, 2))
    assert second.item.label == "Offer advice 1 at the first visit"
    assert second.item.payload["list"]["question"] == "How far do you agree?"
    expect_accessible(page)
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_text("The import is undone.")).to_be_visible()
    assert not Answer.objects.exists()
