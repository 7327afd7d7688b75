"""Why a link is in the model, or is not: the team's grounds, and the panel's votes and comments."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from elicitation.models import Round, Study
from elicitation.rounds.queries.responses import comments_by_key
from structure.maths.graph import Link
from structure.models import ProposedLink
from structure.queries.display import LinkRow
from structure.queries.proposal import proposal_for
from structure.queries.snapshots import reported_figures, summarised_rounds
from structure.stored import cell_key
from variables.handover import Variable, chosen_variables, grounds_by_key
from variables.maths.grounds import NO_GROUNDS, Grounds


@dataclass
class LinkReasons:
    grounds: Grounds = NO_GROUNDS
    votes: list[LinkRow] = field(default_factory=list)  # Each is labelled with its round.
    comments: list[tuple[str, str]] = field(default_factory=list)  # Each after its round's title.
    decision: str = ""  # The team's, with its reason, where it overruled the panel.


def grounds_on_ballots(study: Study) -> dict[str, Grounds]:
    """By the key of each variable and link that has any."""
    rows = ProposedLink.objects.filter(study=study).exclude(rationale="", references="")
    return grounds_by_key(study) | {
        cell_key(row.cause.key, row.effect.key): Grounds(row.rationale, row.references)
        for row in rows.select_related("cause", "effect")
    }


def reasons_for_links(
    study: Study, rows: Mapping[str, Variable], links: list[Link]
) -> dict[Link, LinkReasons]:
    """`rows` names the links' ends. Votes are frozen figures, so hidden counts stay hidden."""
    found = {link: LinkReasons() for link in links}
    known = [link for link in links if rows.keys() >= set(link)]
    by_ids = {(rows[link.cause].pk, rows[link.effect].pk): found[link] for link in known}
    by_key = {cell_key(*(rows[name].key for name in link)): found[link] for link in known}
    for row in ProposedLink.objects.filter(study=study):
        if reasons := by_ids.get((row.cause_id, row.effect_id)):
            reasons.grounds = Grounds(row.rationale, row.references)
    for round_ in summarised_rounds(study).order_by("number"):
        figures, comments = reported_figures(round_, by_key), comments_by_key(round_)
        for key in by_key.keys() & set(round_.items.values_list("key", flat=True)):
            by_key[key].votes.append(LinkRow(round_title(round_), figures.get(key)))
            by_key[key].comments += [(round_title(round_), text) for text in comments.get(key, ())]
    if chosen_variables(study):
        proposal = proposal_for(study)
        for link, override in proposal.overrides.items():
            if reasons := by_key.get(proposal.key_of(link)):
                reasons.decision = f"{override.decision.capitalize()}: {override.reason}"
    return found


def round_title(round_: Round) -> str:
    return f"Round {round_.number}{' (workshop)' if round_.format.has_votes else ''}"
