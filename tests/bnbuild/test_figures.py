"""Published figures that have a sample size, or that are no row of a table."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit

from bnbuild.files.study import read_figures
from bnbuild.maths.build import Impossible, build_network
from bnbuild.maths.fitting.figure_checks import known_problems
from bnbuild.maths.fitting.known import PublishedFigure, figure_question
from bnbuild.maths.fitting.model import _compare, fit
from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.rehearsal.run import rehearse
from bnbuild.maths.rehearsal.simulation import BIASED, invented_network, three_layers
from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Question, Shares
from structure.maths.graph import Link, Structure
from tests.folders import folder_of
from tests.probabilities.examples import family, priors, said, treatment_study, variable

TEST = family(variable("Sign"), variable("Disease"))
TWO = family(variable("Y"), variable("A"), variable("B"))


def figure(name, yes, n=None, local=False, **given):
    question = Question(name, tuple(sorted(given.items())))
    return PublishedFigure(question, (1 - yes, yes), "Invented", local, n)


def chance(network, name, **given):
    return Engine(network).posteriors(encode(network, [given]), [name]).marginals[name][0, 1]


def diagnosed(*figures, disease=(0.14,) * 5, **known):
    answers = said(TEST, "Disease", {}, *disease) + said(TEST, "Sign", {}, *[0.1] * 5)
    answers += said(TEST, "Sign", {"Disease": "yes"}, *[0.6] * 5)
    return build_network(TEST, answers, MethodSettings(), figures=figures, **known)


def caused(*figures):
    """The panel's rows average 14%."""
    rows = {(): 0.04, ("A",): 0.12, ("B",): 0.1, ("A", "B"): 0.3}
    answers = [
        a for r, p in rows.items() for a in said(TWO, "Y", dict.fromkeys(r, "yes"), *[p] * 5)
    ]
    return build_network(TWO, priors(TWO) + answers, MethodSettings(), figures=figures)


@pytest.mark.parametrize(("build", "name"), [(diagnosed, "Disease"), (caused, "Y")])
def test_a_large_studys_prevalence_outweighs_the_panel_and_keeps_its_odds_ratios(build, name):
    result = build(figure(name, 0.02, 5000))
    assert chance(result.unaided, name) == pytest.approx(0.14, abs=0.003)
    assert chance(result.network, name) == pytest.approx(0.02, abs=0.005)
    for node in result.network.nodes:
        shifts = logit(node.table[..., 1]) - logit(result.unaided[node.name].table[..., 1])
        assert shifts == pytest.approx(shifts.mean() if node.name == name else 0, abs=1e-3)
    [comparison] = result.comparisons
    after = comparison.after[1]
    assert comparison.conflict
    binomial = 3.29 * (0.02 * 0.98 / 5000) ** 0.5  # The width of the study's own 90% interval.
    assert 0.8 < (after.high - after.low) / binomial < 1.5


@pytest.mark.parametrize(("build", "name"), [(diagnosed, "Disease"), (caused, "Y")])
def test_a_prevalence_in_two_patients_barely_counts(build, name):
    result = build(figure(name, 0.02, 2))
    assert 0.13 < chance(result.network, name) < 0.14
    assert not result.comparisons[0].conflict


def test_the_tables_alone_are_those_of_the_whole_build():
    for figures in (), (figure("Sign", 0.3, 200),):
        whole, alone = (diagnosed(*figures, tables_only=only) for only in (False, True))
        assert alone.network.to_json() == whole.network.to_json()
        assert whole.uncertainty
        assert not alone.uncertainty


def test_a_sample_is_binomial_beside_a_shared_error_of_a_half():
    mode = brentq(lambda x: 40 * (0.4 - expit(x)) - (x - logit(0.14)) / 0.5**2, -5, 5)
    for figures in [figure("Disease", 0.4, 40)], [figure("Disease", p, 20) for p in (0.3, 0.5)]:
        assert chance(diagnosed(*figures).network, "Disease") == pytest.approx(
            expit(mode), abs=0.004
        )


def test_large_studies_of_each_row_overrule_even_a_unanimous_panels_odds_ratio():
    rows = figure("Sign", 0.9, 5000, Disease="yes"), figure("Sign", 0.03, 5000, Disease="no")
    assert diagnosed(*rows).network["Sign"].table[:, 1] == pytest.approx([0.03, 0.9], abs=0.006)


def test_a_predictive_value_moves_what_is_least_certain():
    rows = figure("Sign", 0.6, Disease="yes"), figure("Sign", 0.1, Disease="no")
    network = diagnosed(*rows, figure("Disease", 0.25, Sign="yes")).network
    assert network["Sign"].table[:, 1] == pytest.approx([0.1, 0.6], abs=1e-12)
    assert chance(network, "Disease") == pytest.approx(1 / 19, abs=1e-4)  # Odds of 1:3, over 6.


