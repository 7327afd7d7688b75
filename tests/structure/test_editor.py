import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from bnbuild.actions.importing import adopt_structure, suggested_nodes
from bnbuild.actions.versions import store_network
from bnbuild.exchange.downloads import FILES
from bnbuild.files.study import build_folder, read_positions
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.maths.names import Names
from structure.files.pasted import read_pasted_links
from structure.maths.drawing.arranged import spaced
from structure.queries.display import drawing_of
from structure.queries.proposal import proposal_for
from tests.bnbuild.networks import binary
from tests.browsing import as_team
from tests.folders import folder_of
from tests.structure.studies import confirm_variables
from tests.structure.test_drawing import boxes

CHAIN = [["Age", "Fracture"], ["Fracture", "Tenderness"]]
FALL = {"name": "Fall", "category": "risk"}


@pytest.fixture
def send(study, team_client):
    confirm_variables(study)

    def post(action, reason="", **edits):
        data = {"action": action, "reason": reason, "edits": json.dumps(edits)}
        return team_client.post(reverse("structure:editor", args=[study.pk]), data)

    return post


def stored(study):
    positions = list(study.variables.order_by("pk").values_list("name", "position"))
    return positions, study.overrides.count(), study.outcomes.count()


def test_pasted_links_take_arrows_tabs_and_commas_and_name_each_bad_line():
    names = Names(["Age", "Pain, at night", "Fall"])
    text = 'Cause,Effect\nage -> Pain, at night\n\nAge\tFall\nFall,"Pain, at night"'
    assert read_pasted_links(text, names) == [
        ("Age", "Pain, at night"),
        ("Age", "Fall"),
        ("Fall", "Pain, at night"),
    ]
    with pytest.raises(InputError, match=r"Line 1: .*Did you mean “Fall”\?\nLine 2: Give one"):
        read_pasted_links("Age → Fal\nAge", names)


def test_trying_a_new_variable_draws_it_and_stores_nothing(study, send):
    before = stored(study)
    graph = send("try", variables=[FALL], keep=[["Fall", "Fracture"]]).json()["graph"]
    assert graph["links"] == [["Fall", "Fracture"]]
    assert stored(study) == before


@pytest.mark.parametrize(
    ("reason", "edits", "problem"),
    [
        ("", {"keep": CHAIN}, "Give a reason"),
        ("Known", {"keep": [*CHAIN, ["Tenderness", "Age"]]}, "cycle"),
        ("Known", {"keep": [["Age", "Age"]]}, "cycle"),
        ("Known", {"keep": [["Age", "Gone"]]}, "“Gone” is not a confirmed variable"),
        ("Known", {"variables": [FALL | {"name": "age"}]}, "already has"),
        ("Known", {"positions": {"Age": [-1, 0]}}, "cannot be read"),
    ],
)
def test_a_refused_save_stores_none_of_it(study, send, reason, edits, problem):
    before = stored(study)
    reply = send("save", reason, **{"variables": [FALL], "positions": {"Age": [5, 5]}} | edits)
    assert problem in reply.json()["problems"][0]
    assert stored(study) == before


def test_positions_go_out_in_the_files_of_a_network_made_earlier(study, send, researcher):
    network = Network((binary("Age", [], 0.1),))
    version = store_network(study=study, network=network, origin="imported", by=researcher)
    send("save", positions={"Age": [310, 420]})
    assert "position = (310, 420)" in FILES["network.bif"](version)


def test_drawings_follow_saved_positions(study, send, researcher):
    """Laid out for the team, Age would stand left of Fracture."""
    network = Network((binary("Age", [], 0.1), binary("Fracture", ["Age"], [0.1, 0.2])))
    version = store_network(study=study, network=network, origin="imported", by=researcher)
    send("save", "Known", keep=CHAIN, positions={"Age": [400, 50], "Fracture": [100, 250]})
    for svg in (FILES["network.svg"](version), drawing_of(proposal_for(study))):
        age, fracture = (boxes(svg)[name] for name in ("Age", "Fracture"))
        assert (age["x"] - fracture["x"], age["y"] - fracture["y"]) == pytest.approx((300, -200))
    assert boxes(svg)["Tenderness"]["y"] > fracture["y"]  # It has no position yet.


