"""The discussion round, from choosing its questions to its export. All answers are simulated."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from bnbuild.actions.sources import ask_panel
from bnbuild.maths.build import build_network
from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import booklet_for, paper_for, people_in
from elicitation.exchange.report.assemble import report_html
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.queries.responses import current, on_time
from elicitation.rounds.stage import stages
from probabilities.actions.discussion import change_discussion, draft_discussion
from probabilities.queries.answers import answers_for
from probabilities.queries.discussion import discussion_questions, is_discussion, question_labels
from structure.handover import chosen_structure
from tests.browsing import as_clinician, expect_accessible
from tests.cast import Clinician, finalised, opened, owner_of, with_token
from tests.elicitation.exchange.test_transfer import assert_same_tables, build, files_in, zipped
from tests.probabilities.steps import give
from tests.probabilities.studies import answer_all, confirm_structure, keys, percent

SPLIT = "Sciatica (reference group)"


@pytest.fixture
def panel(study):
    """They agree, but for one question that moves the target and one that cannot."""
    people = [Clinician(study) for _ in range(4)]
    confirm_structure(study, [("Job", "Sciatica")], ["Job", "Sciatica", "Pain"])
    first = opened(study, "probabilities")
    for person, yes in zip(people, [5, 20, 40, 70], strict=True):
        pain = {"shares": [yes, 99 - yes, 1]} if yes < 40 else None
        answer_all(first, person, **{SPLIT: percent(yes), "Pain": pain})
        person.send(first, person.revision(keys(first)[SPLIT], percent(yes), comment=f"<i>{yes}"))
    finalised(first)
    return people


def drafted(study):
    planner = stages()["probabilities"].planner
    return draft_discussion(study=study, by=owner_of(study), planner=planner)


def discussing(study):
    lifecycle.release_round(round_=study.rounds.get(), by=owner_of(study))
    drafted(study)
    return opened(study, "probabilities")


def test_the_team_is_offered_what_moves_the_targets_and_may_change_it(study, panel, team_client):
    url, labels = reverse("probabilities:discussion", args=[study.pk]), question_labels(study)
    assert url in team_client.get(reverse("progress", args=[study.pk, "probabilities"])).text
    assert "Release round 1" in team_client.post(url, follow=True).text
    draft = drafted(study)
    first, *middle, last = discussion_questions(draft)
    assert (labels[first], labels[last]) == (SPLIT, "Pain")
    team_client.post(url, {"remove": [first, *middle]})
    team_client.post(url, {"add": first})
    assert list(discussion_questions(drafted(study))) == [last, first]
    for change, cause in ({"remove": [first, last]}, "needs a question"), ({"add": ["x"]}, "“x”"):
        with pytest.raises(InputError, match=cause):
            change_discussion(study=study, by=owner_of(study), **change)
    with pytest.raises(InputError, match="Release round 1"):
        opened(study, "probabilities")


def test_the_team_is_told_what_stands_in_the_way(study, panel, team_client):
    for name in "Job", "Sciatica", "Pain":
        ask_panel(study=study, name=name, afresh=True, by=owner_of(study))
    with pytest.raises(InputError, match="every table is kept, reopened"):
        drafted(study)
    opened(study, "probabilities")
    page = team_client.get(reverse("probabilities:discussion", args=[study.pk]))
    assert "close it, and then make it final or cancel it" in page.text


def test_a_clinician_gives_lowest_highest_and_best_on_a_phone(live_server, study, panel, new_page):
    round_, page = discussing(study), as_clinician(new_page(phone=True), live_server, panel[0])
    url = live_server.url + stages()["probabilities"].url("answer", round_)
    page.goto(url)
    # The median of 5, 20, 40 and 70 is 30.
    for words in ("30 in 100", "<i>70", "You said: 5 in 100"):
        expect(page.locator("#earlier")).to_contain_text(words)
    give(page, (30, 10))
    expect(page.locator("#problem")).to_contain_text("lowest is above your highest")
    give(page, (0, 10, 20))
    expect(page.locator("#problem")).to_contain_text("must lie between")
    page.locator(".rare input").first.fill("500")
    page.get_by_label("Highest").fill("25")
    page.get_by_text("Give a reason").click()
    page.locator("#comment textarea").fill("Seen weekly")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect_accessible(page)
    page.goto(f"{url}#{keys(round_)['Pain']}")
    expect(page.locator("#earlier")).to_contain_text("2 answers, too few to show a spread")
    expect(page.locator("#earlier")).to_contain_text("fitted")
    give(page, (30, 60, 40, 20, 70))
    page.goto(f"{url}#{keys(round_)['Job']}")
    expect(page.get_by_label("Lowest for “desk”")).to_be_visible()
    give(page, (40, 60, 50, 30, 20))
    page.get_by_role("button", name="Back").click()
    page.wait_for_function("() => !Object.keys(localStorage).join().includes('outbox')")
    sheet = sheet_for(panel[0].visitor, round_)
    split, pain, job = (sheet.own[keys(round_)[label]] for label in (SPLIT, "Pain", "Job"))
    assert split.value == {"shares": [80, 20], "lowest": [None, 0.2], "highest": [None, 25]}
    assert split.comment == "Seen weekly"
    assert pain.value == {"range": [40, 20, 70], "lowest": [30], "highest": [60]}
    assert (job.value["shares"], job.value["lowest"]) == ([50, 30, 20], [40, None, None])
    page.goto(live_server.url + reverse("check", args=[study.pk, round_.pk]))
    expect(page.locator("main")).to_contain_text("Lowest 1 in 500, highest 25 in 100")


def test_a_discussion_is_exported_imported_and_reported(study, panel):
    round_ = discussing(study)
    for person in panel[:3]:
        value = percent(12) | {"lowest": [None, 8], "highest": [None, 20]}
        answer_all(round_, person, **{SPLIT: value, "Pain": None})
    finalised(round_)
    report = report_html(study)
    assert "a departure from the protocol" in report and "The panel may discuss" in report
    assert "may send a question back" not in report
    answers = answers_for(study, chosen_structure(study))
    split = [a for a in answers if a.question.given == (("Job", "desk"),)]
    assert [(a.value.typed[1], a.discussed, len(a.replaced)) for a in split] == [(12, True, 4)] * 3
    built = build_network(chosen_structure(study).structure, answers, study.method).network
    files = files_in(export_zip(study))
    assert "yes,12,,,,8,20,yes" in files["answers.csv"]
    assert_same_tables(build(zipped(files)), built)
    typed = {name: text for name, text in files.items() if name not in ("study.json", "rounds.csv")}
    for folder in files, typed:
        copy = import_study(source=zipped(folder), by=owner_of(study))
        assert [*map(is_discussion, copy.rounds.filter(stage="probabilities"))] == [False, True]
        assert_same_tables(build(("copy.zip", export_zip(copy))), built)


def test_a_booklet_shows_the_reasons_and_takes_three_figures(study, panel, team_client):
    round_, person = discussing(study), panel[0].panellist
    address = reverse("paper_questions", args=[study.pk, round_.pk])
    assert "“&lt;i&gt;70”" in team_client.post(address, {"who": person.pk}).text
    entry = reverse("paper_entry", args=[study.pk, round_.pk, person.pk])
    boxes = list(booklet_for(paper_for(round_), people_in(round_)[0]).lines[0].boxes)
    typed = dict(zip(boxes, ("1 in 500", "30", "40"), strict=True)) | {"gaps": "on"}
    assert "must be in that order" in team_client.post(entry, typed).text
    team_client.post(entry, typed | {boxes[2]: "10"})
    [saved] = current(on_time(round_))
    assert saved.value == {"shares": [90, 10], "lowest": [None, 0.2], "highest": [None, 30]}


def test_the_api_drafts_and_changes_a_discussion(study, panel):
    url, team_client = reverse("api:discussion", args=[study.pk]), with_token(owner_of(study))
    assert team_client.get(url).json()["round"] is None
    first, *others = team_client.post(url).json()["questions"]
    changed = team_client.patch(url, {"remove": [first["key"]]}, "application/json").json()
    assert (first["label"], changed["questions"], changed["others"]) == (SPLIT, others, [first])
