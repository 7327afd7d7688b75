"""The report's model dictionary, for the current version."""

from collections.abc import Iterator
from dataclasses import replace

from bnbuild.files.dictionary import dictionary, votes_in_words
from bnbuild.models import current_network
from bnbuild.queries.reasons import links_of, reasons_of, variables_of
from bnbuild.queries.sources import sources_of
from elicitation.documents.blocks import Block
from elicitation.models import Study
from structure.handover import LinkReasons
from variables.handover import chosen_variables


def model_dictionary(study: Study) -> Iterator[Block]:
    if (version := current_network(study)) is None:
        return
    chosen, then = chosen_variables(study), {r.name: n for n, r in variables_of(version).items()}
    listed = chosen.definitions if chosen else ()
    yield from dictionary(
        version.network,
        reasons_of(version),
        [replace(each, name=then[each.name]) for each in listed if each.name in then],
        study.category_list,
        sources_of(version),
        {link: _votes(reasons) for link, reasons in links_of(version).items()},
        version.inherited,
    )


def _votes(reasons: LinkReasons) -> str:
    parts = [f"{row.label}: {votes_in_words(row.figures)}." for row in reasons.votes]
    if reasons.decision:
        parts.append(f"The team's decision. {reasons.decision}")
    return " ".join(parts)
