"""Agreement on statements: the RAND/UCLA rule on 1–9, and percent agreement on other scales."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings
from elicitation.maths.summaries import exact, has_quorum, percentile

HIGHEST_SCORE = 10
# Fitch et al. (2001), The RAND/UCLA Appropriateness Method User's Manual, chapter 8.
IPR_AT_SYMMETRY = Fraction("2.35")
ASYMMETRY_FACTOR = Fraction("1.5")
COLUMNS = (
    *("n", "median", "p30", "p70", "ipras", "disagreement", "verdict", "unsure"),
    *("share_high", "share_low", "share_unsure", "share_low_or_unsure"),
)


@dataclass(frozen=True)
class Scale:
    low: int
    high: int

    def __post_init__(self) -> None:
        if self.high <= self.low:
            raise InputError(f"A scale must end above its start, and {self} does not.")

    def __str__(self) -> str:
        return f"{self.low}–{self.high}"

    @property
    def scores(self) -> range:
        return range(self.low, self.high + 1)

    def band(self, settings: MethodSettings) -> int:
        """How many scores at each end count as taking that side. The two ends never overlap."""
        half = len(self.scores) // 2
        return min(settings.statement_band or half, half)


RAND = Scale(1, 9)


class Finding(StrEnum):
    APPROPRIATE = "appropriate"
    INAPPROPRIATE = "inappropriate"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    UNCERTAIN = "uncertain"


@dataclass(frozen=True)
class Rating:
    round: int
    panellist: str
    item: str
    score: int | None  # None is "don't know". No answer has no rating.


@dataclass(frozen=True)
class RatingSummary:
    scale: Scale
    counts: tuple[int, ...]  # How many gave each score. Empty where only the verdict may be shown.
    unsure: int | None
    verdict: Finding = Finding.UNCERTAIN
    median: Fraction | None = None
    p30: Fraction | None = None
    p70: Fraction | None = None
    ipras: Fraction | None = None
    disagreement: bool | None = None
    share_high: Fraction | None = None
    share_low: Fraction | None = None
    share_unsure: Fraction | None = None
    share_low_or_unsure: Fraction | None = None

    @property
    def n(self) -> int | None:
        return sum(self.counts) if self.counts else None

    @property
    def is_agreed(self) -> bool:
        return self.verdict is not Finding.UNCERTAIN

    @property
    def bars(self) -> list[tuple[int, int]]:
        return list(zip(self.scale.scores, self.counts, strict=False))


def figures_of(
    scale: Scale, counts: Sequence[int], unsure: int, settings: MethodSettings, panel_size: int
) -> RatingSummary:
    scores = [s for s, count in zip(scale.scores, counts, strict=True) for _ in range(count)]
    if not scores:
        return RatingSummary(scale, tuple(counts), unsure)
    median, p30, p70 = (percentile(scores, percent) for percent in (50, 30, 70))
    band, replies = scale.band(settings), len(scores) + unsure
    base = replies if settings.statement_counts_unsure else len(scores)
    high, low = Fraction(sum(counts[-band:]), base), Fraction(sum(counts[:band]), base)
    ipras = disagreement = None
    if scale == RAND:
        ipras = IPR_AT_SYMMETRY + ASYMMETRY_FACTOR * abs(5 - (p30 + p70) / 2)
        disagreement = p70 - p30 > ipras
        verdict = Finding.UNCERTAIN if disagreement else _by_median(median, settings)
    else:
        verdict = _by_share(high, low, settings)
    if not has_quorum(len(scores), settings.quorum, panel_size):
        verdict = Finding.UNCERTAIN
    shares = high, low, Fraction(unsure, replies), Fraction(sum(counts[:band]) + unsure, replies)
    spread = median, p30, p70, ipras, disagreement
    return RatingSummary(scale, tuple(counts), unsure, verdict, *spread, *shares)


def _by_median(median: Fraction, settings: MethodSettings) -> Finding:
    if median >= exact(settings.appropriate_median):
        return Finding.APPROPRIATE
    is_low = median < exact(settings.inappropriate_median)
    return Finding.INAPPROPRIATE if is_low else Finding.UNCERTAIN


def _by_share(high: Fraction, low: Fraction, settings: MethodSettings) -> Finding:
    needed = exact(settings.statement_percent) / 100
    if high >= needed:
        return Finding.ACCEPTED
    return Finding.REJECTED if low >= needed else Finding.UNCERTAIN


def summarise_ratings(
    ratings: Iterable[Rating], scale: Scale, settings: MethodSettings
) -> dict[tuple[int, str], RatingSummary]:
    """By round and item. Each round stands alone."""
    given: dict[tuple[int, str], Counter[int | None]] = defaultdict(Counter)
    people = defaultdict(set)
    for rating in ratings:
        given[rating.round, rating.item][rating.score] += 1
        people[rating.round].add(rating.panellist)
    return {
        key: figures_of(
            scale, [tally[s] for s in scale.scores], tally[None], settings, len(people[key[0]])
        )
        for key, tally in given.items()
    }
