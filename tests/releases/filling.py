"""Two small simulated studies, which between them put a row in every table."""

from datetime import date
from random import Random

import numpy as np
from axes.models import AccessAttempt, AccessAttemptExpiration, AccessFailureLog, AccessLog
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.test import Client, override_settings
from django.urls import reverse

from bnbuild.actions.amending import amend
from bnbuild.actions.rehearsing import request_rehearsal
from bnbuild.actions.sources import ask_panel
from bnbuild.actions.versions import request_build, store_network
from bnbuild.files.likelihoods import Unit, read_likelihoods
from bnbuild.maths.fitting.known import Impossible, PublishedFigure
from bnbuild.maths.sampling import sample_patients
from bnbuild.queries import planner
from bnbuild.queries.amendments import ModelChoice
from elicitation.jobs import run_waiting
from elicitation.maths.settings import MethodSettings
from elicitation.people.accounts.team import invite_member
from elicitation.people.panel.groups import name_groups
from elicitation.people.privacy.sealing import seal
from elicitation.people.studies.actions import create_study
from elicitation.rounds.actions.answering import SaveResult, save_answers, submit
from elicitation.rounds.actions.lifecycle import open_round
from elicitation.rounds.mail.reminders import remind_now
from elicitation.rounds.workshops import actions as room
from elicitation.rounds.workshops.facilitating import arrive, save_notes
from elicitation.statements.actions import save_list
from elicitation.statements.models import StatementList
from probabilities.actions.assigning import declare_expertise
from probabilities.actions.lists import list_for, mark_seen
from probabilities.actions.next_round import send_back
from probabilities.actions.printing import print_lists
from probabilities.maths.answers import Question
from probabilities.queries.training import finish_exercise
from structure.actions import confirm_structure, decide_link
from structure.maths.graph import Link
from structure.proposing import choose_grids, explain_links
from structure.queries.cells import cells_in, round_grids
from tests.cast import Clinician, finalised, opened, team_member
from validation.decisions.actions import save_rule
from validation.evidence.actions import accept_revision, accept_update
from validation.expectations.actions import add_expectation
from validation.files.cases import Cases
from validation.files.lexicon import read_lexicon
from validation.files.mapping import MappingRow, mapping_text
from validation.letters.actions import save_lexicon, store_batch
from validation.maths.decision import DecisionPolicy, Flag, Score
from validation.maths.expectations import Claim
from validation.patients.actions import kinds, start_analysis, store_dataset
from validation.publishing.actions import Clinic, publish
from validation.scenarios.actions import add_scenario
from validation.triage.actions import start_run
from variables.actions.decisions import (
    confirm_variables,
    decide_suggestion,
    merge_variables,
    overrule_variable,
)
from variables.actions.definitions import change_variable, upload_variables
from variables.maths.grounds import Grounds
from variables.queries.answers import LEAVE_OUT, is_order, order_key

VARIABLES = b"""variable,category,kind,states,cut_points,unit,serious
Age,risk,ranked,young|middle|old,18|40|70|100,years,
Trauma,risk,,,,,
Height,risk,,,,,
Fracture,judgement,,,,,yes
Strain,judgement,,,,,
Tenderness,sign,,,,,
Site,sign,labelled,back|buttock|leg,,,
Usual care,treatment,,,,,
Exercise,treatment,,,,,
"""
EFFECTS = {
    "Age": ["Fracture"],
    "Trauma": ["Fracture", "Strain"],
    "Fracture": ["Tenderness", "Usual care"],
    "Strain": ["Tenderness", "Site", "Exercise"],
}
DISPUTED = [("Age", "Strain"), ("Fracture", "Site")]
SUGGESTED = ("Fever", "High temperature")
REASON, COMMENT = "A simulated reason.", "A simulated comment."
PATIENTS = 60


def fill():
    """Returns the link of someone who has commented in a round that is still open."""
    by = team_member("researcher")
    whole = Filled("Simulated study", by, panellists=5)
    whole.team()
    whole.variables()
    whole.structure()
    whole.probabilities()
    whole.validation()
    whole.patients()
    whole.statements()
    whole.open_round()
    sealed = Filled("Simulated sealed study", by, panellists=3)
    sealed.statements()
    sealed.uploaded_table()
    seal(study=sealed.study, by=by)
    _sign_in_wrongly(by)
    _fill_unused_tables()
    return whole.panel[0].path


