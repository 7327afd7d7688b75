"""Publishing a version, and what its links then give to the public."""

import io
import json
import re
import zipfile
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bnbuild.handover import store_network
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network, Node
from elicitation.documents.blocks import Table
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.people.privacy.sealing import seal
from elicitation.people.studies.actions import delete_study
from structure.models import ProposedLink
from tests.cast import Clinician, finalised, opened, owner_of, with_token
from tests.languages import speaking
from tests.validation.studies import build_from_scratch, write
from validation.calculator.contents import Validation
from validation.calculator.wording import validation_sentences
from validation.decisions.actions import save_rule
from validation.maths.decision import DecisionPolicy, Flag
from validation.models import ClinicLink, Publication
from validation.publishing import actions
from validation.publishing.actions import Clinic
from validation.publishing.card import evidence_differs, evidence_for, with_later_failures
from validation.publishing.exchange import report
from validation.publishing.queries import _page, calculator_for
from validation.publishing.stored import Contents
from validation.stage import delete_patients

pytestmark = pytest.mark.django_db

NEXT_YEAR = timezone.localdate() + timedelta(days=365)
CARD = {"intended_use": "Triage by GPs", "population": "Adults", "review_by": NEXT_YEAR}
NO_YES = ("no", "yes")
FLU = Node(name="Flu", states=NO_YES, parents=(), table=np.array([0.9, 0.1]), category="judgement")


def sign(name, chance):
    table = np.array([[0.8, 0.2], [1 - chance, chance]])
    return Node(name=name, states=NO_YES, parents=("Flu",), table=table, category="sign")


def stored(study, *nodes):
    return store_network(study=study, network=Network(nodes), origin="imported", by=owner_of(study))


def published(version, *clinics, **more):
    clinics = clinics or [Clinic("North")]
    return actions.publish(
        version=version, clinics=clinics, by=owner_of(version.study), **CARD | more
    )


def opened_by_anyone(link, page=""):
    return Client().get(link.get_absolute_url() + page)


@pytest.fixture
def version(study):
    return stored(study, FLU, sign("Fever", 0.9), sign("Ache", 0.6))


def test_the_page_keeps_what_was_typed_previews_and_publishes(version, study, team_client):
    url = reverse("validation:publish", args=[study.pk])
    assert url in team_client.get(reverse("validation:publications", args=[study.pk])).text
    typed = CARD | {"clinic1-name": "North", "clinic1-local0": ""}
    added = team_client.post(url, typed | {"add": "1", "review_by": ""}).text
    assert "Name of clinic 2" in added
    assert "Triage by GPs" in added
    assert "There is a problem" not in added
    typed |= {"clinic2-name": "South", "clinic2-local0": "50"}
    for wrong, problem in [
        ({"clinic2-local0": "150"}, "Clinic 2, Flu: yes: Ensure this value is less"),
        ({"clinic2-name": "north"}, "Two links would be called “north”"),
        ({"review_by": "2020-01-01"}, "choose a day after today"),
    ]:
        assert problem in team_client.post(url, typed | wrong).text
    assert "Name of clinic 1" not in team_client.post(url, typed | {"remove": "1"}).text
    assert "Triage by GPs" in team_client.post(url, typed | {"preview": "2"}).text
    assert not Publication.objects.exists()

    page = team_client.post(url, typed, follow=True).text
    publication = study.publications.get()
    chances = []
    for link in publication.links.all():
        assert link.get_absolute_url() in page
        network = calculator_for(version, Contents.of(publication), link.shares).network
        chances.append(query(Engine(network), {"Fever": "yes"})["Flu"]["yes"])
    assert chances == pytest.approx([0.09 / (0.09 + 0.18), 0.45 / (0.45 + 0.1)])
    assert page.count('class="qr"') == 2
    assert study.audit.filter(text="Published version 1, as publication 1").exists()
    assert 'value="50"' in team_client.get(url).text


