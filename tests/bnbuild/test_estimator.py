from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit

from bnbuild.maths.build import PublishedFigure, build_network
from bnbuild.maths.fitting.fenton import fenton_rows
from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import NeverOffer, Question, Range, RowAnswer, Shares
from structure.maths.graph import Structure
from tests.probabilities.examples import family, priors, said, treatment_study, variable
from variables.maths.definitions import Kind


def build(structure, answers, name="Y"):
    result = build_network(structure, priors(structure) + answers, MethodSettings())
    return result.network[name].table, next(fit for fit in result.fits if fit.variable == name)


def two_causes(neither, a, b, both=(), **options):
    structure = family(variable("Y", **options), variable("A"), variable("B"))
    rows = [{}, {"A": "yes"}, {"B": "yes"}, {"A": "yes", "B": "yes"}]
    pairs = zip(rows, (neither, a, b, both), strict=True)
    table, fit = build(structure, [x for row, v in pairs for x in said(structure, "Y", row, *v)])
    return table[..., 1], fit


@pytest.mark.parametrize("size", [1, 2, 3, 12])
def test_noisy_or_counts_the_leak_once_and_is_the_default(size):
    yes, fit = two_causes([0.1] * size, [0.8] * size, [0.6] * size)
    assert yes[1, 1] == pytest.approx(0.911111, abs=0.005)
    assert fit.model == "noisy-or"
    assert "No row with several causes" in fit.flags[-1]


def test_noisy_or_raises_the_state_that_is_not_normal():
    yes, _ = two_causes([0.9] * 3, [0.2] * 3, [0.4] * 3, normal=1)
    assert yes[1, 1] == pytest.approx(1 - 0.911111, abs=0.001)


def test_a_parent_that_lowers_the_variable_by_more_than_noise_chooses_logistic():
    assert two_causes([0.3, 0.4], [0.7, 0.8], [0.03, 0.05])[1].model == "logistic"
    assert two_causes([0.3, 0.4], [0.7, 0.8], [0.28, 0.35])[1].model == "noisy-or"


def test_a_several_cause_row_chooses_between_the_models():
    rows = [0.001, 0.0012], [0.01, 0.012], [0.01, 0.012]
    assert two_causes(*rows, [0.09, 0.11])[1].model == "logistic"
    assert two_causes(*rows, [0.019, 0.022])[1].model == "noisy-or"


def test_the_table_follows_the_panel_past_the_model_and_further_with_more_answers():
    rows = [0.09, 0.11] * 3, [0.79, 0.81] * 3, [0.59, 0.61] * 3
    few, fit = two_causes(*rows, [0.29, 0.31], model="noisy-or")
    many, _ = two_causes(*rows, [0.29, 0.31] * 6, model="noisy-or")
    assert abs(many[1, 1] - 0.3) < abs(few[1, 1] - 0.3) < 0.03
    assert fit.worst_miss > 10


def test_a_bare_zero_never_makes_a_small_figure_look_protective():
    yes, _ = two_causes([0] * 3, [0.0001] * 3, [0.3] * 3, model="logistic")
    assert yes[0, 0] <= yes[1, 0] * 1.001
    assert yes[1, 1] >= 0.299


def test_a_bare_hundred_that_the_model_satisfies_is_not_taken_as_a_figure():
    yes, _ = two_causes([0.1] * 3, [0.997] * 3, [0.997] * 3, [1] * 3)
    assert 1 - yes[1, 1] < 1e-4  # Noisy-OR gives 1e-5, and a figure would give 5e-4.


def test_the_other_rows_settle_which_of_two_answers_was_reversed():
    yes, fit = two_causes([0.04, 0.06], [0.1, 0.9], [0.2, 0.25], [0.25, 0.3])
    assert yes[1, 0] < 0.15
    assert fit.outliers == 1


def test_dropped_answers_camps_and_lone_answers_are_reported():
    _, fit = two_causes([0.1] * 5 + [0.9], [0.2] * 3 + [0.9] * 3, [0.5])
    assert (fit.answers, fit.outliers) == (13, 1)
    assert [question.given for question in fit.camps] == [(("A", "yes"), ("B", "no"))]
    assert fit.screened == 2


@pytest.mark.parametrize("other_cause", [0.15, 0.3, 0.8])
def test_two_equal_camps_count_equally(other_cause):
    """The camps mirror each other about 50%, and the other rows must not pick a winner."""
    camps = [0.1, 0.12, 0.1, 0.9, 0.88, 0.9]
    yes, _ = two_causes([0.1] * 6, camps, [other_cause] * 6)
    assert yes[1, 0] == pytest.approx(0.5, abs=0.12)