class Filled:
    def __init__(self, title, by, panellists):
        self.study = create_study(
            title=title,
            population="adults with back pain",
            improvement="less pain after 3 months",
            method=MethodSettings(minutes_each=8),
            by=by,
        )
        self.by, self.acting = by, {"study": self.study, "by": by}
        name_groups(names=["Doctors", "Physiotherapists"], **self.acting)
        self.panel = [Clinician(self.study) for _ in range(panellists)]
        self.study.panellists.update(group="Doctors")

    def team(self):
        team_member("analyst", self.study)
        invite_member(email="invited@example.org", role="facilitator", **self.acting)

    def variables(self):
        upload_variables(source=("variables.csv", VARIABLES), **self.acting)
        first = self._hold("variables", self._sort)
        kept, duplicate = map(self._variable, SUGGESTED)
        decide_suggestion(variable=kept, accept=True, by=self.by)
        merge_variables(duplicate=duplicate, into=kept, by=self.by)
        workshop = self._workshop("variables")
        self._vote(workshop, "Height", [LEAVE_OUT] * 5)
        room.open_closing(round_=workshop, by=self.by)
        lists = {}
        for item in first.items.exclude(label="Height"):
            if not is_order(item.key):
                lists.setdefault(order_key(self._variable(item.label).guess), []).append(item.key)
        for clinician in self.panel:
            _cast(workshop, clinician, lists)
            submit(visitor=clinician.visitor, round_=workshop)
        finalised(workshop, release=True)
        overrule_variable(variable=kept, decision=LEAVE_OUT, reason=REASON, by=self.by)
        change_variable(variable=self._variable("Trauma"), question="A recent fall?", by=self.by)
        confirm_variables(**self.acting)

    def structure(self):
        grids = [("risk", "judgement"), ("judgement", "sign"), ("judgement", "treatment")]
        choose_grids(grids=grids, **self.acting)
        explain_links(links={Link("Trauma", "Fracture"): Grounds(REASON)}, **self.acting)
        self._hold("structure", _score)
        workshop = self._workshop("structure")
        voted, parked = (" → ".join(link) for link in DISPUTED)
        self._vote(workshop, voted, [3] * 5)
        room.undo(round_=workshop, by=self.by)
        key = self._vote(workshop, voted, [0, 0, 0, 1, 0])
        save_notes(round_=workshop, key=key, notes="Simulated notes.", by=self.by)
        room.go_to(round_=workshop, keys=[workshop.agenda.get(label=parked).key], by=self.by)
        room.set_aside(round_=workshop, park=True, by=self.by)
        finalised(workshop, release=True)
        decide_link(cause="Fracture", effect="Site", decision="drop", reason=REASON, **self.acting)
        confirm_structure(**self.acting)

    def probabilities(self):
        self._hold("probabilities", self._estimate)
        for meaning in (
            PublishedFigure(Question("Trauma"), (0.88, 0.12), "A simulated citation", True, 400),
            Impossible(Question("Site", (("Strain", "no"),)), "leg", REASON),
            ModelChoice("Tenderness", "logistic"),
        ):
            amend(meaning=meaning, **self.acting)
        request_build(**self.acting)
        run_waiting()
        sizes = {"version": 1, "panel": 3, "minutes": 4, "repeats": 1, "seed": 1}
        people = {"people": "human", "dropout": 0, "in_turn": False}
        request_rehearsal(study=self.study, options=sizes | people)
        run_waiting()

    def validation(self):
        for title, findings in (("A fall", {"Trauma": "yes"}), ("Young", {"Age": "young"})):
            add_scenario(title=title, vignette="Simulated.", findings=findings, **self.acting)
        self._hold("validation", _judge)
        add_expectation(claim=Claim({"Trauma": "yes"}, "Fracture", "yes", 5), **self.acting)
        version = self.study.networks.get()
        score = Score("Fracture", {"no": 1, "yes": 3}, ("Advise", "Refer"), (1.5,))
        flag, local = Flag("Fracture", "yes", 0.3, "Refer today"), {("Fracture", "yes"): 0.05}
        save_rule(version=version, rule=DecisionPolicy(score, (flag,), local), by=self.by)
        publish(
            version=version,
            intended_use="A test, and not patient care.",
            population=self.study.population,
            review_by=date(date.today().year + 1, 12, 31),
            clinics=[Clinic("Simulated clinic", local)],
            by=self.by,
        )

    def patients(self):
        network = self.study.networks.get().network
        findings = sample_patients(network, 200, np.random.default_rng(1))
        cases = Cases("Simulated", findings, tuple(range(2, len(findings) + 2)), (), ())
        dataset = store_dataset(name="Simulated", network=network, cases=cases, **self.acting)
        text = mapping_text(MappingRow(name, name) for name in network.names)
        self.study.mappings.create(name="Simulated", text=text)
        for kind in kinds():
            start_analysis(dataset=dataset, kind=kind, options={}, by=self.by)
        lexicon = b"label,phrase\nTrauma = yes,fall\nTenderness = yes,tender*\n"
        save_lexicon(lexicon=read_lexicon(("lexicon.csv", lexicon)), **self.acting)
        letters = _patients_file("text", "A fall. Not tender.", "No fall but tender.", "Stiff.")
        store_batch(source=letters, progress=lambda done, total: None, **self.acting)
        start_run(
            file=_patients_file("Trauma,Fracture", "no,no", "yes,yes", "no,no", "yes,no"),
            target="Fracture",
            id_column="patient",
            seed=1,
            letters=self.study.letter_batches.get(),
            with_network=True,
            mapping=None,
            **self.acting,
        )
        run_waiting()
        update, links = (self.study.analyses.get(kind=kind) for kind in ("update", "links"))
        accept_update(analysis=update, by=self.by)
        dropped = {"add": False, "cause": "Strain", "effect": "Site", "reason": REASON}
        accept_revision(analysis=links, by=self.by, **dropped)

    def statements(self):
        save_list(
            statement_list=StatementList(study=self.study),
            fields={"title": "Advice", "question": "Apt?", "low_label": "No", "high_label": "Yes"},
            texts=["Stay active.", "Rest in bed."],
            by=self.by,
        )
        self._hold("statements", _rate)

    def open_round(self):
        """Each of the panel has got to a different point in it."""
        about = {"payload__variable": self._variable("Fracture").pk}
        asked = self.study.rounds.get(stage="probabilities").items.filter(**about)
        ask_panel(name="Fracture", afresh=False, **self.acting)
        round_ = send_back(keys=[item.key for item in asked[:2]], **self.acting)
        ask_panel(name="Strain", afresh=True, **self.acting)
        open_round(round_=round_, by=self.by)
        _ask(round_, self._estimate, self.panel[:2])
        learner, reader, on_paper = (clinician.panellist for clinician in self.panel[2:])
        finish_exercise(panellist=learner, number=1)
        outside, access = [self._variable("Site").pk], self.panel[2].visitor.access
        declare_expertise(round_=round_, panellist=learner, outside=outside, access=access)
        keys = [item.key for item in list_for(round_, reader.pseudonym_id)]
        mark_seen(round_=round_, panellist=reader, keys=keys)
        with transaction.atomic():
            print_lists(round_, [on_paper], planner)
        run_waiting()
        self.study.panellists.filter(pk=reader.pk).update(email="panellist@example.org")
        with override_settings(SITE_URL="https://example.org", EMAIL_HOST="mail.invalid"):
            remind_now(round_=round_, by=self.by)  # It stays in the outbox.

    def uploaded_table(self):
        counts = b"finding,state,Well,Ill\nPatients,,80,20\nTenderness,yes,8,15\n"
        network, uncertainty = read_likelihoods(("counts.csv", counts), Unit.COUNTS)
        store_network(network=network, origin="imported", uncertainty=uncertainty, **self.acting)

    def _variable(self, name):
        return self.study.variables.get(name=name)

    def _hold(self, stage, respond):
        round_ = opened(self.study, stage)
        _ask(round_, respond, self.panel)
        return finalised(round_, release=True)

    def _workshop(self, stage):
        round_ = room.draft_workshop(stage=stage, **self.acting)
        open_round(round_=round_, by=self.by)
        return round_

    def _vote(self, round_, label, values):
        key = round_.agenda.get(label=label).key
        room.open_vote(round_=round_, keys=[key], by=self.by)
        for clinician, value in zip(self.panel, values, strict=True):
            _cast(round_, clinician, {key: value})
        room.close_vote(round_=round_, by=self.by)
        return key

    def _sort(self, round_, person, chance):
        lists = {category.code: [] for category in self.study.category_list}
        for item in round_.items.all():
            if is_order(item.key):
                continue
            is_doubted = item.label == "Height" and person < 2
            choice = LEAVE_OUT if is_doubted else self._variable(item.label).guess
            lists.get(choice, []).append(item.key)
            yield item.key, choice
        if person < len(SUGGESTED):
            lists["sign"].append("new:1")
            defined = {"category": "sign", "question": "Over 38?", "unit": "yes or no"}
            yield "new:1", {"name": SUGGESTED[person]} | defined
        for category, keys in lists.items():
            yield order_key(category), chance.sample(keys, len(keys))

    def _estimate(self, round_, person, chance):
        for item in list_for(round_, self.panel[person].panellist.pseudonym_id):
            name = self.study.variables.get(pk=item.payload["variable"]).name
            causes = sum(state for _parent, state in item.payload["given"])
            share = 10 + 15 * causes + chance.randint(-4, 4)
            others = {
                "Age": {"range": [45 + share, 30, 80]},
                "Site": {"shares": [90 - share, 10, share]},
            }
            yield item.key, others.get(name, {"shares": [100 - share, share]})


