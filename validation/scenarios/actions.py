"""The team's actions on scenarios. A round that has opened holds its own copy of each."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion, current_network
from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.maths.names import name_key
from elicitation.models import Study, User
from elicitation.rounds.actions.setting_aside import keeping_answers
from validation.models import Scenario
from validation.scenarios.queries.findings import resolve, to_stored
from validation.stored import HAS_SCENARIOS, ValidationContext

MAX_SCENARIOS, MAX_TITLE, MAX_VIGNETTE = 50, 200, 3000


def network_to_validate(study: Study) -> NetworkVersion:
    if version := current_network(study):
        return version
    raise InputError(_("Build the network first: scenarios are made of its findings."))


@transaction.atomic
def add_scenario(
    *, study: Study, title: str, vignette: str, findings: Mapping[str, str], by: User
) -> Scenario:
    """`findings` gives a state for each variable, by the current network's names."""
    study.lock()
    if study.scenarios.count() >= MAX_SCENARIOS:
        raise InputError(_("A study holds %(most)s scenarios.") % {"most": MAX_SCENARIOS})
    scenario = Scenario(study=study)
    _write(scenario, title, vignette, findings)
    scenario.save()
    record(study, by, f"Added the scenario “{scenario.title}”")
    return scenario


@transaction.atomic
def change_scenario(
    *,
    scenario: Scenario,
    title: str,
    vignette: str,
    findings: Mapping[str, str],
    by: User,
    reworded: bool = False,
) -> None:
    """`reworded` says that a new vignette describes the same patient."""
    scenario.study.lock()
    scenario.refresh_from_db()
    before = scenario.title, scenario.vignette, scenario.findings
    told, found = _asks(scenario)
    _write(scenario, title, vignette, findings)
    tells, finds = _asks(scenario)
    if finds != found or (tells != told and not reworded):
        scenario.version = _version_for(scenario)
    if (scenario.title, scenario.vignette, scenario.findings) != before:
        scenario.save()
        record(scenario.study, by, f"Changed the scenario “{scenario.title}”")


def change_once_agreed(
    *, scenario: Scenario, set_aside: bool, reworded: bool, by: User, **fields: Any
) -> None:
    """`change_scenario`, which raises `NotAgreedError` before it sets any answer aside."""
    found = resolve(scenario, network_to_validate(scenario.study))[0]
    renames = [(scenario.vignette, fields["vignette"])] if found == fields["findings"] else []
    with keeping_answers(scenario.study, unless=set_aside, renames=[] if reworded else renames):
        change_scenario(scenario=scenario, reworded=reworded, by=by, **fields)


@transaction.atomic
def remove_scenario(*, scenario: Scenario, by: User) -> None:
    scenario.study.lock()
    record(scenario.study, by, f"Removed the scenario “{scenario.title}”")
    scenario.delete()


def _asks(scenario: Scenario) -> tuple[str, set[tuple[str, int]]]:
    """Its title, and what a variable or state is called, make no difference to an answer."""
    return name_key(scenario.vignette), {(each["key"], each["index"]) for each in scenario.findings}


def _version_for(scenario: Scenario) -> int:
    """The latest under which a round asked the same, or else an unused one."""
    rounds = scenario.study.rounds.filter(HAS_SCENARIOS, stage="validation")
    asked = {
        int(each.key.split(".")[1]): (name_key(each.vignette), dict(each.findings))
        for round_ in rounds.defer("snapshot")
        for each in ValidationContext.of(round_).scenarios
        if each.key.startswith(f"{scenario.pk}.")
    }
    now = name_key(scenario.vignette), {f["variable"]: f["state"] for f in scenario.findings}
    return max((n for n, then in asked.items() if then == now), default=max(asked, default=0) + 1)


def _write(scenario: Scenario, title: str, vignette: str, findings: Mapping[str, str]) -> None:
    title, vignette = " ".join(title.split()), "\n".join(vignette.strip().splitlines())
    problems = [
        _("%(field)s: write from 1 to %(most)s characters.") % {"field": field, "most": most}
        for field, text, most in (
            (_("Title"), title, MAX_TITLE),
            (_("Vignette"), vignette, MAX_VIGNETTE),
        )
        if not 0 < len(text) <= most
    ]
    others = scenario.study.scenarios.exclude(pk=scenario.pk).values_list("title", flat=True)
    if title.casefold() in map(str.casefold, others):
        problems.append(_("Title: another scenario is called “%(title)s”.") % {"title": title})
    if problems:
        raise InputError(*problems)
    scenario.findings = to_stored(network_to_validate(scenario.study), findings)
    scenario.title, scenario.vignette = title, vignette
