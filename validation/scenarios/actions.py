"""Writing, drawing and removing scenarios. A round that has opened holds its own copy of each."""

from collections.abc import Collection, Mapping
from itertools import count as numbers
from textwrap import shorten
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bnbuild.handover import NetworkVersion, current_network
from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.languages import in_language
from elicitation.maths.names import name_key
from elicitation.models import Panellist, Round, Study, User
from elicitation.models.round import State
from elicitation.rounds.actions.lifecycle import draft_round
from elicitation.rounds.actions.setting_aside import keeping_answers
from probabilities.wording import numbered_title, phrase, vignette
from validation.maths.patients import draw_patients
from validation.models import Scenario
from validation.scenarios.queries.findings import resolve, to_stored, variable_key
from validation.stored import HAS_SCENARIOS, Audience, ValidationContext
from variables.maths.definitions import Category, Definition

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
    """The latest version number under which a round asked the same, or else an unused one."""
    rounds = scenario.study.rounds.filter(HAS_SCENARIOS, stage="validation")
    asked = {
        int(each.key.split(".")[1]): (name_key(each.vignette), dict(each.findings))
        for round_ in rounds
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


@transaction.atomic
def draw_scenarios(*, study: Study, count: int, seed: int, by: User) -> list[Scenario]:
    """There are fewer than `count` where the network has too few different presentations."""
    study.lock()
    version, written = network_to_validate(study), list(study.scenarios.all())
    if count > (room := MAX_SCENARIOS - len(written)):
        raise InputError(
            ngettext(
                "The study has room for %(room)s more scenario.",
                "The study has room for %(room)s more scenarios.",
                room,
            )
            % {"room": room}
        )
    patients = draw_patients(
        version.network, count, seed, [resolve(scenario, version)[0] for scenario in written]
    )
    if not patients:
        raise InputError(_("The network has no presentation that is not a scenario already."))
    taken = {scenario.title.casefold() for scenario in written}
    definitions = _definitions(version)
    with in_language(study.language):
        numbered = numbered_title(study.cases)
        vignettes = [_vignette(study.population, definitions, findings) for findings in patients]
    titles = (t for n in numbers(1) if (t := numbered % n).casefold() not in taken)
    record(study, by, f"Drew scenarios from version {version.number}, with the seed {seed}")
    return [
        add_scenario(
            study=study,
            title=title,
            vignette=text,
            findings=findings,
            by=by,
        )
        for findings, text, title in zip(patients, vignettes, titles, strict=False)
    ]


def _definitions(version: NetworkVersion) -> dict[str, Definition]:
    phrases = {row.states_key: tuple(row.phrases) for row in version.study.variables.all()}
    return {
        node.name: Definition(
            node.name,
            Category(node.category or Category.SIGN),
            states=node.states,
            normal=node.normal,
            phrases=phrases.get(variable_key(version, node.name), ()),
        )
        for node in version.network.nodes
    }


def _vignette(
    population: str, definitions: Mapping[str, Definition], findings: Mapping[str, str]
) -> str:
    """History, then what is found, then what is normal. Names set the order, to give no hint."""
    groups: list[list[str]] = [[], [], []]
    for name in sorted(findings):
        variable = definitions[name]
        state = variable.states.index(findings[name])
        group = 2 if state == variable.normal else int(variable.category is not Category.RISK)
        groups[group].append(phrase(variable, state))
    return shorten(vignette(population, groups), MAX_VIGNETTE, placeholder="…")


@transaction.atomic
def prepare_round(
    *, study: Study, validators_only: bool, left_out: Collection[str] = (), by: User
) -> Round:
    """`left_out` names the factors and treatments that nobody is asked about."""
    round_ = draft_round(study=study, stage="validation", by=by)
    if round_.state != State.DRAFT:
        raise InputError(_("Round %(number)s has already opened.") % {"number": round_.number})
    validators = study.panellists.filter(
        role=Panellist.Role.VALIDATOR, standing=Panellist.Standing.ACTIVE
    )
    if validators_only and not validators.exists():
        raise InputError(_("Nobody has been invited as a validator. Invite some first."))
    round_.context = Audience(validators_only, sorted(left_out)).as_json()
    round_.save()
    who = "validators only" if validators_only else "the panel and validators"
    record(study, by, f"Prepared round {round_.number} of validation for {who}")
    return round_
