"""Stage 4 from a study folder: any network beside one round of its judgements."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec

from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network, Node
from bnbuild.maths.states import find_state
from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder, frozen_rounds
from elicitation.files.rows import round_in
from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.maths.names import Names, name_key
from elicitation.maths.settings import MethodSettings
from validation.files.scenarios import JUDGEMENTS, not_asked, read_judgements, read_scenarios
from validation.maths.comparison import compare
from validation.maths.passing import Assessment, Compared, Thresholds, assess, thresholds_of
from validation.maths.targets import Target, targets_of
from variables.files.definitions import read_definitions, variables_table
from variables.maths.definitions import Category


@dataclass(frozen=True)
class JudgedRound:
    number: int
    validators: int
    compared: Compared
    assessment: Assessment


@dataclass(frozen=True)
class _Asked:
    """What a round asked, and all that it fixed for its verdict."""

    scenarios: dict[str, dict[str, str]]
    targets: list[Target]
    thresholds: Thresholds
    settings: MethodSettings
    fewest: int | None = None


def judge_network(network: Network, folder: StudyFolder, number: int | None = None) -> JudgedRound:
    """By default, against the last round."""
    table = JUDGEMENTS.read(folder)
    rounds = table.parse(round_in)
    if not rounds:
        raise InputError(f"{table.name}: There are no judgements.")
    if (number := max(rounds) if number is None else number) not in rounds:
        raise InputError(f"{table.name}: There is no round {number}.")
    network = _with_roles(network, folder, {name_key(row.text("variable")) for row in table.rows})
    states = {node.name: node.states for node in network.nodes}
    asked = _as_exported(folder, network, number) or _Asked(
        {title: typed.findings for title, typed in read_scenarios(folder, states).items()},
        targets_of(network),
        thresholds_of(network),
        folder.settings,
    )
    judged = read_judgements(folder, states, Names(asked.scenarios, "scenario"), number)
    answers = defaultdict(list)
    for (_, _, title, name), percents in judged.items():
        answers[title, name].append(percents)
    people = len({who for _, who, _, _ in judged})
    fewest = asked.fewest or max(1, min(people, max(SMALLEST_GROUP, asked.settings.quorum)))
    engine, compared = Engine(network), {}
    for title, findings in asked.scenarios.items():
        targets = [target for target in asked.targets if target.name not in findings]
        try:
            posteriors = query(engine, findings, [target.name for target in targets])
        except InputError as error:
            raise InputError(*(f"scenarios, “{title}”: {p}" for p in error.problems)) from None
        compared[title] = [
            compare(
                target,
                posteriors[target.name],
                [[a[s] for s in target.states] for a in answers.pop((title, target.name), ())],
                fewest,
            )
            for target in targets
        ]
    if answers:
        raise not_asked(answers)
    priors = query(engine, {}, [target.name for target in asked.targets])
    found = assess(compared, asked.targets, priors, asked.thresholds, asked.settings)
    if found.criteria is None:
        raise InputError(
            f"{table.name}: No question has figures from {fewest} people, so there is no verdict."
        )
    return JudgedRound(number, people, compared, found)


def _with_roles(network: Network, folder: StudyFolder, judged: Collection[str]) -> Network:
    """The study's roles come first. A variable that still has none is a target if it is judged."""
    defined = read_definitions(variables_table(folder)) if folder.has("variables") else ()
    definitions = {name_key(definition.name): definition for definition in defined}

    def cast(node: Node) -> Node:
        if (own := definitions.get(name_key(node.name))) is None:
            kind = Category.JUDGEMENT if name_key(node.name) in judged else Category.SIGN
            return replace(node, category=node.category or kind.value)
        node = replace(node, category=own.category.value, serious=own.serious)
        if (normal := find_state(node, own.states[own.normal])) is not None:
            node = replace(node, normal=normal)
        counted = None if own.counted is None else find_state(node, own.states[own.counted])
        if own.category is Category.TREATMENT:
            return replace(node, improves=counted)
        return replace(node, counted=counted)

    return Network(tuple(map(cast, network.with_suggested_normals().nodes)))


class _Scenario(msgspec.Struct):
    title: str
    findings: list[tuple[str, str]]


class _Context(msgspec.Struct):
    scenarios: list[_Scenario]
    thresholds: dict[str, dict[str, Annotated[float, msgspec.Meta(ge=0, le=1)]]] | None = None


class _Item(msgspec.Struct):
    payload: Target


class _Snapshot(msgspec.Struct):
    fewest: Annotated[int, msgspec.Meta(ge=1)]
    present: dict[str, tuple[str, ...]] = {}


class _Round(msgspec.Struct):
    context: _Context
    snapshot: _Snapshot
    items: list[_Item]


class _Export(msgspec.Struct):
    round: list[dict[str, Any]] = []


def _as_exported(folder: StudyFolder, network: Network, number: int) -> _Asked | None:
    """An export's scenarios.csv is today's, and study.json has them as the round asked them."""
    if (file := folder.file("study.json")) is None:
        return None
    try:
        rounds = [
            msgspec.convert(record, _Round)
            for record in msgspec.json.decode(file[1], type=_Export).round
            if (record.get("stage"), record.get("number")) == ("validation", number)
        ]
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{file[0]}: Its validation rounds cannot be read: {error}") from None
    if not rounds:
        return None
    context, snapshot = rounds[0].context, rounds[0].snapshot
    targets = [
        replace(target, present=snapshot.present.get(target.name, target.present))
        for target in dict.fromkeys(item.payload for item in rounds[0].items)
    ]
    thresholds = thresholds_of(network) if context.thresholds is None else context.thresholds
    used = {finding for scenario in context.scenarios for finding in scenario.findings}
    used |= {
        (t.name, s) for t in targets for s in (*t.states, *t.present, *thresholds.get(t.name, ()))
    }
    if lacking := sorted(used - {(n.name, state) for n in network.nodes for state in n.states}):
        place = f"{file[0]}: The network lacks what round {number} used:"
        raise InputError(*(f"{place} “{name} = {state}”." for name, state in lacking))
    frozen = frozen_rounds(folder, "validation", {number})
    return _Asked(
        {scenario.title: dict(scenario.findings) for scenario in context.scenarios},
        targets,
        thresholds,
        frozen[number].settings if frozen else folder.settings,
        snapshot.fewest,
    )