def test_a_link_is_frozen_leaves_no_trace_and_takes_nothing_in(version, study, researcher):
    link = published(version).links.get()
    for page in ("", "changes/", "download/"):
        response = opened_by_anyone(link, page)
        assert (response.status_code, dict(response.cookies)) == (200, {})
        assert "no-store" in response["Cache-Control"]
        assert "noindex" in response["X-Robots-Tag"]
        assert Client().post(link.get_absolute_url() + page, {"Fever": "yes"}).status_code == 405
    file = opened_by_anyone(link, "download/").getvalue()
    assert link.token.encode() not in file
    assert not study.audit.filter(text__contains=link.token).exists()

    save_rule(version=version, rule=DecisionPolicy(flags=(Flag("Flu", "yes"),)), by=researcher)
    speaking(study, "nl")
    seal(study=study, by=researcher)
    delete_patients(study)
    stored(study, FLU, sign("Fever", 0.5))
    _page.cache_clear()
    assert opened_by_anyone(link, "download/").getvalue() == file


def test_a_revoked_or_deleted_link_says_so_in_its_language(version, study, team_client):
    speaking(study, "nl")
    study.refresh_from_db()
    north, south = published(version, Clinic("North"), Clinic("South")).links.all()
    team_client.post(reverse("validation:revoke_link", args=[study.pk, north.pk]))
    assert opened_by_anyone(south).status_code == 200
    assert study.audit.filter(text="Revoked the link to publication 1 for “North”").exists()
    again = actions.add_link(
        publication=north.publication, clinic=Clinic("North"), by=owner_of(study)
    )
    assert opened_by_anyone(again).status_code == 200
    refusals = [opened_by_anyone(north, page) for page in ("", "changes/", "download/")]
    delete_study(study=study)
    for response in [*refusals, opened_by_anyone(south)]:
        assert response.status_code == 404
        assert "ingetrokken" in response.text
        assert "Back pain" not in response.text
    assert not ClinicLink.objects.exists()


def test_an_older_link_leads_only_to_the_same_clinics_new_one(version, study, researcher):
    north, south = published(version, Clinic("North"), Clinic("South")).links.all()
    assert "superseded" not in opened_by_anyone(north).text
    later = stored(study, FLU, sign("Fever", 0.7), sign("<b>Cough", 0.6))
    east, newer = published(later, Clinic("East"), Clinic("north"), note="A & B").links.all()
    for page in ("", "changes/"):
        assert newer.token in opened_by_anyone(north, page).text
        assert not {east.token, newer.token} & {*re.split("/", opened_by_anyone(south, page).text)}
    assert "superseded" in opened_by_anyone(south).text
    assert newer.token.encode() not in opened_by_anyone(north, "download/").getvalue()
    for link in (north, newer):
        text = " ".join(re.sub("<[^>]+>", " ", opened_by_anyone(link, "changes/").text).split())
        assert "From version 1 to version 2. A &amp; B" in text
        assert "Links added Flu → &lt;b&gt;Cough Links removed Flu → Ache" in text
        assert "Fever: yes Flu: yes 90.0 70.0" in text
    actions.revoke(link=newer, by=researcher)
    assert newer.token not in opened_by_anyone(north).text
    published(later)
    assert f"by version 2 ({timezone.localdate()})" in opened_by_anyone(east).text


def test_the_card_has_only_that_versions_verdict_and_none_of_the_panels_words(study, panel):
    version = build_from_scratch(study, panel)
    assert evidence_for(version).validation is None
    ends = {
        end: study.variables.get(name=n) for end, n in [("cause", "Fall"), ("effect", "Fracture")]
    }
    ProposedLink.objects.create(study=study, rationale="Brittle bones break.", **ends)
    write(study)
    round_ = opened(study, "validation")
    validators = [Clinician(study, f"Validator {n}", role="validator") for n in range(3)]
    for person in validators:
        for item in round_.items.all():
            value = [1, 1, 98] if item.payload["name"] == "Distress" else [97.531]
            person.send(round_, person.revision(item.key, value, comment="Seen it myself"))
        person.answer(round_, {})
    earlier = published(version).links.get()
    assert "failed validation" not in opened_by_anyone(earlier).text
    finalised(round_)
    assert "failed validation" in opened_by_anyone(earlier).text
    publication = published(version)
    verdict = Contents.of(publication).card.validation
    assert (verdict.verdict, verdict.validators, verdict.scenarios) == ("failed", 3, 1)
    assert verdict.independent == 3
    file = opened_by_anyone(publication.links.get(), "download/").getvalue().decode()
    assert "Brittle bones break." in file
    people = [(each.name, each.email, str(each.pseudonym_id)) for each in study.panellists.all()]
    private = ["Seen it myself", "97.531", *(text for each in people for text in each if text)]
    assert [text for text in private if text in file] == []
    assert evidence_for(stored(study, *version.network.nodes[:1])).validation is None