def test_a_camp_does_not_make_slips_of_its_members_agreed_answers():
    yes, fit = two_causes([0.1] * 8, [0.2, 0.25, 0.2, 0.15, 0.2, 0.3, 0.9, 0.9], [0.3] * 8)
    assert fit.outliers == 0
    assert yes[0] == pytest.approx([0.1, 0.3], abs=0.005)


def test_a_variable_that_one_person_answered_is_flagged():
    _, fit = two_causes([0.1], [0.8], [0.6])
    assert "Too few people answered about “Y”" in fit.flags[0]


def alone(*answers):
    structure = family(variable("Y"))
    result = build_network(structure, said(structure, "Y", {}, *answers), MethodSettings())
    return result.network["Y"].table[1]


def test_ties_mean_nothing_special():
    # The plain means of the log-odds are 28.4% and 28.8%.
    assert alone(0.2, 0.2, 0.5) == pytest.approx(0.284, abs=0.025)
    assert alone(0.2, 0.21, 0.5) - alone(0.2, 0.2, 0.5) == pytest.approx(0.004, abs=0.003)


@pytest.mark.parametrize("figure", [0.00001, 0.02, 0.5, 0.97])
@pytest.mark.parametrize("size", [1, 5])
def test_one_persons_figure_or_five_identical_ones_come_back(figure, size):
    assert alone(*[figure] * size) == pytest.approx(figure, rel=0.05, abs=0)


def test_a_person_who_always_leans_high_does_not_lift_the_rows_that_only_they_were_asked():
    names = [f"V{i:02}" for i in range(31)]
    structure = Structure(tuple(map(variable, names)), ())
    truths = dict(zip(names, np.linspace(-3, 1, 31), strict=True))
    asked = [(name, who) for name in names[:15] + names[16:] for who in "ABCDE"] + [("V15", "E")]
    noise = np.random.default_rng(0).normal(0, 0.1, len(asked))
    leans = {"A": -0.25, "B": -0.25, "C": -0.25, "D": -0.25, "E": 1.0}
    answers = [
        RowAnswer(who, Question(name), Shares((1 - p, p)))
        for (name, who), e in zip(asked, noise, strict=True)
        for p in [expit(truths[name] + leans[who] + e)]
    ]
    settings = MethodSettings(outlier_min_answers=6)
    built = build_network(structure, answers, settings).network["V15"].table[1]
    assert logit(built) == pytest.approx(truths["V15"], abs=0.3)


def biased_study(**options):
    """The panel's log-odds are 0.75 of the truth's, plus 1. Half of the truths are published."""
    truths = {f"V{i:02}": x for i, x in enumerate(np.linspace(-5, 0, 20))}
    structure = Structure(tuple(map(variable, truths)), ())
    answers = [
        a
        for n, x in truths.items()
        for a in said(structure, n, {}, *[float(expit(0.75 * x + 1))] * 3)
    ]
    figures = [
        PublishedFigure(
            Question(n), (expit(-x), expit(x)), same_population=options.get("local", True)
        )
        for n, x in list(truths.items())[: 2 * options.get("count", 10) : 2]
    ]
    settings = MethodSettings(correct_bias=options.get("correct", True))
    result = build_network(structure, answers, settings, figures=figures)
    return result.bias, logit(result.network["V09"].table[1]) - truths["V09"]


def test_published_rows_take_a_shared_bias_out_of_the_other_tables():
    bias, error = biased_study()
    assert (bias.slope, bias.lift + bias.target_lift) == pytest.approx((0.75, 1), abs=0.05)
    assert abs(error) < 0.05


@pytest.mark.parametrize("options", [{"count": 4}, {"local": False}, {"correct": False}])
def test_the_bias_stays_with_few_figures_or_another_populations_or_when_told(options):
    assert biased_study(**options)[1] == pytest.approx(1 + 0.25 * 5 * 10 / 19, abs=0.02)


def test_the_table_model_needs_every_row_and_pools_each_alone():
    with pytest.raises(InputError, match="A = yes, B = yes"):
        two_causes([0.1], [0.8], [0.6], model="table")
    yes, _ = two_causes([0.1], [0.8], [0.6], [0.1, 0.2], model="table")
    assert yes.ravel() == pytest.approx([0.1, 0.6, 0.8, 1 / 7], abs=0.015)


