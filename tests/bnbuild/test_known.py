import numpy as np
import pytest
from django.core.management import call_command

from bnbuild.files.formats import read_network
from bnbuild.files.study import read_figures
from bnbuild.maths.build import Impossible, PublishedFigure, build_network
from bnbuild.maths.uncertainty import table_draws
from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Range, Shares
from probabilities.maths.questions import question_with
from tests.bnbuild.test_estimator import build, two_causes
from tests.folders import folder_of
from tests.probabilities.examples import family, priors, said, variable
from variables.maths.checks import MODELS
from variables.maths.definitions import Kind

TWO = family(variable("Y"), variable("A"), variable("B"))
ONLY_B = question_with(TWO, "Y", {"B": "yes"})
RANKED = family(variable("Y", 3, kind=Kind.RANKED), variable("A", 3, kind=Kind.RANKED))


def built(more=(), **known):
    answers = said(TWO, "Y", {}, 0.1, 0.1) + said(TWO, "Y", {"A": "yes"}, 0.8, 0.8)
    return build_network(TWO, [*priors(TWO), *answers, *more], MethodSettings(), **known)


@pytest.mark.parametrize("panel", [(), (0.2, 0.25, 0.3)])
def test_a_figure_fixes_its_row_and_informs_the_rest_whatever_the_panel_said(panel):
    result = built(
        said(TWO, "Y", {"B": "yes"}, *panel), figures=[PublishedFigure(ONLY_B, (0.4, 0.6))]
    )
    yes = result.network["Y"].table[..., 1]
    assert yes[0, 1] == pytest.approx(0.6, abs=1e-15)
    assert yes[1, 1] == pytest.approx(1 - 0.2 * 0.4 / 0.9, abs=1e-3)
    assert table_draws(result.network, result.uncertainty)["Y"][0, 1, 1].std() < 0.01


def test_an_impossible_cell_is_zero_in_the_table_and_in_every_draw():
    answers = said(RANKED, "Y", {}, Range(20, 5, 45), Range(25, 5, 50))
    answers += said(RANKED, "Y", {"A": "s2"}, Range(70, 50, 90), Range(80, 55, 95))
    cell = Impossible(question_with(RANKED, "Y", {}), "s1")
    result = build_network(RANKED, priors(RANKED) + answers, MethodSettings(), impossible=[cell])
    draws = table_draws(result.network, result.uncertainty)["Y"]
    assert np.argwhere(result.network["Y"].table == 0).tolist() == [[0, 1]]
    assert not draws[0, 1].any()
    assert draws.sum(axis=1) == pytest.approx(1)


def test_a_row_cannot_be_all_impossible_nor_contradict_its_figure():
    with pytest.raises(InputError, match="Leave at least one"):
        built(impossible=[Impossible(ONLY_B, "no"), Impossible(ONLY_B, "yes")])
    with pytest.raises(InputError, match="both impossible and 60%"):
        built(figures=[PublishedFigure(ONLY_B, (0.4, 0.6))], impossible=[Impossible(ONLY_B, "yes")])


@pytest.mark.parametrize("model", MODELS)
def test_every_model_can_be_chosen(model):
    structure = family(variable("Y", 3, kind=Kind.RANKED, model=model), variable("A"))
    answers = said(structure, "Y", {}, *[Shares((0.7, 0.2, 0.1))] * 3)
    answers += said(structure, "Y", {"A": "yes"}, *[Shares((0.1, 0.3, 0.6))] * 3)
    table, fit = build(structure, answers)
    assert (fit.model, table[1, 2]) == (model, pytest.approx(0.6, abs=0.005))


@pytest.mark.parametrize("each", [3, 6])
def test_a_split_panel_is_flagged_and_widens_the_interval(each):
    def fitted(low, high):
        result = built(said(TWO, "Y", {"B": "yes"}, *[low, high] * each))
        draws = table_draws(result.network, result.uncertainty)["Y"][0, 1, 1]
        return np.ptp(np.percentile(draws, [5, 95])), result.fits[-1]

    (narrow, agreed), (wide, split) = fitted(0.45, 0.55), fitted(0.25, 0.75)
    assert (agreed.camps, split.camps) == ((), (ONLY_B,))
    assert wide > 1.5 * narrow
    assert split.disagreement > agreed.disagreement


def test_a_cause_that_lowers_its_effect_is_surprising():
    [surprise] = two_causes([0.3] * 3, [0.7] * 3, [0.05] * 3)[1].surprises
    assert "“B: yes”" in surprise and "5%, against 30%" in surprise
    assert two_causes([0.3] * 3, [0.7] * 3, [0.28] * 3)[1].surprises == ()


def test_a_ranked_cause_whose_effect_turns_back_is_surprising():
    structure = family(variable("Y"), variable("A", 3, kind=Kind.RANKED))

    def surprises(*chances):
        rows = (said(structure, "Y", {"A": f"s{i}"}, p, p) for i, p in enumerate(chances))
        return build(structure, [answer for row in rows for answer in row])[1].surprises

    assert surprises(0.1, 0.4, 0.7) == ()
    assert surprises(0.1, 0.7, 0.4) == ("As “A” rises, “Y” goes one way and then the other.",)


def test_build_reads_figures_and_impossible_cells_from_the_folder(tmp_path):
    folder_of(
        tmp_path,
        variables="variable,category\nFall,risk\nFracture,judgement\n",
        links="cause,effect\nFall,Fracture\n",
        answers="panellist,variable,given,state,percent\n"
        'P1,Fracture,"{""Fall"": ""no""}",yes,1\nP1,Fracture,"{""Fall"": ""yes""}",yes,10\n',
        literature="Variable;State;Percent;Citation\nfall;YES;12,5;A survey\n",
        impossible='variable,given,state,reason\nFracture,"{""Fall"": ""no""}",yes,By definition\n',
    )
    call_command("build", tmp_path, out=tmp_path / "out")
    network = read_network(tmp_path / "out" / "network.xmlbif")
    assert network["Fall"].table.tolist() == [0.875, 0.125]
    assert network["Fracture"].table[0].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("A,yes,10,", "row 2: .* needs a citation"),
        ("A,yes,10,X\nA,no,10,X", "row 2: .* total 20"),
        ("A,yes,10,X\nA,yes,20,Y", "two figures"),
        ("A,yes,10,X\0", "line 2: .*NUL"),
    ],
)
def test_a_faulty_figure_is_refused_with_its_row(tmp_path, rows, problem):
    folder = folder_of(tmp_path, literature=f"variable,state,percent,citation\n{rows}\n")
    with pytest.raises(InputError, match=problem):
        read_figures(folder, TWO)
