"""Network files as other programs and people save them."""

import gzip
import json
from itertools import product

import numpy as np
import pytest

from bnbuild.files.formats import WRITERS, read_network
from bnbuild.files.identifiers import state_identifiers
from bnbuild.maths.network import Network, Node
from bnbuild.maths.pgmpy_model import to_pgmpy
from elicitation.errors import InputError

FILES = {
    "n.bif": """// Tromsø
network n { }
variable Age { type discrete [ 2 ] { under 50, 50 or over };
  property "position = (30, 40)" ; property description = "At referral; años" ; }
variable Pain { type discrete [ 2 ] { no, yes }; }
probability ( Age ) { table 0.6, 0.4; }
probability ( Pain | Age ) { (50 or over) 0.3, 0.7; // Older.
  (under 50) 0.9, 0.1; }
""",
    "n.dsc": """belief network "unknown" // Tromsø
node Age { type : discrete [ 2 ] = { "under 50", "50 or over" };
  position: (30, 40); description: "At referral; años"; }
node P { name: "Pain"; type : discrete [ 2 ] = { "no", "yes" }; }
probability ( Age ) {
   0.6, 0.4;
}
probability ( P | Age ) {
  (1) : 0.3, 0.7;
  (0) : 0.9, 0.1;
}
""",
    "n.net": """% Tromsø
net { }
node Age { states = ("under 50" "50 or over"); position = (30 40); HR_Desc = "At referral; años"; }
node Pain { states = ("no" "yes"); }
potential (Age) { data = (0.6 0.4); }
potential (Pain | Age) { data = ((0.9 0.1) % Younger.
  (0.3 0.7)); }
""",
    "n.dne": """// Tromsø
bnet n {
node Age { states = (a, b); statetitles = ("under 50", "50 or over"); probs = (0.6, 0.4);
  comment = "At referral; \\
     años"; visual V1 { center = (30, 40); }; };
node Pain { states = (no, yes); parents = (Age); probs = // no yes
  (0.9, 0.1, 0.3, 0.7); };
};
""",
}


def read(name, old="", new=""):
    assert old in FILES[name]
    return read_network((name, FILES[name].replace(old, new).encode()))


@pytest.mark.parametrize("name", FILES)
def test_line_ends_encodings_and_gzip_change_nothing(name):
    for end, encoding in product(["\n", "\r\n", "\r"], ["utf-8", "latin-1", "utf-16"]):
        content = FILES[name].replace("\n", end).encode(encoding)
        for source in ((name, content), (f"{name}.GZ", gzip.compress(content))):
            age, pain = read_network(source).nodes
            assert age.states == ("under 50", "50 or over")
            assert (age.description, age.position) == ("At referral; años", (30, 40))
            assert (pain.name, pain.description, pain.position) == ("Pain", "", None)
            assert pain.table.tolist() == [[0.9, 0.1], [0.3, 0.7]]


@pytest.mark.parametrize("name", FILES)
def test_look_alike_characters_change_nothing(name):
    assert read(name, "under 50", "under\xa050").to_json() == read(name).to_json()
    assert read(name, "ñ", "n\u0303").to_json() == read(name).to_json()


@pytest.mark.parametrize("writer", ["BIFWriter", "NETWriter"])
def test_states_with_spaces_are_read_as_pgmpy_wrote_them(writer):
    from pgmpy import readwrite

    text = str(getattr(readwrite, writer)(to_pgmpy(read("n.bif"))))
    network = read_network((f"n.{writer[:3]}", text.encode()))
    assert network["Age"].states == ("under 50", "50 or over")
    assert network["Pain"].table.tolist() == [[0.9, 0.1], [0.3, 0.7]]


@pytest.mark.parametrize("state", ["(0,50]", "[0_50]", "young (under 50)", '"a, b; c"'])
def test_a_bif_state_may_hold_punctuation(state):
    network = read("n.bif", "under 50", state)
    assert network["Age"].states == (state.strip('"'), "50 or over")
    assert network["Pain"].table[0, 0] == 0.9


@pytest.mark.parametrize("name", ["n.bif", "n.dsc"])
def test_a_variable_may_have_spaces_in_its_name(name):
    assert read(name, "Age", "Age in years").links == (("Age in years", "Pain"),)


def test_dsc_rows_are_placed_as_pyagrum_places_the_same_rows_in_bif(tmp_path):
    import pyagrum

    rows = [(a, b, (1 + 3 * a + b) / 8) for b in range(3) for a in range(2)]
    dsc = """belief network "n" node A { type : discrete [ 2 ] = { "a0", "a1" }; }
        node B { type : discrete [ 3 ] = { "b0", "b1", "b2" }; }
        node C { type : discrete [ 2 ] = { "c0", "c1" }; }
        probability ( A ) { 0.5, 0.5; } probability ( B ) { 0.2, 0.3, 0.5; }
        probability ( C | A, B ) {"""
    dsc += "".join(f"({a}, {b}) : {p}, {1 - p};" for a, b, p in rows) + "}"
    (tmp_path / "n.bif").write_text(WRITERS["network.bif"](read_network(("n.dsc", dsc.encode()))))
    model = pyagrum.loadBN(str(tmp_path / "n.bif"))
    for a, b, p in rows:
        assert model.cpt("C")[{"A": f"a{a}", "B": f"b{b}", "C": "c0"}] == p


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(1) :", "(2) :", r"row \(2\) of “P”"),
        ("(1) :", "(0) :", "line 10: “P” has this row twice"),
        ("(1) :", "function: max; (1) :", "line 9: Expected a row of “P”, and found “function”"),
    ],
)
def test_a_fault_in_dsc_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        read("n.dsc", old, new)


