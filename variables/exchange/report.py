"""Stage 1 in the report and the protocol."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from uuid import UUID

from elicitation.documents.blocks import Block, Bullets, Heading, Paragraph, Table, supplementary
from elicitation.documents.common import Edit, left_out, moved, neighbours
from elicitation.maths.categories import Role
from elicitation.maths.rules import Used
from elicitation.models import Round, Study
from elicitation.models.round import State
from elicitation.rounds.queries.responses import counted, counted_people
from variables.exchange.flow import suggested_by_panel
from variables.files import sections
from variables.maths.consensus import Ranked, summarise_ranked
from variables.maths.definitions import keys_with
from variables.maths.selection import select_variables
from variables.models import Rewording
from variables.queries.answers import LEAVE_OUT
from variables.queries.outcome import names_by_key
from variables.queries.results import (
    STAGE,
    Standing,
    VariableResult,
    results_of,
    summarised_rounds,
    team_decisions,
)
from variables.queries.tally import allows_abstaining, ranking_round
from variables.wording import lists_of

STEPS = {"agreement_percent": (-10, -5, 5, 10), "quorum": (-1, 1), "max_variables": (-10, 10)}


def variables(study: Study) -> Iterator[Block]:
    results = results_of(study)
    if summarised_rounds(study):
        yield from sections.consensus([_row(result) for result in results], study.category_list)
    elif any(result.override for result in results):
        yield Heading("Variables")
        yield Paragraph("The team chose the variables. The panel was not asked to sort them.")
        yield from supplementary(sections.categories_table(study.category_list))
    else:
        return
    names = {each.code: each.name for each in study.category_list}
    yield Table(
        "Variables on which the team overruled the computed result.",
        ["Variable", "Computed", "Decided", "Reason"],
        [
            (
                r.variable.name,
                names.get(r.computed_code or "", "Left out"),
                names.get(r.forward_code or "", "Left out"),
                r.override.reason,
            )
            for r in results
            if r.override and r.forward != r.computed
        ],
        supplementary=not summarised_rounds(study),
    )
    rows = study.variables.in_bulk()
    yield Table(
        "Variables that the team merged or declined.",
        ["Variable", "What became of it"],
        [
            (
                v.name,
                f"Merged into {rows[v.merged_into_id].name}" if v.merged_into_id else "Declined",
            )
            for v in rows.values()
            if v.standing in (Standing.MERGED, Standing.DECLINED)
        ],
        supplementary=True,
    )


def _row(result: VariableResult) -> sections.VariableRow:
    figures, status = result.figures, result.status or "not asked"
    return sections.VariableRow(
        result.variable.name,
        result.code_of(figures.category),
        status,
        figures.share,
        figures.ranks,
        result.forward_code,
    )


def rules_used(study: Study) -> Iterator[Used]:
    rounds = list(
        study.rounds.filter(stage=STAGE).exclude(state__in=[State.DRAFT, State.CANCELLED])
    )
    happened = {
        Used.VARIABLES_AGAIN: len(rounds) > 1,
        Used.VARIABLES_WORKSHOP: any(round_.format.has_votes for round_ in rounds),
        Used.ABSTAINING: any(r.snapshot is None or allows_abstaining(r) for r in rounds),
        Used.SUGGESTIONS: bool(suggested_by_panel(study)),
        Used.SERIOUS: study.variables.filter(serious=True).exists(),
        Used.MERGES: study.variables.filter(standing=Standing.MERGED).exists(),
    }
    return (rule for rule, is_used in happened.items() if is_used)


def edits(study: Study) -> Iterator[Edit]:
    names = names_by_key(study)
    changes = {key: f"Sent forward in “{w.category.name}”" for key, w in lists_of(study).items()}
    changes |= {LEAVE_OUT: "Left out", "": "Back to the computed result"}
    for row in study.overrides.filter(stage=STAGE).order_by("pk"):
        change = changes.get(row.decision, "Sent forward in a category that was later removed")
        yield Edit(row.at, names.get(row.key, "A removed variable"), change, row.reason)
    for each in (
        Rewording.objects.filter(variable__study=study).select_related("variable").reverse()
    ):
        how = "Given a new meaning" if each.changed_meaning else "Reworded"
        yield Edit(each.at, each.variable.name, f"{how}, from “{each.before}” to “{each.after}”")


def robustness(study: Study) -> Iterator[Block]:
    if not (rounds := summarised_rounds(study)):
        return
    tallies, rows = [ranking_round(round_) for round_ in rounds], study.variables.in_bulk()
    listed = {row.key: row for row in rows.values() if row.standing == Standing.LISTED}
    decisions = team_decisions(rows, tallies)
    serious = {key for key, row in listed.items() if row.serious}
    treatments = keys_with(study.category_list, Role.TREATMENT)

    ranked = [Ranked.of(tally, decisions) for tally in tallies]

    def forward(own: Sequence[Ranked]) -> Mapping[str, object]:
        results = (r for key, r in summarise_ranked(own, decisions).items() if key in listed)
        settings = own[-1].round.settings
        return select_variables(results, settings, serious=serious, treatments=treatments)

    def stepped(each: Ranked, step: Mapping[str, float]) -> Ranked:
        return replace(each, round=replace(each.round, settings=moved(each.round.settings, step)))

    yield neighbours(
        "Variables going forward",
        rounds[-1].method,
        STEPS,
        lambda step: forward([stepped(each, step) for each in ranked]),
    )
    lessened = [_leaving_out(*pair) for pair in zip(rounds, ranked, strict=True)]
    people = set().union(*map(counted_people, rounds))
    others = [
        forward([without(person) for without in lessened])
        for person in (people if len(people) > max(r.smallest_group for r in rounds) else ())
    ]
    yield left_out("Variables going forward", forward(ranked), others)


def _leaving_out(round_: Round, whole: Ranked) -> Callable[[UUID], Ranked]:
    topics, people = {t.key: t.values for t in round_.agenda.all()}, counted_people(round_)
    cast = {(r.person, r.key): r.value for r in counted(round_) if r.is_answered} if topics else {}

    def without(person: UUID) -> Ranked:
        votes = whole.round.votes and {
            key: [
                max(0, count - (cast.get((person, key)) == value))
                for count, value in zip(counts, topics[key], strict=True)
            ]
            for key, counts in whole.round.votes.items()
        }
        return whole.without(str(person), votes) if person in people else whole

    return without


def samples(study: Study) -> Iterator[Block]:
    listed = study.variables.filter(standing=Standing.LISTED).order_by("pk")[:5]
    yield Heading("Variables", 2)
    yield Paragraph("Put each of these in a list, or leave it out. Then put each list in order.")
    yield Bullets([f"{v.name}. {v.question}".strip() for v in listed] or ["[A variable]"])
    rows = [(str(wording.one), str(wording.meaning)) for wording in lists_of(study).values()]
    yield Table("The lists.", ["List", "Meaning"], rows)
