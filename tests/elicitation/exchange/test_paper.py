"""Rounds on paper and in spreadsheets."""

import csv
import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils.html import escape

from bnbuild.queries import planner
from elicitation.exchange.paper.booklets import booklet_for, paper_for, people_in
from elicitation.files.output import csv_text
from elicitation.models import Answer, Round
from elicitation.rounds.queries import responses
from probabilities.actions.assigning import replan
from tests.cast import Clinician, owner_of, signed_in
from tests.languages import language_of, speaking, translated

pytestmark = pytest.mark.django_db


class Desk:
    """One of the example's rounds, open again, with a newcomer who answers on paper."""

    def __init__(self, study, stage, name="=Panellist A"):
        rounds = Round.objects.filter(stage=stage, is_workshop=False, study=study)
        self.round = rounds.exclude(state="draft").latest("number")
        if stage != "validation":
            self.round = rounds.earliest("number")
        rounds.filter(state__in=["open", "draft", "closed"]).update(state="cancelled")
        rounds.filter(pk=self.round.pk).update(state="open")
        self.round.ballots.update(is_open=True)
        self.round.refresh_from_db()
        role = "validator" if stage == "validation" else "panellist"
        self.clinician = Clinician(study, name, role)
        self.client = signed_in(owner_of(study))
        self.entry = self.url("paper_entry", self.clinician.panellist.pk)

    def url(self, name, *args):
        return reverse(name, args=[self.round.study_id, self.round.pk, *args])

    @property
    def lines(self):
        [person] = [p for p in people_in(self.round) if p.panellist == self.clinician.panellist]
        return booklet_for(paper_for(self.round), person).lines

    @property
    def stored(self):
        theirs = responses.on_time(self.round).filter(pseudonym=self.person)
        return {each.key: each.value for each in responses.current(theirs) if each.is_settled}

    @property
    def person(self):
        return self.clinician.panellist.pseudonym_id

    def hand_out(self, ending=""):
        data = {"who": self.clinician.panellist.pk, "format": ending}
        return self.client.post(self.url("paper_questions"), data)

    def all_outside(self):
        return {next(iter(line.boxes)): "x" for line in self.lines if not line.question.optional}

    def upload(self, content, name="a.csv", **data):
        file = SimpleUploadedFile(name, content)
        return self.client.post(self.url("paper"), {"file": file, **data})


@pytest.mark.parametrize(
    "stage", ["variables", "structure", "probabilities", "validation", "statements"]
)
def test_every_stage_prints_and_returns_through_its_excel_template(example, stage):
    desk = Desk(example, stage)
    booklet, screen = desk.hand_out().text, desk.client.get(desk.entry).text
    assert desk.lines and all(line.code in booklet and line.code in screen for line in desk.lines)
    book = openpyxl.load_workbook(io.BytesIO(desk.hand_out("xlsx").getvalue()))
    assert (book.active["A3"].value, book.active["A3"].data_type) == ("=Panellist A", "s")
    typed = desk.all_outside()
    for row in book.active.iter_rows(min_row=3):
        row[5].value = typed.get(row[1].value)
    book.save(file := io.BytesIO())
    assert f"Answers: {len(typed)}. Gaps: 0." in desk.upload(file.getvalue(), "a.xlsx").text
    assert desk.stored == {}
    assert desk.upload(file.getvalue(), "a.xlsx", store="").status_code == 302
    assert list(desk.stored.values()) == [None] * len(typed)
    assert desk.person in responses.submitted(desk.round)


def test_ranks_become_a_list_and_a_tie_is_refused(example):
    desk = Desk(example, "variables")
    first, second, extra = desk.lines[0], desk.lines[1], desk.lines[-1]
    typed = desk.all_outside() | {f"{line.code}.1": "r" for line in (first, second)}
    typed |= {f"{first.code}.2": "2", f"{second.code}.2": "2"}
    assert "a rank of their own" in desk.client.post(desk.entry, typed).text
    typed |= {f"{second.code}.2": "1"} | dict(zip(extra.boxes, ("=Diet", "R", "7"), strict=True))
    desk.client.post(desk.entry, typed)
    assert desk.stored["order:risk"] == [x.question.item.key for x in (second, first, extra)]
    assert desk.stored[extra.question.item.key]["name"] == "=Diet"


