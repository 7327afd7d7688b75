import io
import zipfile
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import timedelta
from itertools import groupby, takewhile
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from bnbuild.maths.fitting.known import PublishedFigure
from bnbuild.queries import planner
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.models import Panellist, Round
from elicitation.rounds.actions.outcomes import freeze_outcome
from probabilities.actions.assigning import replan
from probabilities.actions.lists import list_for, mark_seen
from probabilities.actions.printing import print_lists
from probabilities.exchange.transfer import ProbabilitiesTransfer
from probabilities.files.answers import read_answers
from probabilities.handover import answers_for
from probabilities.maths.answers import Question
from probabilities.maths.waves import Member, next_cuts
from probabilities.models import Printed
from probabilities.queries.items import chosen_in, key_of
from probabilities.queries.planner import continued
from structure.files.study import read_structure
from structure.handover import chosen_structure
from tests.cast import Clinician, finalised, opened
from tests.probabilities.studies import confirm_structure, percent
from variables.models import Variable


def simulate(size, steps):
    """Each step moves someone on to a place. Gives the groups' sizes, and how many waves ran."""
    members = {str(n): Member(str(n), 0, 0) for n in range(size)}
    histories, waves = defaultdict(tuple), 1
    for who, done in [(0, 0), *steps]:
        reached = done and min(done + 3, 60)
        members[str(who)] = replace(members[str(who)], done=done, reached=reached)
        cuts = next_cuts(list(members.values()), 60)
        is_wave = any(cuts[name].read > member.read for name, member in members.items())
        if is_wave or not histories:
            waves += is_wave and any(cut.kept < 60 for cut in cuts.values())
            for name, cut in cuts.items():
                assert cut.read <= members[name].done <= members[name].reached <= cut.kept
                histories[name] += (cut,)
                members[name] = replace(members[name], read=cut.read, group=cut.group)
    return sorted(Counter(histories.values()).values()), waves


@pytest.mark.parametrize(
    ("size", "groups"), [(2, [2]), (5, [5]), (8, [3, 5]), (12, [3] * 4), (13, [3, 3, 3, 4])]
)
def test_people_who_answer_in_turn_share_waves_and_the_last_is_no_smaller(size, groups):
    assert simulate(size, [(who, 60) for who in range(size)]) == (groups, len(groups))


def test_people_who_answer_at_once_have_later_parts_of_their_lists_planned_again():
    steps = [(who, done) for done in range(1, 61) for who in range(12)]
    assert simulate(12, steps) == ([12], 5)  # After 12, 24, 36 and 48 answers each.


@pytest.mark.parametrize("seed", range(20))
def test_whatever_their_pace_everyone_is_treated_like_two_others(seed):
    chance = Random(seed)
    size, times = chance.randint(3, 16), []
    for who in range(size):
        start, pace = chance.uniform(0, chance.choice([10, 500])), chance.uniform(0.5, 2)
        times += [(start + pace * done, who, done) for done in range(4, 61, 4)]
    groups, waves = simulate(size, [step[1:] for step in sorted(times)])
    assert min(groups) >= 3
    assert waves <= 5


def test_someone_who_lapses_neither_holds_up_a_wave_nor_makes_up_its_three():
    lapsed = Member("lapsed", 5, 8, group=0, has_lapsed=True)
    finished = [Member(name, 60, 60, group=0) for name in "abc"]
    waiting = [Member(name, 0, 0, group=0) for name in "xyz"]
    cuts = next_cuts([lapsed, *finished, *waiting], 60)
    assert (cuts["a"].read, cuts["x"].kept) == (60, 0)
    assert next_cuts([lapsed, *finished, *waiting[:2]], 60)["a"].read == 0


def test_a_list_keeps_its_order_but_for_runs_of_more_than_eight():
    many = [Question("A", (("P", str(n)),)) for n in range(10)]
    other = [Question("C"), Question("B")]
    assert continued(many[:3], [*other, *many]) == [*many[:8], other[0], *many[8:], other[1]]


@pytest.fixture
def nine(study, researcher):
    """Nine people with 16 questions each, on a network of 43 rows."""
    study.settings = {"minutes_each": 8}
    study.save()
    panel = [Clinician(study) for _ in range(9)]
    ids = [Variable.objects.create(study=study, name=f"Finding {n}").pk for n in range(8)]
    kinds = ["judgement"] * 3 + ["sign"] * 5
    data = {
        "variables": [
            {"id": pk, "key": f"{pk}.1", "category": kind}
            for pk, kind in zip(ids, kinds, strict=True)
        ],
        "links": [{"cause": a, "effect": b, "score": 3} for a in ids[:3] for b in ids[3:]],
    }
    freeze_outcome(study=study, stage="structure", data=data, based_on=None, by=researcher)
    round_ = opened(study, "probabilities")
    replan(round_, planner)
    return round_, panel


def listed(round_, clinician):
    return list_for(round_, clinician.panellist.pseudonym_id)


def arrive(round_, clinician):
    items = listed(round_, clinician)
    run = takewhile(lambda item: item.payload["variable"] == items[0].payload["variable"], items)
    mark_seen(round_=round_, panellist=clinician.panellist, keys=[item.key for item in run])
    replan(round_, planner)


def give(round_, clinician, who, count=None):
    items = listed(round_, clinician)[:count]
    values = {item.key: percent(Random(f"{who} {item.label}").randint(5, 60)) for item in items}
    clinician.answer(round_, values, submits=count is None)