def test_only_the_version_that_met_patients_says_so(version, study):
    dataset = study.datasets.create(name="Ward", size=40, variables=[], packed=b"")
    result = {"target": "Flu", "state": "yes", "auc": 0.8125, "n": 40}
    result |= {"auc_low": 0.7, "present": 20, "absent": 20}
    study.analyses.create(dataset=dataset, version=version, kind="accuracy", result=result)
    card = evidence_for(version)
    assert (card.tested_on_patients, card.conditions_tested) == (True, (("Flu", "yes"),))
    assert card.patient_testing == "Flu (yes): ROC area 0.81 (patients: 40)."
    assert not card.poor_on_patients
    link = published(version).links.get()
    poor = result | {"auc": 0.45, "auc_low": 0.3}
    study.analyses.create(dataset=dataset, version=version, kind="accuracy", result=poor)
    assert evidence_differs(version, card)
    page = opened_by_anyone(link).text
    assert "did not do clearly better than chance" in page
    untested = replace(card, tested_on_patients=False, conditions_tested=())
    assert with_later_failures(version, untested).conditions_tested == (("Flu", "yes"),)
    assert not evidence_for(stored(study, FLU)).tested_on_patients


def test_the_card_says_what_a_pass_did_not_test():
    said = validation_sentences(Validation("passed", untested=("Cancer",), independent=0))
    assert "the test was not independent" in said[1]
    assert said[2] == "Serious conditions that no case tested: Cancer."
    assert len(validation_sentences(Validation("passed", independent=3))) == 1


def test_a_rare_condition_that_triples_is_a_change(study):
    links = [
        published(stored(study, replace(FLU, table=np.array([1 - p, p])))).links.get()
        for p in (0.0001, 0.0003)
    ]
    page = opened_by_anyone(links[0], "changes/").text
    assert re.findall(r'<td class="number">(.*?)<', page) == ["0.0100", "0.0300"]


def test_a_network_too_large_is_refused_and_nothing_is_stored(study):
    causes = [replace(FLU, name=f"Cause {n}") for n in range(24)]
    signs = [
        replace(
            sign(f"{a.name}, {b.name}", 0.9),
            parents=(a.name, b.name),
            table=np.full((2, 2, 2), 0.5),
        )
        for place, a in enumerate(causes)
        for b in causes[:place]
    ]
    version, audited = stored(study, *causes, *signs), study.audit.count()
    with pytest.raises(InputError, match="too"):
        published(version)
    assert (Publication.objects.count(), study.audit.count()) == (0, audited)


def test_an_export_keeps_publications_but_no_link(version, study, researcher, team_client):
    link = published(version, Clinic("North", {("Flu", "yes"): 0.3})).links.get()
    content = export_zip(study)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert not any(link.token.encode() in archive.read(name) for name in archive.namelist())
    copy = import_study(source=("study.zip", content), by=researcher)
    kept = copy.publications.get().links.get()
    assert (kept.token, kept.key, kept.shares) == (None, link.key, link.shares)
    assert "stayed on the site" in team_client.get(kept.publication.get_absolute_url()).text
    file = team_client.get(reverse("validation:download_calculator", args=[copy.pk, kept.pk]))
    assert file.getvalue() == opened_by_anyone(link, "download/").getvalue()
    [table] = [block for block in report(copy) if isinstance(block, Table)]
    assert table.rows[0][2:] == [str(NEXT_YEAR), "none", "no", "Triage by GPs"]


def test_the_api_publishes_and_revokes(version, study, researcher):
    program, url = with_token(researcher), reverse("api:publications", args=[study.pk])

    def sent(prevalences):
        body = CARD | {"version": 1, "clinics": [{"name": "North", "prevalences": prevalences}]}
        return program.post(url, json.dumps(body, default=str), "application/json")

    assert "no variable “Flue”" in sent({"Flue": {"yes": 0.3}}).json()["problems"][0]
    [link] = sent({"Flu": {"yes": 0.3}}).json()["links"]
    assert link["prevalences"] == {"Flu": {"yes": 0.3}}
    assert Client().get(link["url"]).status_code == 200
    program.delete(reverse("api:clinic_link", args=[study.pk, link["id"]]))
    assert Client().get(link["url"]).status_code == 404
    assert program.get(url).json()["publications"][0]["links"][0]["url"] is None
