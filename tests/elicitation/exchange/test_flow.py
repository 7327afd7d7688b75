"""The report's flow chart adds up, whatever the panel and the team did."""

import re
from collections import Counter
from contextlib import suppress
from itertools import permutations
from random import Random
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from bnbuild.actions.sources import set_source
from bnbuild.handover import build_version, current_network
from bnbuild.models import TableSource
from bnbuild.queries.sources import Placed
from elicitation.documents.flow import NOT_HERE_YET, STILL_HERE
from elicitation.errors import InputError
from elicitation.exchange.report.assemble import flow
from elicitation.maths.memo import memoising
from elicitation.people.studies.actions import create_study
from structure.actions import confirm_structure, decide_link
from structure.editor.actions import save_edits
from structure.editor.edits import Edits, NewVariable
from structure.handover import chosen_structure
from structure.maths.graph import Link
from structure.proposing import propose_links
from structure.queries.proposal import proposal_for
from tests.cast import Clinician, finalised, opened, owner_of
from tests.structure.studies import keys_of
from tests.variables.steps import answers_for, listed
from variables.actions import decisions
from variables.handover import chosen_variables
from variables.maths.grounds import NO_GROUNDS
from variables.queries.answers import LEAVE_OUT

pytestmark = pytest.mark.django_db
LISTS = {"risk": "ABCD", "judgement": "EFG", "sign": "HIJ", "treatment": "KL"}
REASONS = [
    *("suggested by the panel", "listed later by the team", "merged with a duplicate"),
    *("declined by the team", "still contested", "dropped by the panel"),
    *("agreed, but ranked too low", "left out by the team", "added as the comparator"),
    *("proposed by the team", "left out as the weakest of a cycle", "over the limit on causes"),
    *("added by the team", "dropped by the team", "with no link", "inherited from usual care"),
]


def read_chart(study):
    """Checks each box as a reader would. Returns the last totals, and the count for each reason."""
    with memoising():
        _, figure = flow(study)
    running, reasons = None, Counter()
    for line in (each.text for each in fromstring(figure.svg).findall("{*}text")):
        if change := re.fullmatch(r"([+−]) (\d+) (variable|link)s? (.+)", line):
            sign, number, noun, why = change.groups()
            running[noun] += int(number) if sign == "+" else -int(number)
            reasons[why] += int(number)
        elif totals := re.fullmatch(r"(\d+) variables?(?:, (\d+) links?)?", line):
            stated = {"variable": int(totals[1]), "link": int(totals[2] or 0)}
            assert stated == (running or stated)
            running = stated
    return (running["variable"], running["link"]), reasons


def choose_variables(study, people, random):
    by = owner_of(study)
    listed(study, by, *"".join(LISTS.values()), "Unwanted")
    round_ = opened(study, "variables")
    for place, person in enumerate(people):
        lists = {key: [n for n in own if random.random() < 0.93] for key, own in LISTS.items()}
        lists["sign"].append(f"Idea {place}")
        person.answer(round_, answers_for(round_, lists))
    finalised(round_)
    rows = {row.name: row for row in study.variables.all()}
    duplicate, *ideas = (rows[f"Idea {place}"] for place in range(len(people)))
    decisions.merge_variables(duplicate=duplicate, into=rows[random.choice("HIJ")], by=by)
    for idea in ideas:
        decisions.decide_suggestion(variable=idea, accept=random.random() < 0.5, by=by)
    read_chart(study)
    wanted = {random.choice("BCHI"): LEAVE_OUT, "A": "risk", "D": "risk", "E": "judgement"}
    for name, decision in (wanted | {"K": "treatment"}).items():
        decisions.overrule_variable(variable=rows[name], decision=decision, reason="Why", by=by)
    decisions.confirm_variables(study=study, by=by)


def choose_links(study, people, random):
    by, both = owner_of(study), [Link("A", "D"), Link("D", "A")]
    propose_links(study=study, links=dict.fromkeys(both, NO_GROUNDS), by=by)
    round_ = opened(study, "structure")
    keys = keys_of(round_)
    usual = {link: 3 if link in both else random.choice((0, 2, 3)) for link in sorted(keys)}
    answers = [
        {keys[k]: v if random.random() < 0.85 else 1 for k, v in usual.items()} for _ in people
    ]
    for person, given in zip(people, answers, strict=True):
        person.answer(round_, given)
    finalised(round_)
    _, reasons = read_chart(study)
    assert (reasons["in the grids"], reasons["proposed by the team"]) == (len(keys) - 2, 2)
    # The middle one of three scores is their median.
    low = sum(sorted(scores)[1] < 2 for scores in zip(*map(dict.values, answers), strict=True))
    assert reasons["scored too low, or by too few"] == low
    new = [NewVariable("Drawn", "sign"), NewVariable("Alone", "sign")]
    edits = Edits(new, keep=[Link("E", "Drawn"), Link("E", "Usual care")])
    save_edits(study=study, edits=edits, reason="Why", by=by)
    names = sorted(chosen_variables(study).rows.keys() - {"Alone"})
    kept = random.sample(sorted(proposal_for(study).selection.links), 2)
    for links, decision in ((kept, "drop"), (random.sample([*permutations(names, 2)], 2), "keep")):
        for cause, effect in links:
            with suppress(InputError):  # It would close a cycle.
                link = {"cause": cause, "effect": effect, "decision": decision}
                decide_link(study=study, **link, reason="Why", by=by)
    confirm_structure(study=study, by=by)


def build(study):
    chosen = chosen_structure(study)
    for name in chosen.rows:
        flat = Placed(np.full((2,) * (len(chosen.structure.parents(name)) + 1), 0.5), {})
        set_source(study, chosen, name, TableSource.Kind.PASTED, flat, "Flat.")
    build_version(study, lambda done, total: None)
    return current_network(study).network


def test_every_box_is_the_one_before_with_its_additions_and_exclusions(researcher):
    seen = Counter()
    for seed in range(4):
        random, study = Random(seed), create_study(title="T", population="adults", by=researcher)
        study.settings = {
            "max_variables": random.randint(4, 8),
            "max_parents": random.randint(1, 2),
        }
        study.save()
        people = [Clinician(study) for _ in range(3)]
        choose_variables(study, people, random)
        choose_links(study, people, random)
        network = build(study)
        totals, reasons = read_chart(study)
        assert totals == (len(network.nodes), len(network.links))
        assert not reasons[STILL_HERE] and not reasons[NOT_HERE_YET]
        assert (reasons["suggested by the panel"], reasons["merged with a duplicate"]) == (3, 1)
        seen += reasons
        cause, effect = random.choice(sorted(chosen_structure(study).structure.links))
        link = {"cause": cause, "effect": effect, "decision": "drop"}
        decide_link(study=study, **link, reason="After the build", by=researcher)
        later, reasons = read_chart(study)
        assert later == totals and reasons[STILL_HERE]
    assert [why for why in REASONS if not seen[why]] == []