def test_an_export_is_the_same_whoever_came_first_within_each_wave(study, nine):
    """So no replay of it, however clever, can tell them apart."""
    round_, panel = nine

    def exported(order):
        with transaction.atomic():
            for who in order:
                arrive(round_, panel[who])
                give(round_, panel[who], who)
            finalised(round_)
            content = ProbabilitiesTransfer().tables(study)["answers.csv"]
            transaction.set_rollback(True)
        round_.refresh_from_db()
        return content

    first = exported([0, 1, 2, 3, 4, 5, 6, 7, 8])
    assert exported([2, 0, 1, 5, 3, 4, 8, 7, 6]) == first
    assert exported([6, 7, 8, 0, 1, 2, 3, 4, 5]) != first  # Earlier waves do guide later ones.


@pytest.fixture
def plans(monkeypatch):
    """What the planner was told, and what it chose."""
    choose, calls = planner.choose, []

    def recording(round_, chosen, answers, seats):
        calls.append((answers, seats, choose(round_, chosen, answers, seats)))
        return calls[-1][2]

    monkeypatch.setattr(planner, "choose", recording)
    return calls


def test_at_once_the_planner_reads_as_much_of_everyone_and_lists_keep_its_order(nine, plans):
    round_, panel = nine
    for who, clinician in enumerate(panel):
        give(round_, clinician, who, count=4 + who % 2)
    before = [listed(round_, clinician) for clinician in panel]
    replan(round_, planner)
    replan(round_, planner)
    [(answers, _seats, lists)] = plans
    assert list(Counter(answer.panellist for answer in answers).values()) == [4] * 9
    for clinician, old in zip(panel, before, strict=True):
        new = listed(round_, clinician)
        assert (new[:8], len(new)) == (old[:8], 16)
        chosen = [
            key_of(chosen_in(round_), q) for q in lists[str(clinician.panellist.pseudonym_id)]
        ]
        rest = [i.key for i in new[8:] if i.payload["variable"] != old[7].payload["variable"]]
        assert rest == [key for key in chosen if key in rest]
        assert all(len(list(run)) <= 8 for _, run in groupby(i.payload["variable"] for i in new))


def test_a_booklet_keeps_the_planners_order(nine, plans):
    round_, [clinician, *_] = nine
    print_lists(round_, [clinician.panellist], planner)
    [(_answers, _seats, lists)] = plans
    chosen = continued([], lists[f"{clinician.panellist.pk:09}"])
    printed = list(Printed.objects.values_list("item__key", flat=True))
    assert printed == [key_of(chosen_in(round_), question) for question in chosen]
    assert len(printed) == 16


def test_someone_who_comes_after_a_lull_is_planned_with_those_yet_to_begin(nine, plans):
    round_, panel = nine
    for who in range(3):
        give(round_, panel[who], who)
    long_ago = timezone.now() - timedelta(days=4)
    Round.objects.update(opened_at=long_ago)
    Panellist.objects.update(joined_at=long_ago)
    Panellist.objects.filter(pk=panel[8].panellist.pk).update(joined_at=None)
    arrive(round_, panel[3])
    [(answers, seats, _lists)] = plans
    assert len(answers) == 3 * 16
    assert sorted(seat.room for seat in seats) == [0] * 3 + [8] * 6


def test_a_late_arrival_is_planned_from_whole_waves_alone(study, nine, plans):
    round_, panel = nine
    for who in range(2):
        give(round_, panel[who], who)
    late = Clinician(study)
    replan(round_, planner)
    assert [answers for answers, _seats, _lists in plans] == [[]]
    assert len(listed(round_, late)) == 16


@pytest.mark.parametrize("same_population", [True, False])
def test_only_a_figure_from_the_same_population_is_asked(
    study, panel, monkeypatch, same_population
):
    figure = PublishedFigure(Question("Sciatica"), (0.9, 0.1), same_population=same_population)
    monkeypatch.setattr(planner, "figures_for", lambda *_: [figure])
    confirm_structure(study, [], ["Job", "Sciatica"])
    round_ = opened(study, "probabilities")
    assert ("Sciatica" in {item.label for item in listed(round_, panel[0])}) == same_population
    assert {question.variable for question in planner.missing(study, chosen_in(round_), [])} == {
        "Job"
    }


def test_rounds_are_the_same_in_a_folder_on_the_site_and_in_its_export(researcher, tmp_path):
    typed = io.BytesIO()
    with zipfile.ZipFile(typed, "w") as folder:
        folder.writestr("study.toml", 'title = "Two rounds"')
        folder.writestr("variables.csv", "variable,category\nFever,sign\nCough,sign")
        folder.writestr("links.csv", "cause,effect")
        rows = ["1,Ann,Fever,yes,10", "1,Bo,Fever,yes,20", "2,Bo,Fever,yes,30", "2,Ann,Cough,yes,5"]
        folder.writestr("answers.csv", "\n".join(["round,panellist,variable,state,percent", *rows]))
    study = import_study(source=("study.zip", typed.getvalue()), by=researcher)
    (tmp_path / "study.zip").write_bytes(export_zip(study))
    export = StudyFolder(tmp_path / "study.zip")
    for answers in (
        answers_for(study, chosen_structure(study)),
        read_answers(export, read_structure(export)),
    ):
        people = defaultdict(list)
        for answer in answers:
            people[answer.round, answer.panellist].append(answer.value.proportions[1])
        said = sorted((round_, *shares) for (round_, _label), shares in people.items())
        assert said == [(1, 0.1), (2, 0.05), (2, 0.3)]
