"""Who took part, how many answered each round, and how long it took them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from statistics import median

from django.utils import timezone

from elicitation.documents.blocks import Block, Cell, Heading, Paragraph, Table, ToWrite
from elicitation.exchange.report.methods import held_rounds, name_of
from elicitation.models import Panellist, Round, Study
from elicitation.models.round import FINISHED, SMALLEST_GROUP
from elicitation.people.panel.demographics import described
from elicitation.rounds.pace import BREAK_SECONDS, working_seconds
from elicitation.rounds.queries.responses import counted_people, counted_revisions


def panel(study: Study) -> Iterator[Block]:
    if not (people := list(study.panellists.all())):
        return
    yield Heading("The panel")
    yield ToWrite("How panellists were found and chosen, and whether patients took part.")
    roles = {str(role.label): [p for p in people if p.role == role] for role in Panellist.Role}
    yield Table(
        "Recruitment.",
        ["Role", "Invited or applied", "Consented", "Not eligible", "Stopped", "Erased"],
        [(role, *_recruitment(own)) for role, own in roles.items() if own],
    )
    yield Paragraph(
        f"Groups of fewer than {SMALLEST_GROUP} are pooled, with the next smallest where "
        "subtraction would reveal them. If that leaves one group, none is shown."
    )
    yield Table(
        "Those who consented.",
        ["Role", "Characteristic", "Group", "People"],
        described(study),
    )


def _recruitment(people: Sequence[Panellist]) -> list[int]:
    gone = (Panellist.Standing.INELIGIBLE, Panellist.Standing.STOPPED, Panellist.Standing.ERASED)
    standings = [person.standing for person in people]
    return [len(people), sum(bool(p.joined_at) for p in people), *map(standings.count, gone)]


def response_rates(study: Study) -> Iterator[Block]:
    if rounds := held_rounds(study):
        yield Heading("Rounds and response rates")
        header = ["Round", "State", "Opened", "Closed", "Asked", "Answered", "Rate (%)"]
        yield Table("Response to each round.", header, [_response(round_) for round_ in rounds])


def _response(round_: Round) -> Sequence[Cell]:
    about = (name_of(round_), round_.state, day(round_.opened_at), day(round_.closed_at))
    if round_.state not in FINISHED or not round_.panel_size:
        return (*about, None, None, None)
    answered = len(counted_people(round_))
    return (*about, round_.panel_size, answered, 100 * answered / round_.panel_size)


def day(moment: datetime | None) -> str | None:
    return timezone.localdate(moment).isoformat() if moment else None


def time_spent(study: Study) -> Iterator[Block]:
    if rounds := [r for r in held_rounds(study) if r.state in FINISHED and r.format.is_self_paced]:
        yield Heading("Time spent")
        yield Paragraph(
            f"Time is the sum of the gaps between a person's answers, leaving out any of over "
            f"{BREAK_SECONDS // 60} minutes. It misses reading before the first answer, and says "
            "nothing of answers that were typed in, uploaded or simulated."
        )
        header = ["Round", "People", "Median minutes each", "Minutes in all"]
        yield Table("Time spent answering.", header, [_minutes(round_) for round_ in rounds])


def _minutes(round_: Round) -> Sequence[Cell]:
    times = defaultdict(list)
    for person, at in counted_revisions(round_).values_list("pseudonym", "given_at"):
        times[person].append(at)
    minutes = [working_seconds(own) / 60 for own in times.values()]
    if len(minutes) < round_.smallest_group:
        return name_of(round_), len(minutes), None, None
    return name_of(round_), len(minutes), round(median(minutes), 1), round(sum(minutes))
