import csv
import io
import re

import numpy as np
import pytest

from bnbuild.files.formats import WRITERS, read_network
from tests.bnbuild.networks import awkward_network

NETWORK = awkward_network()
NAMES = list(csv.DictReader(io.StringIO(WRITERS["names.csv"](NETWORK))))


def written(tmp_path, name):
    path = tmp_path / name
    path.write_text(WRITERS[name](NETWORK), encoding="utf-8")
    return path


def cells():
    """Each probability, with its variable and its family's states as names.csv identifies them."""
    ids = {
        (r["variable"], r["state"].lstrip("'")): (r["variable_id"], r["state_id"]) for r in NAMES
    }
    for node in NETWORK.nodes:
        for given, row in NETWORK.rows(node.name):
            for state, value in zip(node.states, row, strict=True):
                own = ids[node.name, state]
                yield own[0], dict([own, *(ids[pair] for pair in given.items())]), value


@pytest.mark.parametrize("name", ["tables.csv", "network.xmlbif"])
def test_awkward_names_and_every_cell_survive_a_round_trip(tmp_path, name):
    for ours, read in zip(NETWORK.nodes, read_network(written(tmp_path, name)).nodes, strict=True):
        assert (read.name, read.states, read.parents) == (ours.name, ours.states, ours.parents)
        np.testing.assert_allclose(read.table, ours.table, rtol=1e-13)


def test_xmlbif_loses_nothing_at_all(tmp_path):
    read = read_network(written(tmp_path, "network.xmlbif"))
    assert [node | {"position": None} for node in read.to_json()["nodes"]] == [
        node | {"position": None} for node in NETWORK.to_json()["nodes"]
    ]


def test_pgmpy_finds_every_cell_in_its_place(tmp_path):
    from pgmpy.readwrite import XMLBIFReader

    model = XMLBIFReader(str(written(tmp_path, "network.xmlbif"))).get_model()
    for variable, states, value in cells():
        assert model.get_cpds(variable).get_value(**states) == value


def test_pyagrum_finds_every_cell_in_its_place(tmp_path):
    import pyagrum

    model = pyagrum.BayesNet()
    model.loadBIFXML(str(written(tmp_path, "network.xmlbif")))
    for variable, states, value in cells():
        assert model.cpt(variable)[states] == pytest.approx(value, abs=1e-15)


def test_identifiers_are_plain_distinct_and_not_keywords():
    pairs = {(row["variable_id"].lower(), row["state_id"].lower()) for row in NAMES}
    assert len(pairs) == sum(len(node.states) for node in NETWORK.nodes)
    assert len({variable for variable, _ in pairs}) == len(NETWORK.nodes)
    for identifier in {name for pair in pairs for name in pair}:
        assert re.fullmatch("[a-z][a-z0-9_]{0,29}", identifier)
        assert identifier not in ("node", "table")
