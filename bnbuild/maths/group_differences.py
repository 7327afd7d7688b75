"""Whether a panel's groups give different probabilities. People are the unit of the test."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from bnbuild.maths.fitting.likelihood import USUAL_NOISE
from bnbuild.maths.fitting.model import Model, fit
from bnbuild.maths.fitting.observations import gather
from bnbuild.maths.network import FloatArray
from elicitation.maths.groups import split_by_group
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import RowAnswer
from structure.maths.graph import Structure
from variables.maths.definitions import Category

PASSES = 3
ALPHA = 0.05  # The chance of any flag in a study whose groups are alike.
ON_ROLES = 0.8  # The share of that spent on whole roles. Single variables have the rest.
SLOPE_SD = 0.25  # Of the prior on how much a person exaggerates or hedges.


@dataclass(frozen=True)
class Comparison:
    """Of the odds of states that are not normal, over one role's variables or on one variable."""

    role: str  # A `Category`.
    variable: str | None
    people: dict[str, int]  # By group.
    odds_ratios: dict[str, float]  # Each group's against the mean of the groups.
    p: float
    differs: bool


@dataclass(frozen=True)
class _Departure:
    """One answer against what all the others predict, in log-odds away from the normal state."""

    role: Category
    variable: str
    predicted: float
    gap: float
    weight: float


def leans(
    structure: Structure, answers: Sequence[RowAnswer], settings: MethodSettings
) -> dict[tuple[Category, str | None], dict[str, float]]:
    """By role, and by variable: how far above the rest of the panel each person's log-odds lie.

    Someone who exaggerates is low on every rare event, so each person's slope is taken out first.
    """
    found: dict[tuple[Category, str | None], dict[str, float]] = defaultdict(dict)
    model = fit(structure, answers, settings, passes=PASSES)
    for person, own in _departures(model, gather(structure, answers, settings).labels).items():
        slope, by_scope = _slope(own), defaultdict(list)
        for each in own:
            for scope in (each.role, None), (each.role, each.variable):
                by_scope[scope].append((each.gap - slope * each.predicted, each.weight))
        for scope, gaps in by_scope.items():
            values, weights = zip(*gaps, strict=True)
            found[scope][person] = float(np.average(values, weights=weights))
    return found


def _departures(model: Model, labels: Sequence[str]) -> dict[str, list[_Departure]]:
    found = defaultdict(list)
    to_mean = 1 - 1 / max(len(labels), 1)  # A gap from the others exceeds that from everyone.
    for name, table in model.tables.items():
        if not table.seen.rows:
            continue
        answers, along = table.answers, table.away / (table.away @ table.away)
        predicted, variance = answers.predictions()
        weights = (answers.meant + 1e-6) / (USUAL_NOISE**2 * answers.ratio + variance)
        gaps = to_mean * (answers.stated - predicted) @ along
        figures = zip(predicted @ along, gaps, weights, strict=True)
        for person, figure in zip(table.seen.person, figures, strict=True):
            found[labels[person]].append(_Departure(table.variable.category, name, *figure))
    return found


def _slope(own: Sequence[_Departure]) -> float:
    """A ridge regression of the gaps on the predictions, with a level for each role."""
    levels = [[each.role is role for role in Category] for each in own]
    design = np.column_stack([[each.predicted for each in own], levels])
    weighted = design.T * [each.weight for each in own]
    prior = np.diag([SLOPE_SD**-2, *[1e-6] * len(Category)])
    return float(np.linalg.solve(weighted @ design + prior, weighted @ [e.gap for e in own])[0])


def compare_groups(
    structure: Structure, answers: Sequence[RowAnswer], settings: MethodSettings
) -> list[Comparison]:
    """One-way analysis of variance on people's leans, with Bonferroni's bound. Flags come first.

    Discussed answers are left out, as they are not independent.
    """
    answers = [answer for answer in answers if not answer.discussed]
    group_of = {answer.panellist: answer.group for answer in answers}
    scopes = {
        scope: groups
        for scope, own in leans(structure, answers, settings).items()
        if len(groups := split_by_group((group_of[who], lean) for who, lean in own.items())) > 1
    }
    roles, found = sum(variable is None for _, variable in scopes), []
    for (role, variable), groups in scopes.items():
        p = _anova([np.array(own) for own in groups.values()])
        share = (1 - ON_ROLES) / (len(scopes) - roles) if variable else ON_ROLES / max(roles, 1)
        means = {name: float(np.mean(own)) for name, own in groups.items()}
        middle = np.mean(list(means.values()))
        ratios = {name: float(np.exp(mean - middle)) for name, mean in means.items()}
        people = {name: len(own) for name, own in groups.items()}
        found.append(Comparison(role.value, variable, people, ratios, p, p < ALPHA * share))
    return sorted(found, key=lambda each: (not each.differs, each.p, each.variable or each.role))


def _anova(groups: Sequence[FloatArray]) -> float:
    """People who agree to the last figure still differ by their rounding, hence the floor."""
    everyone = np.concatenate(groups)
    freedom = len(groups) - 1, len(everyone) - len(groups)
    between = sum(len(own) * (own.mean() - everyone.mean()) ** 2 for own in groups) / freedom[0]
    within = sum(len(own) * own.var() for own in groups) / max(freedom[1], 1)
    return float(fdtrc(freedom[0], max(freedom[1], 1), between / max(within, 0.05**2)))
