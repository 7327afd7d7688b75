"""Every URL, tried in every role and by everyone who should get nothing from it."""

import inspect
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from django.db import connection
from django.http import HttpResponse
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse

from elicitation.people.studies.actions import create_study
from elicitation.rounds.workshops.views import panel as panel_views
from probabilities.models import Training
from probabilities.queries.training import EXERCISES
from tests.cast import Clinician, owner_of, signed_in, team_member, with_token
from tests.languages import language_of, speaking
from tests.roles import PANEL, TEAM, WHO_MAY
from tests.routes import routes

pytestmark = pytest.mark.django_db

OPEN_TO_ALL = {
    "home",
    "sign_in",
    "sign_out",
    "new_study",
    "import_study",
    "offline_worker",
    "lost_link",
    "signed_out",
    "erased",
    "health",
    "manual",
    "manual_page",
}
OPEN_TO_ALL |= {"api_schema", "api_reference", "tokens", "api:studies"}
OPEN_TO_ALL |= {"change_password", "reset_password", "choose_password", "join_team"}
NEED_A_TOKEN = {"first_account", "demo_sign_in", "join", "apply", "workshop_shared"}
NEED_A_TOKEN |= {"team_invitation"}
NEED_A_TOKEN |= {f"validation:calculator{page}" for page in ("", "_changes", "_file")}
GUARDED = [route for route in routes() if route.is_for_team or route.is_for_panel]
GUARDED_BY = {"workshop_phone_pulse": panel_views._checked_pulse}  # Its view calls this one.
API = [route for route in routes() if route.is_for_api]


def gets_nothing(response):
    if response.status_code == 302:
        return response.url.startswith("/sign-in/")
    return response.status_code in (403, 404, 405)


@pytest.fixture
def elsewhere(example):
    return create_study(title="Other", population="others", by=team_member("researcher"))


def test_every_url_belongs_to_a_study_or_is_known_to_be_public():
    assert {
        route.name for route in routes() if route not in GUARDED + API
    } == OPEN_TO_ALL | NEED_A_TOKEN


def test_the_table_of_roles_names_every_url_of_a_study():
    assert set(WHO_MAY) == {route.name for route in GUARDED + API}


def let_in(*args, **ids):
    return HttpResponse(status=299)


def stop_after_the_guard(view, monkeypatch):
    """Swaps the work behind a guard for `let_in`, and returns the methods to try."""

    def cells(function):
        return dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))

    if not hasattr(view, "cls"):
        guard = inspect.unwrap(view, stop=lambda function: function.__code__.co_name == "guarded")
        monkeypatch.setattr(cells(guard)["view"], "cell_contents", let_in)
        return ["get", "post"]
    methods = [name for name in ("get", "post", "put", "patch", "delete") if name in vars(view.cls)]
    for method in methods:
        cell = cells(getattr(view.cls, method))["each"]
        harmless = replace(cell.cell_contents, work=let_in, takes=None)
        monkeypatch.setattr(cell, "cell_contents", harmless)
    return methods


def test_each_url_admits_exactly_the_roles_in_the_table(study, monkeypatch):
    other = create_study(title="Other", population="others", by=team_member("owner"))
    panel = {role: Clinician(study, role=role).client for role in PANEL}
    members = {role: team_member(role, study) for role in TEAM} | {"outsider": owner_of(other)}
    browsers = panel | {role: signed_in(user) for role, user in members.items()}
    programs = panel | {role: with_token(user) for role, user in members.items()}
    wrong = {}
    for route in GUARDED + API:
        if route.name == "save_answers":  # It has a guard of its own, which the next test tries.
            continue
        url = reverse(route.name, args=[study.pk, *[1] * (len(route.parameters) - 1)])
        with monkeypatch.context() as patch:
            view = GUARDED_BY.get(route.name, resolve(url).func)
            for method in stop_after_the_guard(view, patch):
                clients = programs if route.is_for_api else browsers
                answers = {role: getattr(each, method)(url) for role, each in clients.items()}
                admitted = {role for role, seen in answers.items() if seen.status_code == 299}
                if admitted != WHO_MAY[route.name][method != "get"]:
                    wrong[route.name, method] = admitted
    assert wrong == {}


