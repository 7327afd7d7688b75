"""No page, download, mail, log or error joins a name to an answer."""

import json
import logging
import re
import uuid
from types import SimpleNamespace
from unittest import mock

import pytest
from django.core import mail
from django.db import transaction
from django.urls import reverse

from elicitation.config.logs import PrivateFormatter
from elicitation.exchange.example.simulation import NAME as SIMULATED
from elicitation.jobs import run_waiting
from elicitation.models import Panellist, Pseudonym, Round, Study
from elicitation.people.privacy.sealing import seal
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.mail.reminders import remind_now
from elicitation.rounds.stage import stage_of
from elicitation.tasks import tick
from tests.cast import Clinician, finalised, owner_of
from tests.elicitation.privacy.sweep import FILES, Sweep, differing

pytestmark = pytest.mark.django_db

NAME, ADDRESS, REMARK, SHARE = "Zyxquor", "zyxquor@example.org", "quokkas again", "37.731"
MAY_NAME = {"panel", "person", "round", "paper", "paper_entry", "paper_consent", "history"}
MAY_NAME |= {"download_history", "consent_register", "api:panel", "booklets"}
MAY_NAME |= {"workshop_attendance", "workshop_minutes", "groups"}


def plant(example):
    """Someone who has given a distinctive answer and comment, and has not yet submitted."""
    clinician = Clinician(example, NAME)
    Panellist.objects.filter(pk=clinician.panellist.pk).update(email=ADDRESS)
    round_ = example.rounds.get(stage="probabilities", state="open")
    states = round_.context["wording"]["variables"]
    item = next(
        item
        for item in stage_of(round_).items_for(round_, clinician.panellist.pseudonym_id)
        if "counted" in states[str(item.payload["variable"])]
    )
    value = {"shares": [100 - float(SHARE), float(SHARE)]}
    [receipt] = clinician.send(round_, clinician.revision(item.key, value, comment=REMARK))
    assert receipt.fate == "saved"
    clinician.round, clinician.key = round_, item.key
    return clinician


@pytest.fixture
def planted(example):
    return plant(example)


def holding(found, *words):
    return {name for (name, _url), text in found.items() if any(word in text for word in words)}


def without_buttons(found):
    """Those that need a panel, which a sealed study's pages leave out."""
    gone = (
        r"(?s)<form(?:(?!</form>).)*?(?:Release to the panel|a further round|round under way"
        r"|Prepare a round).*?</form>|<div class=.actions.><button[^>]*>Send the ticked.*?</div>"
        r"|<a [^>]*>Attendance and shared device</a>| before you release them\."
    )
    return {key: re.sub(gone, "", text).split() for key, text in found.items()}


def swap_answers(study):
    """Among the simulated panellists, who have all finished every round."""
    people = list(study.panellists.filter(name__startswith=SIMULATED))
    pseudonyms = [person.pseudonym_id for person in people]
    for turn in ([Pseudonym.objects.create(study=study).pk for _ in people], pseudonyms[::-1]):
        for person, pseudonym in zip(people, turn, strict=True):
            Panellist.objects.filter(pk=person.pk).update(pseudonym=pseudonym)


def divide(study):
    """Into two groups and a group of one, as if they had been named from the start."""
    study.groups = ["GPs", "Physios", "Surgeons"]
    study.save(update_fields=["groups"])
    for place, person in enumerate(study.panellists.filter(name__startswith=SIMULATED)):
        person.group = study.groups[place % 2 if place else 2]
        person.save(update_fields=["group"])
    for round_ in study.rounds.exclude(snapshot=None):
        lifecycle.freeze_groups(round_, lifecycle.counted_people(round_))


@pytest.fixture(scope="module")
def swept(example, django_db_blocker):
    """All that the team can fetch, at four moments."""
    with django_db_blocker.unblock(), transaction.atomic():
        divide(Study.objects.get(pk=example.pk))
        planted, sweep, found = plant(example), Sweep(example), SimpleNamespace()
        found.codes = [str(row.pk) for row in example.pseudonyms.all()]
        found.codes += [str(planted.visitor.access), str(planted.device), planted.path]
        found.open = sweep.fetch() | sweep.booklets()
        swap_answers(example)
        found.swapped = sweep.fetch() | sweep.booklets()
        for round_ in example.rounds.filter(state="open"):
            finalised(round_, count_unsubmitted=True)
        found.final, found.files = sweep.fetch(), sweep.fetch(FILES)
        seal(study=Study.objects.get(pk=example.pk), by=owner_of(example))
        found.sealed = sweep.fetch()
        found.snapshots = [
            (round_.snapshot, stage_of(round_).summarise(round_, lambda *progress: None))
            for round_ in Round.objects.filter(state="final").exclude(stage="validation")
        ]
        transaction.set_rollback(True)
    return found


