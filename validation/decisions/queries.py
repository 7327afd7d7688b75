"""How far a version's advice has been tested."""

from bnbuild.handover import NetworkVersion
from validation.maths.accuracy.evaluation import SMALL_GROUP, Metrics

CHANCE = 0.5  # The ROC area of a guess.


def patient_tests(version: NetworkVersion) -> list[Metrics]:
    """This very version's latest accuracy for each dataset and condition.

    Left out are an example's simulated patients, a handful of patients, and an analysis that was
    given columns which a clinician cannot enter.
    """
    if version.study.is_simulated:
        return []
    rows = version.analyses.filter(kind="accuracy").values_list("dataset", "options", "result")
    latest = {
        (dataset, result["target"], result["state"]): result
        for dataset, options, result in rows
        if result
        and result.get("auc") is not None
        and min(result["present"], result["absent"]) >= SMALL_GROUP
        and not options.get("every_column")
    }
    return list(latest.values())


def conditions_tested(tests: list[Metrics]) -> tuple[tuple[str, str], ...]:
    """Variables and states. A test of one condition says nothing of another's flag."""
    return tuple(sorted({(test["target"], test["state"]) for test in tests}))


def conditions_failed(tests: list[Metrics]) -> tuple[tuple[str, str], ...]:
    """Those for which the interval of any test's ROC area reaches down to chance."""
    return conditions_tested([test for test in tests if (test["auc_low"] or 0) <= CHANCE])
