"""A researcher's script, with a token. The clinicians' answers are simulated."""

import io
import re
import uuid
import zipfile
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from knox.models import AuthToken

from bnbuild.actions.versions import store_network
from bnbuild.maths.network import Network
from elicitation.jobs import run_waiting
from elicitation.models import Panellist, Round
from tests.cast import team_member, with_token
from tests.shared import ROOT
from tests.test_every_page import browsing_as, visit

NETWORK = ROOT / "docs/sample/network.csv"


class Script:
    def __init__(self, user, study_id=None):
        self.client, self.study_id = with_token(user), study_id

    def __call__(self, method, path, status=200, **body):
        url = "/api/v1/studies/" + (f"{self.study_id}/" if self.study_id else "") + path
        options = {"data": body, "content_type": "application/json"}
        response = getattr(self.client, method)(
            url, **{"data": body} if "file" in body else options
        )
        assert response.status_code == status, response.getvalue()
        return (
            response.json() if "json" in response.get("Content-Type", "") else response.getvalue()
        )


@pytest.fixture
def api(researcher, study):
    """With the manual's sample network."""
    script = Script(researcher, study.pk)
    with NETWORK.open("rb") as file:
        script("post", "networks/", 201, file=file)
    return script


def answer(invitation, round_, percents):
    browser, ids = Client(), [round_.study_id, round_.pk]
    browser.post(invitation["sign_in_url"])
    text = round_.study.consent_texts.latest()
    form = {f"eligible_{n}": "yes" for n in range(20)} | {"agree": "on", "version": text.version}
    browser.post(reverse("consent", args=ids[:1]), form)
    assert Panellist.objects.get(pk=invitation["id"]).joined_at
    answers = [
        {"id": uuid.uuid4(), "device": uuid.uuid4(), "sequence": 1, "key": item.key}
        | {"value": {"shares": [100 - yes, yes]}}
        for item, yes in zip(round_.items.all(), percents, strict=True)
    ]
    body = {"panellist": invitation["id"], "answers": answers}
    browser.post(reverse("save_answers", args=ids), body, content_type="application/json")
    assert browser.post(reverse("check", args=ids)).status_code == 302


def test_a_study_is_set_up_built_downloaded_and_scored(researcher):
    api = Script(researcher)
    api.study_id = api("post", "", 201, title="Falls", population="adults who fell")["id"]
    invited = api("post", "panel/", 201, people=[f"Panellist {n}" for n in range(1, 4)])
    added = api("post", "variables/", 201, variables=[{"name": "Fracture"}, {"name": "Tender"}])
    for row, decision in zip(added, ("judgement", "sign"), strict=True):
        api("post", f"variables/{row['id']}/overrule/", 204, decision=decision, reason="Known")
    api("post", "variables/confirm/", 204)
    link = {"cause": "Fracture", "effect": "Tender"}
    api("post", "links/overrule/", 204, **link, decision="keep", reason="Known")
    api("post", "links/confirm/", 204)
    assert api("get", "links/") == {
        "links": [link],
        "cycles": [],
        "confirmed": True,
        "problems": [],
    }

    round_id = api("post", "rounds/", 201, stage="probabilities")["id"]
    path = f"rounds/{round_id}/"
    api("post", path + "move/", move="open")
    for invitation in invited:
        answer(invitation, Round.objects.get(pk=round_id), [20, 10, 60])
    assert api("get", path)["submitted"] == 3
    api("post", path + "move/", move="close")
    api("get", path + "results/", 404)
    api("post", path + "finalise/", 202)
    run_waiting()
    assert api("get", path + "results/")["questions"][0]["spreads"][0]["median"] == 20
    job = api("post", "builds/", 202)
    run_waiting()
    assert api("get", f"jobs/{job['id']}/")["state"] == "done"

    assert b"<NAME>Fracture</NAME>" in api("get", "networks/1/files/network.xmlbif")
    assert "study.toml" in zipfile.ZipFile(io.BytesIO(api("get", "export/"))).namelist()
    assert b"adults who fell" in api("get", "report/")
    cases = [{"Tender": "yes"}, {"tender": "NO", "Fracture": "yes"}, {"Tender": None}]
    results = api("post", "networks/1/score/", targets=["Fracture"], cases=cases)["results"]
    # 0.2 × 0.6 ÷ (0.12 + 0.8 × 0.1), then 0.2 × 0.4 ÷ (0.08 + 0.8 × 0.9), then the prior.
    found = [result["probabilities"]["Fracture"]["yes"] for result in results]
    assert found == pytest.approx([0.6, 0.1, 0.2], abs=0.005)


def test_a_query_follows_bayes_rule_and_leaves_no_trace(api, study, caplog):
    audited = study.audit.count()
    found = api("post", "networks/1/query/", findings={"Tenderness": "yes"})["probabilities"]
    assert found["Fracture"]["yes"] == pytest.approx(0.09 / (0.09 + 0.09))
    assert (study.audit.count(), "Tenderness" in caplog.text) == (audited, False)


