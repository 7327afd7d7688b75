import numpy as np
import pytest
from django.core.management import call_command
from scipy.special import logit

from bnbuild.files.formats import WRITERS
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network, Node, link_strengths
from bnbuild.maths.prevalence import localise, shifted_draws, with_prevalence
from elicitation.errors import InputError

YES_NO = ("no", "yes")
NETWORK = Network(
    (
        Node("Pain", ("a", "b", "c"), ("Ill",), np.array([[0.9, 0.0999, 1e-4], [0.1, 0.3, 0.6]])),
        Node("Ill", YES_NO, ("Old",), np.array([[0.9, 0.1], [0.5, 0.5]])),
        Node("Old", YES_NO, (), np.array([0.8, 0.2])),
    )
)


def test_every_row_moves_by_the_same_log_odds():
    # Odds times 9 give rows of 1/2 and 9/10, and 0.8 * 0.5 + 0.2 * 0.9 = 0.58.
    moved = with_prevalence(NETWORK, {("Ill", "yes"): 0.58})
    assert moved["Ill"].table[:, 1] == pytest.approx([0.5, 0.9])


@pytest.mark.parametrize("p", [0, 1e-6, 0.3, 0.9])
def test_several_prevalences_all_hold_in_whatever_order_they_are_given(p):
    stated = {("Pain", "c"): p, ("Pain", "a"): 0.1, ("Ill", "yes"): 0.01, ("Old", "yes"): 0.6}
    marginals = query(Engine(with_prevalence(NETWORK, stated)), {})
    assert {(v, s): marginals[v][s] for v, s in stated} == pytest.approx(stated, abs=1e-10)


def test_draws_move_as_their_table_does():
    _, shifts = localise(NETWORK, {("Ill", "yes"): 0.58})
    drawn = np.stack([NETWORK["Ill"].table, [[0.7, 0.3], [0.2, 0.8]]], axis=-1)
    moved = shifted_draws({"Ill": drawn}, shifts)["Ill"]
    assert logit(moved[:, 1]) - logit(drawn[:, 1]) == pytest.approx(np.full((2, 2), np.log(9)))


@pytest.mark.parametrize("shares", [[5], [float("nan")], [0.6, 0.6], [0.2, 0.2, 0.2]])
def test_shares_that_cannot_be_are_refused(shares):
    with pytest.raises(InputError, match="Pain"):
        with_prevalence(NETWORK, {("Pain", s): p for s, p in zip("abc", shares, strict=False)})


def test_a_prevalence_that_the_table_rules_out_is_refused():
    ill = Node("Ill", YES_NO, ("Old",), np.array([[1, 0], [0.5, 0.5]]))
    with pytest.raises(InputError, match="cannot have that prevalence"):
        with_prevalence(Network((ill, NETWORK["Old"])), {("Ill", "yes"): 0.3})


def test_query_takes_a_local_prevalence(tmp_path, capsys):
    (path := tmp_path / "tables.csv").write_text(WRITERS["tables.csv"](NETWORK))
    call_command("query", str(path), "--prevalence", "old", "YES", "0.5")
    assert "Ill,yes,0.3\n" in capsys.readouterr().out


def test_a_links_strength_is_the_most_probability_that_its_cause_moves():
    assert [strength for *_, strength in link_strengths(NETWORK)] == pytest.approx([0.8, 0.4])
