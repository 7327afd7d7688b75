"""The report says what happened in a study, and nothing that did not."""

from io import BytesIO

import docx
import numpy as np
import pytest

from bnbuild.files import sections
from bnbuild.maths.network import Network, Node
from elicitation.documents.blocks import Document, Table
from elicitation.documents.word import to_word
from elicitation.exchange.report.assemble import report_of
from elicitation.exchange.report.sections import methods
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.maths.categories import PROTOCOL
from elicitation.rounds.actions.lifecycle import open_round
from elicitation.rounds.workshops import actions, planning
from structure.actions import decide_link
from tests.cast import finalised, opened
from tests.elicitation.exchange.test_report import table
from tests.elicitation.workshops.rooms import AGE, Room
from tests.test_own_words import LAKES, imported
from tests.validation.studies import build, build_from_scratch, judge, write
from variables.actions.definitions import change_variable

pytestmark = pytest.mark.django_db
ONLY_IF_HELD_HERE = ("frozen when it opens", "never who said what", "set all the rest to 0")


def again(study, by):
    return import_study(source=("study.zip", export_zip(study)), by=by)


def test_a_timed_workshop_lists_what_it_left_and_how_each_was_settled(study, researcher):
    room = Room(study)
    room.round = actions.draft_workshop(study=study, stage="structure", by=room.by)
    room.do(planning.set_minutes, minutes=14)  # Enough for the two links into Fracture.
    room.do(open_round)
    room.vote(AGE, [3] * 5)
    finalised(room.round)
    link = {"cause": "Smoking", "effect": "Fracture", "decision": "drop"}
    decide_link(study=study, **link, reason="No evidence", by=researcher)
    for report in map(report_of, (study, again(study, researcher))):
        assert table(report, "Topics that no vote").rows == [
            (
                "Smoking → Fracture",
                "On the agenda, but not put to a vote that counted",
                "By the team's decision: No evidence",
            ),
            (
                "Fracture → Night pain",
                "Left off the agenda for lack of time",
                "Kept on the panel's earlier scores",
            ),
        ]
        said = ("It had 14 minutes", "2 topics without a deciding vote, 1 of them for lack of time")
        assert [words for words in (*said, *ONLY_IF_HELD_HERE) if words not in repr(report)] == []


def test_answers_from_a_folder_get_no_dates_rate_or_procedure(tmp_path, researcher):
    ratings = "panellist,cause,effect,score\n" + "".join(f"{p},Runoff,Bloom,3\n" for p in "abc")
    study = imported(tmp_path, researcher, LAKES | {"ratings": ratings})
    for report in map(report_of, (study, again(study, researcher))):
        [row] = table(report, "Response to").rows
        assert row == ("Structure, round 1", "imported", None, None, None, 3, None)
        assert "collected outside Delphinet and imported: Structure, round 1." in repr(report)
        assert [words for words in ONLY_IF_HELD_HERE if words in repr(report)] == []


def test_a_new_version_says_what_changed(study, panel, researcher):
    build_from_scratch(study, panel)
    change_variable(variable=study.variables.get(name="Fall"), name="A fall", by=researcher)
    assert build(study).problems == []
    change = table(report_of(study), "Every overrule").rows[-1][2]
    assert change.startswith("Built. Renamed: “Fall” as “A fall”")
    assert "Added" not in change and "Removed" not in change


def test_a_panel_that_validates_its_own_network_is_said_to(study, panel):
    build_from_scratch(study, panel)
    write(study)
    round_ = opened(study, "validation")
    for person in panel:
        judge(round_, person)
    finalised(round_)
    assert "The panel judged the scenarios itself" in repr(report_of(study))


def test_the_rule_on_serious_causes_waits_for_a_serious_variable(study):
    Room(study)
    assert "serious" not in repr(list(methods(study)))
    study.variables.filter(name="Fracture").update(serious=True)
    assert "never cuts a cause that the team marks serious" in repr(list(methods(study)))


def test_the_checklist_points_to_no_section_that_is_missing(study):
    assert "Edits and versions" not in repr(report_of(study))


def test_the_main_probabilities_have_their_intervals():
    network = Network((Node("Fever", ("no", "yes"), (), np.array([0.5, 0.5])),))
    chances = np.linspace(0, 1, 101)  # Their 5th and 95th percentiles are 5% and 95%.
    blocks = sections.network(network, {"Fever": np.stack([1 - chances, chances])}, PROTOCOL, "")
    [row] = table(Document("", "", list(blocks)), "The main probabilities").rows
    assert row[2:] == pytest.approx((50, 5, 95))


def test_word_gives_a_column_of_sentences_most_of_the_page():
    rows = [("Refer the same day if there is new saddle numbness.", 12, 9)]
    document = Document("T", "", [Table("Statements.", ["Statement", "Rated", "Median"], rows)])
    [written] = docx.Document(BytesIO(to_word(document))).tables
    widths = [cell.width.mm for cell in written.rows[1].cells]
    assert widths[0] > 100 and sum(widths) == pytest.approx(170, abs=0.1)
