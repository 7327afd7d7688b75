"""The reasons behind a network, as its files' descriptions and the report's model dictionary."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from bnbuild.maths.network import Network, Node
from bnbuild.wording import state_words
from elicitation.documents.blocks import Block, Heading, Table
from elicitation.files.folder import StudyFolder
from elicitation.maths.categories import Categories
from structure.files.study import read_link_grounds
from structure.maths.consensus import CellConsensus
from structure.maths.graph import Link
from variables.files.definitions import read_starting_variables, variables_table
from variables.maths.definitions import Definition
from variables.maths.grounds import NO_GROUNDS, Grounds


@dataclass(frozen=True)
class Reasons:
    """The team's grounds, under the network's names. A variable or link with none may be absent."""

    variables: Mapping[str, Grounds]
    links: Mapping[Link, Grounds]


def read_reasons(folder: StudyFolder) -> Reasons:
    listed = read_starting_variables(variables_table(folder))
    return Reasons(
        {each.definition.name: each.grounds for each in listed},
        read_link_grounds(folder, [each.definition for each in listed]),
    )


def with_reasons(network: Network, reasons: Reasons) -> Network:
    """No format describes a link, so a link's grounds go with its effect's."""

    def description(node: Node) -> str:
        about = [("", reasons.variables.get(node.name, NO_GROUNDS))] + [
            (f" for the link from {cause}", reasons.links.get(Link(cause, node.name), NO_GROUNDS))
            for cause in node.parents
        ]
        lines = (
            f"{title}{subject}: {text}"
            for subject, grounds in about
            for title, text in zip(("Rationale", "References"), grounds, strict=True)
            if text
        )
        # One of our own files, imported again, has them already.
        added = [line for line in lines if line not in node.description]
        return "\n".join(filter(None, [node.description, *added]))

    return Network(tuple(replace(node, description=description(node)) for node in network.nodes))


def votes_in_words(cell: CellConsensus | None, smallest_group: int = 1) -> str:
    if cell is None or not (cell.n or cell.hidden):
        return "no figures"
    verdict = "kept" if cell.kept else "not kept"
    if cell.hidden or cell.n < smallest_group:
        return f"counts withheld ({verdict})"
    return f"{', '.join(map(str, cell.counts))} ({verdict})"


def dictionary(
    network: Network,
    reasons: Reasons,
    definitions: Iterable[Definition],
    categories: Categories,
    sources: Mapping[str, str],
    votes: Mapping[Link, str],
    inherited: Container[tuple[str, str]],
) -> Iterator[Block]:
    """`definitions` and `votes` may lack some of the network's variables and links."""
    defined = {each.name: each for each in definitions}

    def variable(node: Node) -> tuple[str, ...]:
        known = defined.get(node.name)
        words = (
            " ".join(filter(None, [known.question, known.unit and f"({known.unit})"]))
            if known
            else ""
        )
        states = (
            " = ".join(dict.fromkeys([s, state_words(node, s)])) + " (normal)" * (n == node.normal)
            for n, s in enumerate(node.states)
        )
        code = known.category_code if known else node.category
        category = next((c.name for c in categories if c.code == code), code)
        grounds = reasons.variables.get(node.name, NO_GROUNDS)
        meaning = words or node.description
        return node.name, meaning, "; ".join(states), category, sources[node.name], *grounds

    def origin(link: Link) -> str:
        own = votes.get(link, "")
        return (
            f"{own} Inherited from usual care.".strip()
            if link in inherited
            else own or "Not scored"
        )

    yield Heading("Model dictionary")
    yield Table(
        "Dictionary of the variables.",
        ["Variable", "Definition", "States", "Category", "Its table", "Rationale", "References"],
        [variable(node) for node in sorted(network.nodes, key=lambda node: node.name.casefold())],
        supplementary=True,
    )
    yield Table(
        "Dictionary of the links. The votes are how many gave 0, 1, 2 and 3.",
        ["Cause", "Effect", "Votes", "Rationale", "References"],
        [
            (*link, origin(link), *reasons.links.get(link, NO_GROUNDS))
            for link in sorted(Link(*pair) for pair in network.links)
        ],
        supplementary=True,
    )
