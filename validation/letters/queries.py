"""The findings that a letter's mentions suggest, for a clinician to confirm."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bnbuild.maths.network import Network
from bnbuild.maths.states import find_state
from elicitation.maths.names import name_key
from validation.maths.letters.extraction import DENIED, IGNORED, UNCLEAR, Mention
from validation.maths.letters.lexicon import state_of
from variables.maths.definitions import Category


@dataclass(frozen=True)
class SuggestedFinding:
    finding: str
    choice: str  # The id of its radio button in the case explorer.
    sentences: list[str] = field(default_factory=list, repr=False)
    readings: tuple[
        "SuggestedFinding", ...
    ] = ()  # For an unclear mention, the findings to choose from.


def place_of(network: Network, label: str) -> tuple[int, int] | None:
    """The variable and state that a label names, if the case explorer takes it as a finding."""
    if named := state_of(label):
        for place, node in enumerate(network.nodes):
            if name_key(node.name) == name_key(named[0]) and node.category != Category.TREATMENT:
                state = find_state(node, named[1])
                return None if state is None else (place, state)
    return None


def propose(network: Network, mentions: Sequence[Mention]) -> list[SuggestedFinding]:
    """A letter that contradicts itself gives both findings, and the clinician chooses."""
    places = {label: place_of(network, label) for label in {m.label for m in mentions}}
    proposals: dict[tuple[int, int], SuggestedFinding] = {}
    for mention in mentions:
        if mention.found == IGNORED or (named := places[mention.label]) is None:
            continue
        place, state = named
        node = network.nodes[place]
        readings = tuple(
            SuggestedFinding(f"{node.name}: {name}", f"f{place}-{number}")
            for number, name in enumerate(node.states, 1)
        )
        if mention.found == DENIED:
            if len(node.states) != 2:  # "Not severe" does not say which other state holds.
                continue
            state = 1 - state
        if mention.found == UNCLEAR:
            key, fresh = (place, len(readings)), SuggestedFinding(node.name, "", readings=readings)
        else:
            key, fresh = (place, state), readings[state]
        sentences = proposals.setdefault(key, fresh).sentences
        if mention.sentence not in sentences:
            sentences.append(mention.sentence)
    return [proposals[key] for key in sorted(proposals)]
