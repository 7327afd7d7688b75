import contextlib
import shutil
import string
import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from bnbuild.files.formats import WRITERS, read_network
from bnbuild.files.identifiers import identifiers
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.files.notes import notes_to
from tests.bnbuild.networks import awkward_network, binary, random_network
from tests.shared import shared

FORMATS = [name for name in WRITERS if name.startswith("network.")]
CLINICAL = binary("Lymph node biopsy", [], 1e-7), binary("Evoked potential (x)", [], 0.3)
DESCRIPTION = (
    'A node "x" {of} this variable; 5% // /* \\n <b>é痛</b> & ]]>\x0b\n\n'
    "states = (a); data = (1); potential (x) probability ( y ) { table 1; }\nlabel property \\"
    + string.punctuation
)
DESCRIBED = replace(CLINICAL[0], description=DESCRIPTION, position=(300, 40), size=(60, 30))
NETWORK = Network((*awkward_network().nodes, DESCRIBED, CLINICAL[1]))
IDS = identifiers(NETWORK)
NAMES = st.text(
    st.characters(exclude_categories=["Cs"], min_codepoint=1), min_size=1, max_size=8
) | st.sampled_from(
    ["node", "Table", "table", 'a "b"', "50% // x", "{;}", "a\\", "≥ 6", "=1", "/*", " a"]
)


def written(tmp_path, name):
    (tmp_path / name).write_text(WRITERS[name](NETWORK), encoding="utf-8")
    return str(tmp_path / name)


def assert_same(read, network):
    assert sorted(read.names) == sorted(network.names)
    for node in network.nodes:
        other = read[node.name]
        assert (other.states, other.parents) == (node.states, node.parents)
        assert (other.category, other.normal) == (node.category, node.normal)
        assert other.description == node.description
        assert np.abs(other.table - node.table).max() <= 1e-12


@settings(max_examples=25)
@given(st.integers(0, 999), st.lists(NAMES, min_size=8, max_size=8, unique=True))
def test_random_networks_with_awkward_names_survive_every_format(seed, names):
    plain = random_network(np.random.default_rng(seed), 6, zeros=True)
    new = dict(zip(plain.names, names, strict=False))
    read = network = Network(
        tuple(
            replace(
                n,
                name=new[n.name],
                parents=tuple(map(new.get, n.parents)),
                states=tuple(names[-len(n.states) :]),
                normal=1,
                description="\n".join(names),
            )
            for n in plain.nodes
        )
    )
    for name in FORMATS:
        read = read_network((name, WRITERS[name](read).encode()))
        assert_same(read, network)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_keeps_a_description_and_a_position(tmp_path, name):
    read = read_network(written(tmp_path, name))
    kept = read[DESCRIBED.name]
    assert (kept.description, kept.position) == (DESCRIPTION, (300, 40))
    assert all(node.position[1] > 100 for node in read.nodes if node is not kept)


@pytest.mark.parametrize("kind", ["BIF", "XMLBIF", "NET", "XDSL"])
def test_pgmpy_reads_every_cell(tmp_path, kind):
    from pgmpy import readwrite

    path = written(tmp_path, f"network.{kind.lower()}")
    model = getattr(readwrite, f"{kind}Reader")(path).get_model()
    for node in NETWORK.nodes:
        cpd = model.get_cpds(IDS.variables[node.name])
        for at, value in cells(node):
            assert cpd.get_value(**at) == pytest.approx(value, abs=1e-12)


def cells(node):
    for parents, row in NETWORK.rows(node.name):
        for state, value in zip(node.states, row, strict=True):
            at = parents | {node.name: state}
            yield {IDS.variables[v]: IDS.states[v][s] for v, s in at.items()}, value


@pytest.mark.parametrize("name", ["network.bif", "network.net"])
def test_pyagrum_reads_every_cell_to_its_single_precision(tmp_path, name):
    import pyagrum

    model = pyagrum.loadBN(written(tmp_path, name))
    for node in NETWORK.nodes:
        for at, value in cells(node):
            assert model.cpt(IDS.variables[node.name])[at] == pytest.approx(value, abs=1e-6)


def test_pyagena_reads_every_cell(tmp_path):
    from pyagena import Model

    model = Model.from_cmpx(written(tmp_path, "network.cmpx"))
    for theirs, node in zip(model.networks[0].nodes, NETWORK.nodes, strict=True):
        assert (theirs.name, tuple(theirs.states)) == (node.name, node.states)
        assert tuple(parent.name for parent in theirs.parents) == node.parents
        for column, at in enumerate(product(*(range(len(p.states)) for p in theirs.parents))):
            assert theirs.probabilities[column] == node.table[at].tolist()