def test_only_the_studys_own_panel_can_send_answers(example, elsewhere):
    round_ = example.rounds.get(stage="validation", state="open")
    url = reverse("save_answers", args=[example.pk, round_.pk])
    for role in PANEL:
        own = Clinician(example, role=role)
        batch = {"panellist": own.panellist.pk, "answers": []}
        others = [signed_in(team_member(each, example)) for each in TEAM]
        others += [Client(), Clinician(elsewhere).client, Clinician(example).client]
        statuses = [
            c.post(url, batch, "application/json").status_code for c in (own.client, *others)
        ]
        assert statuses == [200, *[403] * len(others)]


def test_an_analyst_changes_nothing_and_sees_no_names(example):
    analyst = team_member("analyst", example)
    browser, program = signed_in(analyst), with_token(analyst)
    people = example.panellists.all()
    names = {text for person in people for text in (person.name, person.email) if text}
    named, wrote = set(), set()
    for route in GUARDED + API:
        may_read, may_send = ("analyst" in roles for roles in WHO_MAY[route.name])
        if not may_read or route.repeats_the_report:
            continue
        client = program if route.is_for_api else browser
        urls = route.urls(example)
        for send in (client.get, client.post)[: 1 + may_send]:
            for url in urls:
                with CaptureQueriesContext(connection) as queries:
                    response = send(url)
                sent = [query["sql"] for query in queries]
                is_undone = any(sql.startswith("ROLLBACK") for sql in sent)  # As a preview is.
                if any(re.match("INSERT|UPDATE|DELETE", sql) for sql in sent) and not is_undone:
                    wrote.add(route.name)
                content = response.getvalue()
                if any(name.encode() in content for name in names):
                    named.add(route.name)
                if response.status_code != 404 and route.name != "round":
                    urls = [url]
                    break
    assert names
    assert (named, wrote) == (set(), set())


def test_a_validator_cannot_open_the_questions_that_build_the_network(example):
    client = Clinician(example, role="validator").client
    closed_to_them = example.rounds.filter(state="open").exclude(stage="validation")
    assert closed_to_them
    for round_ in closed_to_them:
        for name in (f"{round_.stage}:answer", "check"):
            assert client.get(reverse(name, args=[example.pk, round_.pk])).status_code == 404


@pytest.mark.parametrize("route", GUARDED, ids=lambda route: route.name)
def test_an_outsider_gets_nothing(route, example, elsewhere):
    team, panellist = signed_in(owner_of(example)), Clinician(example).client
    insider, other_side = (team, panellist) if route.is_for_team else (panellist, team)
    # A URL that names only the study leads somewhere, as the table's test shows.
    is_plain, samples = len(route.parameters) == 1, route.urls(example)
    url = next((url for url in samples if is_plain or insider.get(url).status_code != 404), None)
    assert url, "No sample of this URL leads anywhere, so refusing it would prove nothing."
    outsiders = [Client(), signed_in(owner_of(elsewhere)), Clinician(elsewhere).client, other_side]
    audited = example.audit.count()
    for outsider in outsiders:
        assert gets_nothing(outsider.get(url))
        sent = outsider.post(url)
        assert sent.status_code != 405
        assert gets_nothing(sent)
    assert example.audit.count() == audited


@pytest.mark.parametrize(
    "route",
    [route for route in GUARDED if set(route.parameters) - {"study_id", "stage"}],
    ids=lambda route: route.name,
)
def test_one_study_is_no_way_into_another(route, example, elsewhere):
    client = signed_in(owner_of(elsewhere)) if route.is_for_team else Clinician(elsewhere).client
    for url in route.urls(elsewhere):
        for response in (client.get(url), client.post(url)):
            sent_home = response.get("Location") == elsewhere.get_absolute_url()
            assert response.status_code in (404, 405) or sent_home


