"""A published ecological network, from its file to a new network, in its panel's own words."""

import csv
import json
import re

from django.urls import reverse
from playwright.sync_api import expect

from elicitation.jobs import run_waiting
from elicitation.maths.categories import Role, StudyCategory
from elicitation.models import Mail
from elicitation.people.studies.actions import create_study
from elicitation.rounds.mail.sending import letter
from elicitation.rounds.views.base import sheet_or_404
from tests.browsing import as_team
from tests.cast import Clinician, finalised, opened
from tests.probabilities.steps import answer_questions
from tests.shared import shared
from tests.structure.steps import confirm_structure, score_grids
from tests.structure.studies import keys_of
from tests.test_own_words import pages_of
from tests.validation.steps import build_network

CLINICAL = re.compile(
    r".{0,40}(?:patient|clinic|symptom|diagnos|treatment|judgement factor|risk factor|\bcare\b"
    r"|medic|disease|doctor|hospital|illness).{0,40}",
    re.IGNORECASE,
)
CATEGORIES = (
    StudyCategory("c1", "Pressure", Role.BACKGROUND, "Acts on the sea from outside.", "trawling"),
    StudyCategory("c2", "Ecosystem state", Role.TARGET, "What managers want to know.", "oxygen"),
    StudyCategory("c3", "Response", Role.FINDING, "What a survey would show.", "eelgrass"),
)
# Reports a page's text whenever it changes, with what is folded away or only read aloud.
WATCHER = """new MutationObserver(() => {
  const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT), found = [];
  while (texts.nextNode())
    if (!texts.currentNode.parentElement.matches("script")) found.push(texts.currentNode.data);
  for (const name of ["aria-label", "placeholder", "title"])
    for (const each of document.querySelectorAll(`[${name}]`)) found.push(each.getAttribute(name));
  window.noteText(found.join("\\n"));
}).observe(document, { childList: true, characterData: true, subtree: true })"""


def test_every_link_of_kosterhavet_goes_through_a_panel_that_reads_no_clinical_word(
    live_server, new_page, researcher
):
    file = shared("data/expert-networks/kosterhavet.csv")
    rows = list(csv.DictReader(file.read_text().splitlines()))
    links = {(cause, row["variable"]) for row in rows for cause in json.loads(row["given"] or "{}")}
    words = {"population": "coastal bays", "cases": "bays", "experts": "marine ecologists"}
    study = create_study(title="Kosterhavet", **words, categories=CATEGORIES, by=researcher)
    study.settings = {"minutes_each": 12}  # A short list for the phone, in a large panel.
    study.save()
    team = as_team(new_page(), live_server, researcher)
    team.goto(live_server.url + reverse("bnbuild:import_network", args=[study.pk]))
    team.get_by_label("Network file").set_input_files(file)
    team.locator("main form button").click()
    team.get_by_role("button", name="Put its links to the panel").click()
    expect(team.get_by_text("Stage 2 asks the panel")).to_be_visible()

    ecologist, others = Clinician(study, consents=False), [Clinician(study) for _ in range(14)]
    phone, seen, read = new_page(phone=True), set(), set()
    phone.expose_function("noteText", lambda text: seen.update(text.splitlines()))
    phone.add_init_script(WATCHER)
    phone.goto(live_server.url + ecologist.path)
    phone.get_by_role("button", name="Continue").click()
    phone.get_by_label("I agree to take part").check()
    phone.get_by_role("button", name="Continue").click()
    phone.get_by_role("link", name="Go to your tasks").click()
    expect(phone.get_by_text("Nothing to do just now")).to_be_visible()
    tasks = phone.url

    def begin(stage):
        round_ = opened(study, stage)
        run_waiting()
        for kind in set(Mail.Kind) - {Mail.Kind.RESET}:
            mail = letter(Mail(kind=kind, round=round_), ecologist.panellist, "/")
            read.update([mail.subject, mail.body])
        phone.goto(tasks)
        phone.locator(f"main .rows a[href*='/{round_.pk}/']").first.click()
        return round_

    def end(round_):
        pages = pages_of(finalised(round_, release=True), others[0])
        read.update(text for _name, text in pages)

    round_ = begin("structure")
    assert set(keys_of(round_)) == links
    expect(phone.locator(".neighbours").first).to_be_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") == phone.viewport_size["width"]
    score_grids(phone, dict.fromkeys(links, 3))
    for person in others:
        person.answer(round_, dict.fromkeys(keys_of(round_).values(), 3))
    end(round_)
    team.goto(live_server.url + reverse("structure:links", args=[study.pk]))
    confirm_structure(team)

    round_ = begin("probabilities")

    def shares(name):
        """A simulated answer: the first state is the commonest."""
        count = len({row["state"] for row in rows if row["variable"] == name})
        return [100 - 20 * (count - 1), *[20] * (count - 1)]

    def on_the_phone(shown):
        return figures if len(figures := shares(shown.variable)) > 2 else 20

    answer_questions(phone, on_the_phone)
    names = dict(study.variables.values_list("pk", "name"))
    for person in others:
        items = sheet_or_404(person.visitor, "probabilities", round_.pk).items
        person.answer(
            round_, {i.key: {"shares": shares(names[i.payload["variable"]])} for i in items}
        )
    end(round_)
    team.goto(live_server.url + study.get_absolute_url())
    build_network(team, run_waiting)

    built = study.networks.latest("number")
    assert (built.origin, set(built.network.links)) == ("built", links)
    for expected in ("panel of marine ecologists", "100 coastal bays", "It runs the other way"):
        assert expected in " ".join(seen)
    assert CLINICAL.findall("\n".join(seen | read)) == []