def _ask(round_, respond, panel):
    for person, clinician in enumerate(panel):
        values = dict(respond(round_, person, Random(f"{round_.stage} {round_.number} {person}")))
        clinician.answer(round_, values, submits=False)
        clinician.send(round_, clinician.revision(*next(iter(values.items())), comment=COMMENT))
        submit(visitor=clinician.visitor, round_=round_)
        run_waiting()


def _cast(round_, clinician, values):
    arrive(round_=round_, panellist=clinician.panellist)
    receipts = save_answers(
        visitor=clinician.visitor,
        round_=round_,
        revisions=[clinician.revision(key, value) for key, value in values.items()],
        vote=round_.ballots.get(is_open=True).number,
    )
    assert {receipt.fate for receipt in receipts} == {SaveResult.SAVED}


def _score(round_, person, chance):
    for cell in cells_in(round_grids(round_)):
        cause, effect = cell.cause.name, cell.effect.name
        agreed = chance.choice((2, 3, 3)) if effect in EFFECTS[cause] else 0
        yield cell.key, (0, 0, 1, 3, 3)[person] if (cause, effect) in DISPUTED else agreed


def _judge(round_, person, chance):
    return ((item.key, [chance.randint(10, 40)]) for item in round_.items.all())


def _rate(round_, person, chance):
    for item in round_.items.all():
        yield item.key, chance.randint(7, 9) if "active" in item.label else chance.randint(1, 5)


def _patients_file(header, *rows):
    lines = (f"P{number},{rows[number % len(rows)]}\n" for number in range(PATIENTS))
    return "patients.csv", f"patient,{header}\n{''.join(lines)}".encode()


def _sign_in_wrongly(user):
    """It is remembered as a sent form and a failed try, beside a session that did sign in."""
    Client().force_login(user)
    browser = Client(SERVER_NAME="localhost", headers={"Accept": "text/html"})
    browser.get(reverse("sign_in"))
    form = {"username": user.email, "password": "wrong", "csrfmiddlewaretoken": "unchecked"}
    browser.post(reverse("sign_in"), form)


def _fill_unused_tables():
    """Libraries bring these, and nothing on the site writes to them."""
    attempt = AccessAttempt.objects.get()
    AccessAttemptExpiration.objects.create(access_attempt=attempt, expires_at=attempt.attempt_time)
    AccessLog.objects.create()
    AccessFailureLog.objects.create()
    Group.objects.create(name="Unused").permissions.add(Permission.objects.earliest("pk"))