def test_a_files_positions_are_stretched_until_names_fit_and_a_pile_is_laid_out_afresh():
    """Each box is 80 wide and 27 high."""
    assert spaced({"A": (50, 50), "B": (130, 50)}) == {"A": (50, 50), "B": (130, 50)}
    assert spaced({"A": (-40, 50), "B": (0, 50)})["B"] == pytest.approx((40 + 88, 110))
    assert spaced({"A": (50, 50), "B": (51, 50)}) == {}


def test_the_editor_starts_from_an_imported_networks_positions(study, team_client, researcher):
    nodes = binary("Age", [], 0.1), binary("Fracture", ["Age"], [0.1, 0.2])
    positions = {"Age": (400, 50), "Fracture": (100, 250)}
    network = Network(nodes).placed_at(positions)
    version = store_network(study=study, network=network, origin="imported", by=researcher)
    adopt_structure(version=version, nodes=suggested_nodes(version), by=researcher)
    page = team_client.get(reverse("structure:editor", args=[study.pk]))
    assert page.context["start"]["positions"] == positions


def test_build_takes_positions_from_an_exports_record(tmp_path):
    folder = folder_of(
        tmp_path,
        variables="variable,category\nAge,judgement",
        links="cause,effect",
        answers="panellist,variable,given,state,percent\nP1,Age,,yes,10",
    )
    assert build_folder(folder).network.positions == {}
    (tmp_path / "study.json").write_text('{"variable": [{"name": "Age", "position": [310, 420]}]}')
    assert build_folder(StudyFolder(tmp_path)).network.positions == {"Age": (310, 420)}


def test_positions_outlive_an_export(study, send, researcher):
    send("save", positions={"Age": [310, 420]})
    copy = import_study(source=("study.zip", export_zip(study)), by=researcher)
    assert copy.variables.get(name="Age").position == [310, 420]
    assert read_positions(StudyFolder(("study.zip", export_zip(study)))) == {"Age": (310, 420)}


def test_the_team_edits_by_mouse_and_keyboard(live_server, new_page, study, researcher):
    confirm_variables(study)
    page = as_team(new_page(), live_server, researcher)
    page.goto(live_server.url + reverse("structure:links", args=[study.pk]))
    page.get_by_role("link", name="Edit the structure").first.click()
    links = page.locator(".editor-link:not(.refused)")

    def box(name):
        return page.get_by_role("button", name=name, exact=True)

    box("Age").click()
    box("Fracture").click()
    expect(links).to_have_count(1)
    # Age, Fracture, usual care and the link are four questions of half a minute.
    expect(page.locator(".costs dd").last).to_have_text("2 +1.5")
    for name in ("Fracture", "Tenderness"):
        box(name).press("Enter")
    expect(links).to_have_count(2)
    for name in ("Tenderness", "Age"):
        box(name).click()
    expect(page.locator("#editor-problems")).to_contain_text("cycle")
    expect(page.locator(".editor-link.cycle")).to_have_count(3)
    expect(links).to_have_count(2)
    page.keyboard.press("Control+z")
    expect(links).to_have_count(1)
    box("Redo").click()

    page.get_by_text("Add a variable").click()
    page.get_by_label("Name").fill("<b>Fall</b>")
    box("Add the variable").click()
    page.get_by_label("It affects").select_option("Fracture")
    box("Add the link").click()
    expect(links).to_have_count(3)
    page.get_by_text("Paste a list of links").click()
    page.get_by_label("Links, one on each line").fill("smoking -> Fracture\nAge, Night pain")
    box("Add these links").click()
    expect(links).to_have_count(5)
    box("Night pain").click()
    box("Remove Age → Night pain").click()
    expect(links).to_have_count(4)

    canvas = page.locator(".editor-frame svg")
    zoom = canvas.evaluate("svg => svg.getScreenCTM().a")
    box("Age").drag_to(canvas, target_position={"x": 300 * zoom, "y": 400 * zoom})
    box("Age").press("ArrowRight")
    page.get_by_label("Reason").fill("From the review")
    box("Save the changes").click()
    expect(page.get_by_text("Your changes are saved.")).to_be_visible()
    proposal = proposal_for(study)
    assert {link: row.reason for link, row in proposal.overrides.items()} == dict.fromkeys(
        [*map(tuple, CHAIN), ("Smoking", "Fracture"), ("<b>Fall</b>", "Fracture")],
        "From the review",
    )
    x, y = proposal.chosen.rows["Age"].position
    assert (x, y) == pytest.approx((310, 400), abs=2)
    expect(box("Age")).to_have_attribute("transform", f"translate({x},{y})")
