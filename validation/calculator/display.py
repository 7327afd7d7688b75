"""What the page lists. Its scripts know variables and states by their places, never by name."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from bnbuild.maths.inference.intervals import ENDS
from bnbuild.maths.network import Network
from probabilities.wording import state_name
from validation.calculator.contents import Calculator, LinkReason, ModelCard
from validation.calculator.wording import percent
from validation.maths.advice import WORTH_ASKING
from validation.maths.shown import (
    LEVELS,
    WORTH_A_CAUTION,
    condition_name,
    in_category,
    shown_states,
)
from variables.maths.definitions import USUAL_CARE, Category


def model_of(calculator: Calculator, card: ModelCard) -> dict[str, Any]:
    network, policy = calculator.network, calculator.policy
    treatments = in_category(network, Category.TREATMENT)
    targets = [name for name in calculator.targets if name not in treatments]
    usual = next((node.name for node in network.nodes if node.is_usual_care), USUAL_CARE)
    return {
        "variables": [
            {
                "name": n.name,
                "states": n.states,
                "labels": [state_name(state) for state in n.states],
                "question": calculator.questions.get(n.name, ""),
            }
            for n in network.nodes
        ],
        "askable": [
            place for place, name in enumerate(network.names) if name not in (*targets, *treatments)
        ],
        "conditions": _rows(network, targets),
        "treatments": [
            row
            | {
                "isUsual": name.casefold() == usual.casefold(),
                "notFor": [_places(network, g) for g in calculator.not_advised.get(name, ())],
            }
            for name in treatments
            for row in _rows(network, [name])
            if row["present"]
        ],
        "flags": [
            _row(network, flag.variable, flag.state)
            | {
                "threshold": flag.threshold,
                "action": flag.action or _("Get an expert opinion today"),
                "isTested": flag.place in card.conditions_tested,
            }
            for flag in policy.flags
        ],
        "score": (score := policy.score)
        and {
            "variable": network.names.index(score.variable),
            "values": [score.values[state] for state in network[score.variable].states],
            "actions": score.actions,
            "cutoffs": score.cutoffs,
        },
        "prevalences": [
            _row(network, *place) | {"share": share} for place, share in policy.prevalences.items()
        ],
        "limits": {
            "intervalEnds": ENDS,
            "supportLevels": LEVELS,
            "worthAsking": WORTH_ASKING,
            "worthACaution": WORTH_A_CAUTION,
        },
        "study": card.title,
        "version": card.version or None,
        "publication": calculator.publication,
        "reviewBy": card.review_by,
        "isTested": card.tested_on_patients,
    }


def finding_groups(calculator: Calculator) -> list[tuple[str, list[dict[str, Any]]]]:
    titles = {
        Category.SIGN: _("Signs and symptoms"),
        Category.RISK: _("Risk factors"),
        **calculator.titles,
        "": _("Findings"),
        Category.JUDGEMENT: _("Already confirmed or ruled out"),
    }
    groups: dict[str, list[dict[str, Any]]] = {kind: [] for kind in titles}
    for place, node in sorted(
        enumerate(calculator.network.nodes), key=lambda pair: pair[1].name.casefold()
    ):
        if node.category != Category.TREATMENT:
            kind = Category.JUDGEMENT if node.name in calculator.targets else node.category
            question = calculator.questions.get(node.name, "")
            groups[kind].append({"place": place, "node": node, "question": question})
    return [(titles[kind], members) for kind, members in groups.items() if members]


def prevalences_of(calculator: Calculator) -> list[tuple[str, str]]:
    return [
        (condition_name(calculator.network, *place), percent(share))
        for place, share in calculator.policy.prevalences.items()
    ]


def links_of(calculator: Calculator, card: ModelCard) -> list[LinkReason]:
    """Every link, so that one with no reason shows as such."""
    reasons = {(reason.cause, reason.effect): reason for reason in card.reasons}
    return [reasons.get(link, LinkReason(*link)) for link in sorted(calculator.network.links)]


def _rows(network: Network, names: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {"variable": network.names.index(name), "state": state, "label": label, "present": present}
        for name in names
        for state, label, present in shown_states(network[name], alone=len(names) == 1)
    ]


def _row(network: Network, name: str, state: str) -> dict[str, Any]:
    [(variable, index)] = _places(network, {name: state})
    return {"variable": variable, "state": index, "label": condition_name(network, name, state)}


def _places(network: Network, findings: Mapping[str, str]) -> list[tuple[int, int]]:
    return [(network.names.index(n), network[n].states.index(s)) for n, s in findings.items()]
