"""The discussion round as a workshop. Every answer is simulated."""

import json

import numpy as np
import pytest
from django.urls import reverse
from playwright.sync_api import expect

from bnbuild.maths.moved_case import moved_case
from bnbuild.maths.network import Network, Node
from bnbuild.queries.answers import asked_about
from elicitation.errors import InputError
from elicitation.exchange.report.assemble import report_html
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.answering import save_answers
from elicitation.rounds.queries.groups import answers_by_key
from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.views.shared_device import card_code, shared_path, vote_by_code
from probabilities.maths.answers import Question
from probabilities.queries.answers import answers_for, rows_of
from structure.handover import chosen_structure
from tests.browsing import as_clinician, as_team, expect_accessible, expect_saved
from tests.cast import Clinician, finalised, opened, owner_of, signed_in
from tests.elicitation.exchange.test_transfer import files_in, zipped
from tests.elicitation.workshops.screens import WAIT, expect_legible, photograph, press
from tests.probabilities.studies import answer_all, confirm_structure, keys, percent
from tests.validation.studies import build

ASKED = "Sciatica (Job: manual)"
EARLIER = [0.1, 0.2, 1, 5, 20]
LINKS = [("Job", "Sciatica"), ("Sciatica", "Pain")]


def figures(best):
    return percent(best) | {"lowest": [None, best / 2], "highest": [None, 2 * best]}


class Room:
    def __init__(self, study):
        self.study, self.by = study, owner_of(study)
        self.panel = [Clinician(study) for _ in EARLIER]
        confirm_structure(study, LINKS, ("Job", "Sciatica", "Pain"))
        self.online = opened(study, "probabilities")
        self.key = keys(self.online)[ASKED]
        for n, (person, share) in enumerate(zip(self.panel, EARLIER, strict=True)):
            said = {
                ASKED: percent(share),
                "Job": {"shares": [50 + n, 30 - n, 20]},
                "Pain (Sciatica: yes)": {"range": [70 + n, 50, 95]},
                "Pain (reference group)": {"range": [20 + n, 5, 50]},
            }
            answer_all(self.online, person, **said)
        self.panel[0].send(self.online, self.reason("Lifting is blamed too readily."))
        finalised(self.online, release=True)
        self.team = signed_in(self.by)

    def reason(self, text):
        return self.panel[0].revision(self.key, percent(EARLIER[0]), comment=text)

    def open(self):
        self.round = actions.draft_workshop(study=self.study, stage="probabilities", by=self.by)
        lifecycle.open_round(round_=self.round, by=self.by)
        return self

    def do(self, action, **arguments):
        return action(round_=self.round, by=self.by, **arguments)

    def vote(self, *bests):
        ballot = self.do(actions.open_vote, keys=[self.key])
        for person, best in zip(self.panel, bests, strict=False):
            revisions = [person.revision(self.key, figures(best))]
            save_answers(
                visitor=person.visitor, round_=self.round, revisions=revisions, vote=ballot.number
            )
        self.do(actions.close_vote)

    def url(self, name):
        return reverse(name, args=[self.study.pk, self.round.pk])

    def page(self, name):
        return self.team.get(self.url(name)).text

    def discussed(self, study=None):
        study = study or self.study
        answers = answers_for(study, chosen_structure(study))
        return sorted(a.value.typed[1] for a in answers if a.discussed and len(a.value.typed) == 2)


def test_the_patient_whom_a_row_moves_most():
    """By Bayes' rule: 0.01 × 0.9 ÷ (that + 0.99 × 0.1) is 1/12, and with 0.1 it is a half."""
    states = ("no", "yes")
    prior = np.array([[0.999, 0.001], [0.99, 0.01]])
    network = Network(
        (
            Node("Fall", states, (), np.array([0.999, 0.001]), "risk"),
            Node("Fracture", states, ("Fall",), prior, "judgement"),
            Node("Tender", states, ("Fracture",), np.array([[0.9, 0.1], [0.1, 0.9]]), "sign"),
            *(Node(f"Noise {n}", states, (), np.array([0.5, 0.5]), "sign") for n in range(9)),
        )
    )
    case = moved_case(network, Question("Fracture", (("Fall", "yes"),)), np.array([0.9, 0.1]))
    assert (case.target, case.state) == ("Fracture", 1)
    assert (case.before, case.after) == pytest.approx((1 / 12, 1 / 2))
    assert case.findings == {"Fall": 1, "Tender": 1}


def test_the_last_vote_counts_even_when_its_figures_would_point_at_someone(study):
    room = Room(study).open()
    room.vote(30, 30)
    shown = room.page("workshop_projector")
    assert "Too few voted" in shown and "30 in 100" not in shown
    room.do(actions.undo)
    room.vote(10, 12, 14, 16, 45)
    assert "14 in 100" in room.page("workshop_projector")
    room.vote(10, 12, 14, 17)  # One has left, and hardly anyone else has moved.
    shown = room.page("workshop_projector")
    assert "Its figures are hidden" in shown
    assert "13 in 100" not in shown and "goes from" not in shown
    room.vote(2, 3, 4, 5)
    assert "goes from" in room.page("workshop_projector")
    room.do(actions.undo)

    finalised(room.round, release=True)
    assert room.discussed() == [10, 12, 14, 17]
    [row] = [row for row in rows_of(room.round) if row.key == room.key]
    assert (row.answers, row.spreads) == (4, ())
    assert room.key not in answers_by_key(room.round)  # Which is what groups are compared on.
    assert build(study).problems == []
    assert len(asked_about(study.networks.get(), "Sciatica")) == 2  # Of its three rows.
    files = files_in(export_zip(study))
    assert "yes,17,,,,8.5,34,yes" in files["answers.csv"]
    assert "yes,45," not in files["answers.csv"]
    copy = import_study(source=zipped(files), by=room.by)
    assert room.discussed(copy) == [10, 12, 14, 17]
    assert files_in(export_zip(copy))["answers.csv"] == files["answers.csv"]
    minutes = room.page("workshop_minutes")
    assert "14 in 100" in minutes and "13 in 100" not in minutes
    report = report_html(copy)
    assert "a departure from the protocol" in report and "Its figures are hidden" in report