@pytest.mark.parametrize(
    ("file", "variable", "at", "value", "noted"),
    [
        ("networks/MiniACEDPM.dne", "ModelGeometric", (1, 2), 0.762, ""),
        ("networks/alarm.net", "CO", (0, 2, 1), 0.69, ""),
        ("networks/hugin_test1.net", "C2", (1, 0, 0), 7 / 12, "rescaled"),
        ("networks/benefits.xdsl", "Maintenance", (0, 1, 0), 0.546, ""),
        ("agena/Asia_no_graphics.cmpx", "Positive X-ray?", (1, 0), 0.05, "findings stored"),
        (
            "agena/SWProjectRiskDiscrete.cmpx",
            "Level of Problem Reports",
            (1, 0),
            0.266044,
            "expressions",
        ),
    ],
)
def test_vendors_files_give_the_numbers_printed_in_them(file, variable, at, value, noted):
    with notes_to((notes := []).append):
        network = read_network(shared(f"data/{file}"))
    assert network[variable].table[at] == pytest.approx(value, abs=1e-6)
    assert noted in " ".join(notes) if noted else not notes


def test_simulation_nodes_are_each_refused():
    with pytest.raises(InputError, match="” is a continuous simulation node") as refusal:
        read_network(shared("data/agena/CarCosts.cmpx"))
    assert len(refusal.value.problems) == 7


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("n.xdsl", '<smile><nodes><noisyadder id="A"/></nodes></smile>', "“A” is a noisy-adder"),
        ("n.xdsl", '<smile><nodes><utility id="A"/></nodes></smile>', "“A” is a utility"),
        ("n.net", "net {} continuous node A {}", "“A” is a continuous"),
        ("n.net", "decision A {}", "“A” is a decision"),
        ("n.net", "class A {} class B {}", "several networks: “A”, “B”"),
        ("n.dne", "bnet n {node A {kind = DECISION;};};", "“A” is a decision"),
        ("n.cmpx", '{"model": {"networks": [{"id": "A"}, {"id": "B"}]}}', "holds “A”, “B”"),
    ],
)
def test_an_unsupported_feature_is_named(name, text, message):
    with pytest.raises(InputError, match=message):
        read_network((name, text.encode()))


def test_a_deterministic_node_becomes_a_table():
    dne = b"bnet n {node A {states = (a, b); functable = b;};};"
    xdsl = b"""<smile><nodes><deterministic id="A"><state id="a"/><state id="b"/>
        <resultingstates>b</resultingstates></deterministic></nodes></smile>"""
    for source in (("n.dne", dne), ("n.xdsl", xdsl)):
        assert read_network(source)["A"].table.tolist() == [0, 1]


def test_states_reordered_in_another_program_are_not_misnamed():
    text = WRITERS["network.dne"](NETWORK).replace("(lt_5, ge_5,", "(ge_5, lt_5,")
    with pytest.raises(InputError, match="property of “Z” does not match"):
        read_network(("n.dne", text.encode()))


@pytest.mark.parametrize("name", FORMATS)
def test_a_damaged_file_raises_only_clear_errors(name):
    rng, content = np.random.default_rng(0), WRITERS[name](NETWORK).encode()
    with pytest.raises(InputError, match=name):
        read_network((name, content[: len(content) // 2]))
    for start in rng.integers(len(content), size=300):
        junk = rng.choice(["", "{", "}", '"', ";", "[", "-", "null", "\\"]).encode()
        with contextlib.suppress(InputError):
            read_network((name, content[:start] + junk + content[start + rng.integers(30) :]))


def test_convert_writes_the_whole_file_or_nothing(tmp_path):
    call_command("convert", written(tmp_path, "network.dne"), tmp_path / "out.CMPX")
    assert_same(read_network(tmp_path / "out.CMPX"), NETWORK)
    with pytest.raises(CommandError, match="must end in"):
        call_command("convert", tmp_path / "out.CMPX", tmp_path / "out.docx")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["network.dne", "out.CMPX"]


def test_two_lines_give_a_pgmpy_model_without_django(tmp_path):
    folder = shared("cases/models")
    paths = [
        folder,
        shutil.make_archive(tmp_path / "s", "zip", folder),
        written(tmp_path, "network.net"),
    ]
    script = """import sys
from bnbuild import load_network
folder, zipped, file = map(load_network, sys.argv[1:])
assert "Night pain" in folder and folder.get_cpds("Fracture") == zipped.get_cpds("Fracture")
assert file.states["Z"][0] == "<5" and "django" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script, *paths], check=True)
