"""The methods section, from the settings that each round froze."""

from collections.abc import Iterator
from itertools import groupby

from elicitation.documents.blocks import OURS, Block, Bullets, Heading, Paragraph, ToWrite
from elicitation.documents.common import PERCENTILES
from elicitation.models import Round, Study
from elicitation.models.round import State
from elicitation.registry import rules_of
from elicitation.rounds.stage import stages

ANONYMITY = (
    "Answers are stored under a code, apart from names. The team sees who has finished a round, "
    "and never who said what. Group figures are worked out once a round can no longer reopen, and "
    "are withheld where they rest on fewer than 3 answers (or fewer than all of a smaller panel). "
    "Where one or two people coming or going could explain a workshop's new counts, the vote "
    "counts and only its verdict is shown. The panel sees figures when the team releases "
    "the round."
)
FREEZING = "Each round's thresholds are frozen when it opens, before anyone has answered."


def held_rounds(study: Study) -> list[Round]:
    """Those that have opened, in the order of the stages."""
    order = list(stages())
    rounds = study.rounds.exclude(state=State.DRAFT).defer("snapshot", "context")
    return sorted(rounds, key=lambda round_: (order.index(round_.stage), round_.number))


def name_of(round_: Round) -> str:
    return f"{stages()[round_.stage].title}, round {round_.number}{round_.format.name_suffix}"


def scope(study: Study) -> Iterator[Block]:
    if study.is_example:
        yield Paragraph("This is an example study. No real panel gave its answers on this site.")
    yield Paragraph(f"The population is {study.population.rstrip('.')}.")
    if study.improvement:
        yield Paragraph(f"Improvement means {study.improvement.rstrip('.')}.")


def methods(study: Study) -> Iterator[Block]:
    yield Heading("Methods")
    yield from scope(study)
    yield ToWrite("The aim, why a consensus method suits it, and where the study was registered.")
    rounds = [round_ for round_ in held_rounds(study) if round_.state != State.CANCELLED]
    if not rounds:
        yield Paragraph("No round has been held, so no threshold has been used.")
        return
    yield Paragraph(f"The panel answered in rounds, by a modified Delphi procedure. {ANONYMITY}")
    yield Paragraph(f"{FREEZING} {PERCENTILES} A rule marked {OURS} is not a published one.")
    for stage, own in groupby(rounds, key=lambda round_: round_.stage):
        yield Heading(str(stages()[stage].title), 2)
        for place, (rules, same) in enumerate(groupby(own, key=_rules)):
            numbers = [str(round_.number) for round_ in same]
            which = f"round{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
            yield Paragraph(f"The rules {'changed for' if place else 'in'} {which}:")
            yield Bullets(rules)


def _rules(round_: Round) -> list[str]:
    unsubmitted = ["Answers that were saved but never submitted were counted."]
    return rules_of(round_.stage, round_.method) + unsubmitted * round_.counts_unsubmitted
