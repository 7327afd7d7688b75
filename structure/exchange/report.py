"""Stage 2 in the report and the protocol."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from elicitation.documents.blocks import Block, Bullets, Heading, Paragraph, Table
from elicitation.documents.common import FlowStep, left_out, moved, neighbours
from elicitation.models import Study
from structure.files import sections
from structure.maths.consensus import CellStatus, RatingRound, summarise_cells
from structure.maths.graph import Link
from structure.maths.selection import select_links
from structure.queries.cells import MEANINGS
from structure.queries.proposal import Proposal, proposal_for
from structure.queries.snapshots import figures_in, ratings_in, summarised_rounds
from variables.handover import chosen_variables, sample_name
from variables.maths.definitions import Category

STEPS = {"keep_median": (-0.5, 0.5), "fixed_ipr": (-0.5, 0.5), "max_parents": (-2, 2)}


def _proposal(study: Study) -> Proposal | None:
    proposal = proposal_for(study) if chosen_variables(study) else None
    return proposal if proposal and (proposal.round or proposal.overrides) else None


def links(study: Study) -> Iterator[Block]:
    if (proposal := _proposal(study)) is None:
        return
    selection, computed = proposal.selection, replace(proposal, overrides={}).selection.links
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
        )
    if proposal.context.grids is not None:
        titles = [grid.title for grid in proposal.grids if not grid.listed]
        yield Paragraph(f"Grids that the team chose: {'; '.join(titles) or 'none'}.")
    yield Table(
        "Links on which the team overruled the computed result.",
        ["Cause", "Effect", "Computed", "Decided", "Reason"],
        [
            (*link, "keep" if link in computed else "drop", row.decision, row.reason)
            for link, row in proposal.overrides.items()
        ],
    )
    for words, names in (
        ("Kept, but over the limit on causes", [" → ".join(link) for link in selection.cut]),
        ("Left out, as the weakest of a cycle", [" → ".join(link) for link in selection.cycles]),
        ("Discarded for having no link", selection.discarded),
    ):
        if names:
            yield Paragraph(f"{words}: {'; '.join(names)}.")


def flow(study: Study) -> Iterator[FlowStep]:
    if (proposal := _proposal(study)) is None:
        return
    keys = {proposal.key_of(link) for link in proposal.cells}
    yield FlowStep([f"Possible links: {len(keys)}"])
    for round_ in summarised_rounds(study):
        cells = [cell for key, cell in figures_in(round_).items() if key in keys]
        fixed, kept = sum(c.status is CellStatus.FIXED for c in cells), sum(c.kept for c in cells)
        lines = [f"Fixed: {fixed}. Open: {len(keys) - fixed}", f"Kept: {kept}"]
        yield FlowStep(
            [f"Links after round {round_.number}", *lines], [f"Not kept: {len(keys) - kept}"]
        )
    selection = proposal.selection
    agreed, going = {link for link, c in proposal.cells.items() if c.kept}, set(selection.links)
    changes = {
        "Links over the limit on causes": len(selection.cut),
        "Links left out of a cycle": len(selection.cycles),
        "Links dropped by the team": len(agreed - going - {*selection.cut, *selection.cycles}),
        "Links added by the team": len(going - agreed),
        "Variables left with no link": len(selection.discarded),
    }
    left = len(proposal.chosen.definitions) - len(selection.discarded)
    yield FlowStep(
        [f"Links going forward: {len(going)}", f"Variables, with any usual care: {left}"],
        [f"{words}: {count}" for words, count in changes.items() if count],
    )


def robustness(study: Study) -> Iterator[Block]:
    if (proposal := _proposal(study)) is None or not (rounds := list(summarised_rounds(study))):
        return
    rated = [ratings_in(round_) for round_ in rounds]

    def kept(own: Sequence[RatingRound]) -> Sequence[Link]:
        cells = [
            replace(cell, link=link)
            for keyed, cell in summarise_cells(own).items()
            if cell.kept and (link := proposal.link_keyed("_".join(keyed))) in proposal.cells
        ]
        return select_links(proposal.chosen.definitions, cells, own[-1].settings).links

    yield neighbours(
        "Links kept",
        proposal.settings,
        STEPS,
        lambda step: kept([replace(r, settings=moved(r.settings, step)) for r in rated]),
    )
    people = {rating.panellist for round_ in rated for rating in round_.ratings}
    others = [
        kept([replace(r, ratings=[x for x in r.ratings if x.panellist != person]) for r in rated])
        for person in (people if len(people) > max(r.smallest_group for r in rounds) else ())
    ]
    yield left_out("Links kept", kept(rated), others)


def samples(study: Study) -> Iterator[Block]:
    cause = sample_name(study, Category.RISK, "[a cause]")
    effect = sample_name(study, Category.JUDGEMENT, "[an effect]")
    yield Heading("Links", 2)
    yield Paragraph(f"How much does “{cause}” affect “{effect}”?")
    yield Bullets([*(f"{n}: {text}" for n, text in enumerate(MEANINGS)), "Outside my expertise"])
