import subprocess
import sys

from elicitation.exchange.transfer.base import transfers
from elicitation.registry import plugins
from elicitation.rounds.stage import stages


def test_every_stage_has_all_that_spans_the_stages():
    order = ["variables", "structure", "probabilities", "validation", "statements"]
    assert list(stages()) == order
    assert list(transfers()) == [*order[:3], "network", *order[3:]]
    for field in ("papers", "results", "rules"):
        assert [stage for each in plugins() for stage in getattr(each, field)] == order


def test_no_two_sections_claim_one_place_in_the_report():
    places = [place for each in plugins() for place in each.sections]
    assert len(places) == len(set(places))


def test_starting_django_loads_no_plugin():
    code = (
        "import os, sys, django\n"
        "os.environ['DJANGO_SETTINGS_MODULE'] = 'elicitation.config.settings'\n"
        "django.setup()\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "variables.models" in loaded
    assert not {"variables.stage", "bnbuild.stage", "celery"} & set(loaded)
