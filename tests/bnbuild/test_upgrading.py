"""`released_intervals.json` is a network that release 0.1.0 built from simulated answers, with the
90% intervals that the same release gave from 20,000 draws.

It has noisy-OR, logistic and range tables, rival models, a table of 256 rows, and a treatment whose
states are in the other order from usual care's.
"""

import json
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from django.apps import apps

from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.network import Network
from bnbuild.maths.uncertainty import table_draws
from bnbuild.maths.upgrading import upgraded
from elicitation.exchange.transfer.importing import import_study
from tests.shared import RELEASES

RELEASED = json.loads(Path(__file__).with_name("released_intervals.json").read_text())
NETWORK = Network.from_json(RELEASED["network"])


def test_a_migrated_version_keeps_its_tables_and_intervals(study):
    version = study.networks.create(
        number=1, data=RELEASED["network"], uncertainty=RELEASED["uncertainty"]
    )
    import_module("bnbuild.migrations.0003_table_errors").upgrade_versions(apps, None)
    version.refresh_from_db()
    assert version.data == RELEASED["network"]
    assert all(set(own) == {"loadings", "own"} for own in version.uncertainty.values())
    draws, engine = version.table_draws(10_000), Engine(NETWORK)
    for case in RELEASED["cases"]:
        findings = encode(NETWORK, [case["findings"]])
        drawn = engine.posteriors(findings, case["ends"], draws).marginals
        for name, ends in case["ends"].items():
            found = np.quantile(drawn[name], [0.05, 0.95], axis=0).T
            assert found == pytest.approx(np.array(ends), abs=0.01), (case["findings"], name)
        benefit = drawn["Surgery"][:, 0] - drawn["Usual care"][:, 1]
        assert np.quantile(benefit, [0.05, 0.95]) == pytest.approx(case["benefit"], abs=0.01)


def test_a_version_that_counted_usual_care_from_patients_is_converted_too():
    old = RELEASED["uncertainty"] | {"Usual care": {"patients": [40, 60]}}
    old["Surgery"] = old["Surgery"] | {"baseline": None}
    new = upgraded(NETWORK, old)
    assert new["Usual care"] == old["Usual care"]
    assert list(new["Surgery"]["loadings"]) == ["Surgery"]
    assert upgraded(NETWORK, new) == new


def test_a_released_export_is_converted_as_it_is_imported(researcher):
    export = RELEASES / "0.1.0/four-stages.zip"
    version = import_study(source=export, by=researcher).networks.get()
    assert "loadings" in version.uncertainty["V1"]
    drawn = table_draws(version.network, version.uncertainty, 20_000)["V1"][0, 1]
    assert np.quantile(drawn, [0.05, 0.95]) == pytest.approx(
        [0.275, 0.326], abs=0.005
    )  # The release's.
