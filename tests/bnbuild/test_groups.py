"""Differences between groups on the probabilities, and a network for each. People are simulated."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse
from scipy.stats import f_oneway

from bnbuild.maths.build import build_network
from bnbuild.maths.group_differences import _anova, compare_groups
from bnbuild.maths.group_networks import group_networks
from bnbuild.maths.planning import Respondent, plan_batch
from bnbuild.maths.rehearsal.simulation import HUMAN, SimulatedPanel, structure_of, three_layers
from elicitation.maths.settings import MethodSettings
from elicitation.models import Study
from elicitation.people.panel.groups import name_groups
from probabilities.maths.answers import Question, RowAnswer, Shares
from structure.maths.graph import Structure
from tests.cast import Clinician, finalised, opened, owner_of
from tests.probabilities.studies import answer_all, confirm_structure, percent
from tests.validation.studies import build
from variables.maths.definitions import Category, Definition

SETTINGS = MethodSettings()
TRUTH = three_layers(np.random.default_rng(3), 20)
TARGETS = [node.name for node in TRUTH.nodes if node.category == Category.JUDGEMENT]
STRUCTURE = structure_of(TRUTH, TARGETS)


@cache
def lists():
    people = [Respondent(f"P{n}", 60) for n in range(16)]
    return plan_batch(STRUCTURE, [], people, settings=SETTINGS, seed=0, final=True)


def two_groups_of_eight(seed, odds_ratio):
    rng, answers = np.random.default_rng(seed), []
    lifts = {"GPs": 0, "Physios": np.log(odds_ratio)}
    halves = np.split(rng.permutation(sorted(lists())), 2)
    for (group, lift), people in zip(lifts.items(), halves, strict=True):
        panel = SimulatedPanel(TRUTH, rng, replace(HUMAN, target_lift=lift), TARGETS)
        answers += [replace(panel.answer(p, q), group=group) for p in people for q in lists()[p]]
    return compare_groups(STRUCTURE, answers, SETTINGS)


def test_a_threefold_difference_on_the_targets_is_flagged():
    ratios = []
    for seed in range(5):
        [targets] = (
            c for c in two_groups_of_eight(seed, 3) if (c.role, c.variable) == ("judgement", None)
        )
        assert targets.differs
        ratios.append(targets.odds_ratios["Physios"] / targets.odds_ratios["GPs"])
    assert 2.3 < np.median(ratios) < 4


def test_alike_groups_are_flagged_in_under_one_study_in_ten():
    flagged = [any(c.differs for c in two_groups_of_eight(seed, 1)) for seed in range(21)]
    assert sum(flagged) < 0.1 * len(flagged)


def test_the_analysis_of_variance_is_scipys():
    groups = [np.array([0.1, 0.5, 0.2]), np.array([0.9, 0.4, 1.3, 1.0]), np.array([0.0, 0.7, 0.3])]
    assert _anova(groups) == pytest.approx(f_oneway(*groups).pvalue)


ROOTS = Structure((Definition("A", Category.JUDGEMENT), Definition("B", Category.JUDGEMENT)), ())


def said(variable, group, people, share):
    value = Shares((1 - share, share))
    return [RowAnswer(f"{group}{n}", Question(variable), value, group=group) for n in range(people)]


def networks_of(answers):
    def rebuild(theirs, kept):
        return build_network(ROOTS, theirs, SETTINGS, kept=kept).network

    whole = rebuild(answers, {})
    return whole, list(group_networks(ROOTS, whole, answers, ["G", "H"], rebuild))


def test_a_groups_table_is_its_own_only_where_three_of_each_answered():
    answers = said("A", "G", 5, 0.1) + said("A", "H", 5, 0.4)
    whole, (g, h) = networks_of(answers + said("B", "G", 5, 0.2) + said("B", "H", 2, 0.3))
    assert [each.network["A"].table[1] for each in (g, h)] == pytest.approx([0.1, 0.4], abs=0.005)
    assert g.own == h.own == ("A",)
    assert g.network["B"].table == pytest.approx(whole["B"].table)


def test_a_group_of_four_has_no_network_and_a_group_of_two_no_comparison():
    def panel(size):
        return [a for v in "AB" for a in said(v, "G", 6, 0.1) + said(v, "H", size, 0.4)]

    assert networks_of(panel(4))[1] == []
    assert compare_groups(ROOTS, panel(4), SETTINGS)[0].differs
    assert compare_groups(ROOTS, panel(2), SETTINGS) == []


def test_the_site_flags_the_groups_and_gives_each_a_network(study, team_client):
    name_groups(study=study, names=["GPs", "<b>Physios</b>"], by=owner_of(study))
    confirm_structure(study, links=[], names=["Sciatica"])
    people = [Clinician(study) for _ in range(10)]
    for group, half in zip(Study.objects.get().groups, (people[:5], people[5:]), strict=True):
        study.panellists.filter(pk__in=[each.panellist.pk for each in half]).update(group=group)
    round_ = opened(study, "probabilities")
    for clinician, share in zip(people, [10] * 5 + [40] * 5, strict=True):
        answer_all(round_, clinician, Sciatica=percent(share))
    finalised(round_)
    assert build(study).problems == []

    version = study.networks.get()
    assert "groups differ" in team_client.get(version.get_absolute_url()).text
    address = reverse("bnbuild:groups", args=[study.pk, 1])
    # The odds are 1 to 9 and 2 to 3.
    [times] = set(re.findall(r"Physios&lt;/b&gt;” are (\S+) times", team_client.get(address).text))
    assert float(times) == pytest.approx(6, abs=0.15)
    assert "Physios&lt;/b&gt;, 1 of 1; GPs, 1 of 1." in team_client.get(address).text
    tables = team_client.get(address, {"group": "GPs", "file": "tables.csv"}).getvalue().decode()
    assert float(tables.splitlines()[-1].split(",")[3]) == pytest.approx(0.1, abs=0.005)
    assert team_client.get(address, {"group": "Nobody", "file": "tables.csv"}).status_code == 404


def test_build_writes_each_groups_network_and_says_that_they_differ(tmp_path, capsys):
    people = [(f"P{n}", *(("GPs", 10) if n < 5 else ("Physios", 40))) for n in range(10)]
    files = {
        "study.toml": "format = 1",
        "variables.csv": "variable,category,states\nSciatica,judgement,no|yes",
        "links.csv": "cause,effect",
        "groups.csv": "panellist,group\n" + "".join(f"{p},{g}\n" for p, g, _ in people),
        "answers.csv": "panellist,variable,given,state,percent\n"
        + "".join(f"{p},Sciatica,,yes,{share}\n" for p, _, share in people),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    call_command("build", str(tmp_path), "--out", str(out := tmp_path / "out"))
    assert "the odds given by “Physios”" in capsys.readouterr().err
    last = (out / "group-2-physios-tables.csv").read_text().splitlines()[-1]
    assert float(last.split(",")[3]) == pytest.approx(0.4, abs=0.005)
    assert "Probabilities by group" in (out / "report.html").read_text()
