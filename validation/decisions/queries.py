"""How far a version's advice has been tested."""

from bnbuild.handover import NetworkVersion


def is_tested_on_patients(version: NetworkVersion) -> bool:
    """Whether this very version's accuracy was measured. An example's patients are simulated."""
    measured = version.analyses.filter(kind="accuracy", result__isnull=False)
    return not version.study.is_example and measured.exclude(result__has_key="refused").exists()