def test_a_gzip_file_must_be_whole_and_within_the_limit(monkeypatch):
    packed = gzip.compress(FILES["n.bif"].encode() + b" " * 5000)
    for damaged in (packed[:-20], packed[:30] + b"x" * 40 + packed[70:], b"network"):
        with pytest.raises(InputError, match=r"n\.bif\.gz: This is not a whole gzip"):
            read_network(("n.bif.gz", damaged))
    monkeypatch.setattr("elicitation.files.sources.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="once unpacked: The file is over the limit"):
        read_network(("n.bif.gz", packed))


NOISY = """<smile><nodes>
<cpt id="A"><state id="no"/><state id="yes"/><probabilities>.5 .5</probabilities></cpt>
<cpt id="B"><state id="mild"/><state id="none"/><state id="bad"/>
  <probabilities>.2 .7 .1</probabilities></cpt>
<noisymax id="C"><state id="severe"/><state id="mild"/><state id="absent"/><parents>A B</parents>
  <strengths>1 0 2 0 1</strengths>
  <parameters>.5 .3 .2  0 0 1  .6 .3 .1  .1 .4 .5  0 0 1  .1 .1 .8</parameters></noisymax>
</nodes><extensions><genie>
<node id="A"><name>A</name><position>10 20 91 60</position><comment>One
&lt;two&gt;</comment></node>
<submodel id="S"><node id="B"><name>B</name><position>10 20 91 60</position></node></submodel>
</genie></extensions></smile>"""


def test_a_noisy_max_node_takes_the_most_severe_of_its_causes_results():
    by_a, by_b = [[0, 0, 1], [0.5, 0.3, 0.2]], [[0.1, 0.4, 0.5], [0, 0, 1], [0.6, 0.3, 0.1]]
    leak, expected = [0.1, 0.1, 0.8], np.zeros((2, 3, 3))
    for a, b, i, j, k in np.ndindex(2, 3, 3, 3, 3):
        expected[a, b, min(i, j, k)] += by_a[a][i] * by_b[b][j] * leak[k]
    table = read_network(("n.xdsl", NOISY.encode()))["C"].table
    np.testing.assert_allclose(table, expected, atol=1e-15)
    assert table[1, 2] == pytest.approx([0.82, 0.164, 0.016])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2 0 1<", "2 0<", "4 strengths, and needs 5"),
        ("2 0 1<", "2 0 0<", "each state of “B” once"),
        (" .8<", "<", "17 probabilities, and needs 18"),
        (" .8<", " .5<", "parameters of “C” must total 1"),
        ("A B<", "A D<", "needs “D”"),
    ],
)
def test_a_fault_in_a_noisy_max_node_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        read_network(("n.xdsl", NOISY.replace(old, new).encode()))


def test_genies_boxes_come_back_and_a_submodel_goes_below():
    network = read_network(("n.xdsl", NOISY.encode()))
    assert (network["A"].description, network["A"].position) == ("One\n<two>", (50.5, 40))
    assert network["B"].position[1] > 100
    stored = Network.from_json(json.loads(json.dumps(network.to_json())))
    assert "<position>10 20 91 60</position>" in WRITERS["network.xdsl"](stored)


@pytest.mark.parametrize("name", ["network.xdsl", "network.net", "network.dne", "network.cmpx"])
@pytest.mark.parametrize("edited", ["Edited", ""])
def test_a_description_edited_in_another_program_wins(name, edited):
    text = WRITERS[name](read("n.bif", "At referral; años", "Original"))
    network = read_network((name, text.replace("Original", edited).encode()))
    assert network["Age"].description == edited


def test_negative_positions_are_moved_onto_the_page():
    text = WRITERS["network.dne"](read("n.net", "(30 40)", "(30 -400)"))
    assert "center = (30, 80)" in text


@pytest.mark.parametrize(
    "expected",
    [
        {"-": "minus", "+": "plus", "±": "plus_minus", "++": "plus_plus", "--": "minus_minus"},
        {"-ve": "minus_ve", "ER−": "ER_minus", "-1": "minus_1", "1": "s_1", "+/-": "plus_minus"},
        {"10 - 20": "s_10_20", "non-smoker": "non_smoker", "-5 - -1": "minus_5_minus_1"},
        {"Да": "Da", "больной": "bolnoy", "όχι": "ochi", "阴性": "YinXing", "阳性": "YangXing"},
        {"?": "question_mark", "K ↑": "K_upwards_arrow", "K ↓": "K_downwards_arrow"},
        {
            "Pain that spreads below the knee on the left": "Pain_that_spre_nee_on_the_left",
            "Pain that spreads below the knee on the right": "Pain_that_spre_ee_on_the_right",
        },
    ],
)
def test_a_person_can_tell_the_identifiers_apart(expected):
    assert state_identifiers(list(expected)) == expected


def test_a_file_with_the_first_releases_identifiers_keeps_its_names():
    network = Network((Node("Test", ("-", "+", "±"), (), np.array([0.5, 0.25, 0.25])),))
    text = WRITERS["network.bif"](network)
    assert "{ minus, plus, plus_minus }" in text
    text = text.replace("minus, plus, plus_minus", "s, plus, s_2")
    assert read_network(("n.bif", text.encode()))["Test"].states == ("-", "+", "±")


def test_a_network_with_no_positions_or_descriptions_is_stored_without_their_keys():
    stored = {"name": "A", "states": ["a", "b"], "parents": [], "table": [0.5, 0.5]}
    data = {"format": 1, "nodes": [stored | {"category": "", "normal": 0, "serious": False}]}
    assert Network.from_json(data).to_json() == data