@pytest.mark.parametrize(
    ("published", "problem"),
    [
        (figure("Sign", 0.2, 100, Disease="yes"), "is about cases that"),
        (figure("Disease", 0.2, 100), "counts a state that"),
    ],
)
def test_a_figure_that_kept_tables_alone_rule_out_is_refused(published, problem):
    kept = {"Disease": np.array([1.0, 0.0]), "Sign": np.full((2, 2), 0.5)}
    [found] = known_problems(TEST, [published], [], kept)
    assert problem in found


def test_a_kept_table_stays_and_the_figure_moves_the_others():
    kept = {"Sign": np.array([[0.9, 0.1], [0.4, 0.6]])}
    network = diagnosed(figure("Sign", 0.3), kept=kept).network
    assert network["Sign"].table.tolist() == kept["Sign"].tolist()
    assert chance(network, "Disease") == pytest.approx(0.4, abs=1e-3)


def test_a_sized_prevalence_needs_no_answers():
    network = diagnosed(figure("Disease", 0.02, 5000), disease=()).network
    assert chance(network, "Disease") == pytest.approx(0.02, abs=0.001)


def test_one_state_of_several_leaves_the_others_in_proportion():
    structure = family(variable("Y", 3))
    answers = said(structure, "Y", {}, *[Shares((0.6, 0.3, 0.1))] * 5)
    figures = [PublishedFigure(Question("Y"), (None, None, 0.4))]
    result = build_network(structure, answers, MethodSettings(), figures=figures)
    assert result.network["Y"].table == pytest.approx([0.4, 0.2, 0.4], abs=0.002)


def test_a_figure_for_usual_care_keeps_each_treatments_benefit():
    study = treatment_study()
    answers = priors(study) + said(study, "Usual care", {}, 0.5, 0.5)
    answers += said(study, "Usual care", {"Distress": "yes"}, 0.2, 0.2)
    answers += said(study, "Surgery", {}, 0.5, 0.5)
    answers += said(study, "Surgery", {"Herniation": "yes"}, 0.8, 0.8)
    result = build_network(study, answers, MethodSettings(), figures=[figure("Usual care", 0.6)])
    usual, surgery = (
        logit(result.network[name].table[..., 1]) - logit(result.unaided[name].table[..., 1])
        for name in ("Usual care", "Surgery")
    )
    assert usual[0] > 1
    assert surgery == pytest.approx(usual[0], abs=0.01)


def test_prevalences_that_are_no_rows_show_the_panels_bias():
    """The panel's log-odds are 1 too high. Eight of nine conditions have a prevalence."""
    truths = {f"Y{i}": expit([x, x + 1]) for i, x in enumerate(np.linspace(-4, 0, 9))}
    variables = variable("A"), *map(variable, truths)
    structure = Structure(variables, tuple(Link("A", name) for name in truths))
    answers = [
        answer
        for name, rows in truths.items()
        for state, p in zip(("no", "yes"), expit(logit(rows) + 1).tolist(), strict=True)
        for answer in said(structure, name, {"A": state}, *[p] * 5)
    ]
    figures = [figure(n, rows.mean(), 5000, local=True) for n, rows in truths.items() if n != "Y4"]
    kept = {"A": np.array([0.5, 0.5])}
    result = build_network(structure, answers, MethodSettings(), figures=figures, kept=kept)
    assert logit(result.network["Y4"].table[:, 1]) == pytest.approx(logit(truths["Y4"]), abs=0.1)


@pytest.mark.parametrize("seed", range(4))
def test_exact_figures_from_one_network_never_conflict_and_are_all_met(seed):
    links = [Link(*pair) for pair in ("AC", "BC", "CD", "CE", "BE")]
    structure, rng = (
        Structure(tuple(map(variable, "ABCDE")), tuple(links)),
        np.random.default_rng(seed),
    )
    truth, figures = invented_network(structure, seed), {}
    while len(figures) < 7:
        name, *others = rng.permutation(list("ABCDE"))[: rng.integers(1, 4)].tolist()
        given = dict.fromkeys(others, "yes")
        each = figure(name, chance(truth, name, **given), **given)
        figures[each.question] = each
    answers = [
        answer
        for name in structure.order
        for cause in ({}, *({parent: "yes"} for parent in structure.parents(name)))
        for answer in said(structure, name, cause, *rng.uniform(0.1, 0.6, 3).tolist())
    ]
    result = build_network(structure, answers, MethodSettings(), figures=[*figures.values()])
    for each in result.comparisons:
        assert each.after[1].probability == pytest.approx(each.figure.shares[1], rel=0.01)


