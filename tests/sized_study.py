"""A simulated study of any size, taken step by step through the three stages of questions."""

from random import Random

from django.test import Client
from django.urls import reverse

from bnbuild.actions.versions import build_version
from elicitation.jobs import run_waiting
from elicitation.people.studies.actions import create_study
from probabilities.actions.lists import list_for
from structure.actions import confirm_structure
from structure.queries.cells import cells_in, round_grids
from tests.cast import Clinician, finalised, opened, team_member, with_token
from tests.routes import routes
from variables.actions.decisions import confirm_variables
from variables.actions.definitions import add_variables
from variables.files.definitions import read_starting_variables, variables_table
from variables.queries.answers import LEAVE_OUT, is_order, order_key

LISTS = ("risk", "judgement", "sign")


def _build(study, by):
    build_version(study, lambda *progress: None)


class SizedStudy:
    """Of the candidates, the panel keeps the first few, and links each three in a chain."""

    def __init__(self, panellists, candidates, kept):
        self.by, self.kept = team_member("researcher"), kept
        self.study = create_study(title="Sized", population="adults", by=self.by)
        names = "variable\n" + "".join(f"V{n}\n" for n in range(candidates))
        variables = read_starting_variables(variables_table(("v.csv", names.encode())))
        add_variables(study=self.study, variables=variables, by=self.by)
        self.panel = [Clinician(self.study) for _ in range(panellists)]
        self._team, self._api = Client(), with_token(self.by)
        self._team.force_login(self.by)

    def steps(self):
        """Yields what has just been done."""
        for stage, respond, confirm in [
            ("variables", self._sort, confirm_variables),
            ("structure", self._score, confirm_structure),
            ("probabilities", self._estimate, _build),
        ]:
            self.round = opened(self.study, stage)
            yield "opening"
            for number, clinician in enumerate(self.panel):
                clinician.answer(self.round, dict(respond(clinician, Random(number))))
            yield "answering"
            finalised(self.round, release=True)
            confirm(study=self.study, by=self.by)
            run_waiting()
            yield "summarising"

    def pages(self, *, whole_study):
        """The name, a client and the address of the latest round's routes, or of all."""
        known = {
            "study_id": self.study.pk,
            "round_id": self.round.pk,
            "panellist_id": self.panel[0].panellist.pk,
            "variable_id": self.study.variables.earliest("pk").pk,
            "number": 1,
            "place": 1,
        }
        for route in routes():
            given = set(route.parameters)
            is_wanted = whole_study or "round_id" in given or route.name in ("study", "tasks")
            is_wanted = is_wanted and not route.repeats_the_report
            if is_wanted and "study_id" in given and given <= known.keys():
                client = self._api if route.is_for_api else self._team
                url = reverse(route.name, args=[known[name] for name in route.parameters])
                yield route.name, self.panel[0].client if route.is_for_panel else client, url

    def _sort(self, clinician, chance):
        lists = {name: [] for name in LISTS}
        for item in self.round.items.all():
            if not is_order(item.key):
                number = int(item.label[1:])
                is_wanted = number < self.kept or chance.random() < 0.05
                yield item.key, LISTS[number % 3] if is_wanted else LEAVE_OUT
                if is_wanted:
                    lists[LISTS[number % 3]].append(item.key)
        yield from ((order_key(name), keys) for name, keys in lists.items())

    def _score(self, clinician, chance):
        for cell in cells_in(round_grids(self.round)):
            cause, effect = int(cell.cause.name[1:]), int(cell.effect.name[1:])
            is_link = effect == cause + 1 and effect % 3
            yield cell.key, 3 if is_link else int(chance.random() < 0.1)

    def _estimate(self, clinician, chance):
        for item in list_for(self.round, clinician.panellist.pseudonym_id):
            percent = chance.randint(20, 40)
            yield item.key, {"shares": [100 - percent, percent]}
