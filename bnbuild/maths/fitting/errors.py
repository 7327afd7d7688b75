"""A fitted model's doubt about each table, in the form that is stored and drawn from."""

import numpy as np

from bnbuild.maths.fitting.bias import terms
from bnbuild.maths.fitting.design import inherited
from bnbuild.maths.fitting.likelihood import USUAL_NOISE, rounding_variance
from bnbuild.maths.fitting.model import Model
from bnbuild.maths.fitting.scale import contrasts, points_of, shares_of
from bnbuild.maths.fitting.table import TableFit
from bnbuild.maths.network import FloatArray
from bnbuild.maths.uncertainty import TableErrors

MOST_LANDMARKS = 300  # Rows times dimensions. A larger table's other rows are found from these.
MOST_DIRECTIONS = 48
WHOLE_PANEL = ""
# The fit takes the people, the slips and the study's weights as known. This allows for them.
WIDENING = 1.1
UNASKED_SD = 0.25  # No model is exact, however well it fits the rows that were asked.


def table_errors(model: Model) -> dict[str, TableErrors]:
    errors: dict[str, TableErrors] = {}
    for name, table in model.tables.items():
        factor, own, gain = _factorised(table, model)
        to_logs = contrasts(len(table.away) + 1) / 2
        loadings = {name: to_logs @ factor, WHOLE_PANEL: to_logs @ _shared(table, model)}
        if usual := table.usual_care:  # Its errors carry over, but for what the answers mend.
            theirs = errors[usual.name].loadings[usual.name].reshape(*usual.table.shape, -1)
            carried = inherited(table.structure, name, theirs).reshape(len(own), *theirs.shape[-2:])
            mended = np.tensordot(gain, carried[table.design.places(table.rows)], 1)
            loadings[usual.name] = carried - mended
        errors[name] = TableErrors(loadings, own)
    return errors


def _factorised(table: TableFit, model: Model) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Rows by dimensions by directions; each row's further SD in log shares; and how far each row
    moves with the answered ones. This is Nyström's method, which is exact for a small table."""
    every, dimensions, posterior = table.design.every_row(), len(table.away), table.posterior
    spread = np.random.default_rng(0).permutation(len(every))[: MOST_LANDMARKS // dimensions]
    chosen = np.union1d(spread, table.design.places(table.rows))
    # However many people agree, their rounding stays, and one person has nobody to differ from.
    unseen = USUAL_NOISE**2 * (len(model.people.variances) == 1)
    rounding = rounding_variance(shares_of(table.answers.values)) if table.seen.rows else 0.0
    _, cross, gain = table.covariance(every, every[chosen], unseen + rounding)
    cross = cross.reshape(len(every), dimensions, -1)
    sizes, directions = np.linalg.eigh(cross[chosen].reshape(cross.shape[-1], -1))
    real = sizes > 1e-9 * sizes[-1]
    whole = cross @ (directions[:, real] / np.sqrt(sizes[real]))
    factor, rest = whole[..., -MOST_DIRECTIONS:], whole[..., :-MOST_DIRECTIONS]
    variances = np.full(len(every), posterior.departure_variance / 4)
    variances[chosen] = 0
    variances += UNASKED_SD**2
    variances[table.design.places(table.rows)] = 0
    variances += (rest**2).sum(axis=(1, 2)) / dimensions
    return WIDENING * factor, WIDENING * np.sqrt(variances / 2), gain


def _shared(table: TableFit, model: Model) -> FloatArray:
    """The panel is a sample of people, so its mean slope and lean are in doubt, as is any bias."""
    people = model.people
    covariance = np.diag([*people.trait_variances / max(len(people.variances), 1), 1e-12])
    if model.bias and model.is_corrected:
        covariance = model.bias.covariance / model.bias.bias.slope**2
    points = points_of(table.table.reshape(-1, table.table.shape[-1]))
    loadings = terms(points, table.away, table.is_target) @ np.linalg.cholesky(covariance)
    loadings[table.design.places(list(table.published))] = 0
    return loadings
