"""The order in which to multiply a network's factors two at a time, and what that will cost.

Variables are numbers here. Each appears in at least two factors, and is summed out when the last
two that hold it meet.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import chain, combinations
from math import prod
from typing import Any, NamedTuple

Scope = tuple[int, ...]
Pair = tuple[int, ...]  # Two factors' numbers. Their product takes the next free number.
MEMORY_LIMIT = 768 * 2**20  # For one case.
# Below this many multiplications a step, looking for a better order takes longer than it saves.
CHEAP = 10_000


def elimination_pairs(scopes: Sequence[Scope], sizes: Sequence[int]) -> list[Pair]:
    """Variable elimination by least fill-in, as the pairs of factors to multiply."""
    order = [variable for variable, _around in _least_fill_order(scopes, sizes)]
    turn = {variable: index for index, variable in enumerate(order)}.__getitem__
    sizes = [sizes[variable] for variable in order]
    held = [{*map(turn, scope)} for scope in scopes]  # From here on, a variable is its turn.
    buckets: list[list[int]] = [[] for _ in range(len(order) + 1)]  # The last is for constants.
    for number, scope in enumerate(held):
        buckets[min(scope) if scope else -1].append(number)
    *buckets, constants = buckets

    pairs: list[Pair] = []
    for variable, bucket in enumerate(buckets):
        while len(bucket) > 1:  # Smallest first, so that the large factor is touched once.
            if len(bucket) > 2:
                bucket.sort(key=lambda number: len(held[number]), reverse=True)
            a, b = bucket.pop(), bucket[-1]
            if len(bucket) > 1 and not held[a] <= held[b]:
                b = min(bucket, key=lambda n: prod(map(sizes.__getitem__, held[a] | held[n])))
            bucket.remove(b)
            bucket.append(len(held))
            pairs.append((a, b))
            held.append(held[a] | held[b])
        rest = held[bucket[0]]
        rest.remove(variable)
        (buckets[min(rest)] if rest else constants).append(bucket[0])
    product, *others = constants
    for other in others:
        pairs.append((product, other))
        product = len(scopes) + len(pairs) - 1
    return pairs


def first_clique_over(scopes: Sequence[Scope], sizes: Sequence[int], cells: int) -> list[int]:
    """The variables of a step larger than this, if any. It stops there, which a plan cannot."""
    cliques = (sorted({variable, *around}) for variable, around in _least_fill_order(scopes, sizes))
    return next((each for each in cliques if prod(sizes[v] for v in each) > cells), [])


def _least_fill_order(
    scopes: Sequence[Scope], sizes: Sequence[int]
) -> Iterator[tuple[int, set[int]]]:
    """Each variable in turn, with its neighbours at that point. The smaller step wins a tie."""
    near: dict[int, set[int]] = {variable: set() for variable in chain(*scopes)}
    for scope in scopes:
        for variable in scope:
            near[variable].update(scope)
    queue = []
    costs: dict[int, list[int]] = {}  # Unlinked pairs of neighbours; cells; order of appearance.
    for variable, around in near.items():
        unlinked = sum([len(around - near[other]) for other in around]) if len(around) > 2 else 0
        costs[variable] = [unlinked // 2, prod(map(sizes.__getitem__, around)), len(costs)]
        queue.append((*costs[variable], variable))
    heapify(queue)

    while near:
        fill, cells, _, variable = heappop(queue)
        if variable not in near or costs[variable][:2] != [fill, cells]:
            continue  # A later entry has its present cost.
        around = near.pop(variable)
        around.remove(variable)
        changed = {*around}
        for a, b in combinations(around, 2) if fill else ():
            if a not in near[b]:
                common = near[a] & near[b]
                changed |= common
                for other in common:
                    costs[other][0] -= 1
                for one, other in (a, b), (b, a):
                    costs[one][0] += len(near[one]) - len(common) - 1
                    costs[one][1] *= sizes[other]
                    near[one].add(other)
        for other in around:
            near[other].remove(variable)
            cost = costs[other]
            cost[0] -= len(near[other]) - len(around)
            cost[1] //= sizes[variable]
        changed.discard(variable)
        for other in changed:
            heappush(queue, (*costs[other], other))
        yield variable, around


class Operand(NamedTuple):
    """How to see a factor as a stack of matrices. The batch axis stays last throughout."""

    axes: tuple[int, ...]  # The transposition that groups its variables.
    inverse_axes: tuple[int, ...]
    shape: tuple[int, ...]  # Its variables' sizes after that.
    stack: tuple[int, int, int]  # The groups' sizes.


@dataclass
class ContractionStep:
    """The product of two factors, which is the next factor."""

    left: int
    right: int
    variables: Scope  # The result's (shared, the left's, the right's), and then those summed out.
    sizes: tuple[int, ...]  # Of those variables.
    shape: tuple[int, ...]
    work: int
    labels: tuple[list[Any], ...]  # Of the left, the right and the result, as `einsum` takes them.

    @cached_property
    def operands(self) -> tuple[Operand, Operand]:
        """As (shared, left, summed) × (shared, summed, right)."""
        first, second, result = (labels[:-1] for labels in self.labels)
        shared = [axis for axis in result if axis in first and axis in second]
        left = [axis for axis in result if axis not in second]
        right = [axis for axis in result if axis not in first]
        summed = [*range(len(result), len(self.variables))]

        def operand(own: list[int], *groups: list[int]) -> Operand:
            order = [*chain(*groups)]
            a, b, c = (prod(map(self.sizes.__getitem__, group)) for group in groups)
            return Operand(
                (*map(own.index, order), len(own)),
                (*map(order.index, own), len(own)),
                (*map(self.sizes.__getitem__, order),),
                (a, b, c),
            )

        return operand(first, shared, left, summed), operand(second, shared, summed, right)


@dataclass(frozen=True)
class ContractionPlan:
    scopes: tuple[Scope, ...]  # Of the factors that it starts from.
    steps: tuple[ContractionStep, ...]
    cells: int  # Of the factors that are multiplied, the products among them.

    @cached_property
    def work(self) -> int:
        return sum([step.work for step in self.steps])

    @property
    def largest_clique(self) -> list[int]:
        """The variables of the largest step."""
        return sorted(max(self.steps, key=lambda step: step.work).variables)

    @cached_property
    def bytes_per_case(self) -> int:
        """An upper bound: every operand kept for the backward pass, and one step's temporaries."""
        return 8 * (2 * self.cells + 3 * max([step.work for step in self.steps], default=1))