def test_the_shared_device_refuses_bad_figures(study):
    room = Room(study).open()
    ballot = room.do(actions.open_vote, keys=[room.key])
    position, code = room.round.agenda.get(key=room.key).position, card_code(room.panel[0].path)
    for sent in "", "{", "3", json.dumps(figures(5) | percent(50)):
        picks = {str(position): sent, "reason": "Why not?"}
        with pytest.raises(InputError, match="Sciatica"):
            vote_by_code(round_=room.round, code=code, vote="1", picks=picks)
    assert not ballot.answers.exists()


def fill(page, **by_label):
    for label, text in by_label.items():
        page.get_by_label(label, exact=True).fill(text)


def test_a_discussion_round_in_the_room(study, live_server, new_page):
    room = Room(study)
    control = as_team(new_page(), live_server, room.by)
    control.goto(
        live_server.url + reverse("probabilities:results", args=[study.pk, room.online.pk])
    )
    press(control, "Hold a workshop")
    press(control, "Open the workshop")
    room.round = study.rounds.get(is_workshop=True)
    projector = control.context.new_page()
    projector.set_viewport_size({"width": 1280, "height": 720})
    projector.goto(live_server.url + room.url("workshop_projector"))
    phone = as_clinician(new_page(phone=True), live_server, room.panel[0])
    phone.get_by_role("link", name="Join the workshop").click()
    shared = new_page(phone=True)

    def others_vote(key, values):
        number = room.round.ballots.latest().number
        for person, value in zip(room.panel[2:], values, strict=True):
            revisions = [person.revision(key, value)]
            save_answers(
                visitor=person.visitor, round_=room.round, revisions=revisions, vote=number
            )

    press(control, ASKED)
    expect_legible(projector, "Lifting is blamed too readily.", "figures-before")
    expect(projector.locator(".odds-scale")).to_contain_text("1 in 1,000")
    press(control, "Open the vote")
    fill(phone, Lowest="1 in 200", Highest="8", **{"Best estimate": "9"})
    expect(phone.locator("#figures .problem")).to_contain_text(
        "between your lowest and your highest"
    )
    fill(phone, **{"Best estimate": "6"})
    phone.get_by_label("Your reason").fill("Our clinic sees <b>dockers</b>.")
    phone.get_by_role("heading").click()
    expect_saved(phone)
    phone.reload()
    expect(phone.get_by_label("Lowest")).to_have_value("0.5")
    photograph(phone, "figures-phone")
    expect_accessible(phone)
    shared.goto(live_server.url + shared_path(room.round))
    shared.get_by_label("The code on your card").fill(card_code(room.panel[1].path))
    shared.get_by_role("button", name="Send my vote").click()
    expect(shared.locator("#figures .problem")).to_have_text("Fill in every figure.")
    fill(shared, Lowest="4", Highest="12", **{"Best estimate": "7"})
    shared.get_by_label("Your reason").fill("Heavy work matters.")
    press(shared, "Send my vote")
    shared.close()
    others_vote(room.key, map(figures, [8, 9, 10]))
    press(control, "Close the vote and reveal")
    expect_legible(projector, "goes from", "figures-after")
    for text in ("8 in 100 (most said", "<b>dockers</b>", "Heavy work matters.", "Job: manual"):
        expect(projector.locator("#room")).to_contain_text(text)
    photograph(control, "figures-control")
    expect(phone.locator(".result")).to_contain_text("8 in 100 (most said", **WAIT)

    ranked = "Pain (Sciatica: yes)"
    press(control, ranked)
    press(control, "Open the vote")
    fill(phone, **{"Lowest most likely value": "50", "Highest most likely value": "70"})
    fill(phone, **{"Most likely": "60", "8 in 10 are from": "30", "8 in 10 are up to": "90"})
    others_vote(keys(room.round)[ranked], [{"range": [n, 30, 90]} for n in (40, 50, 60)])
    expect(control.locator(".headcount")).to_contain_text("4 voted", **WAIT)
    press(control, "Close the vote and reveal")
    expect_legible(projector, "most likely 55", "figures-ranked")
    expect(projector.get_by_text("what range holds 8 in 10")).to_be_visible()
    press(control, "Job")
    press(control, "Open the vote")
    fill(phone, **{"Lowest for “desk”": "30", "Highest for “desk”": "50"})
    for state, share in {"desk": "40", "manual": "35", "<b>none</b>": "25"}.items():
        fill(phone, **{f"Best estimate for “{state}”": share})
    expect(control.locator(".headcount")).to_contain_text("1 voted", **WAIT)
    assert room.round.ballots.latest().answers.last().value["shares"] == [40, 35, 25]
    expect_legible(projector, "Give your lowest", "figures-labelled")
    room.do(actions.undo)
    finalised(room.round)
    assert room.discussed() == [6, 7, 8, 9, 10]
