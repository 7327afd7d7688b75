"""How a panel's groups differ on the probabilities, for the site, the report and `build`."""

from collections.abc import Iterator, Sequence

from bnbuild.maths.group_differences import ALPHA, Comparison
from bnbuild.maths.group_networks import GroupNetwork
from bnbuild.maths.leave_one_out import headlines
from bnbuild.maths.network import Network
from bnbuild.wording import state_words
from elicitation.documents.blocks import (
    OURS,
    Block,
    Bullets,
    Heading,
    Paragraph,
    Table,
)
from elicitation.maths.groups import FEWEST_EXPORTED, SMALLEST_GROUP
from elicitation.maths.vocabulary import Vocabulary
from variables.maths.definitions import ROLES


def flags(comparisons: Sequence[Comparison], words: Vocabulary) -> list[str]:
    sentences = []
    for each in (each for each in comparisons if each.differs):
        low, *_, high = sorted(each.odds_ratios, key=each.odds_ratios.__getitem__)
        times = each.odds_ratios[high] / each.odds_ratios[low]
        sentences.append(
            f"{_subject(each, words)}: the odds given by “{high}” "
            f"are {times:.1f} times those given by “{low}”."
        )
    return sentences


def _subject(comparison: Comparison, words: Vocabulary) -> str:
    role = next(role for role, category in ROLES.items() if category == comparison.role)
    return comparison.variable or f"Every {words.one(role)} together"


def section(
    comparisons: Sequence[Comparison],
    whole: Network,
    found: Sequence[GroupNetwork],
    words: Vocabulary,
) -> Iterator[Block]:
    yield Heading("Probabilities by group", 2)
    yield from _differences(comparisons, words)
    yield from _networks(whole, found)


def _differences(comparisons: Sequence[Comparison], words: Vocabulary) -> Iterator[Block]:
    if not comparisons:
        yield Paragraph(f"No two groups have the {SMALLEST_GROUP} people that a comparison needs.")
        return
    found = flags(comparisons, words)
    yield Bullets(found) if found else Paragraph("No difference between the groups is flagged.")
    groups = sorted({name for each in comparisons for name in each.people})
    yield Table(
        "Each group's odds of a state that is not normal, against the mean of the groups.",
        ["Variables", *groups, "People", "p", "Flagged"],
        [
            [
                _subject(c, words),
                *map(c.odds_ratios.get, groups),
                sum(c.people.values()),
                c.p,
                c.differs,
            ]
            for c in comparisons
            if c.differs or c.variable is None
        ],
    )
    yield Paragraph(
        "Each person's answers were set against what the rest of the panel predicts, allowing for "
        "how much they exaggerate or hedge. People were then compared by analysis of variance, for "
        f"each role and each variable, with Bonferroni's bound at {ALPHA:g} for the study {OURS}."
    )


def _networks(whole: Network, found: Sequence[GroupNetwork]) -> Iterator[Block]:
    if not found:
        yield Paragraph(
            f"A network for each group needs a round that {FEWEST_EXPORTED} of each answered."
        )
        return
    found = sorted(found, key=lambda each: each.group)  # As in the table of differences.
    own = [headlines(each.network) for each in found]
    yield Table(
        "Probabilities before any finding (%), in each group's own network.",
        ["Variable", "State", "Whole panel", *(each.group for each in found)],
        [
            [name, state_words(whole[name], state), figure, *(each[name, state] for each in own)]
            for (name, state), figure in headlines(whole).items()
        ],
    )
    counts = "; ".join(f"{each.group}, {len(each.own)} of {len(whole.nodes)}" for each in found)
    yield Paragraph(
        f"Tables fitted to the group's own answers: {counts}. Any other table is the whole panel's."
    )
