"""Chosen grids and proposed links, on the site."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import TypedBoxes
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.files.rows import Layout
from structure.actions import confirm_structure, decide_link
from structure.api import round_results
from structure.exchange import report
from structure.exchange.paper import StructurePaper
from structure.files.proposed import pasted_table
from structure.files.study import read_structure
from structure.proposing import choose_grids, propose_table, withdraw_link
from structure.queries.proposal import proposal_for
from structure.stage import StructureStage
from tests.browsing import as_clinician, as_team, expect_saved
from tests.cast import finalised, opened, owner_of, signed_in, with_token
from tests.folders import folder_of
from tests.navigating import go_to
from tests.structure import steps
from tests.structure.room import vote, workshop_on
from tests.structure.studies import AGREED, confirm_variables, keys_of, scored_round
from tests.structure.test_consensus_command import consensus

AGE, BACK = ("Age", "Smoking"), ("Smoking", "Age")


def propose(study, text, grids=()):
    choose_grids(study=study, grids=grids, by=owner_of(study))
    propose_table(study=study, table=pasted_table(text), by=owner_of(study))


def asked(study):
    return [item.label for item in StructureStage().plan(study).items]


def test_a_category_against_itself_asks_both_ways_and_earlier_grids_still_count(
    study, panel, researcher
):
    confirm_variables(study)
    scored_round(study, panel)
    choose_grids(study=study, grids=[["Risk factor", "risk"]], by=researcher)
    assert asked(study) == ["Age → Smoking", "Smoking → Age"]
    round_ = scored_round(study, panel, {AGE: 2})
    assert set(proposal_for(study).selection.links) == {*AGREED, AGE}
    client = signed_in(researcher)
    assert "Risk factors → risk factors" in client.get(StructureStage().url("results", round_)).text
    with pytest.raises(InputError, match="Weather"):
        choose_grids(study=study, grids=[["Weather", "risk"]], by=researcher)


def test_a_list_is_stored_whole_or_not_at_all_and_stays_once_asked(study, panel, researcher):
    confirm_variables(study)
    client, url = Client(), reverse("structure:asking", args=[study.pk])
    client.force_login(researcher)
    refused = client.post(url, {"propose": "", "text": "Age -> Smoking\n\nAge, Wether"})
    assert "The list, row 3" in refused.text and not proposal_for(study).listed
    file = SimpleUploadedFile("p.csv", b"effect,cause\nsmoking,age\nAge,Smoking\nFracture,Age")
    client.post(url, {"propose": "", "file": file})
    client.post(url, {"withdraw": proposal_for(study).key_of(BACK)})
    assert asked(study)[4:] == ["Age → Smoking", "Age → Fracture"]  # None is asked twice.
    opened(study, "structure")
    with pytest.raises(InputError, match="has been asked"):
        withdraw_link(study=study, link=AGE, by=researcher)


def test_reversals_and_suggestions_are_asked_next_and_survive_an_export(study, panel, researcher):
    confirm_variables(study)
    propose(study, "Smoking\tAge\tSeen in a cohort\tA review")
    round_, missing = opened(study, "structure"), ("Night pain", "Tenderness")
    key, suggestion = keys_of(round_)[BACK], proposal_for(study).key_of(missing)
    with pytest.raises(InputError, match="two different variables"):
        StructureStage().clean(round_, *_suggestions(round_), ["1.1_1.1"])
    panel[0].answer(round_, {key: "reversed", "suggested": [suggestion]})
    for person in panel[1:]:
        person.answer(round_, {key: 0})
    assert proposal_for(study).listed == {key}  # Nothing shows until the round is final.
    round_ = finalised(round_, release=True)
    assert asked(study) == ["Age → Smoking", "Night pain → Tenderness"]
    assert (
        "You said that it runs the other way" in panel[0].get("structure:feedback", round_.pk).text
    )
    [row] = round_results(round_)["links"]
    assert (row["figures"]["counts"], row["figures"]["reversals"]) == ((3, 0, 0, 0), 1)
    assert "Smoking → Age (1 of 3)" in str(list(report.links(study)))
    content = export_zip(study)
    folder = StudyFolder(("s.zip", content))
    assert folder.grids == [] and b"Smoking,Age,reversed" in folder.source("ratings")[1]
    assert b"Smoking,Age,Seen in a cohort,A review" in folder.source("proposed")[1]
    copy = import_study(source=("s.zip", content), by=researcher)
    assert asked(copy) == asked(study) and export_zip(copy) == content


def _suggestions(round_):
    return StructureStage().items_keyed(round_, None, {"suggested"}).values()


def test_a_cycle_goes_to_the_workshop_or_the_team(study, panel, researcher):
    confirm_variables(study)
    propose(study, "Age → Smoking\nSmoking → Age")
    first = scored_round(study, panel, {AGE: 2, BACK: 3})
    assert [row["figures"]["status"] for row in round_results(first)["links"]] == ["cycle", "fixed"]
    assert proposal_for(study).selection.links == (BACK,)
    assert read_structure(StudyFolder(("s.zip", export_zip(study)))).links == (BACK,)
    back = {"study": study, "cause": "Smoking", "effect": "Age", "reason": "Time", "by": researcher}
    decide_link(**back, decision="drop")
    assert proposal_for(study).selection.links == (AGE,)
    decide_link(**back, decision="")
    room = workshop_on(study, "structure")
    assert [(t.label, list(t.before)) for t in room.agenda.all()] == [
        ("Age → Smoking", [0, 0, 3, 0, 0])
    ]
    vote(room, "Age → Smoking", panel, ["reversed"] * 3)
    finalised(room)
    proposal = proposal_for(study)
    assert (proposal.selection.cycles, proposal.cells[AGE].reversals) == ((), 3)


def test_an_export_lists_proposed_links_whose_variables_were_discarded(study, panel, tmp_path):
    confirm_variables(study)
    propose(study, "Age → Smoking\nNight pain → Tenderness")
    scored_round(study, panel, {AGE: 2})
    propose(study, "Fracture → Age")
    confirm_structure(study=study, by=owner_of(study))
    (path := tmp_path / "study.zip").write_bytes(export_zip(study))
    assert consensus(path, "structure").splitlines()[1:] == [
        "Age,Smoking,3,2.0,0.0,2.0,fixed,yes",
        "Fracture,Age,0,,,,open,no",
        "Night pain,Tenderness,3,0.0,0.0,0.0,fixed,no",
    ]


def test_paper_takes_r_for_a_proposed_link(study, panel):
    confirm_variables(study)
    propose(study, 'Age,Smoking,"Habits differ, by age"')
    paper = StructurePaper(opened(study, "structure"))
    question = next(paper.questions(None))
    assert {"How much does “Age” affect “Smoking”?", "Habits differ, by age"} <= {
        *vars(question).values()
    }
    assert (
        paper.value(question, TypedBoxes(Layout("", {"Score": 0}, False), 1, ["R"])) == "reversed"
    )


def test_a_typed_folder_brings_its_grids_and_its_links(tmp_path, researcher):
    folder_of(
        tmp_path,
        study='grids = [["Driver", "Driver"]]\n'
        '[[categories]]\nname = "Driver"\nrole = "background"\n'
        '[[categories]]\nname = "Process"\nrole = "target"',
        variables="variable,category\nRain,Driver\nHeat,Driver\nFlood,Process\nRot,Process",
        proposed="cause,effect\nFlood,Rot",
    )
    study = import_study(source=tmp_path, by=researcher)
    assert asked(study) == ["Rain → Heat", "Heat → Rain", "Flood → Rot"]
    assert [grid.title for grid in proposal_for(study).grids] == [
        "Driver → Driver",
        "Proposed links",
    ]


def test_the_api_chooses_grids_and_proposes_links(study, researcher):
    confirm_variables(study)
    client, link = with_token(researcher), {"cause": "Age", "effect": "Smoking", "rationale": "Why"}
    url, grids = (reverse(f"api:{n}", args=[study.pk]) for n in ("proposed_links", "choose_grids"))
    client.post(grids, {"grids": [["sign", "sign"]]}, content_type="application/json")
    client.post(url, {"links": [link]}, content_type="application/json")
    assert client.get(url).json() == {
        "grids": [["sign", "sign"]],
        "links": [link | {"references": "", "proposer": "team"}],
    }


def test_a_laptop_moves_from_a_grid_to_the_proposed_links(live_server, new_page, study, panel):
    confirm_variables(study)
    propose(study, "Age -> Tenderness", [["risk", "risk"]])
    page = as_clinician(new_page(), live_server, panel[0])
    page.goto(live_server.url + StructureStage().url("answer", opened(study, "structure")))
    expect(steps.square(page, *AGE)).to_be_focused()
    page.keyboard.type("21")
    page.get_by_label("It runs the other way").check()
    expect(page.locator("#scored")).to_have_text("3 of 3 done")
    page.get_by_role("button", name="Previous").click()
    expect(steps.square(page, *BACK)).to_have_text("1")
    expect_saved(page)


def test_a_phone_suggests_a_link_that_the_team_did_not_propose(
    live_server, new_page, study, panel, researcher
):
    confirm_variables(study)
    team = as_team(new_page(), live_server, researcher)
    team.goto(live_server.url + study.get_absolute_url())
    go_to(team, "Structure", "Grids and proposed links")
    for grid in team.get_by_role("checkbox").all():
        grid.uncheck()
    team.get_by_role("button", name="Save the grids").click()
    team.get_by_label("Links, one to a line").fill("Age -> Smoking\nSmoking -> Fracture")
    team.get_by_role("button", name="Propose these links").click()
    expect(team.get_by_text("The next round would ask 2 links.")).to_be_visible()

    round_ = opened(study, "structure")
    phone = as_clinician(new_page(True), live_server, panel[0])
    phone.goto(live_server.url + StructureStage().url("answer", round_))
    phone.get_by_text("Suggest a missing link").click()
    phone.get_by_label("What has the effect").select_option(label="Night pain")
    phone.get_by_label("What it affects").select_option(label="Tenderness")
    phone.get_by_role("button", name="Suggest this link").click()
    steps.score_grids(phone, {AGE: 3, ("Smoking", "Fracture"): 3})
    for person in panel[1:]:
        person.answer(round_, dict.fromkeys(keys_of(round_).values(), 3))
    finalised(round_)
    assert asked(study) == ["Night pain → Tenderness"]
