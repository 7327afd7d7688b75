"""Scenarios drawn from the network, each with a vignette that the team can rewrite."""

from collections.abc import Mapping
from itertools import count as numbers
from textwrap import shorten

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bnbuild.handover import NetworkVersion
from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Study, User
from probabilities.maths.wording import phrase
from validation.explorer.wording import listed
from validation.maths.patients import draw_patients
from validation.models import Scenario
from validation.scenarios import actions
from validation.scenarios.queries.findings import resolve
from validation.scenarios.queries.keys import variable_key
from variables.maths.definitions import Category, Definition


@transaction.atomic
def draw_scenarios(*, study: Study, count: int, seed: int, by: User) -> list[Scenario]:
    """There are fewer than `count` where the network has too few different presentations."""
    study.lock()
    version, written = actions.network_to_validate(study), list(study.scenarios.all())
    if count > (room := actions.MAX_SCENARIOS - len(written)):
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
    titles = (t for n in numbers(1) if (t := _("Patient %s") % n).casefold() not in taken)
    definitions = _definitions(version)
    record(study, by, f"Drew scenarios from version {version.number}, with the seed {seed}")
    return [
        actions.add_scenario(
            study=study,
            title=title,
            vignette=_vignette(study.population, definitions, findings),
            findings=findings,
            by=by,
        )
        for findings, title in zip(patients, titles, strict=False)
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
    sentences = [_("They %s.") % listed(group) for group in groups if group]
    opening = _("Think of %s.") % population.strip().rstrip(".")
    return shorten(" ".join([opening, *sentences]), actions.MAX_VIGNETTE, placeholder="…")
