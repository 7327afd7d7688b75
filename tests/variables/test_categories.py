"""A study's own categories, from its folder to its report."""

import csv
import io
import re
from fractions import Fraction

import pytest
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from bnbuild import load_network
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import copy_study, import_study
from elicitation.files.folder import StudyFolder
from elicitation.maths.categories import GENERAL, PROTOCOL
from elicitation.models import Study
from structure.files.study import read_structure
from structure.handover import chosen_structure
from structure.queries.display import drawing_of
from structure.queries.proposal import proposal_for
from tests.browsing import as_clinician, as_team, expect_accessible, expect_saved
from tests.cast import Clinician, finalised, opened, with_token
from tests.folders import folder_of
from tests.navigating import go_to
from tests.structure.room import vote, workshop_on
from tests.variables.steps import answers_for, listed
from variables.actions.categories import change_categories
from variables.actions.decisions import confirm_variables, overrule_variable
from variables.exchange import report
from variables.exchange.paper import VariablesPaper
from variables.handover import chosen_variables
from variables.queries.results import results_of

ROLES = {
    "Weather": "background",
    "Land use": "background",
    "Lake state": "target",
    "Reading": "finding",
    "Measure": "treatment",
}
TOML = 'title = "Lakes"\ncases = "lakes"\nexperts = "ecologists"\n' + "".join(
    f'[[categories]]\nname = "{name}"\nrole = "{role}"\n' for name, role in ROLES.items()
)
VARIABLES = "variable,category\nRain,weather\nFarms,Land use\nBloom,Lake state\nMurk,Reading\n"
RANKINGS = """panellist,variable,category,position
a,Rain,Weather,1
b,Rain,Weather,1
c,Rain,Weather,1
a,Farms,Land use,1
b,Farms,Weather,2
c,Farms,outside,
"""


def consensus(source):
    call_command("consensus", source, stage="variables", stdout=(printed := io.StringIO()))
    rows = csv.DictReader(printed.getvalue().splitlines())
    return {row["variable"]: (row["category"], float(row["share"]), row["status"]) for row in rows}


def placed(definitions):
    return {d.name: (d.own_category, d.category.value) for d in definitions}


@pytest.fixture
def lakes(tmp_path, researcher):
    folder_of(tmp_path, study=TOML, variables=VARIABLES)
    return import_study(source=tmp_path, by=researcher)


def test_two_categories_with_one_role_are_counted_apart(tmp_path, researcher):
    folder_of(tmp_path, study=TOML, variables=VARIABLES, rankings=RANKINGS)
    # The tie on Farms goes to the earlier category.
    assert consensus(tmp_path) == {
        "Rain": ("Weather", 1, "agreed"),
        "Farms": ("Weather", 0.5, "contested"),
    }
    site = {r.variable.name: r for r in results_of(import_study(source=tmp_path, by=researcher))}
    assert site["Farms"].figures.category == site["Rain"].forward == "c1"
    assert site["Farms"].status == "contested"


def test_a_structure_keeps_its_categories_through_import_export_and_copy(tmp_path, researcher):
    links = "cause,effect\nRain,Bloom\nFarms,Bloom\nBloom,Murk\n"
    folder = folder_of(tmp_path, study=TOML, variables=VARIABLES, links=links)
    expected = {
        "Rain": ("Weather", "risk"),
        "Farms": ("Land use", "risk"),
        "Bloom": ("Lake state", "judgement"),
        "Murk": ("Reading", "sign"),
    }
    assert placed(read_structure(folder).variables) == expected
    study = import_study(source=tmp_path, by=researcher)
    export = ("lakes.zip", export_zip(study))
    assert placed(read_structure(StudyFolder(export)).variables) == expected
    copy = copy_study(source=study, title="Copy", options=["structure"], by=researcher)
    for each in (study, copy, import_study(source=export, by=researcher)):
        assert {c.name: c.role for c in each.category_list} == ROLES
        assert placed(chosen_structure(each).structure.variables) == expected
    drawing = drawing_of(proposal_for(study))
    assert ">Weather, Land use<" in drawing
    assert "Risk factors" not in drawing


