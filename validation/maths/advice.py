"""What is advised for one case. The published calculator follows the same rules."""

from collections.abc import Collection, Mapping, Sequence

from bnbuild.maths.inference import Engine, query
from validation.maths.decision import Decision, DecisionPolicy
from validation.maths.explanation import TIE_PLACES, information
from variables.maths.definitions import Category

WORTH_ASKING = 1e-4  # Bits.
QUESTIONS = 3


def decide_case(engine: Engine, rule: DecisionPolicy, findings: Mapping[str, str]) -> Decision:
    """Nothing is advised before any finding: the figures are then about nobody in particular."""
    if not findings:
        return Decision(None, None, ())
    return rule.decide(query(engine, findings, rule.variables))


def ranks_treatments(decision: Decision, findings: Mapping[str, str]) -> bool:
    """The panel judges treatments for ordinary cases, so a raised flag suspends their ranking."""
    return bool(findings) and not decision.raised


def treatment_order(
    chances: Mapping[str, float], not_advised: Collection[str], *, ranked: bool
) -> list[str]:
    """The best chance of improving is first, and what is not advised is last. Or else by name."""
    if not ranked:
        return sorted(chances, key=str.casefold)
    return sorted(chances, key=lambda n: (n in not_advised, -round(chances[n], TIE_PLACES)))


def next_questions(
    engine: Engine,
    rule: DecisionPolicy,
    findings: Mapping[str, str],
    targets: Sequence[str],
    skipped: Collection[str] = (),
) -> list[str]:
    """The findings that would say most about the targets, the best first.

    While flags are raised they are about those conditions or, once nothing more can be learnt
    of them, about the other conditions that have a flag.
    """
    taken = {*findings, *targets, *skipped}
    candidates = [
        node.name
        for node in engine.network.nodes
        if node.name not in taken and node.category != Category.TREATMENT
    ]

    def about(names: Sequence[str], only: Collection[tuple[str, str]] = ()) -> list[str]:
        unknown = [name for name in dict.fromkeys(names) if name not in findings]
        others = [name for name in candidates if name not in unknown]
        bits = information(engine, findings, unknown, others, only) if unknown and others else {}
        return [name for name in bits if bits[name] >= WORTH_ASKING][:QUESTIONS]

    if not (raised := [flag for flag, _ in decide_case(engine, rule, findings).raised]):
        return about(targets)
    for flags in (raised, rule.flags):
        if best := about([f.variable for f in flags], {f.place for f in flags}):
            return best
    return []
