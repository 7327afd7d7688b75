"""Stage 2: how strong the panel holds each link to be. Variables are names or keys."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any, Final, Literal, NamedTuple

from elicitation.maths.settings import MethodSettings
from elicitation.maths.summaries import by_round, exact, has_quorum, largest_turnout, median_and_ipr
from structure.maths.cycles import Heirs, on_cycles
from structure.maths.graph import Link

SCORES = range(4)
REVERSED: Final = "reversed"  # "It runs the other way", which counts as 0.
Score = int | Literal["reversed"]
ANSWERS: tuple[Score, ...] = (*SCORES, REVERSED)


class CellStatus(StrEnum):
    FIXED = "fixed"
    OPEN = "open"
    CYCLE = "cycle"  # It would be kept, but is the weakest link of a cycle.


@dataclass(frozen=True)
class LinkRating:
    panellist: str
    link: Link
    score: Score | None  # None means that no score was given, which differs from 0.
    round: int = 1
    outside_expertise: bool = False  # Such a person is no absentee: their earlier score lapses.


@dataclass(frozen=True)
class CellConsensus:
    """The figures are None where nobody gave a score, or where only the verdict is known."""

    link: Link
    counts: tuple[int, ...] = (0, 0, 0, 0)  # How many gave 0, 1, 2 and 3.
    median: Fraction | None = None
    ipr: Fraction | None = None
    mean: Fraction | None = None
    score: Fraction | None = None
    status: CellStatus = CellStatus.OPEN
    kept: bool = False
    hidden: bool = False  # Its figures could point at someone, so only its verdict may be shown.
    # In place of a hidden score: its rank among the kept links into its effect, from 1.
    place: int | None = None
    reversals: int = 0  # How many of the 0s said that it runs the other way.
    proposes_opposite: bool = False  # Over a quarter said so, in this round or an earlier one.

    @property
    def n(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True)
class RatingRound:
    ratings: Sequence[LinkRating]
    settings: MethodSettings
    panel_size: int
    # A few absentees' scores were not carried into the workshops of version 0.1.
    fewest_carried: int = 0
    relabelled: bool = False  # By an export, which has already carried absentees' scores.
    smallest_group: int = 0  # Figures that tell of fewer people than this are hidden.
    saw_own_counts: bool = False  # As a room does, when a vote is revealed.
    hidden: Collection[Link] = ()  # The room's votes whose counts were hidden.
    verdicts: Sequence[CellConsensus] = ()  # How hidden cells stood after the round.
    heirs: Heirs = field(default_factory=dict)


class Scores:
    def __init__(self, by_panellist: dict[str, Score]) -> None:
        self._by_panellist, given = by_panellist, list(by_panellist.values())
        self._counts = [given.count(answer) for answer in ANSWERS]

    def counts(self, without: str | None) -> list[int]:
        """In the order of `ANSWERS`."""
        counts = self._counts.copy()
        if without is not None and without in self._by_panellist:
            counts[ANSWERS.index(self._by_panellist[without])] -= 1
        return counts


class Heard(NamedTuple):
    """Of one link in one round."""

    raters: set[str]  # With those who gave no score.
    fresh: Scores
    latest: Scores  # With the earlier scores of absentees.


HeardRound = tuple[RatingRound, dict[Link, Heard]]


def rating_rounds(ratings: Iterable[LinkRating], settings: MethodSettings) -> list[RatingRound]:
    """The rounds of a study folder, where only the rows say who took part."""
    rounds = by_round(ratings)
    panel_size = largest_turnout(rounds)
    return [RatingRound(rated, settings, panel_size) for rated in rounds]


def summarise_cells(rounds: Iterable[RatingRound]) -> dict[Link, CellConsensus]:
    """Each cell's latest result. Give the earliest round first."""
    return summarise_heard(heard_by_round(rounds))


def summarise_heard(
    rounds: Iterable[HeardRound], without: str | None = None
) -> dict[Link, CellConsensus]:
    """As if the panellist `without` had given no score."""
    results: dict[Link, CellConsensus] = {}
    for round_, heard in rounds:
        in_doubt = on_cycles([link for link, cell in results.items() if cell.kept], round_.heirs)
        for link, counts, hidden in counts_in(round_, heard, without):
            earlier = results.get(link)
            if earlier and earlier.status is not CellStatus.OPEN and link not in in_doubt:
                continue
            later = judge_cell(link, counts, round_.settings, round_.panel_size)
            if not replaces(later, earlier := earlier or CellConsensus(link)):
                later = earlier
            elif hidden or earlier.proposes_opposite:
                opposite = later.proposes_opposite or earlier.proposes_opposite
                later = replace(later, hidden=hidden, proposes_opposite=opposite)
            results[link] = later
        results.update({cell.link: cell for cell in round_.verdicts})
    return dict(sorted(results.items()))


