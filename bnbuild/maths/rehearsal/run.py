"""One rehearsal, and how close the network that it builds comes to the true one."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice

import numpy as np

from bnbuild.maths.build import build_network
from bnbuild.maths.inference import UNOBSERVED, Engine, Findings
from bnbuild.maths.inference.intervals import ENDS
from bnbuild.maths.network import FloatArray, Network, Node
from bnbuild.maths.planning import Respondent, plan_batch
from bnbuild.maths.rehearsal.simulation import (
    HUMAN,
    SimulatedPanel,
    simulated_studies,
    structure_of,
)
from bnbuild.maths.sampling import sample_patients
from bnbuild.maths.uncertainty import table_draws
from elicitation.errors import InputError
from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Question, RowAnswer, Shares
from probabilities.maths.respondents import PanelProfile
from variables.maths.definitions import TARGETS

BATCHES = 8
PATIENTS = 300
COVERED_PATIENTS = 25  # Each needs 200 draws of the whole network.


def error(truth: Network, built: Network, patients: Findings, targets: Sequence[str]) -> float:
    """The mean total-variation distance between the targets' posteriors, in points."""
    right = Engine(truth).posteriors(patients, targets).marginals
    ours = Engine(built).posteriors(_reordered(patients, truth, built), targets).marginals
    return 50 * float(np.mean([np.abs(right[name] - ours[name]).sum(axis=1) for name in targets]))


def table_error(truth: Network, built: Network, patients: Findings) -> float:
    """The same distance in the rows that the patients meet, over all variables. None is missing."""
    states = dict(zip(truth.names, patients.T, strict=True))

    def met(node: Node) -> FloatArray:
        return np.asarray(node.table[tuple(states[parent] for parent in node.parents)])

    distances = [np.abs(met(n) - met(built[n.name])).sum(axis=-1).mean() for n in truth.nodes]
    return 50 * float(np.mean(distances))


def coverage(
    truth: Network,
    built: Network,
    draws: Mapping[str, FloatArray],
    patients: Findings,
    targets: Sequence[str],
) -> float:
    """The share of the targets' true posteriors that lie inside their 90% intervals."""
    right = Engine(truth).posteriors(patients, targets).marginals
    engine, inside = Engine(built), []
    for i, patient in enumerate(_reordered(patients, truth, built)):
        for name, drawn in engine.posteriors(patient[None], targets, draws).marginals.items():
            low, high = np.quantile(drawn, ENDS, axis=0)
            inside.append(((low <= right[name][i]) & (right[name][i] <= high)).mean())
    return float(np.mean(inside))


def _reordered(patients: Findings, truth: Network, built: Network) -> Findings:
    return patients[:, [truth.names.index(name) for name in built.names]]


Planner = Callable[..., dict[str, list[Question]]]


@dataclass(frozen=True)
class RehearsalResult:
    """Errors are in points. Errors and coverage are None if the answers build no network."""

    error: float | None
    table_error: float | None
    coverage: float | None  # The share of the targets' 90% intervals that hold the truth.
    baseline: float | None  # The error of the pilot's way, with the same panel.
    answers: int
    questions: int  # Distinct.


def rehearse(
    network: Network,
    panel: int,
    per_person: int,
    seed: int,
    targets: Sequence[str] | None = None,
    *,
    observed: Collection[str] | None = None,
    people: PanelProfile = HUMAN,
    studies: int = 0,
    dropout: float = 0.0,
    in_turn: bool = False,
    with_baseline: bool = True,
    with_coverage: bool = True,
) -> RehearsalResult:
    """A `dropout` share of the panel leaves, each after a random part of their questions.

    The panel answers in batches or, if `in_turn`, each finishes before the next starts.
    The team also has the prevalences and sensitivities from as many simulated `studies`.
    Coverage is for patients who lack none of the `observed` variables.
    """
    targets = _targets(network, targets)
    observed = set(network.names if observed is None else observed) - set(targets)
    patient_rng, panel_rng, rng = np.random.default_rng(seed).spawn(3)
    whole = sample_patients(network, PATIENTS, patient_rng)
    examined = np.where([name in observed for name in network.names], whole, UNOBSERVED)
    patients = _lacking(examined, people.missing, patient_rng)
    structure, settings = structure_of(network, targets), MethodSettings()
    simulated = SimulatedPanel(network, panel_rng, people, targets)
    figures = simulated.published(structure)
    stays = np.where(np.arange(panel) < round(dropout * panel), rng.random(panel), 1)
    figures += simulated_studies(network, targets, studies, rng.spawn(1)[0])
    limits = {_name(i): int(stay * per_person) for i, stay in enumerate(stays)}
    plan = partial(
        plan_batch,
        structure,
        settings=settings,
        targets=targets,
        observed=observed,
        figures=figures,
    )
    answers = (_in_turn if in_turn else _in_batches)(plan, simulated, {**limits}, per_person, seed)
    baseline = covered = None
    if with_baseline:
        pilot = pilots_network(simulated, panel, sum(limits.values()))
        baseline = error(network, pilot, patients, targets)
    counts = len(answers), len({answer.question for answer in answers})
    try:
        build = build_network(
            structure, answers, settings, figures=figures, tables_only=not with_coverage
        )
    except InputError:
        return RehearsalResult(None, None, None, baseline, *counts)
    built = build.network
    if with_coverage and (draws := table_draws(built, build.uncertainty, seed=seed)):
        covered = coverage(network, built, draws, examined[:COVERED_PATIENTS], targets)
    errors = error(network, built, patients, targets), table_error(network, built, whole)
    return RehearsalResult(*errors, covered, baseline, *counts)


