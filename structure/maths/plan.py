"""The order in which to multiply a network's factors two at a time, and what that will cost.

Variables are numbers here. Each appears in at least two factors, and is summed out when the last
two that hold it meet.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

from opt_einsum.paths import ssa_greedy_optimize

Scope = tuple[int, ...]
Pair = tuple[int, ...]  # Two factors' numbers. Their product takes the next free number.
MEMORY_LIMIT = 768 * 2**20  # For one case.
# Below this many multiplications, looking for a better order takes longer than it saves.
CHEAP = 1_000_000


def elimination_pairs(scopes: Sequence[Scope], sizes: Sequence[int]) -> list[Pair]:
    """Variable elimination by least fill-in, as the pairs of factors to multiply."""
    waiting = {number: set(scope) for number, scope in enumerate(scopes)}
    pairs: list[Pair] = []
    size = sizes.__getitem__

    def multiply(bucket: list[int]) -> int:
        """Smallest first, so that the large factor is touched once."""
        while len(bucket) > 1:
            bucket.sort(key=lambda number: len(waiting[number]), reverse=True)
            a, b = bucket.pop(), bucket[-1]
            if not waiting[a] <= waiting[b]:
                b = min(bucket, key=lambda n: prod(map(size, waiting[a] | waiting[n])))
            bucket.remove(b)
            bucket.append(len(scopes) + len(pairs))
            pairs.append((a, b))
            waiting[bucket[-1]] = waiting.pop(a) | waiting.pop(b)
        return bucket[0]

    for variable, _around in _least_fill_order(scopes, sizes):
        product = multiply([number for number, scope in waiting.items() if variable in scope])
        waiting[product].remove(variable)
    multiply(list(waiting))
    return pairs


def first_clique_over(scopes: Sequence[Scope], sizes: Sequence[int], cells: int) -> list[int]:
    """The variables of a step larger than this, if any. It stops there, which a plan cannot."""
    cliques = (sorted({variable, *around}) for variable, around in _least_fill_order(scopes, sizes))
    return next((each for each in cliques if prod(sizes[v] for v in each) > cells), [])


def _least_fill_order(
    scopes: Sequence[Scope], sizes: Sequence[int]
) -> Iterator[tuple[int, set[int]]]:
    """Each variable in turn, with its neighbours at that point."""
    near: dict[int, set[int]] = {}  # Each variable's neighbours, with itself.
    for scope in scopes:
        for variable in scope:
            near.setdefault(variable, set()).update(scope)

    def cost(variable: int) -> tuple[int, int]:
        around = near[variable]
        fill = sum([len(around - near[other]) for other in around])
        return fill, prod(map(sizes.__getitem__, around))

    costs = {variable: cost(variable) for variable in near}
    while costs:
        variable = min(costs, key=costs.__getitem__)
        fill, _ = costs.pop(variable)
        around = near.pop(variable) - {variable}
        for other in around:
            near[other] = (near[other] | around) - {variable}
        changed = around.union(*(near[other] for other in around)) if fill else around
        costs.update({other: cost(other) for other in changed})
        yield variable, around


class Operand(NamedTuple):
    """How to see a factor as a stack of matrices. The batch axis stays last throughout."""

    factor: int
    axes: tuple[int, ...]  # The transposition that groups its variables.
    shape: tuple[int, ...]  # Its variables' sizes after that.
    stack: tuple[int, int, int]  # The groups' sizes.

    @property
    def inverse_axes(self) -> list[int]:
        return sorted(range(len(self.axes)), key=self.axes.__getitem__)


class ContractionStep(NamedTuple):
    """(shared, left, summed) × (shared, summed, right) gives the next factor."""

    left: Operand
    right: Operand
    variables: Scope  # Those of the result, and then those summed out.
    shape: tuple[int, ...]
    work: int


@dataclass(frozen=True)
class ContractionPlan:
    scopes: tuple[Scope, ...]  # Of the factors that it starts from.
    steps: tuple[ContractionStep, ...]

    @cached_property
    def work(self) -> int:
        return sum(step.work for step in self.steps)

    @property
    def largest_clique(self) -> list[int]:
        """The variables of the largest step."""
        return sorted(max(self.steps, key=lambda step: step.work).variables)

    @cached_property
    def bytes_per_case(self) -> int:
        """An upper bound: every operand kept for the backward pass, and one step's temporaries."""
        kept = sum(prod(step.left.shape) + prod(step.right.shape) for step in self.steps)
        return 8 * (2 * kept + 3 * max((step.work for step in self.steps), default=1))


def make_plan(scopes: Sequence[Scope], sizes: Sequence[int], cases: int = 1) -> ContractionPlan:
    """The cheaper of two greedy orders; neither wins on every network."""
    plan = ContractionPlan(
        tuple(scopes), tuple(_steps(scopes, sizes, elimination_pairs(scopes, sizes)))
    )
    if plan.work * cases < CHEAP:
        return plan
    pairs = ssa_greedy_optimize([frozenset(s) for s in scopes], frozenset(), dict(enumerate(sizes)))
    other = ContractionPlan(tuple(scopes), tuple(_steps(scopes, sizes, pairs)))
    return min(plan, other, key=lambda candidate: candidate.work)


def _steps(
    start: Sequence[Scope], sizes: Sequence[int], pairs: Sequence[Pair]
) -> Iterator[ContractionStep]:
    scopes = list(start)
    holders = Counter(variable for scope in scopes for variable in scope)

    size = sizes.__getitem__

    def operand(factor: int, order: list[int], stack: tuple[int, int, int]) -> Operand:
        axes = (*map(scopes[factor].index, order), len(order))
        return Operand(factor, axes, tuple(map(size, order)), stack)

    for a, b in pairs:
        shared, summed, left = [], [], []
        for variable in scopes[a]:
            if variable not in scopes[b]:
                left.append(variable)
            elif holders[variable] > 2:
                holders[variable] -= 1
                shared.append(variable)
            else:
                summed.append(variable)
        right = [variable for variable in scopes[b] if variable not in scopes[a]]
        stack, rows, inner, columns = [prod(map(size, g)) for g in (shared, left, summed, right)]
        scopes.append((*shared, *left, *right))
        yield ContractionStep(
            operand(a, shared + left + summed, (stack, rows, inner)),
            operand(b, shared + summed + right, (stack, inner, columns)),
            (*scopes[-1], *summed),
            tuple(map(size, scopes[-1])),
            stack * rows * inner * columns,
        )
