"""A network and its fits in a report, whether of a study or of a folder."""

from collections.abc import Iterator, Sequence

from bnbuild.files import method
from bnbuild.maths.fitting.bias import Bias
from bnbuild.maths.fitting.report import Fit
from bnbuild.maths.inference import Engine, TooDenseError, query
from bnbuild.maths.network import Network
from elicitation.documents.blocks import Block, Cell, Figure, Heading, Paragraph, Table
from probabilities.maths.questions import describe
from structure.maths.drawing import draw


def estimation(bias: Bias | None, is_corrected: bool, noise: float | None) -> Iterator[Block]:
    """`noise` is None for a version that 0.1.0 built."""
    yield Heading("How the tables were estimated")
    if noise is None:
        yield Paragraph(f"{method.FIRST_MODEL} {method.UNCORRECTED}")
        return
    yield Paragraph(
        f"{method.MODEL} A typical answer's standard deviation was {noise:.2f} in log-odds."
    )
    yield Paragraph(" ".join(method.bias_in_words(bias, is_corrected)))
    if bias:
        yield Paragraph(method.bias_in_figures(bias))


def fits(fitted: Sequence[Fit], smallest_group: int) -> Iterator[Block]:
    yield Heading("Fits")
    yield Paragraph(
        "The worst miss is the largest gap, in points out of 100, between the model and the panel "
        "in a row that was answered. Disagreement is how far an answer usually lies from its "
        "question's pool. Both are withheld where too few answered."
    )
    yield Table(
        "How each variable's table was fitted.",
        ["Variable", "Model", "Answers", "Outliers", "Worst miss", "Disagreement"],
        [_row(fit, smallest_group) for fit in fitted],
    )
    concerns = [(fit.variable, text) for fit in fitted for text in fit.concerns]
    yield Table("What the fits flagged.", ["Variable", "Flag"], concerns)
    yield Heading("Outliers")
    dropped, given = sum(fit.outliers for fit in fitted), sum(fit.answers for fit in fitted)
    yield Paragraph(f"Answers dropped or discounted: {dropped} of {given}. All stay on record.")
    if counts := [fit.screened for fit in fitted if fit.screened is not None]:
        yield Paragraph(f"Questions with enough answers for the outlier rule: {sum(counts)}.")
    rows = [(describe(question), count) for fit in fitted for question, count in fit.dropped]
    yield Table("Outliers by question.", ["Question", "Outliers"], rows)


def _row(fit: Fit, smallest_group: int) -> Sequence[Cell]:
    gaps = (
        round(points, 1) if points is not None and fit.answers >= smallest_group else None
        for points in (fit.worst_miss, fit.disagreement)
    )
    return (fit.variable, fit.model, fit.answers, fit.outliers, *gaps)


def network(built: Network, origin: str, caption: str = "The network.") -> Iterator[Block]:
    yield Heading("The network")
    yield Paragraph(f"{origin} Variables: {len(built.nodes)}. Links: {len(built.links)}.")
    yield Figure(caption, draw([(n.name, n.category) for n in built.nodes], built.links))
    try:
        chances = query(Engine(built), {})
    except TooDenseError:
        yield Paragraph("The network is too dense for its probabilities to be worked out here.")
        return
    yield Table(
        "Each variable's probabilities before any finding.",
        ["Variable", "Causes", "State", "Probability (%)"],
        [
            (node.name, "" if place else "; ".join(node.parents), state, 100 * chance)
            for node in built.nodes
            for place, (state, chance) in enumerate(chances[node.name].items())
        ],
    )
