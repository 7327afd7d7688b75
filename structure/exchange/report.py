"""Stage 2 in the report and the protocol."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from elicitation.documents.blocks import Block, Bullets, Heading, Paragraph, Table
from elicitation.documents.common import Edit, left_out, moved, neighbours
from elicitation.documents.flow import FlowStep, Held
from elicitation.maths.rules import Used
from elicitation.models import Round, Study
from elicitation.models.round import State
from structure.files import sections
from structure.maths.consensus import CellStatus, HeardRound, heard_by_round, summarise_heard
from structure.maths.graph import Link
from structure.maths.selection import LinkSelection, select_links
from structure.queries.cells import MEANINGS, STAGE, link_of
from structure.queries.proposal import DROP, KEEP, Proposal, proposal_for
from structure.queries.snapshots import cycles_in, figures_in, ratings_in, summarised_rounds
from structure.stored import Proposer, StructureContext
from variables.handover import chosen_variables, names_by_key, sample_name
from variables.maths.definitions import Category

STEPS = {"keep_median": (-0.5, 0.5), "fixed_ipr": (-0.5, 0.5), "max_parents": (-2, 2)}
DECISIONS = {KEEP: "Kept or added", DROP: "Dropped", "": "Back to the computed result"}
SOURCES = {
    None: "in the grids",
    Proposer.TEAM: "proposed by the team",
    Proposer.PANEL: "suggested by the panel",
    Proposer.REVERSAL: "said to run the other way",
}


def _proposal(study: Study) -> Proposal | None:
    proposal = proposal_for(study) if chosen_variables(study) else None
    return proposal if proposal and (proposal.round or proposal.overrides) else None


def _by_the_rules(proposal: Proposal) -> LinkSelection:
    return select_links(proposal.chosen.definitions, proposal.kept.values(), proposal.settings)


def links(study: Study) -> Iterator[Block]:
    if (proposal := _proposal(study)) is None:
        return
    selection, by_rule = proposal.selection, _by_the_rules(proposal)
    computed = (
        dict.fromkeys(by_rule.links, "Kept")
        | dict.fromkeys(by_rule.cut, "Left out: over the limit on causes")
        | dict.fromkeys(by_rule.cycles, "Left out: the weakest of a cycle")
    )
    smallest = proposal.round.smallest_group if proposal.round else 1
    yield from sections.consensus(proposal.reported.values(), set(selection.links), smallest)
    if listed := proposal.context.listed:
        yield Table(
            "Links proposed to the panel.",
            ["Cause", "Effect", "Source", "Rationale", "References"],
            [
                (*link, each.proposer.value, each.rationale, each.references)
                for each in listed
                if (link := proposal.link_keyed(each.key))
            ],
            supplementary=True,
        )
    if proposal.context.grids is not None:
        titles = [grid.title for grid in proposal.grids if not grid.listed]
        yield Paragraph(f"Grids that the team chose: {'; '.join(titles) or 'none'}.")
    yield Table(
        "Links on which the team overruled the computed result.",
        ["Cause", "Effect", "Computed", "Decided", "Reason"],
        [
            (*link, computed.get(link, "Left out"), DECISIONS[row.decision], row.reason)
            for link, row in proposal.overrides.items()
            if (link in by_rule.links) != (row.decision == KEEP)
        ],
        supplementary=proposal.round is None,
    )
    for words, names in (
        ("Kept, but over the limit on causes", [" → ".join(link) for link in selection.cut]),
        ("Left out, as the weakest of a cycle", [" → ".join(link) for link in selection.cycles]),
        ("Discarded for having no link", selection.discarded),
    ):
        if names:
            yield Paragraph(f"{words}: {'; '.join(names)}.")


def flow(study: Study) -> Iterator[FlowStep]:
    """A link goes by the ids of its cause and effect."""
    if (proposal := _proposal(study)) is None:
        return
    rows, selection, computed = proposal.chosen.rows, proposal.selection, _by_the_rules(proposal)

    def ids(links: Iterable[Link]) -> set[tuple[int, int]]:
        return {(rows[link.cause].pk, rows[link.effect].pk) for link in links}

    if proposal.round:
        cells, proposers = proposal.cells, {e.key: e.proposer for e in proposal.context.listed}
        keys = {link: proposal.key_of(link) for link in cells}
        gained = {
            why: ids(link for link, key in keys.items() if proposers.get(key) is proposer)
            for proposer, why in SOURCES.items()
        }
        notes = [_statuses(round_, set(keys.values())) for round_ in summarised_rounds(study)]
        yield FlowStep("Possible links", links=Held(ids(cells), gained), notes=notes)
        lost = {
            "left out as the weakest of a cycle": ids(computed.cycles),
            "over the limit on causes": ids(computed.cut),
            "not scored": ids(link for link, c in cells.items() if not (c.n or c.hidden)),
            "scored too low, or by too few": ids(cells),
        }
        yield FlowStep("Links selected by the rules", links=Held(ids(computed.links), lost=lost))
    going, discarded = ids(selection.links), {rows[name].pk for name in selection.discarded}
    added, dropped = (ids(k for k, v in proposal.wanted.items() if v is w) for w in (True, False))
    yield FlowStep(
        "The structure",
        Held({row.pk for row in rows.values()} - discarded, lost={"with no link": discarded}),
        Held(
            going,
            {"added by the team": added, "let in by the team's changes": going},
            {
                "dropped by the team": dropped,
                "displaced by the team's changes": ids(computed.links),
            },
        ),
    )


def _statuses(round_: Round, keys: set[str]) -> str:
    cells = [cell for key, cell in figures_in(round_).items() if key in keys]
    fixed, kept = sum(c.status is CellStatus.FIXED for c in cells), sum(c.kept for c in cells)
    return f"Round {round_.number}: {fixed} fixed, {len(keys) - fixed} open; {kept} kept"


def rules_used(study: Study) -> Iterator[Used]:
    rounds = study.rounds.filter(stage=STAGE).exclude(state__in=[State.DRAFT, State.CANCELLED])
    for place, round_ in enumerate(rounds):
        context = StructureContext.of(round_)
        yield Used.STANDARD_GRIDS if context.grids is None else Used.OWN_GRIDS
        if not (round_.traits.held_elsewhere or round_.format.has_votes):
            yield Used.ZERO_FOR_THE_REST
        if place:
            yield Used.LINKS_AGAIN
        if context.listed:
            yield Used.PROPOSED_LINKS
        if cycles_in(round_):
            yield Used.CYCLES


def edits(study: Study) -> Iterator[Edit]:
    names = names_by_key(study)
    for row in study.overrides.filter(stage=STAGE).order_by("pk"):
        ends = (names.get(key, "A removed variable") for key in link_of(row.key))
        yield Edit(row.at, " → ".join(ends), DECISIONS[row.decision], row.reason)


def robustness(study: Study) -> Iterator[Block]:
    if (proposal := _proposal(study)) is None or not (rounds := list(summarised_rounds(study))):
        return
    heard = list(heard_by_round(map(ratings_in, rounds)))

    def kept(own: Sequence[HeardRound], without: str | None = None) -> Sequence[Link]:
        cells = [
            replace(cell, link=link)
            for keyed, cell in summarise_heard(own, without).items()
            if cell.kept and (link := proposal.link_keyed("_".join(keyed))) in proposal.cells
        ]
        return select_links(proposal.chosen.definitions, cells, own[-1][0].settings).links

    yield neighbours(
        "Links kept",
        proposal.settings,
        STEPS,
        lambda step: kept([(replace(r, settings=moved(r.settings, step)), h) for r, h in heard]),
    )
    people = {rating.panellist for round_, _heard in heard for rating in round_.ratings}
    others = [
        kept(heard, person)
        for person in (people if len(people) > max(r.smallest_group for r in rounds) else ())
    ]
    yield left_out("Links kept", kept(heard), others)


def samples(study: Study) -> Iterator[Block]:
    cause = sample_name(study, Category.RISK, "[a cause]")
    effect = sample_name(study, Category.JUDGEMENT, "[an effect]")
    yield Heading("Links", 2)
    yield Paragraph(f"How much does “{cause}” affect “{effect}”?")
    yield Bullets([*(f"{n}: {text}" for n, text in enumerate(MEANINGS)), "Outside my expertise"])