def test_a_folder_with_its_own_categories_is_built(tmp_path):
    answers = """panellist,variable,given,state,percent
a,Rain,,yes,30
a,Bloom,"{""Rain"": ""no""}",yes,10
a,Bloom,"{""Rain"": ""yes""}",yes,60
"""
    variables = "variable,category\nRain,Weather\nBloom,Lake state\n"
    links, out = "cause,effect\nRain,Bloom\n", tmp_path / "out"
    (source := tmp_path / "study").mkdir()
    folder_of(source, study=TOML, variables=variables, links=links, answers=answers)
    call_command("build", source, out=out, stdout=io.StringIO())
    assert list(load_network(out / "network.xdsl").edges) == [("Rain", "Bloom")]
    assert ">Lake state<" in (out / "report.html").read_text()


@pytest.mark.parametrize(
    ("toml", "problem"),
    [
        ('categories = ["A"]', "under a line"),
        ('[[categories]]\nname = "A"\nrole = "cause"', "Category 1: role must be one of"),
        ('[[categories]]\nname = "A"\nrole = "finding"', "needs the role “target”"),
        ('[[categories]]\nname = "Outside"\nrole = "target"', "another meaning"),
        ('[[categories]]\nrole = "target"', "Category 1: Give a name"),
        ('[[categories]]\nname = "A"\nrole = "target"\nquorum = 2', "go above the first"),
        (TOML + '[[categories]]\nname = "land-use"\nrole = "target"', "Category 6: .* too like"),
        (TOML, "row 2: “category” must be one of Weather, Land use, .* not “risk”"),
    ],
)
def test_faulty_categories_are_named(tmp_path, toml, problem):
    with pytest.raises(InputError, match=problem):
        read_structure(folder_of(tmp_path, study=toml, variables="variable,category\nRain,risk"))


def test_a_round_and_a_workshop_use_the_studys_categories(lakes, researcher, tmp_path):
    listed(lakes, researcher, "Dredging")
    panel, round_ = [Clinician(lakes) for _ in range(4)], opened(lakes, "variables")
    [refusal] = panel[0].send(round_, panel[0].revision(round_.items.get(label="Rain").key, "risk"))
    assert "choose one of the lists" in refusal.message
    read = [panel[0].get("variables:answer", round_.pk)]
    agreed = {"c3": ["Bloom"], "c4": ["Murk"], "c5": ["Dredging"]}
    for number, person in enumerate(panel):
        split = {"c1": ["Rain"], "c2": ["Farms"]} if number else {"c1": ["Rain", "Farms"]}
        person.answer(round_, answers_for(round_, agreed | split))
    finalised(round_, release=True)
    read.append(panel[0].get("variables:feedback", round_.pk))
    for page in read:
        text = page.content.decode()
        assert "Land use" in text
        assert not re.search("patient|clinic|symptom|risk factor|depression", text, re.IGNORECASE)
    api = with_token(researcher).get(reverse("api:results", args=[lakes.pk, round_.pk])).json()
    assert '"category": "Land use"' in str(api).replace("'", '"')

    room = workshop_on(lakes, "variables")
    assert room.agenda.get().prompt == "When does this belong in “Land use”, and when in “Weather”?"
    vote(room, "Farms", panel, ["c2"] * 4)
    finalised(room)
    [farms] = (r for r in results_of(lakes) if r.variable.name == "Farms")
    assert (farms.forward_code, farms.figures.share) == ("Land use", Fraction(1))
    confirm_variables(study=lakes, by=researcher)
    chosen = placed(chosen_variables(lakes).definitions)
    assert chosen["Dredging"] == chosen["Usual care"] == ("Measure", "treatment")
    assert "'Farms', 'Land use'" in repr(list(report.variables(lakes)))
    (tmp_path / "export.zip").write_bytes(export_zip(lakes))
    assert consensus(tmp_path / "export.zip")["Farms"] == ("Land use", 1, "agreed")
    again = import_study(source=tmp_path / "export.zip", by=researcher)
    assert placed(chosen_variables(again).definitions) == chosen


def test_on_paper_each_category_has_a_letter(lakes):
    Clinician(lakes)
    paper = VariablesPaper(opened(lakes, "variables"))
    assert paper.instructions()[2].startswith("B: Land use.")
    assert [*map(paper._list_named, ("b", "lake STATE", "O"))] == ["c2", "c3", "out"]
    with pytest.raises(InputError, match="A, B, C, D, E or O, not “R”"):
        paper._list_named("R")


