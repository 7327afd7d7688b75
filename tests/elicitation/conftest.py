import pytest

from elicitation import registry
from elicitation.errors import InputError
from elicitation.models import Item
from elicitation.rounds.queries.responses import counted
from elicitation.rounds.queries.sheet import Spread
from elicitation.rounds.stage import Plan, Stage
from tests.cast import opened
from tests.elicitation.mail_server import HOST, mail_server


class Dice(Stage):
    """The smallest stage there can be, for testing what all stages share."""

    key, title, task, order, seconds_per_item = "dice", "Dice", "Throw two dice", 1, 45

    def status_between_rounds(self, study):
        return registry.Status("Dice.", self.new_round_step(study, "Throw."))

    def plan(self, study):
        return Plan([Item(key=key, label=f"Die {key}") for key in "ab"], "Two dice.")

    def clean(self, round_, item, value):
        if value not in range(1, 7):
            raise InputError(f"{value} is not on a die.")
        return value

    def describe(self, sheet, item, value):
        return f"Threw {value}"

    def summarise(self, round_, progress):
        return {"throws": sorted(r.value for r in counted(round_) if r.is_answered)}

    def spreads(self, round_):
        return {"a": Spread("High", (("six", round_.snapshot["throws"].count(6)),))}

    def url(self, page, round_):
        return f"/dice/{page}/"


@pytest.fixture
def dice(monkeypatch):
    plugins = (*registry.plugins(), registry.Plugin(parts=[Dice()]))
    monkeypatch.setattr(registry, "plugins", lambda: plugins)


@pytest.fixture
def round_(dice, study, panel):
    return opened(study, "dice")


@pytest.fixture
def inbox(settings):
    with mail_server(settings) as server:
        settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = HOST, server.port, False
        settings.DEFAULT_FROM_EMAIL = "study@example.org"
        yield server.handler
