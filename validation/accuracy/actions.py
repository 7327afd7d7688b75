"""An accuracy analysis of a stored dataset. Every option has a default."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.jobs import Progress
from validation.decisions.actions import local_network, rule_for
from validation.explorer.queries.case import prevalence_texts
from validation.maths.accuracy.evaluation import Metrics
from validation.maths.accuracy.predictions import ExistingScore, assess
from validation.maths.targets import observable, target_of, targets_of
from validation.models import Analysis, Dataset
from validation.patients.actions import analysis

KIND = "accuracy"
ILLUSTRATIVE_CLINIC = 0.9


@analysis(KIND, gettext_lazy("Accuracy and base rates"), "validation:start_accuracy")
def measure(row: Analysis, progress: Progress) -> Metrics:
    if row.version.pk in updated_with(row.dataset):
        return {"refused": refusal(row.version)}
    network, options, rule = row.version.network, row.options, rule_for(row.version)
    target, state = options.get("condition") or likely_condition(network, row.dataset)
    settings = _settings(network, (target, state), options, rule.prevalences)
    evidence = network.nodes if options.get("every_column") else observable(network)
    recorded = {variable["name"] for variable in row.dataset.variables} & {*network.names}
    existing = None
    if name := options.get("score", next(iter(row.dataset.scores), "")):
        existing = ExistingScore(name, row.dataset.score(name), options.get("score_cutoff"))
    figures = assess(
        local_network(row.version),
        row.dataset.cases(network).findings,
        target,
        state,
        cutoff=options.get("cutoff"),
        prevalences=list(settings.values()),
        withheld=sorted(recorded - {target, *(node.name for node in evidence)}),
        decision=rule.score,
        existing=existing,
        progress=progress,
    )
    return figures | {
        "settings": list(settings),
        "local_prevalences": prevalence_texts(network, rule),
    }


def updated_with(dataset: Dataset) -> set[int]:
    """The versions that have learnt from these patients, themselves or through a parent."""
    seen: set[int] = set()
    versions = dataset.study.networks.values_list("pk", "origin", "parent", "settings", "sources")
    for pk, origin, parent, settings, sources in versions:
        if origin == NetworkVersion.Origin.BUILT:  # It takes from others only the tables it keeps.
            if any(dataset.fingerprint in each.get("patients", ()) for each in sources.values()):
                seen.add(pk)
        elif parent in seen or settings.get("patients") == dataset.fingerprint:
            seen.add(pk)
    return seen


def refusal(version: NetworkVersion) -> str:
    return _(
        "Version %d has learnt from these patients, so its accuracy on them would flatter it and "
        "is withheld. Test an earlier version, or use other patients."
    ) % (version.number,)


def likely_condition(network: Network, dataset: Dataset) -> tuple[str, str]:
    recorded = {variable["name"] for variable in dataset.variables}
    for target in (*targets_of(network), *map(target_of, network.nodes)):
        if target.name in recorded:
            return target.name, target.present[0]
    raise InputError(_("This network has none of the dataset's variables."))


def _settings(
    network: Network,
    condition: tuple[str, str],
    options: Mapping[str, Any],
    local: Mapping[tuple[str, str], float],
) -> dict[str, float]:
    """Prevalences by setting. A default's name says where its figure came from."""
    target, state = condition
    population, clinic = options.get("population"), options.get("clinic", local.get(condition))
    if population is not None:
        settings = {_("Population"): population}
    else:
        prior = query(Engine(network), {}, [target])[target][state]
        settings = {_("Population (the network's figure)"): min(prior, 1.0)}
    if clinic is None:
        return settings | {_("Specialist clinic (an illustration)"): ILLUSTRATIVE_CLINIC}
    return settings | {_("Clinic"): clinic}
