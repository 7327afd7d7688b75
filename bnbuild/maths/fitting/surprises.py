"""Effects whose direction a clinician would not expect, and so should look at."""

from collections.abc import Iterator

import numpy as np

from bnbuild.maths.fitting.design import question_of
from bnbuild.maths.fitting.naming import briefly
from bnbuild.maths.network import FloatArray
from probabilities.maths.values import counted_state
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Definition, Kind

NOTICEABLE = 0.4  # In log-odds: odds half as high again, or a third lower.
LEAST_GAP = 0.001  # Under 1 in 1,000, an answer may be only a bound.


def surprises(
    structure: Structure, name: str, table: FloatArray, usual_care: FloatArray | None
) -> Iterator[str]:
    """Each parent is changed alone. `usual_care` is its table, in this treatment's shape."""
    variable = structure[name]
    parents = [structure[parent] for parent in structure.parents(name)]
    is_treatment = variable.category is Category.TREATMENT
    improves = counted_state(variable)
    chance = table[..., improves] if is_treatment else 1 - table[..., variable.normal]
    for axis, parent in enumerate(parents):
        alone = tuple(slice(None) if i == axis else p.normal for i, p in enumerate(parents))
        if not is_treatment:
            yield from _lowered(variable, parent, chance[alone])
        if parent.kind is Kind.RANKED and _turns(_level(variable, table[alone], chance[alone])):
            yield f"As “{parent.name}” rises, “{name}” goes one way and then the other."
    if usual_care is not None:
        usual = usual_care[..., improves]
        if (worse := _below(chance, usual)).any():
            worst = np.unravel_index(np.where(worse, usual - chance, 0).argmax(), worse.shape)
            row = tuple(map(int, worst))
            yield (
                f"Worse than usual care in {worse.sum()} of {worse.size} rows, most for "
                f"{briefly(structure, question_of(structure, name, row))}: "
                f"{_percent(chance[row])} improve, against {_percent(usual[row])}."
            )


def _lowered(variable: Definition, parent: Definition, chance: FloatArray) -> Iterator[str]:
    """Only where being abnormal has one direction, for both of them."""
    if parent.category is Category.TREATMENT or not _one_way(parent) or not _one_way(variable):
        return
    usual = chance[parent.normal]
    for state in np.flatnonzero(_below(chance, np.array(usual))):
        yield (
            f"“{parent.name}: {parent.states[state]}” makes “{variable.name}” less often differ "
            f"from “{variable.states[variable.normal]}”: {_percent(chance[state])}, "
            f"against {_percent(usual)} with “{parent.states[parent.normal]}”."
        )


def _one_way(variable: Definition) -> bool:
    last = len(variable.states) - 1
    return last == 1 or (variable.kind is Kind.RANKED and variable.normal in (0, last))


def _level(variable: Definition, rows: FloatArray, chance: FloatArray) -> FloatArray:
    """On 0–1: a ranked variable's average place on its scale, and any other's chance."""
    k = len(variable.states)
    return rows @ np.linspace(0, 1, k) if variable.kind is Kind.RANKED else chance


def _turns(levels: FloatArray) -> bool:
    lower = _below(levels[:, None], levels[None, :])
    return bool(np.triu(lower).any() and np.tril(lower).any())


def _below(first: FloatArray, second: FloatArray) -> np.ndarray:
    odds_against = first * (1 - second) * np.exp(NOTICEABLE) < second * (1 - first)
    return odds_against & (second - first > LEAST_GAP)


def _percent(probability: float) -> str:
    return f"{100 * probability:.3g}%"