def test_typing_replaces_online_answers_only_when_told_to(example):
    desk = Desk(example, "structure")
    first, rest = desk.lines[0], desk.lines[-1]
    key, typed = first.question.item.key, {first.code: "1", rest.code: "Yes"}
    desk.clinician.answer(desk.round, {key: 3}, submits=False)
    assert "has answers in this round already" in desk.client.post(desk.entry, typed).text
    assert desk.stored == {key: 3}
    assert 'value="3"' not in desk.client.get(desk.entry).text
    desk.client.post(desk.entry, typed | {"replacing": "on"})
    assert (desk.stored[key], sum(desk.stored.values())) == (1, 1)
    assert len(desk.stored) == desk.round.items.count()
    assert 'value="1"' not in desk.client.get(desk.entry).text


def test_typing_a_missing_answer_erases_nothing_and_completes_the_booklet(example):
    desk = Desk(example, "variables")
    first, second, missed = desk.lines[:3]
    typed = desk.all_outside() | {f"{missed.code}.1": "", "gaps": "on"}
    for line, rank in [(first, "1"), (second, "3")]:
        typed |= dict(zip(line.boxes, ("r", rank), strict=True))
    desk.client.post(desk.entry, typed)
    before = desk.stored
    desk.client.post(desk.entry, dict(zip(missed.boxes, "r2", strict=True)) | {"replacing": "on"})
    order = [line.question.item.key for line in (first, missed, second)]
    assert desk.stored == before | {missed.question.item.key: "risk", "order:risk": order}
    assert desk.person in responses.submitted(desk.round)


def test_an_uploaded_rest_fills_only_what_is_blank(example):
    desk = Desk(example, "structure", "A")
    online, typed, rest = desk.lines[0], desk.lines[1], desk.lines[-1]
    desk.clinician.answer(desk.round, {online.question.item.key: 3}, submits=False)
    for row in (f"{typed.code},2", f"{rest.code},yes"):
        desk.upload(f"panellist,code,answer\nA,{row}".encode(), store="", gaps="on", replacing="on")
    assert sorted(desk.stored.values()) == [0] * (desk.round.items.count() - 2) + [2, 3]


def test_printed_questions_outlast_replanning(example):
    desk = Desk(example, "probabilities")
    assert desk.client.get(desk.entry).url == desk.url("paper")  # There is no booklet yet.
    desk.hand_out()
    printed = desk.lines
    desk.round.context |= {"budget": 1, "planned": False}
    desk.round.save()
    replan(desk.round, planner)
    assert desk.lines == printed and len(printed) > 1
    rare = next(line for line in printed if len(line.boxes) == 1)
    desk.client.post(desk.entry, desk.all_outside() | {rare.code: "1 in 500"})
    assert desk.stored[rare.question.item.key] == {"shares": [99.8, 0.2]}
    assert desk.person in responses.submitted(desk.round)


def test_an_upload_lists_every_problem_and_stores_nothing(example):
    desk, before = Desk(example, "structure", "A"), Answer.objects.count()
    Clinician(example, "B", consents=False)
    codes = [line.code for line in desk.lines]
    rows = [("A", code, "4") for code in codes[:25]] + [("A", codes[25], "2")]
    rows += [("A", "S9-1", "1"), ("B", codes[0], "1"), ("A", codes[25], "3")]
    file = csv_text(("panellist", "code", "answer"), rows).encode()
    problems = desk.upload(file, store="", gaps="on").context["form"].non_field_errors()
    rows_named = sorted(int(problem.split(":")[0].split()[-1]) for problem in problems)
    assert rows_named == [*range(2, 27), 28, 29, 30]
    assert Answer.objects.count() == before


