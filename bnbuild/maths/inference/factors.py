"""A network's tables as factors, and the contraction of factors.

Every array has a last axis for the batch, of length 1 where all cases share it. The forward pass
gives the probability of the findings. The backward pass gives its derivative by any factor, and
a variable's marginal is its indicator times that derivative (Darwiche's differential approach).
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from inspect import unwrap

import numpy as np
from numpy.typing import NDArray

from bnbuild.maths.network import FloatArray
from structure.maths.plan import ContractionPlan, Operand

Multiply = Callable[[FloatArray, FloatArray], FloatArray]

# From this size BLAS repays the copying that brings the batch axis to the front.
LARGE_MATRIX = 8
SMALL_STEP = 512  # Up to this many multiplications, arranging matrices takes longer than they do.
UNOBSERVED = -1

# NumPy's wrapper, which looks for other libraries' arrays, takes a quarter of a small step's time.
einsum: Callable[..., FloatArray] = unwrap(np.einsum)


def multiply(a: FloatArray, b: FloatArray) -> FloatArray:
    """(s, l, k, batch) × (s, k, r, batch) → (s, l, r, batch)."""
    stack, left, summed, _ = a.shape
    right = b.shape[2]
    if summed == 1:
        return a * b
    if a.shape[3] == 1:
        return (a[..., 0] @ b.reshape(stack, summed, -1)).reshape(stack, left, right, -1)
    if b.shape[3] == 1:
        return b.transpose(0, 3, 2, 1) @ a
    if min(left, summed, right) >= LARGE_MATRIX:
        first, second = (np.ascontiguousarray(x.transpose(3, 0, 1, 2)) for x in (a, b))
        return (first @ second).transpose(1, 2, 3, 0)
    return einsum("slkb,skrb->slrb", a, b)


def multiply_logs(a: FloatArray, b: FloatArray) -> FloatArray:
    """The same on logarithms: slower, but no number is too small for it."""
    return np.logaddexp.reduce(a[:, :, :, None] + b[:, None], axis=2)


def contract(
    plan: ContractionPlan, factors: Sequence[FloatArray], wanted: Collection[int], *, logs: bool
) -> tuple[FloatArray, dict[int, FloatArray]]:
    """The sum of the factors' product for each case, and its derivative by each wanted factor."""
    times: Multiply = multiply_logs if logs else multiply
    values: dict[int, FloatArray] = dict(enumerate(factors))
    needed = set(wanted)
    trail = []
    for number, step in enumerate(plan.steps, len(factors)):
        a, b = values.pop(step.left), values.pop(step.right)
        if is_small := not logs and step.work * (a.shape[-1] + b.shape[-1]) <= 2 * SMALL_STEP:
            left, right, result = step.labels
            values[number] = a * b if left == result == right else einsum(a, left, b, right, result)
        else:
            a, b = map(_stacked, (a, b), step.operands)
            values[number] = times(a, b).reshape(*step.shape, -1)
        if step.left in needed or step.right in needed:
            needed.add(number)
            trail.append((number, step, is_small, a, b))

    ((root, total),) = values.items()
    slopes = {root: np.full(1, 0.0 if logs else 1.0)}
    while trail:
        number, step, is_small, a, b = trail.pop()
        slope = slopes.pop(number)
        if is_small:
            left, right, result = step.labels
            if step.left in needed:
                slopes[step.left] = einsum(slope, result, b, right, left)
            if step.right in needed:
                slopes[step.right] = einsum(a, left, slope, result, right)
            continue
        slope = slope.reshape(*a.shape[:2], b.shape[2], -1)
        if step.left in needed:
            slopes[step.left] = _unstacked(times(slope, b.swapaxes(1, 2)), step.operands[0])
        if step.right in needed:
            slopes[step.right] = _unstacked(times(a.swapaxes(1, 2), slope), step.operands[1])
    return total, slopes


def _stacked(values: FloatArray, operand: Operand) -> FloatArray:
    return values.transpose(operand.axes).reshape(*operand.stack, -1)


def _unstacked(values: FloatArray, operand: Operand) -> FloatArray:
    return values.reshape(*operand.shape, -1).transpose(operand.inverse_axes)


# A row per case and a column per variable, in the network's order, holding a state's index.
Findings = NDArray[np.int32]


def indicator(size: int, column: Findings) -> FloatArray:
    """1 for each state that a case's finding leaves open."""
    return ((column == np.arange(size)[:, None]) | (column == UNOBSERVED)).astype(float)


@dataclass(slots=True)
class SlicedTable:
    """A table, seen only at the states that each case gives to some of its variables."""

    variable: int
    axes: Sequence[int]  # The transposition that puts those variables just before the batch.
    by: list[int]

    def of_one(self, tables: FloatArray, case: list[int]) -> FloatArray:
        """`tables` has a last axis of draws."""
        if not self.by:
            return tables
        return tables.transpose(self.axes)[..., *map(case.__getitem__, self.by), :]  # type: ignore[arg-type]

    def of_many(self, table: FloatArray, columns: Findings) -> FloatArray:
        """`table` is a batch of one."""
        if not self.by:
            return table
        table = table.transpose(self.axes)
        cells = np.ravel_multi_index(tuple(columns[self.by]), table.shape[-len(self.by) - 1 : -1])
        return table.reshape(*table.shape[: -len(self.by) - 1], -1).take(cells, axis=-1)

    def put(
        self, whole: FloatArray, rows: NDArray[np.intp], columns: Findings, values: FloatArray
    ) -> None:
        """Write the `values` of each of these cases into the cells of `whole` that it sees."""
        whole.transpose(self.axes)[..., *columns[self.by], rows] = values

    def add(self, whole: FloatArray, columns: Findings, values: FloatArray) -> None:
        """Total the cases' `values` into the cells that they see. `whole` is a batch of one."""
        cells = whole.transpose(self.axes)[..., 0]
        if self.by:
            np.add.at(cells, (..., *columns[self.by]), values)  # type: ignore[arg-type]
        else:
            cells += values.sum(axis=-1)
