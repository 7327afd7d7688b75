"""The team's choice of what the panel scores."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.files.tables import InputTable
from elicitation.maths.names import Names
from elicitation.models import Study, User
from elicitation.models.round import State
from elicitation.rounds.actions.setting_aside import items_of
from structure.files.study import proposed_in
from structure.maths.graph import Link
from structure.models import GridChoice, ProposedLink
from structure.queries.asking import link_grounds
from structure.queries.cells import STAGE
from structure.queries.proposal import proposal_for
from variables.files.definitions import category_named
from variables.maths.grounds import Grounds


@transaction.atomic
def choose_grids(*, study: Study, grids: Sequence[Sequence[str]], by: User) -> None:
    """Each is the names of two categories. Scores already given in other grids still count."""
    study.lock()
    categories = study.category_list
    found = {typed: category_named(typed, categories) for pair in grids for typed in pair}
    keys = {typed: category.key for typed, category in found.items() if category}
    if unknown := [typed for typed in found if typed not in keys]:
        codes = ", ".join(each.code for each in categories)
        raise InputError(*(f"grids: A category is one of {codes}, not “{t}”." for t in unknown))
    pairs = dict.fromkeys(tuple(keys[typed] for typed in pair) for pair in grids)
    GridChoice.objects.update_or_create(study=study, defaults={"pairs": [*map(list, pairs)]})
    chosen = "; ".join(" → ".join(pair) for pair in grids) or "none"
    record(study, by, f"Chose the grids to score: {chosen}")


@transaction.atomic
def propose_links(*, study: Study, links: Mapping[Link, Grounds], by: User) -> None:
    """Between the study's variables, by name. A link given no grounds keeps any that it has."""
    study.lock()
    earlier = link_grounds(study)
    links = {link: why if why.texts else earlier.get(link, why) for link, why in links.items()}
    _store(study, links, reasons_only=False)
    record(study, by, f"Proposed links to the panel: {len(links)}")


@transaction.atomic
def explain_links(*, study: Study, links: Mapping[Link, Grounds], by: User) -> None:
    """Replaces their grounds, and leaves what the panel is asked as it is."""
    study.lock()
    _store(study, links)
    record(study, by, f"Changed the reasons for {'; '.join(map(' → '.join, links))}")


def _store(study: Study, links: Mapping[Link, Grounds], **changes: bool) -> None:
    rows = {row.name: row for row in study.variables.all()}
    for link, grounds in links.items():
        if grounds.problems:
            raise InputError(*(f"{' → '.join(link)}: {each}" for each in grounds.problems))
        fields = grounds._asdict() | changes
        ProposedLink.objects.update_or_create(
            study=study,
            cause=rows[link.cause],
            effect=rows[link.effect],
            defaults=fields,
            create_defaults={"reasons_only": True} | fields,
        )


@transaction.atomic
def propose_table(*, study: Study, table: InputTable, by: User) -> int:
    """All of its links or none. Returns how many there are."""
    study.lock()
    links = proposed_in(table, Names(proposal_for(study).chosen.rows, "confirmed variable"))
    if not links:
        raise InputError(_("%(name)s: There is no link in it.") % {"name": table.name})
    propose_links(study=study, links=links, by=by)
    return len(links)


def links_asked(study: Study) -> set[Link]:
    proposal = proposal_for(study)
    items = items_of(study, STAGE).exclude(round__state=State.CANCELLED)
    return {
        link for key in items.values_list("key", flat=True) if (link := proposal.link_keyed(key))
    }


@transaction.atomic
def withdraw_link(*, study: Study, link: Link, by: User) -> None:
    study.lock()
    label = " → ".join(link)
    if link in links_asked(study):
        problem = _("%(link)s: the panel has been asked. To leave it out, drop it with a reason.")
        raise InputError(problem % {"link": label})
    rows = ProposedLink.objects.filter(study=study, reasons_only=False)
    if rows.filter(cause__name=link.cause, effect__name=link.effect).update(reasons_only=True):
        record(study, by, f"Withdrew the proposed link {label}")