def test_an_open_round_shows_names_and_no_answer(swept):
    assert {"panel", "round", "history"} <= holding(swept.open, NAME, ADDRESS) <= MAY_NAME
    assert holding(swept.open, REMARK, SHARE, *swept.codes) == set()


def test_a_final_rounds_answers_are_never_where_names_are(swept):
    found = swept.final | swept.files
    assert holding(found, NAME, ADDRESS) <= MAY_NAME
    assert "study_folder" in holding(found, SHARE)
    assert "comments" in holding(found, REMARK)
    assert holding(found, REMARK, SHARE) & MAY_NAME == set()
    assert holding(found, *swept.codes) == set()


def test_results_by_group_are_swept_and_never_show_the_group_of_one(swept):
    pages = [text for (name, _url), text in swept.final.items() if name == "round_groups"]
    for figure in ("Median rank", "Median score", "Median %"):
        assert any(figure in text for text in pages)
    assert holding(swept.final, "Surgeons") & {"round_groups", "api:round_groups"} == set()


def test_the_team_sees_the_same_whoever_gave_each_set_of_answers(swept):
    """No search for words finds an order, or a list of questions, that follows a person."""
    assert len(swept.open) > 100
    # A preview is of a newcomer with a new pseudonym each time.
    assert differing(swept.open, swept.swapped) == ["preview"]


def test_sealing_changes_no_result_so_none_follows_the_order_or_time_of_answers(swept):
    about_people = MAY_NAME | {"study", "privacy", "preview", "consent_wording", "workshop_cards"}
    about_people.add("remove_study")  # It counts the panel.
    assert set(differing(*map(without_buttons, (swept.final, swept.sealed)))) <= about_people
    assert holding(swept.final, SIMULATED)
    assert holding(swept.sealed, SIMULATED, NAME, ADDRESS) == set()
    assert swept.snapshots
    for before, after in swept.snapshots:
        assert json.loads(json.dumps(after)) == before


def test_mail_holds_no_answer_and_no_one_elses_name(example, planted, settings):
    settings.SITE_URL, settings.EMAIL_HOST = "https://delphinet.example.org", "unused.invalid"
    remind_now(round_=planted.round, by=owner_of(example))
    tick()
    assert {address for message in mail.outbox for address in message.recipients()} == {ADDRESS}
    text = "".join(message.subject + message.body for message in mail.outbox)
    assert NAME in text
    secrets = (REMARK, SHARE, str(planted.panellist.pseudonym_id), SIMULATED)
    assert [word for word in secrets if word in text] == []


def test_a_fault_that_quotes_someone_reaches_no_log_page_or_job(example, planted, caplog):
    fault = KeyError(" ".join([NAME, REMARK, SHARE]))
    planted.client.raise_request_exception = False
    revision = {"id": uuid.uuid4(), "device": planted.device, "sequence": 1, "key": planted.key}
    batch = {"panellist": planted.panellist.pk, "answers": [revision]}
    url, by = reverse("save_answers", args=[example.pk, planted.round.pk]), owner_of(example)
    stage = type(stage_of(planted.round))
    with mock.patch.multiple(
        stage, clean=mock.Mock(side_effect=fault), summarise=mock.Mock(side_effect=fault)
    ):
        response = planted.client.post(url, batch, "application/json")
        lifecycle.close_round(round_=planted.round, by=by)
        job = lifecycle.finalise_round(round_=planted.round, by=by)
        run_waiting()
    job.refresh_from_db()
    errors = [record for record in caplog.records if record.levelno >= logging.ERROR]
    log = [PrivateFormatter().format(record) for record in errors]
    assert (response.status_code, job.state) == (500, "failed")
    assert ["KeyError" in entry for entry in log] == [True, True]
    text = "".join([*log, response.text, *job.problems])
    assert [word for word in (NAME, REMARK, SHARE) if word in text] == []