@pytest.mark.parametrize("name", sorted(NEED_A_TOKEN))
def test_a_made_up_token_opens_nothing(name, example, client, settings):
    settings.DEMO = True
    [route] = [route for route in routes() if route.name == name]
    url = "/" + route.pattern.replace("<str:token>", "made-up")
    assert (client.get(url).status_code, client.post(url).status_code) == (404, 404)


def is_slow_file(url):
    """The table of roles covers these, and they hold no links."""
    return "/files/" in url or resolve(url.partition("?")[0]).url_name.startswith("report_")


@pytest.mark.parametrize("role", ["facilitator", "analyst"])
def test_no_link_or_button_leads_a_team_member_to_a_refusal(role, example, elsewhere):
    for study in (example, elsewhere):
        client = signed_in(team_member(role, study))
        waiting, seen = [study.get_absolute_url()], set()
        while waiting:
            url = waiting.pop()
            if (kind := re.sub(r"\d+|(?<==)[^&]*", "", url)) in seen or is_slow_file(url):
                continue
            seen.add(kind)
            response = client.get(url)
            if response.status_code == 302 and response.url.startswith("/studies/"):
                waiting.append(response.url)
                continue
            assert response.status_code == 200, url
            if response.streaming:
                continue
            waiting += re.findall(r'href="(/studies/[^"#]+)', response.text)
            for form in re.findall(r'(?s)<form[^>]*method="post".*?</form>', response.text):
                [action] = re.findall(r' action="([^"]+)', form) or [url]
                if re.search('<button(?! type="button")', form) and action.startswith("/studies/"):
                    assert client.post(action).status_code != 403, action


def test_a_facilitator_is_not_asked_to_do_a_researchers_work(elsewhere):
    url = elsewhere.get_absolute_url()
    assert "Invite the panel" in signed_in(owner_of(elsewhere)).get(url).text
    page = signed_in(team_member("facilitator", elsewhere)).get(url).text
    assert "Invite the panel" not in page
    assert "A researcher on the team does this." in page


@pytest.mark.parametrize("route", API, ids=lambda route: route.name)
def test_the_api_gives_an_outsider_nothing(route, example, elsewhere):
    insider = with_token(team_member("researcher", example))
    outsider = with_token(owner_of(elsewhere))
    answers = {url: insider.get(url) for url in route.urls(example)}
    urls = [url for url, seen in answers.items() if seen.status_code != 404]
    assert urls, "No sample of this URL leads anywhere, so refusing it would prove nothing."
    for url in urls:
        seen = answers[url]
        assert seen.status_code in (200, 405)
        content = seen.getvalue()
        assert not any(str(row.pk).encode() in content for row in example.pseudonyms.all())
    audited, demo_account = example.audit.count(), owner_of(example)
    for method in set(seen["Allow"].split(", ")) - {"OPTIONS"}:
        assert outsider.generic(method, urls[0]).status_code == 404
        for refused in (Client(), signed_in(owner_of(example)), with_token(demo_account)):
            assert refused.generic(method, urls[0]).status_code == 401
        if len(route.parameters) > 1:
            for url in route.urls(elsewhere):
                assert outsider.generic(method, url).status_code in (400, 404)
    assert example.audit.count() == audited


class Attributes(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = set()
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        numbers = r"[-\d\s.,%()MLHVZ]*\d[-\d\s.,%()MLHVZ]*"
        self.found |= {(tag, n, v) for n, v in attrs if v and re.fullmatch(numbers, v)}


def test_every_panel_page_is_in_the_studys_language_and_numbers_for_machines_are_not(example):
    people = [Clinician(example, role=role) for role in ("panellist", "validator")]
    Training.objects.create(panellist=people[0].panellist, done=len(EXERCISES))
    urls = [url for route in routes() if route.is_for_panel for url in route.urls(example)]
    seen = 0
    for url in urls:
        person = people["/validation/" in url]
        speaking(example, "en")
        english = person.client.get(url)
        if english.status_code == 200 and not english.streaming and "<html" in english.text:
            speaking(example, "nl")
            dutch, seen = person.client.get(url), seen + 1
            assert language_of(dutch) == "nl", url
            assert Attributes(dutch.text).found == Attributes(english.text).found, url
    assert seen > 10
