"""Each limit is the one that the manual states, and input past it is refused."""

import io
import json
import re
import socket
import zipfile

import pytest
from django.test import Client
from django.urls import reverse

from bnbuild.files import assembly, tables_csv
from bnbuild.files.study import build_folder
from elicitation.errors import InputError
from elicitation.files import sheets, sources, tables
from elicitation.files.folder import StudyFolder
from elicitation.hosting import limits
from elicitation.hosting.server import web_server
from elicitation.people.panel.invitations import MAX_PANEL
from elicitation.statements.files import surveys
from structure.maths import size
from tests.cast import with_token
from tests.folders import folder_of
from tests.shared import ROOT
from validation.calculator import compiling
from validation.calculator.page import MOST_BYTES_WITH_INTERVALS
from validation.files.letters import read_letters
from validation.maths.letters.extraction import MAX_CHARACTERS
from validation.maths.letters.lexicon import MAX_ENTRIES
from variables.files.definitions import read_starting_variables, variables_table
from variables.maths import checks


def test_the_manual_states_the_limits_in_force():
    page = (ROOT / "docs/operating.md").read_text(encoding="utf-8")
    figures = re.findall(r"\| ([\d,]+)( MB)? \|", page)
    assert [int(n.replace(",", "")) * (10**6 if mb else 1) for n, mb in figures] == [
        *(sources.MAX_BYTES, sheets.MAX_UNPACKED_BYTES, sources.MAX_STREAMED_BYTES),
        *(tables.MAX_ROWS, tables_csv.MOST_ROWS, tables.MAX_CELLS, tables.MAX_STREAMED_CELLS),
        *(MAX_PANEL, checks.MAX_VARIABLES, checks.MAX_STATES),
        *(checks.MAX_NAME, checks.MAX_TEXT, checks.MAX_UNIT, size.MAX_CELLS, assembly.MAX_CELLS),
        *(compiling.MOST_PROBABILITIES, compiling.MOST_MULTIPLICATIONS, MOST_BYTES_WITH_INTERVALS),
        *(surveys.MAX_STATEMENTS, MAX_CHARACTERS, MAX_ENTRIES),
        *(limits.MAX_PER_VISITOR, limits.MAX_PER_ADDRESS),
    ]


@pytest.mark.parametrize("path", ["/lost-link/", "/api/v1/studies/"])
def test_a_large_upload_is_refused_without_reading_it_or_the_database(client, path):
    body = io.BytesIO(b"unread")
    response = client.post(path, **{"CONTENT_LENGTH": "51000001", "wsgi.input": body})
    assert (response.status_code, body.tell()) == (413, 0)
    assert "over the limit of 50 MB" in response.text


def test_the_web_server_stops_receiving_at_the_stated_size():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = web_server(lambda *request: [], listener, "http", None)
        server.close()
        server.task_dispatcher.shutdown()
    assert server.adj.max_request_body_size == 100_000_000


@pytest.fixture(scope="module")
def bomb():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("study.toml", bytes(100_000_001))
    return content.getvalue()


@pytest.mark.parametrize(
    ("read", "name", "limit"),
    [(StudyFolder, "a.zip", 50), (tables.read_table, "a.xlsx", 100), (read_letters, "a.zip", 100)],
)
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(bomb, read, name, limit):
    with pytest.raises(InputError, match=f"over the limit of {limit} MB"):
        read((name, bomb))


@pytest.mark.parametrize(("limit", "most"), [("MAX_ROWS", 3), ("MAX_CELLS", 6)])
def test_a_table_may_reach_its_limit_but_not_pass_it(monkeypatch, limit, most):
    monkeypatch.setattr(tables, limit, most)
    assert len(tables.read_table(("t.csv", b"a,b\n" + b"1,2\n" * 3)).rows) == 3
    with pytest.raises(InputError, match="row 5: A table may hold"):
        tables.read_table(("t.csv", b"a,b\n" + b"1,2\n" * 4))


def states(count):
    return "|".join(f"s{n}" for n in range(count))


@pytest.mark.parametrize(
    ("most", "text"),
    [
        (1000, lambda count: "variable\n" + "".join(f"V{n}\n" for n in range(count))),
        (50, lambda count: f"variable,states\nPain,{states(count)}"),
        (200, lambda count: "variable\n" + "x" * count),
        (1000, lambda count: "variable,question\nPain," + "x" * count),
        (50, lambda count: "variable,unit\nPain," + "x" * count),
    ],
)
def test_variables_may_reach_each_limit_but_not_pass_it(most, text):
    def read(count):
        return read_starting_variables(variables_table(("v.csv", text(count).encode())))

    assert read(most)
    with pytest.raises(InputError, match=f"{most:,}|{most}"):
        read(most + 1)


def test_a_probability_table_past_the_limit_is_refused(tmp_path):
    causes = "".join(f"{name},risk,{states(50)}\n" for name in "ABCD")
    folder = folder_of(
        tmp_path,
        variables=f"variable,category,states\n{causes}E,judgement,\n",
        answers="panellist,variable,given,state,percent\n"
        + "".join(f"P1,A,,s{n},2\n" for n in range(50)),
        links="cause,effect,strength\n" + "".join(f"{name},E,3\n" for name in "ABCD"),
    )
    with pytest.raises(InputError, match="12,500,000 cells, and the limit is 1,000,000"):
        build_folder(folder)


@pytest.fixture
def clock(monkeypatch):
    """With a limit of three requests, for clients that have yet to make one."""
    now = [0.0]
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])
    monkeypatch.setattr(limits, "MAX_PER_VISITOR", 3)
    monkeypatch.setattr(limits, "MAX_PER_ADDRESS", 3)
    return now


def test_a_hasty_browser_waits_out_the_minute_and_holds_up_nobody_else(
    clock, team_client, django_assert_num_queries
):
    assert [team_client.get("/").status_code for _ in range(3)] == [200] * 3
    clock[0] = 20.5
    with django_assert_num_queries(0):
        refused = team_client.get("/")
    assert (refused.status_code, refused["Retry-After"]) == (429, "40")
    own = team_client.cookies["sessionid"].value
    assert team_client.get(reverse("sign_in"), HTTP_COOKIE="sessionid=other").status_code == 200
    team_client.cookies["sessionid"] = own
    clock[0] = 60
    assert team_client.get("/").status_code == 200


def test_a_hasty_token_is_refused_in_the_apis_own_form(clock, researcher):
    client = with_token(researcher)
    replies = [client.get("/api/v1/studies/") for _ in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert "Too many requests" in json.loads(replies[-1].content)["problems"][0]


@pytest.mark.parametrize("form", ["lost_link", "reset_password", "apply"])
def test_only_public_forms_are_counted_by_address_whatever_the_cookie(clock, study, form):
    study.open_token = "open"
    study.save()
    client, url = Client(), reverse(form, args=["open"] if form == "apply" else [])
    sent = [client.post(url, HTTP_COOKIE=f"sessionid={n}").status_code for n in range(4)]
    assert sent == [200, 200, 200, 429]
    assert client.post(url, REMOTE_ADDR="192.0.2.1").status_code == 200
    assert {client.get(url).status_code for _ in range(5)} == {200}
