"""How a network was fitted: the report's sections, the method's sentences and fits.csv."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from scipy.special import expit, logit

from bnbuild.maths.fitting.bias import LEAST_FIGURES, Bias
from bnbuild.maths.fitting.report import Fit
from bnbuild.maths.inference import Engine, TooDenseError, encode, query
from bnbuild.maths.inference.intervals import intervals
from bnbuild.maths.leave_one_out import headlines
from bnbuild.maths.network import FloatArray, Network, Node
from bnbuild.wording import percent_text, state_words
from elicitation.documents.blocks import (
    OURS,
    Block,
    Cell,
    Figure,
    Heading,
    Paragraph,
    Table,
    supplementary,
)
from elicitation.files.output import csv_text
from elicitation.maths.categories import Categories, Role
from elicitation.maths.vocabulary import Vocabulary
from probabilities.maths.questions import describe
from structure.maths.drawing import draw
from variables.maths.definitions import role_titles

COLUMNS = ("variable", "model", "answers", "outliers", "worst_miss", "flags", "weights", "variance")
EXAMPLES = (0.1, 0.5)  # True probabilities, at which the bias is put into figures.
MODEL = (
    "The tables were estimated from one hierarchical likelihood. Each answer was taken as the "
    "true probability, distorted by that person's tendency to answer high or low, to exaggerate or "
    "hedge, and by heavy-tailed noise, occasional slips and rounding. An answer of 0 or 100 with "
    "no finer figure was taken as within 1 in 1,000 of that end. "
    "People's traits were neither shown nor stored. Each table is a "
    "noisy-OR, logistic or truncated-normal model plus Gaussian-process departures from it. Unless "
    "the team set the model, these were averaged by marginal likelihood, with weights shared "
    "across the study. The protocol's outlier rule came first, with a spread never less than the "
    "study's noise leads one to expect. Intervals come from the posterior. Delphinet's manual "
    "gives the equations."
)
FIRST_MODEL = (
    "The tables were estimated by Delphinet 0.1.0. After the protocol's outlier rule, each "
    "question's answers were pooled, with one level of noise for the whole panel. Where there were "
    "too few answers for the rule, one far from the rest was discounted. A noisy-OR, logistic or "
    "ranked model was fitted to the pools, and the table departs from it where the panel agreed on "
    "a figure that it could not reach. Nothing allowed for a person's own lean or noise, or for a "
    "bias that the panel shares."
)
UNCORRECTED = (
    "No bias was taken out, so intervals show how far the panel pins a number down, not whether "
    "the panel is right."
)
NOT_ESTIMATED = (
    f"The bias that the panel shares was not estimated. That takes {LEAST_FIGURES} published "
    "figures from the study's own population, on rows that the panel answered."
)

FIGURES = (
    "A published figure with a sample size counts as that many {cases}, beside the panel, whose "
    "members may share an error. Without a size it is all but exact. A prevalence moves a table "
    f"as a whole, and keeps the panel's effects {OURS}."
)
KEPT = (
    "Some tables were kept as they stood, from an earlier version, a file, a rule or data. No "
    f"answer, published figure or correction changed them in this build {OURS}."
)
MOST_ROWS = 8  # A larger table is given one cause at a time.


def fits_csv_text(fits: Iterable[Fit]) -> str:
    return csv_text(COLUMNS, map(_csv_row, fits))


def _csv_row(fit: Fit) -> tuple[str | float, ...]:
    return (
        *(fit.variable, fit.model, fit.answers, fit.outliers, fit.worst_miss),
        " ".join(fit.concerns),
        "; ".join(f"{name} = {weight:.4g}" for name, weight in fit.weights),
        "" if fit.variance is None else fit.variance,
    )


def bias_in_words(bias: Bias | None, is_corrected: bool, words: Vocabulary) -> list[str]:
    if bias is None:
        return [NOT_ESTIMATED, UNCORRECTED]
    return [
        f"The panel's answers were compared with {bias.figures} published figures from the "
        "study's own population.",
        "Where 10 in 100 {} truly have a state other than the normal one, the panel tends to "
        "say {:.0f}. Where 50 do, it says {:.0f}.".format(
            words.cases, *_panel_says(bias.slope, bias.lift)
        ),
        "For each {}, it says {:.0f} and {:.0f}.".format(
            words.one(Role.TARGET), *_panel_says(bias.slope, bias.lift + bias.target_lift)
        ),
        "This bias was taken out of every table, and the intervals include the doubt about it."
        if is_corrected
        else UNCORRECTED,
    ]


def bias_in_figures(bias: Bias, words: Vocabulary) -> str:
    return (
        f"In log-odds, the panel's figure was {bias.slope:.2f} times the truth, with a lift of "
        f"{bias.lift:.2f} away from the normal state, and a further {bias.target_lift:.2f} for "
        f"each {words.one(Role.TARGET)}. These estimates are shrunk towards no bias."
    )


def _panel_says(slope: float, lift: float) -> list[float]:
    return [100 * float(expit(slope * logit(truth) + lift)) for truth in EXAMPLES]


def estimation(
    bias: Bias | None, is_corrected: bool, noise: float | None, words: Vocabulary
) -> Iterator[Block]:
    """`noise` is None for a version that 0.1.0 built."""
    yield Heading("How the tables were estimated", 2)
    if noise is None:
        yield Paragraph(f"{FIRST_MODEL} {UNCORRECTED}")
        return
    yield Paragraph(f"{MODEL} A typical answer's standard deviation was {noise:.2f} in log-odds.")
    yield Paragraph(" ".join(bias_in_words(bias, is_corrected, words)))
    if bias:
        yield Paragraph(bias_in_figures(bias, words))


def fits(fitted: Sequence[Fit], smallest_group: int) -> Iterator[Block]:
    dropped, given = sum(fit.outliers for fit in fitted), sum(fit.answers for fit in fitted)
    counts = [fit.screened for fit in fitted if fit.screened is not None]
    screened = f" Questions with enough answers for the outlier rule: {sum(counts)}." * bool(counts)
    yield Heading("Fits")
    yield Paragraph(
        f"Tables fitted to the panel's answers: {len(fitted)}, of which "
        f"{sum(bool(fit.concerns) for fit in fitted)} were flagged for checking. Answers dropped "
        f"or discounted as outliers: {dropped} of {given}. All stay on record.{screened}"
    )
    yield from supplementary(_each_fit(fitted, smallest_group))


def _each_fit(fitted: Sequence[Fit], smallest_group: int) -> Iterator[Block]:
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
    rows = [(describe(question), count) for fit in fitted for question, count in fit.dropped]
    yield Table("Outliers by question.", ["Question", "Outliers"], rows)


def _row(fit: Fit, smallest_group: int) -> Sequence[Cell]:
    gaps = (
        round(points, 1) if points is not None and fit.answers >= smallest_group else None
        for points in (fit.worst_miss, fit.disagreement)
    )
    return (fit.variable, fit.model, fit.answers, fit.outliers, *gaps)


def network(
    built: Network,
    draws: Mapping[str, FloatArray],
    categories: Categories,
    origin: str,
    caption: str = "The network.",
) -> Iterator[Block]:
    yield Heading("The network")
    yield Paragraph(f"{origin} Variables: {len(built.nodes)}. Links: {len(built.links)}.")
    nodes = [(node.name, node.category) for node in built.nodes]
    drawn = draw(nodes, built.links, headings=role_titles(categories), positions=built.positions)
    yield Figure(caption, drawn)
    try:
        chances, main = query(Engine(built), {}), _main_probabilities(built, draws)
    except TooDenseError:
        yield Paragraph("The network is too dense for its probabilities to be worked out here.")
        return
    yield main
    yield Table(
        "Each variable's probabilities before any finding.",
        ["Variable", "Causes", "State", "Probability (%)"],
        [
            (
                node.name,
                "" if n else "; ".join(node.parents),
                state_words(node, state),
                100 * chance,
            )
            for node in built.nodes
            for n, (state, chance) in enumerate(chances[node.name].items())
        ],
        supplementary=True,
    )
    yield Table(
        f"The probability tables. One of over {MOST_ROWS} rows is given with every cause in its "
        "normal state, then with one changed at a time. The network's files hold every row.",
        ["Variable", "Causes that are not in their normal state", "Probabilities (%)"],
        [row for node in built.nodes if node.parents for row in _table_rows(built, node)],
        supplementary=True,
    )


def _main_probabilities(built: Network, draws: Mapping[str, FloatArray]) -> Table:
    main = headlines(built)
    names = list(dict.fromkeys(name for name, _ in main)) if draws else []
    ends = intervals(Engine(built), encode(built, [{}]), names, draws)

    def interval(name: str, state: str) -> list[float]:
        return list(100 * ends[name][0, built[name].states.index(state)]) if ends else []

    return Table(
        f"The main probabilities, before any finding{', with 90% intervals' * bool(ends)}.",
        ["Variable", "State", "Probability (%)", *["From", "To"] * bool(ends)],
        [
            (name, state_words(built[name], state), share, *interval(name, state))
            for (name, state), share in main.items()
        ],
    )


def _table_rows(built: Network, node: Node) -> Iterator[Sequence[Cell]]:
    causes = [built[name] for name in node.parents]
    normal = tuple(cause.normal for cause in causes)
    rows: list[tuple[int, ...]]
    if node.table.size <= MOST_ROWS * len(node.states):
        rows = list(product(*(range(len(cause.states)) for cause in causes)))
    else:
        rows = [
            (*normal[:place], state, *normal[place + 1 :])
            for place, cause in enumerate(causes)
            for state in range(len(cause.states))
        ]
    for row in dict.fromkeys([normal, *rows]):
        given = (
            f"{c.name}: {c.states[s]}" for c, s in zip(causes, row, strict=True) if s != c.normal
        )
        shares = zip(node.states, node.table[row].tolist(), strict=True)
        figures = (f"{state_words(node, state)}: {percent_text(100 * p)}" for state, p in shares)
        yield node.name, "; ".join(given) or "None", "; ".join(figures)


def shares_text(node: Node, shares: Sequence[float], states: Iterable[int]) -> str:
    return ", ".join(
        f"{state_words(node, node.states[s])} {percent_text(100 * shares[s])}%" for s in states
    )


def literature(rows: Sequence[Sequence[Cell]]) -> Table:
    return Table(
        "Published figures, beside what the network implies before they are used and after.",
        ["Figure", "Source", "Before", "After", "Conflict"],
        rows,
    )