def test_a_file_as_people_save_it_is_read_and_gaps_leave_it_unsubmitted(example):
    desk = Desk(example, "validation", "Ann")
    line = next(line for line in desk.lines if len(line.boxes) == 1)
    file = f"Round 1\r\n\r\nPanellist;CODE;Answer\r\n;;\r\n ann ;{line.code.lower()};12,5%\r\n"
    assert "No answer to" in desk.upload(file.encode(), store="").text
    desk.upload(file.encode(), store="", gaps="on")
    assert desk.stored == {line.question.item.key: [12.5]}
    assert desk.person not in responses.submitted(desk.round)


def test_paper_consent_is_recorded_for_the_current_wording_alone(study, team_client):
    person = Clinician(study, consents=False).panellist
    url = reverse("paper_consent", args=[study.pk, person.pk])
    assert "wording has changed" in team_client.post(url, {"version": 0, "signed": "on"}).text
    assert not person.has_consented()
    team_client.post(url, {"version": 1, "signed": "on"})
    assert person.consents.get().on_paper


def test_one_persons_mistake_holds_back_the_whole_panels_upload(example):
    desk, other = Desk(example, "statements", "A"), Clinician(example, "B").panellist.pseudonym_id
    file = "panellist,code,answer\n" + "".join(f"A,{x.code},7\nB,{x.code},2\n" for x in desk.lines)
    desk.upload(file.replace(",2\n", ",22\n", 1).encode(), store="")
    assert desk.stored == {}
    desk.upload(file.encode(), store="")
    assert set(desk.stored.values()) == {7}
    assert {answer.value for answer in Answer.objects.filter(pseudonym=other)} == {2}


@pytest.mark.parametrize(
    ("language", "answer", "yes"), [("nl", "antwoord", "Ja"), ("es", "respuesta", "si")]
)
def test_a_spreadsheet_goes_out_and_returns_in_the_panels_language(example, language, answer, yes):
    desk = Desk(speaking(example, language), "structure", "A")
    instruction = translated(language, "Score how much one thing affects another.")
    booklet = desk.hand_out()
    assert escape(instruction) in booklet.text and language_of(booklet) == "en-gb"
    header, first, *_others, last = csv.reader(
        io.StringIO(desk.hand_out("csv").getvalue().decode("utf-8-sig"))
    )
    assert header[-1] == answer
    csv.writer(file := io.StringIO()).writerows([header, [*first[:-1], "2"], [*last[:-1], yes]])
    assert desk.upload(file.getvalue().encode(), store="").status_code == 302
    assert (sum(desk.stored.values()), len(desk.stored)) == (2, desk.round.items.count())
    desk.upload(f"panellist,code,answer\nA,{first[1]},3".encode(), store="", replacing="on")
    assert sum(desk.stored.values()) == 3


def test_a_list_is_typed_in_by_its_name_in_either_language(example):
    desk = Desk(speaking(example, "nl"), "variables")
    first, second = desk.lines[:2]
    typed = desk.all_outside() | dict(zip(first.boxes, ("risicofactor", "1.000"), strict=True))
    typed |= dict(zip(second.boxes, ("Risk factor", "2"), strict=True))
    assert "could mean" in desk.client.post(desk.entry, typed).text
    desk.client.post(desk.entry, typed | {f"{first.code}.2": "1"})
    assert desk.stored["order:risk"] == [line.question.item.key for line in (first, second)]


def test_cards_and_paper_consent_are_in_the_panels_language(example):
    person, team = Clinician(speaking(example, "es")).panellist, Client()
    team.force_login(owner_of(example))
    page = team.get(reverse("paper_consent", args=[example.pk, person.pk])).text
    assert translated("es", "Signature") in page and "Record their consent" in page
    workshop = Round.objects.filter(study=example, is_workshop=True).first()
    url = reverse("workshop_cards", args=[example.pk, workshop.pk])
    page = team.post(url, {"person": example.panellists.values_list("pk", flat=True)}).text
    assert translated("es", "No phone? Type this on the shared device:") in page
    assert "Print these now" in page
