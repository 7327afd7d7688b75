"""Benchmarks are run by hand, so nothing else would notice that one no longer starts."""

from importlib import import_module
from pathlib import Path

import pytest
from django.urls import resolve, reverse

from benchmarks.sweep.commands import RUNS
from benchmarks.sweep.requests import BODIES
from elicitation.cli import own_commands
from tests.routes import routes

SCRIPTS = sorted(path.stem for path in Path(__file__).parents[1].glob("benchmarks/*.py"))


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_benchmark_imports_as_the_manual_runs_it(name):
    assert import_module(f"benchmarks.{name}").__doc__


def test_the_sweep_runs_every_command():
    assert {name.split()[0] for name in RUNS} == set(own_commands())


def test_the_sweep_has_a_request_for_every_method_of_the_api():
    for route in (route for route in routes() if route.name.startswith("api:")):
        view = resolve(reverse(route.name, args=[1] * len(route.parameters))).func
        methods = {m.lower() for m in view.cls().allowed_methods} - {"get", "head", "options"}
        assert set(BODIES.get(route.name.removeprefix("api:"), ())) == methods, route.name