def heard_by_round(rounds: Iterable[RatingRound]) -> Iterator[HeardRound]:
    """Who gave which score to each link that a round rated. It depends on no setting."""
    latest: dict[Link, dict[str, Score]] = {}
    for round_ in rounds:
        heard = {}
        for link, ratings in _by_link(round_.ratings).items():
            fresh = {r.panellist: r.score for r in ratings if r.score is not None}
            latest[link] = ({} if round_.relabelled else latest.get(link, {})) | fresh
            for rating in ratings:
                if rating.outside_expertise:
                    latest[link].pop(rating.panellist, None)
            raters = {rating.panellist for rating in ratings}
            heard[link] = Heard(raters, Scores(fresh), Scores(latest[link]))
        yield round_, heard


def counts_in(
    round_: RatingRound, heard: Mapping[Link, Heard], without: str | None = None
) -> Iterator[tuple[Link, list[int], bool]]:
    """Each link's counts, with any scores that absentees carry, and whether they are hidden."""
    fewest = min(round_.smallest_group, round_.settings.quorum)
    for link, (raters, fresh, latest) in heard.items():
        new = fresh.counts(without)
        counts = latest.counts(without) if round_.settings.carry_absentees else new
        if 0 < sum(counts) - sum(new) < round_.fewest_carried:
            counts = new
        if raters != {without} and sum(counts) >= fewest:
            yield link, counts, link in round_.hidden or _too_few(round_, sum(new), sum(counts))


def _too_few(round_: RatingRound, fresh: int, total: int) -> bool:
    """A room sees its own counts, and could subtract them to find its absentees' scores."""
    few_absent = round_.saw_own_counts and 0 < total - fresh < round_.smallest_group
    return fresh < round_.smallest_group or few_absent


def _by_link(ratings: Iterable[LinkRating]) -> dict[Link, list[LinkRating]]:
    grouped = defaultdict(list)
    for rating in ratings:
        grouped[rating.link].append(rating)
    return grouped


@lru_cache(maxsize=4096)  # Exact arithmetic is slow, and many cells have the same counts.
def figures_of(counts: tuple[int, ...]) -> dict[str, Any]:
    """The fields of `CellConsensus` that follow from the counts alone.

    They are in the order of `ANSWERS`, and may stop at the score of 3.
    """
    reversals = sum(counts[len(SCORES) :])
    counts = (counts[0] + reversals, *counts[1 : len(SCORES)])
    scores = [score for score in SCORES for _ in range(counts[score])]
    if not scores:
        return {}
    median, ipr = median_and_ipr(scores)
    return {
        "counts": counts,
        "median": median,
        "ipr": ipr,
        "mean": Fraction(sum(scores), len(scores)),
        "score": median * (1 - ipr / 6),
        "reversals": reversals,
        "proposes_opposite": 4 * reversals > len(scores),
    }


def replaces(later: CellConsensus, earlier: CellConsensus) -> bool:
    return later.n > 0 and 2 * later.n >= earlier.n


def judge_cell(
    link: Link, counts: Sequence[int], settings: MethodSettings, panel_size: int
) -> CellConsensus:
    thresholds = settings.quorum, settings.fixed_ipr, settings.keep_median
    return CellConsensus(link, **_judged(tuple(counts), panel_size, *thresholds))


@lru_cache(maxsize=4096)
def _judged(
    counts: tuple[int, ...], panel_size: int, quorum: int, fixed_ipr: float, keep_median: float
) -> dict[str, Any]:
    if not (figures := figures_of(counts)):
        return {}
    quorate = has_quorum(sum(counts), quorum, panel_size)
    fixed = quorate and figures["ipr"] <= exact(fixed_ipr)
    return figures | {
        "status": CellStatus.FIXED if fixed else CellStatus.OPEN,
        "kept": quorate and figures["median"] >= exact(keep_median),
    }
