"""A workshop on the links: what it discusses, and how its closed votes change the structure."""

from collections import Counter
from dataclasses import replace

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from elicitation.maths.settings import MethodSettings
from elicitation.models import AgendaItem, Round, Study, Workshop
from elicitation.models.round import State
from elicitation.rounds.queries.responses import counted
from elicitation.rounds.workshops.stage import Choice, Counts, Topic, Verdict
from elicitation.rounds.workshops.votes import decided
from structure.maths.consensus import (
    ANSWERS,
    REVERSED,
    CellConsensus,
    CellStatus,
    judge_cell,
    replaces,
)
from structure.maths.graph import Link
from structure.maths.selection import chance_of_change, without_hidden_figures
from structure.queries.cells import MEANINGS, OTHER_WAY, STAGE, GridCell
from structure.queries.display import LinkRow
from structure.queries.proposal import Proposal, proposal_for
from structure.queries.snapshots import cycles_in
from structure.stored import StructureContext
from variables.maths.definitions import Category

OUTWEIGHED = "outweighed"
Fallback = AgendaItem.Fallback


def topics_of(proposal: Proposal, settings: MethodSettings, voters: int) -> list[Topic]:
    """Highest stakes first."""
    topics = [_topic(proposal, cell, settings, voters) for cell in proposal.open_cells]
    return sorted(topics, key=lambda topic: -topic.stakes)


def _topic(proposal: Proposal, cell: GridCell, settings: MethodSettings, voters: int) -> Topic:
    link = cell.link
    figures, names = proposal.cells[link], link._asdict()
    if cell.effect.category == Category.TREATMENT:
        group = _("What affects the response to %(effect)s")
    else:
        group = _("What affects %(effect)s")
    chance = chance_of_change(figures, settings.keep_median, voters)
    choices = [Choice(n, str(n), str(meaning)) for n, meaning in enumerate(MEANINGS)]
    before, prompt, stakes = (
        figures.counts,
        _prompt(figures, proposal.chosen.outcome.study.nouns),
        float(chance),
    )
    if cell.key in proposal.listed:
        choices.append(Choice(REVERSED, _("Reversed"), str(OTHER_WAY)))
        before = (before[0] - figures.reversals, *before[1:], figures.reversals)
    fallback = Fallback.KEPT if figures.kept else Fallback.OUT
    if link in proposal.selection.cycles:
        fallback = Fallback.CYCLE
        prompt, stakes = _("This is the weakest link in a loop of causes. Which comes first?"), 1
    return Topic(
        key=cell.key,
        label=cell.label,
        ask=cell.question,
        prompt=prompt,
        choices=tuple(choices),
        term_ids=tuple(proposal.chosen.rows[name].pk for name in link),
        before=before if figures.n else None,
        stakes=0 if link in proposal.overrides else stakes,
        group=group % names,
        fallback=Fallback.TEAM if link in proposal.overrides else fallback,
    )


def _prompt(figures: CellConsensus, nouns: dict[str, str]) -> str:
    none, _small, _large, always = figures.counts
    if none and always:
        return (
            _("Views run from no effect to always a large one. Which %(cases)s come to mind?")
            % nouns
        )
    if none:
        return _("Where have you seen this effect, and what else could explain it?")
    if always:
        return _("In which %(cases)s is the effect large, and in which is it small?") % nouns
    return _("Think of some recent %(cases)s. What difference did this make?") % nouns


def verdict_on(
    counts: Counts, before: Counts | None, settings: MethodSettings, panel_size: int
) -> Verdict:
    cell = judge_cell(Link("", ""), counts, settings, panel_size)
    numbers = {name: number_format(text) for name, text in LinkRow("", cell).numbers.items()}
    figures = ((_("Median"), numbers["median"]), (_("IPR"), numbers["ipr"])) if numbers else ()
    code = f"{cell.status} {'kept' if cell.kept else 'out'}"
    if before and not replaces(cell, judge_cell(Link("", ""), before, settings, panel_size)):
        code = OUTWEIGHED
    return replace(verdict_coded(code), figures=figures)


def verdict_coded(code: str) -> Verdict:
    decisions = {
        "fixed kept": _("Link kept"),
        "fixed out": _("Link left out"),
        "open kept": _("Still open, and kept for now"),
        "open out": _("Still open, and left out"),
        OUTWEIGHED: _("Under half as many voted, so the earlier figures stand"),
    }
    agreed = code.startswith(CellStatus.FIXED)
    return Verdict(code, agreed, decisions[code], outweighed=code == OUTWEIGHED)


def workshop_under_way(study: Study) -> Round | None:
    """From when it opens until its results are worked out."""
    workshops = study.rounds.workshops().filter(stage=STAGE, snapshot__isnull=True)
    return workshops.exclude(state__in=[State.DRAFT, State.CANCELLED]).last()


def with_votes(proposal: Proposal, room: Round | None) -> Proposal:
    if room is None:
        return proposal
    cells, settings, outweighed = dict(proposal.cells), room.method, []
    cast = Counter((r.key, r.value) for r in counted(room) if r.value in ANSWERS)
    for key, vote in decided(room).items():
        if (link := proposal.link_keyed(key)) and link in cells:
            counts = vote.counts or [cast[key, answer] for answer in ANSWERS]
            later = judge_cell(link, counts, settings, room.panel_size)
            if replaces(later, cells[link]):
                cells[link] = replace(later, hidden=bool(vote.code))
            else:
                outweighed.append(link)
    cells = without_hidden_figures(cells)
    return replace(proposal, voted=cells, settings=settings, outweighed=tuple(outweighed))


def left_out_of_cycles(room: Round) -> list[str]:
    """The keys of the links that the votes so far keep, but that are the weakest of a cycle."""
    context = StructureContext.of(room)
    if context.grids is None and not context.listed:
        return []  # The protocol's grids hold no cycle.
    if room.snapshot:
        return cycles_in(room)
    proposal = with_votes(proposal_for(room.study), room)
    return [proposal.key_of(link) for link in proposal.selection.cycles]


def links_under_discussion(proposal: Proposal, room: Round | None) -> list[Link]:
    workshop = Workshop.objects.filter(round=room).first() if room else None
    keys = workshop.keys if workshop else ()
    return [link for key in keys if (link := proposal.link_keyed(key))]