def make_plan(scopes: Sequence[Scope], sizes: Sequence[int], cases: int = 1) -> ContractionPlan:
    """The cheaper of two greedy orders; neither wins on every network."""
    plan = _plan_of(elimination_pairs(scopes, sizes), scopes, sizes)
    if plan.work * cases <= CHEAP * len(plan.steps):
        return plan
    from opt_einsum.paths import ssa_greedy_optimize

    pairs = ssa_greedy_optimize([frozenset(s) for s in scopes], frozenset(), dict(enumerate(sizes)))
    return min(plan, _plan_of(pairs, scopes, sizes), key=lambda candidate: candidate.work)


def _plan_of(
    pairs: Sequence[Pair], start: Sequence[Scope], sizes: Sequence[int]
) -> ContractionPlan:
    scopes, steps = list(start), []
    holders = dict(Counter(chain(*scopes)))
    size = sizes.__getitem__
    cells = sum([prod(map(size, scope)) for scope in scopes])
    for a, b in pairs:
        shared, summed, left, right = [], [], [], [*scopes[b]]
        for variable in scopes[a]:
            if variable not in right:
                left.append(variable)
                continue
            right.remove(variable)
            holders[variable] -= 1
            if holders[variable] > 1:
                shared.append(variable)
            else:
                summed.append(variable)
        scope = (*shared, *left, *right)
        variables = (*scope, *summed)
        own, axis = (*map(size, variables),), variables.index
        shape = own[: len(scope)]
        labels = (
            [*map(axis, scopes[a]), ...],
            [*map(axis, scopes[b]), ...],
            [*range(len(scope)), ...],
        )
        steps.append(ContractionStep(a, b, variables, own, shape, prod(own), labels))
        scopes.append(scope)
        cells += prod(shape)
    return ContractionPlan(tuple(start), tuple(steps), cells - 1)