def test_a_ranked_parents_middle_state_is_interpolated_unless_it_was_asked():
    structure = family(variable("Y", model="logistic"), variable("A", 3, kind=Kind.RANKED))
    ends = said(structure, "Y", {}, 0.1, 0.1) + said(structure, "Y", {"A": "s2"}, 0.5, 0.5)
    assert build(structure, ends)[0][1, 1] == pytest.approx(0.25, abs=0.002)
    middle = said(structure, "Y", {"A": "s1"}, 0.45, 0.45)
    assert build(structure, ends + middle)[0][1, 1] == pytest.approx(0.45, abs=0.002)


def test_shares_and_ranges_for_one_question_both_count():
    structure = family(variable("Y", 4, kind=Kind.RANKED), variable("A"))
    ranges = said(structure, "Y", {}, Range(20, 5, 45), Range(25, 5, 50))
    ranges += said(structure, "Y", {"A": "yes"}, Range(60, 40, 80))
    shares = [
        replace(a, panellist=a.panellist + "'")
        for a in said(structure, "Y", {}, *[Shares((0.25, 0.45, 0.2, 0.1))] * 2)
    ]
    assert build(structure, ranges)[0][0, 0] > build(structure, ranges + shares)[0][0, 0] > 0.25


def surgery(without_herniation):
    structure = treatment_study()
    answers = said(structure, "Usual care", {}, 0.5, 0.5)
    answers += said(structure, "Usual care", {"Distress": "yes"}, 0.2, 0.2)
    answers += said(structure, "Surgery", {"Distress": "yes"}, *without_herniation)
    answers += said(structure, "Surgery", {"Herniation": "yes"}, 0.8, 0.8)
    return build(structure, answers, "Surgery")


def test_a_treatment_inherits_usual_cares_effects_on_the_log_odds():
    table, _ = surgery([1 / 3] * 2)
    assert table[..., 1].ravel() == pytest.approx([2 / 3, 0.8, 1 / 3, 0.5], abs=0.002)


def test_a_treatment_that_nobody_would_offer_is_not_advised_and_shows_no_benefit():
    table, fit = surgery([NeverOffer()] * 2)
    assert [q.given for q in fit.not_advised] == [(("Distress", "yes"), ("Herniation", "no"))]
    assert table[1, 0, 1] == pytest.approx(0.2, abs=0.002)
    assert table[0, 1, 1] == pytest.approx(0.8, abs=0.002)


@pytest.mark.parametrize(
    ("function", "weights", "centre"),
    [
        ("wmean", [3, 1], lambda a, b: (3 * a + b) / 4),
        ("wmin", [5, 1], lambda a, b: min((5 * a + b) / 6, (a + b) / 2)),
        ("wmax", [1, 4], lambda a, b: max((a + b) / 2, (a + 4 * b) / 5)),
        ("mixminmax", [3, 1], lambda a, b: (3 * min(a, b) + max(a, b)) / 4),
    ],
)
def test_fentons_functions_follow_their_formulas_and_are_recovered(function, weights, centre):
    from scipy.stats import truncnorm

    def row(i, j):
        points = np.linspace(0, 1, 5)
        c = np.array([[centre((i + a) / 3, (j + b) / 3)] for a in points for b in points])
        cumulative = truncnorm.cdf(np.linspace(0, 1, 4), -c / 0.1, (1 - c) / 0.1, c, 0.1)
        return np.diff(cumulative).mean(axis=0)

    truth = np.array([row(*states) for states in np.ndindex(3, 3)])
    computed = fenton_rows(function, np.array(weights), 0.01, (3, 3), np.ndindex(3, 3), 3)
    assert computed == pytest.approx(truth, abs=1e-9)
    parents = [variable(name, 3, kind=Kind.RANKED) for name in "AB"]
    structure = family(variable("Y", 3, kind=Kind.RANKED, model=function), *parents)
    answers = [
        answer
        for i, j in [(0, 0), (2, 0), (0, 2)]
        for answer in said(
            structure, "Y", {"A": f"s{i}", "B": f"s{j}"}, *[Shares(tuple(row(i, j)))] * 5
        )
    ]
    assert build(structure, answers)[0].reshape(9, 3) == pytest.approx(truth, abs=0.01)


def test_a_table_past_the_limit_is_refused():
    structure = family(variable("Y"), *(variable(f"X{i}", 10) for i in range(12)))
    with pytest.raises(InputError, match="the limit is 1,000,000"):
        build(structure, [])


def test_progress_is_told_of_each_variable():
    structure, calls = family(variable("Y"), variable("A")), []
    answers = priors(structure) + said(structure, "Y", {}, 0.1)
    answers += said(structure, "Y", {"A": "yes"}, 0.4)
    build_network(structure, answers, MethodSettings(), progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]
