"""What a calculator holds, from a network file or from a study folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bnbuild.files.dictionary import read_reasons
from bnbuild.files.formats import read_network
from bnbuild.files.opening import is_study
from bnbuild.maths.inference import Engine
from bnbuild.maths.network import Network
from bnbuild.maths.prevalence import Prevalences, localise, shifted_draws
from bnbuild.maths.uncertainty import table_draws
from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from elicitation.files.notes import note
from elicitation.maths.names import Names
from validation.calculator.compiling import publishable_plan
from validation.calculator.contents import Calculator, LinkReason, ModelCard, Validation
from validation.files.decision_rule import read_rule
from validation.files.expectations import EXPECTATIONS, claims_in
from validation.files.judged import judge_network
from validation.maths.decision import DecisionPolicy, default_flags, patients_meant
from validation.maths.expectations import check
from validation.maths.targets import targets_of
from variables.files.definitions import read_starting_variables, variables_table
from variables.maths.definitions import Category, role_titles


def open_calculator(path: Path, targets: Sequence[str]) -> tuple[Calculator, ModelCard]:
    """Its network and draws have yet to be `localised`."""
    if is_study(path):
        return _from_folder(StudyFolder(path), targets, path.resolve().stem)
    network = read_network(path)
    policy = DecisionPolicy(flags=default_flags(network))
    return Calculator(network, _targets(network, targets), policy), ModelCard(path.stem)


def localised(calculator: Calculator, stated: Prevalences) -> Calculator:
    """At the rule's local prevalences, except for the variables that `stated` names."""
    named = {variable for variable, _state in stated}
    kept = {key: p for key, p in calculator.policy.prevalences.items() if key[0] not in named}
    policy = replace(calculator.policy, prevalences={**kept, **stated})
    network, shifts = localise(calculator.network, policy.prevalences)
    draws = shifted_draws(calculator.draws, shifts)
    return replace(calculator, network=network, draws=draws, policy=policy)


def _from_folder(
    folder: StudyFolder, targets: Sequence[str], name: str
) -> tuple[Calculator, ModelCard]:
    from bnbuild.files.study import build_folder  # A network file needs no estimator.

    build = build_folder(folder)
    network = build.network
    listed = [each.definition for each in read_starting_variables(variables_table(folder))]
    calculator = Calculator(
        network,
        _targets(network, targets),
        read_rule(folder, network),
        table_draws(network, build.uncertainty),
        folder.language,
        titles=role_titles(folder.categories),
        questions={v.name: v.question for v in listed if v.question and v.name in network.names},
        not_advised={
            fit.variable: tuple(patients_meant(network, question) for question in fit.not_advised)
            for fit in build.fits
            if fit.not_advised
        },
    )
    reasons = tuple(
        LinkReason(*link, *grounds)
        for link, grounds in read_reasons(folder).links.items()
        if link in network.links
    )
    claims = claims_in(EXPECTATIONS.read(folder), network) if folder.has("expectations") else []
    engine = Engine(network)
    return calculator, ModelCard(
        folder.title or name,
        population=folder.population,
        validation=_validation(folder, network),
        expectations_met=sum(check(engine, claim).met for claim in claims),
        expectations=len(claims),
        reasons=reasons,
        is_simulated=folder.is_simulated,
    )


def _validation(folder: StudyFolder, network: Network) -> Validation | None:
    if not folder.has("judgements"):
        return None
    try:
        judged = judge_network(network, folder)
    except InputError as error:
        note(f"{error} The model card says that the network has not been validated.")
        return None
    passed = judged.assessment.overall.passed
    stated = Validation("passed" if passed else "failed", judged.validators, len(judged.compared))
    return stated.with_figures(judged.assessment.criteria)


def _targets(network: Network, typed: Sequence[str]) -> tuple[str, ...]:
    """Those named, or else the network's own. Treatments are shown either way."""
    publishable_plan(network)  # A refusal comes before any slower work.
    variables = Names(network.names)
    names = [variables[each] for each in typed] or [each.name for each in targets_of(network)]
    if not names:
        raise InputError("The network has no target. Name one or more with --target.")
    return tuple(n for n in dict.fromkeys(names) if network[n].category != Category.TREATMENT)