def test_bad_input_is_refused_with_its_place_and_cause(api):
    score = {"path": "networks/1/score/", "targets": ["Fracture"]}
    for request, words in [
        (score | {"cases": [{}, {"Trauma": "perhaps"}]}, "cases.1: .*perhaps"),
        (score | {"cases": [{}] * 10_001}, "cases: .*10000"),
        (score | {"cases": [{"Trauma": "y" * 2_500_000}]}, "2,500,000 bytes"),
        ({"path": "networks/1/query/", "finding": {}}, "no field called “finding”"),
        ({"path": "variables/", "variables": [{"name": "A"}, {}]}, "variables.1.name: "),
        ({"path": "rounds/", "stage": "probabilities"}, "Confirm the structure"),
    ]:
        assert re.search(words, api("post", status=400, **request)["problems"][0])


def test_a_token_has_only_its_users_rights(study):
    analyst, facilitator = (
        Script(team_member(role, study), study.pk) for role in ("analyst", "facilitator")
    )
    analyst("get", "rounds/")
    analyst("get", "panel/", 403)
    analyst("post", "builds/", 403)
    facilitator("get", "panel/")
    facilitator("post", "panel/", 403, people=["Panellist 1"])
    facilitator("patch", "", 403, title="Mine")


def test_a_token_is_stored_hashed_and_only_its_user_revokes_it(team_client):
    secret = team_client.post(reverse("tokens"), {"days": 7}).context["secret"]
    script, other = Client(headers={"Authorization": f"Token {secret}"}), Client()
    assert (
        secret not in str(AuthToken.objects.values()[0]) + team_client.get("/account/tokens/").text
    )
    other.force_login(team_member("researcher"))
    for client, status in ((other, 200), (team_client, 401)):
        client.post(reverse("tokens"), {"revoke": AuthToken.objects.get().token_key})
        assert script.get("/api/v1/studies/").status_code == status


def test_the_schema_is_valid_and_raises_no_warning(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")


def test_the_reference_is_drawn_from_this_site_alone(team_client, live_server, new_page):
    page, asked = browsing_as(team_client, new_page(), live_server), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(live_server.url + reverse("api_reference"))
    page.get_by_text("Score cases").click()
    page.get_by_text("if it is impossible").wait_for()
    assert [url for url in asked if not url.startswith((live_server.url, "data:"))] == []


def test_the_page_of_tokens_works_on_a_phone(researcher, team_client, live_server, new_page):
    with_token(researcher)
    page = browsing_as(team_client, new_page(phone=True), live_server)
    assert visit(page, live_server, "tokens", reverse("tokens")) == []
    page.get_by_role("button", name="Revoke").click()
    page.get_by_text("You have no token.").wait_for()


def test_a_change_leaves_alone_what_it_does_not_name(api):
    changed = api("patch", "", settings={"max_parents": 3})
    assert (changed["title"], changed["settings"]["max_parents"]) == ("Back pain", 3)
    file = SimpleUploadedFile("variables.csv", b"variable,unit\nAge,years\n")
    [age] = api("post", "variables/upload/", 201, file=file)
    changed = api("patch", f"variables/{age['id']}/", kind="ranked", states=["a", "b", "c"])
    assert (changed["unit"], changed["states"]) == ("years", ["a", "b", "c"])
    api("delete", f"variables/{age['id']}/", 204)
    assert api("get", "variables/") == []


def test_an_impossible_case_is_named_and_the_rest_are_scored(api):
    certain = NETWORK.read_bytes().replace(b",0.975", b",1").replace(b",0.025", b",0")
    api("post", "networks/", 201, file=SimpleUploadedFile("certain.csv", certain))
    cases = [{"Trauma": "no", "Fracture": "yes"}, {"Fracture": "yes"}]
    first, second = api("post", "networks/2/score/", targets=["Tenderness"], cases=cases)["results"]
    assert (first["probabilities"], "Trauma" in first["problem"]) == (None, True)
    assert second["probabilities"]["Tenderness"]["yes"] == pytest.approx(0.9)


def test_a_scenario_is_added_changed_and_removed(api, researcher, study):
    first = study.networks.get().network
    roles = {"Trauma": "risk", "Fracture": "judgement", "Tenderness": "sign"}
    network = Network(tuple(replace(node, category=roles[node.name]) for node in first.nodes))
    store_network(study=study, network=network, origin="imported", by=researcher)
    fields = {"vignette": "A patient.", "findings": {"Trauma": "yes"}}
    path = f"scenarios/{api('post', 'scenarios/', 201, title='One', **fields)['id']}/"
    assert api("put", path, title="Two", **fields)["findings"] == fields["findings"]
    api("delete", path, 204)
    assert not {"One", "Two"} & {row["title"] for row in api("get", "scenarios/")}