def test_categories_change_until_a_round_opens(lakes, researcher):
    weather, land, *rest = lakes.category_list
    farms = lakes.variables.get(name="Farms")
    overrule_variable(variable=farms, decision=land.key, reason="Plainly", by=researcher)
    with pytest.raises(InputError, match="Farms goes forward in “Land use”"):
        change_categories(study=lakes, categories=[weather, *rest], by=researcher)
    change_categories(study=lakes, categories=[*rest, land], by=researcher)
    guesses = dict(lakes.variables.values_list("name", "guess"))
    assert (guesses["Rain"], guesses["Farms"]) == ("", land.key)
    Clinician(lakes)
    opened(lakes, "variables")
    with pytest.raises(InputError, match="cannot change"):
        change_categories(study=lakes, categories=PROTOCOL, by=researcher)


def test_the_api_names_categories_by_their_codes(study, researcher):
    def post(name, body):
        url = reverse(f"api:{name}", args=[study.pk])
        return with_token(researcher).post(url, body, content_type="application/json")

    own = [{"name": "Driver", "role": "background"}, {"name": "Process", "role": "target"}]
    assert [c["code"] for c in post("categories", {"categories": own}).json()] == [
        "Driver",
        "Process",
    ]
    added = post("variables", {"variables": [{"name": "Rain", "guess": "Driver"}]})
    assert added.json()[0]["guess"] == "Driver"
    assert post("variables", {"variables": [{"name": "Sun", "guess": "risk"}]}).status_code == 400


def test_a_team_starts_from_the_general_model_and_adds_a_category(
    live_server, new_page, study, researcher
):
    page = as_team(new_page(), live_server, researcher)
    page.goto(live_server.url + reverse("new_study"))
    page.get_by_text("Copy one of your studies").click()
    expect(page.get_by_role("link", name=study.title)).to_be_visible()
    page.get_by_label("A general causal model").check()
    page.get_by_label("Title").fill("Lakes")
    page.get_by_label("Population").fill("lowland lakes")
    page.get_by_role("button", name="Create study").click()
    go_to(page, "Variables", "Categories")
    lakes = Study.objects.get(title="Lakes")
    assert (lakes.category_list, lakes.cases) == (GENERAL, "cases")
    new = page.get_by_role("group", name="Add a category")
    new.get_by_label("Name").fill("driver")
    new.get_by_label("Role").select_option("background")
    new.get_by_label("Order").fill("0")
    page.get_by_role("group", name="Indicator").get_by_label("Delete").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("too like an earlier")
    expect_accessible(page)
    new.get_by_label("Name").fill("Land <b>use")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The categories are saved.")).to_be_visible()
    lakes.refresh_from_db()
    assert [c.name for c in lakes.category_list] == ["Land <b>use", "Driver", "Process"]

    listed(lakes, researcher, "Farms")
    person, round_ = Clinician(lakes), opened(lakes, "variables")
    phone = as_clinician(new_page(), live_server, person)
    phone.goto(live_server.url + reverse("variables:answer", args=[lakes.pk, round_.pk]))
    phone.get_by_role("group", name="Farms").get_by_label("Land <b>use").check()
    expect_saved(phone)
    phone.set_viewport_size({"width": 360, "height": 740})
    expect_accessible(phone)
    phone.get_by_role("link", name="Next: rank your lists").click()
    expect(phone.get_by_role("region", name="Land <b>use")).to_contain_text("Farms")


@pytest.mark.parametrize(
    "categories",
    ["", '[[categories]]\nname = "Judgement factor"\nrole = "target"\ndefinition = "Our own."'],
)
def test_grids_and_tables_spell_a_category_in_the_same_ways(tmp_path, researcher, categories):
    toml = 'grids = [["Judgment factors", " JUDGEMENT"]]\n' + categories
    variables = "variable,category\nFlu,judgement\nCold,Judgment factors"
    folder_of(tmp_path, study=toml, variables=variables, proposed="cause,effect")
    study = import_study(source=tmp_path, by=researcher)
    [grid] = proposal_for(study).grids
    assert [cell.label for row in grid.rows for cell in row] == ["Flu → Cold", "Cold → Flu"]
