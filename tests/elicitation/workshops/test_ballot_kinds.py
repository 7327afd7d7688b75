"""Data from before ballots had a kind."""

from importlib import import_module

from django.apps import apps

from elicitation.exchange.transfer.importing import import_study
from elicitation.models import Ballot
from tests.shared import RELEASES

EXPORT = RELEASES / "0.1.0/four-stages.zip"


def test_the_migration_tells_the_three_kinds_apart(study):
    online = study.rounds.create(stage="variables", number=1, state="final")
    room = study.rounds.create(stage="variables", number=2, is_workshop=True)
    online.ballots.create()
    room.ballots.create(number=1, keys=["v1"])
    room.ballots.create(number=2)
    import_module("elicitation.migrations.0010_ballot_kind").name_kinds(apps, None)
    kinds = Ballot.objects.order_by("pk").values_list("kind", flat=True)
    assert list(kinds) == ["questionnaire", "vote", "closing"]


def test_an_old_exports_ballots_are_given_their_kinds(researcher):
    study = import_study(source=EXPORT, by=researcher)
    assert set(study.rounds.online().values_list("ballots__kind", flat=True)) == {"questionnaire"}
    assert set(study.rounds.workshops().values_list("ballots__kind", flat=True)) == {"vote"}