@pytest.mark.parametrize(
    ("structure", "figures", "problem"),
    [
        (TEST, [figure("Sign", 0.5, Sign="yes")], "“Sign” given Sign = yes.* twice"),
        (TEST, [figure("Sign", 0.5, Age="old")], "Age = old.* not a question"),
        (TEST, [figure("Sign", 0.5, 0)], "sample size for “Sign”"),
        (TEST, [figure("Sign", 0.2), figure("Sign", 0.3)], "two figures .* “Sign”"),
        (TWO, [figure("A", 0.1), figure("A", 0.9, B="yes")], "“A” given B = yes.* conflicts"),
        (  # Half have the disease and 80% of them the sign, so at least 40% have the sign.
            TEST,
            [figure("Disease", 0.5), figure("Sign", 0.8, Disease="yes"), figure("Sign", 0.3)],
            "exact figure for “Sign” .* conflicts",
        ),
    ],
)
def test_a_figure_that_no_tables_can_meet_is_named(structure, figures, problem):
    with pytest.raises(InputError, match=problem):
        build_network(structure, [], MethodSettings(), figures=figures)


def test_impossible_cells_rule_out_figures_that_are_no_rows():
    never = [Impossible(Question("Sign", (("Disease", "no"),)), "yes")]
    [problem] = known_problems(TEST, [figure("Disease", 0.7, 100, Sign="yes")], never)
    assert "“Disease” given Sign = yes" in problem
    result = diagnosed(figure("Disease", 1, Sign="yes"), figure("Sign", 0.05), impossible=never)
    assert result.network["Sign"].table[0].tolist() == [1, 0]
    assert chance(result.network, "Sign") == pytest.approx(0.05, abs=1e-4)


def test_literature_csv_takes_any_given_and_sample_sizes(tmp_path):
    rows = 'Distress,"{""surgery"": ""YES""}",yes,30,X,200\nSurgery,,yes,70,X,\n'
    rows += "Herniation,,yes,2,X,5000\nHerniation,,no,98,X,5000\nHerniation,,yes,4,Y,5000\n"
    folder = folder_of(tmp_path, literature=f"variable,given,state,percent,citation,n\n{rows}")
    found = [(f.question, f.shares[1], f.n) for f in read_figures(folder, treatment_study())]
    assert found == [
        (Question("Distress", (("Surgery", "yes"),)), 0.3, 200),
        (Question("Surgery", (("Distress", "no"),)), 0.7, None),
        (Question("Herniation"), 0.02, 5000),
        (Question("Herniation"), 0.04, 5000),
    ]
    assert figure_question(TWO, "Y", {}) == Question("Y")


@pytest.mark.parametrize(
    ("rows", "problem"),
    [("A,yes,10,X,2.5", "row 2: “n” must"), ("A,yes,10,X,50\nA,no,90,X,", "row 3: Give “n”")],
)
def test_a_faulty_sample_size_is_refused_with_its_row(tmp_path, rows, problem):
    folder = folder_of(tmp_path, literature=f"variable,state,percent,citation,n\n{rows}\n")
    with pytest.raises(InputError, match=problem):
        read_figures(folder, TWO)


def test_a_row_that_nobody_was_asked_is_compared_without_the_priors_pull():
    """The panel's additive answers put both causes at 2 in log-odds, and the prior at about 0."""
    structure = family(variable("Y", model="logistic"), variable("A"), variable("B"))
    rows = {(): (-3, -1), ("A",): (-1, 1), ("B",): (-1, 1)}
    answers = [
        answer
        for row, points in rows.items()
        for answer in said(structure, "Y", dict.fromkeys(row, "yes"), *expit(points * 3).tolist())
    ]
    table = fit(structure, answers, MethodSettings()).tables["Y"]
    both = table.design.array([(1, 1)])
    shrunk, prior = table.points(both)[0, 0], table.prior_points(both)[0, 0]
    [gap] = _compare(table, figure("Y", 0.5, A="yes", B="yes")).gap
    assert abs(gap - prior) > abs(shrunk - prior) > 0
    assert abs(abs(gap) - 2) < abs(abs(shrunk) - 2)


def test_simulated_studies_cut_a_biased_panels_error_by_a_third():
    truth, people = three_layers(np.random.default_rng(0), 25), replace(BIASED, published=0)
    run = partial(
        rehearse, truth, 6, 30, 0, people=people, with_baseline=False, with_coverage=False
    )
    assert run(studies=10).error < 2 / 3 * run().error


@pytest.mark.parametrize("n", [5000, None])
def test_a_prevalence_pins_a_variable_with_uncertain_causes(n):
    """However little the panel knows of the rows, the study's own interval holds."""
    answers = said(TWO, "A", {}, 0.05, 0.2, 0.4) + said(TWO, "B", {}, 0.1, 0.3, 0.5)
    for causes, p in {"": 0.01, "A": 0.06, "B": 0.04}.items():
        answers += said(TWO, "Y", dict.fromkeys(causes, "yes"), p / 3, p, 3 * p)
    result = build_network(TWO, answers, MethodSettings(), figures=[figure("Y", 0.02, n)])
    after = result.comparisons[0].after[1]
    ratio = np.exp(1.645 * (0.98 / (0.02 * n)) ** 0.5) if n else 1  # The binomial's, in logs.
    ends = np.array([after.low, after.high]) / chance(result.network, "Y")
    assert ends == pytest.approx([1 / ratio, ratio], rel=0.04 if n else 0.01)