def _name(place: int) -> str:
    return f"Panellist {place + 1}"


def _lacking(patients: Findings, share: float, rng: np.random.Generator) -> Findings:
    """Each patient loses their own random `share` of the findings."""
    patients = patients.copy()
    for patient in patients:
        found = np.flatnonzero(patient != UNOBSERVED)
        patient[rng.permutation(found)[: round(share * len(found))]] = UNOBSERVED
    return patients


def pilots_network(panel: SimulatedPanel, size: int, answers: int) -> Network:
    """The full tables' rows shared out evenly and pooled by median. An unasked row is flat."""
    truth = panel.truth
    rows = [
        (node.name, i, Question(node.name, tuple(given.items())))
        for node in truth.nodes
        for i, (given, _) in enumerate(truth.rows(node.name))
    ]
    said, order = defaultdict(list), panel.rng.permutation(len(rows))
    for turn, place in enumerate(islice(cycle(order), min(answers, size * len(rows)))):
        name, i, question = rows[place]
        person = _name((place + turn // len(rows)) % size)
        if isinstance(value := panel.answer(person, question).value, Shares):
            said[name, i].append(value.proportions)
    tables = {node.name: np.ones(node.table.shape) for node in truth.nodes}
    for (name, i), shares in said.items():
        tables[name].reshape(-1, len(shares[0]))[i] = np.median(shares, axis=0)
    totals = {name: table.sum(axis=-1, keepdims=True) for name, table in tables.items()}
    return truth.with_tables({name: tables[name] / totals[name] for name in truth.names})


def _in_batches(
    plan: Planner, panel: SimulatedPanel, limits: dict[str, int], budget: int, seed: int
) -> list[RowAnswer]:
    """The planner learns that someone has left only when they return a batch unfinished."""
    answers: list[RowAnswer] = []
    people = {name: Respondent(name, budget) for name in limits}
    for batch in range(BATCHES):
        lists = plan(
            answers, list(people.values()), seed=seed * BATCHES + batch, final=batch == BATCHES - 1
        )
        if not any(lists.values()):
            break
        for name, questions in lists.items():
            answers += [panel.answer(name, question) for question in questions[: limits[name]]]
            limits[name] -= len(questions)
            if limits[name] < 0:
                del people[name]
    return answers


def _in_turn(
    plan: Planner, panel: SimulatedPanel, limits: dict[str, int], budget: int, seed: int
) -> list[RowAnswer]:
    """As on the site, every list is planned in full, with no knowledge of who will sit next."""
    answers: list[RowAnswer] = []
    people = {name: Respondent(name, budget) for name in limits}
    order = np.random.default_rng(seed).permutation(list(limits))
    for wave in np.array_split(order, max(len(order) // SMALLEST_GROUP, 1)):
        lists = plan(answers, list(people.values()), seed=seed, final=True)
        for name in wave.tolist():
            answers += [panel.answer(name, question) for question in lists[name][: limits[name]]]
            people[name] = Respondent(name, 0)
    return answers


def _targets(network: Network, targets: Sequence[str] | None) -> Sequence[str]:
    targets = targets or [node.name for node in network.nodes if node.category in TARGETS]
    if unknown := [name for name in targets if name not in network.names]:
        raise InputError(*(f"The target “{name}” is not in the network." for name in unknown))
    if not targets:
        raise InputError("The network marks no judgement factors or treatments. Name the targets.")
    return targets
