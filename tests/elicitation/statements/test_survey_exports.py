"""Simulated exports in each tool's layout. The expected figures are counted by hand."""

import io
from collections import defaultdict

import openpyxl
import pytest

from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from elicitation.statements.files.choices import Choices
from elicitation.statements.files.surveys import propose, read_survey

QUALTRICS = """StartDate,Status,Progress,Finished,ResponseId,Q1,Q2_1,Q2_2,Q3,Q3_4_TEXT
Start Date,Response Type,Progress,Finished,Response ID,What is your role?,Rate - Ice,Rate - Yoga,Why?,Other
"{""ImportId"":""startDate""}",,,,,,,,,
2030-01-01,1,100,1,R_a,1,1,1,test,
2030-01-02,0,100,1,R_b,2,8,-99,Cheap,3
2030-01-03,0,9,0,R_c,1,7,3,,
2030-01-04,0,0,0,R_d,1,,,,
"""  # noqa: E501
QUALTRICS_READ = {(1, "Rate - Ice"): [8, 7], (1, "Rate - Yoga"): [3]}
EXPORTS = {
    "qualtrics": (QUALTRICS, "1–9", QUALTRICS_READ),
    "qualtrics without identifiers": (
        QUALTRICS.replace('"{""ImportId"":""startDate""}",,,,,,,,,\n', "").replace(
            "-01,1,", "-01,Survey Preview,"
        ),
        "1–9",
        QUALTRICS_READ,
    ),
    "qualtrics with an empty last column": (QUALTRICS.replace("\n", ",\n"), "1–9", QUALTRICS_READ),
    "footer named in a later column": (
        "Ice,Name\n8.0E+00,P1\n8,Median\n",
        "1–9",
        {(1, "Ice"): [8]},
    ),
    "qualtrics legacy": (
        "V1,V2,V3,V7,V10,Q1,\nResponseID,ResponseSet,Name,Status,Finished,Ice,\n"
        "R_a,Default,Anoniem,0,1,8,\nR_b,Default,Anoniem,0,1,6,\nR_c,Default,Anoniem,1,1,1,\n",
        "1–9",
        {(1, "Ice"): [8, 6]},
    ),
    "redcap": (
        "pid,redcap_event_name,job___1,s1,s1_note,rating_complete\n1,enrolment_arm_1,1,,,\n"
        "1,round_1_arm_1,,2,,2\n1,round_2_arm_1,,8,Better,2\n2,round_1_arm_1,0,UNK,,0\n",
        "1–9",
        {(1, "s1"): [2, None], (2, "s1"): [8]},
    ),
    "redcap with a form for each round": (
        "record_id,a1,round_1_complete,b1,round_2_complete\n1,2,2,8,2\n2,3,2,,0\n",
        "1–9",
        {(1, "a1"): [2, 3], (2, "b1"): [8]},
    ),
    "redcap labelled": (
        "Record ID,Event Name,Job (choice=GP),Notes are complete,Complete?\n"
        "1,Round 2 (Arm 1: All),Checked,Strongly agree,Complete\n"
        "2,Round 2 (Arm 1: All),Unchecked,Neither agree nor disagree,Incomplete\n",
        "1–5",
        {(2, "Notes are complete"): [5, 3]},
    ),
    "redcap without its records": (
        "s1,s2,rating_complete\n8,2,2\n7,3,2\n",
        "1–9",
        {(1, "s1"): [8, 7], (1, "s2"): [2, 3]},
    ),
    "surveymonkey": (
        "Respondent ID,Collector ID,Rate these,,,Massage\n,,Ice,Yoga,Comments,Response\n"
        "901,4,8,2,Fine,6\n902,4,9,3,,5\n",
        "1–9",
        {(1, "Ice"): [8, 9], (1, "Yoga"): [2, 3], (1, "Massage"): [6, 5]},
    ),
    "surveymonkey expanded": (
        "Respondent ID,Collector ID,Rate these,,,,Massage,\n"
        ",,Ice - 7,Ice - 8,Yoga - 7,Yoga - 8,7,8\n901,4,7,,,8,,8\n902,4,,8,,8,7,\n",
        "1–9",
        {(1, "Ice"): [7, 8], (1, "Yoga"): [8, 8], (1, "Massage"): [7, 8]},
    ),
    "google forms sent twice, and sorted": (
        "Timestamp,Email Address,Rate [Ice],Comments,Comments\n"
        "1/13/2030 9:00:00,a@example.org,8,,\n1/2/2030 9:00:00,A@example.org,1,Hm,\n"
        "1/3/2030 9:00:00,b@example.org,6,,\n",
        "1–9",
        {(1, "Rate [Ice]"): [8, 6]},
    ),
    "limesurvey": (
        "id;submitdate;lastpage;startlanguage;seed;G1[SQ001];interviewtime\n"
        "4;2030-01-01 10:00:00;2;en;77;8;9\n6;;1;en;78;3;4\n",
        "1–9",
        {(1, "G1[SQ001]"): [8, 3]},
    ),
    "row names": ('"","job","Ice"\n"1","GP",8\n"2","GP",4\n', "1–9", {(1, "Ice"): [8, 4]}),
    "title, background and footer": (
        "Our survey\n\nName,Years in practice,Ice\nP1,4,8\nP2,9,5\nMean,6.5,6.5\n",
        "1–9",
        {(1, "Ice"): [8, 5]},
    ),
    "numbered abstentions": (
        "ID,Ice\na,2 - Disagree\nb,9 - No opinion\nc,7 - Not applicable\nd,4 - Agree\n",
        "1–5",
        {(1, "Ice"): [2, None, 4]},
    ),
    "labelled ends": (
        "Ice,Yoga,Rest\n9 Essential,1 - Not important,8\n",
        "1–9",
        {(1, "Ice"): [9], (1, "Yoga"): [1], (1, "Rest"): [8]},
    ),
}
# A file, the key that its refusal names, an answer, and the scores that then count.
QUESTIONS = [
    ("ID,Ice\na,5\nb,5\n", "statement_scale_high", "statement_scale_high = 5", [5, 5]),
    (
        "ID,Ice\na,4\nb,9\n",
        "statement_scale_high",
        'statement_scale_high = 5\nstatement_codes = { 9 = "don\'t know" }',
        [4, None],
    ),
    ("ID,Ice\na,8\nb,99\n", "statement_codes", 'statement_codes = { 99 = "blank" }', [8]),
    ("Ice\n8\n5 - Not sure\n", "statement_codes", "statement_codes = { 5 = 5 }", [8, 5]),
    ("Ice\nAgree\nNeutral\n", "statement_scale_high", "statement_scale_high = 5", [4, 3]),
    ("Ice\nA8\nA2\n", "statement_codes", "statement_codes = { A8 = 8, A2 = 2 }", [8, 2]),
    (
        "Ice\n1 - Strongly agree\n5 - Strongly disagree\n",
        "statement_codes",
        "statement_codes = { 1 = 5, 5 = 1 }\nstatement_scale_high = 5",
        [5, 1],
    ),
    (
        "Ice,Yoga\nKeep,Keep\nDrop,Keep\nKeep,Keep\n",
        r'statement_columns = ."Ice", "Yoga".',
        'statement_columns = ["Ice", "Yoga"]\nstatement_codes = { keep = 2, drop = 1 }\n'
        "statement_scale_high = 2",
        [2, 1, 2, 2, 2, 2],
    ),
    (
        "Ice,Comments\nStrongly agree,Agree\nNeutral,\n",
        "may be comments.*statement_columns",
        'statement_columns = ["Ice"]',
        [5, 3],
    ),
    ("Age,Ice\n3,8\n2,7\n", "statement_columns", 'statement_columns = ["ice"]', [8, 7]),
    (
        "record_id,job,s1,s2,s3\n1,2,8,7,6\n",
        "statement_columns",
        'statement_columns = ["s1", "s2", "s3"]',
        [8, 7, 6],
    ),
    ("ID,Ice\na,8\nb,6\n,7\n", "statement_skip_rows", "statement_skip_rows = [4]", [8, 6]),
    ("ID,Ice\na,8\na,6\n", "statement_keep_rows", "statement_keep_rows = [2]", [8, 6]),
    (
        "record_id,redcap_event_name,s1\n1,spring_arm_1,8\n1,autumn_arm_1,6\n",
        "statement_rounds",
        "statement_rounds = { spring_arm_1 = 1, autumn_arm_1 = 2 }",
        [8, 6],
    ),
    ("Ice,Ice\n8,6\n", "statement_rounds", 'statement_rounds = { "column B" = 2 }', [8, 6]),
]


@pytest.fixture
def read(tmp_path):
    def survey(content, settings=""):
        (tmp_path / "statements.csv").write_bytes(content.encode())
        (tmp_path / "study.toml").write_text(settings)
        return read_survey(StudyFolder(tmp_path))

    return survey


@pytest.mark.parametrize(("content", "scale", "expected"), EXPORTS.values(), ids=EXPORTS)
def test_an_export_opens_unedited(read, content, scale, expected):
    survey, scores = read(content), defaultdict(list)
    for rating in survey.ratings:
        scores[rating.round, rating.item].append(rating.score)
    assert (str(survey.scale), scores) == (scale, expected)


@pytest.mark.parametrize(("content", "key", "answer", "scores"), QUESTIONS)
def test_what_a_file_does_not_settle_is_asked_by_its_key(read, content, key, answer, scores):
    with pytest.raises(InputError, match=key):
        read(content)
    assert [rating.score for rating in read(content, answer).ratings] == scores


def test_every_unused_column_and_row_is_named(read):
    notes = " ".join(read(QUALTRICS).notes)
    for column in ("StartDate", "Status", "Progress", "Finished", "ResponseId", "Q1", "Q3_4_TEXT"):
        assert column in notes
    assert "spam): 4." in notes
    assert "(no ratings): 7." in notes
    assert "unfinished: 6." in notes


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('statement_columns = "Ice"', "statement_columns must be like"),
        ('statement_columns = ["Icy"]', "no column called “Icy”"),
        ("statement_skip_rows = [9]", "Row 9"),
        ("statement_codes = { 8 = 12 }\nstatement_scale_high = 9", "outside the scale"),
    ],
)
def test_a_choice_that_does_not_fit_is_refused(read, setting, cause):
    with pytest.raises(InputError, match=cause):
        read("Ice\n8\n", setting)


def test_one_of_several_sheets_must_be_chosen():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, score in (("First", 2), ("Second", 8)):
        sheet = book.create_sheet(title)
        sheet.append([None, "Ice"])
        sheet.append([0, score])
    book.save(saved)
    file = "r.xlsx", saved.getvalue()
    with pytest.raises(InputError, match="statement_sheet"):
        propose(file, Choices()).survey()
    survey = propose(file, Choices(sheet="Second")).survey()
    assert [rating.score for rating in survey.ratings] == [8]
    assert "Sheets left out: “First”." in survey.notes


@pytest.mark.parametrize(
    "text",
    [
        "Statement,Expert 1,Expert 2\nIce,7,8\nYoga,1,2\n",
        "No.,Outcome,AB,CD\n1,Pain,7,8\n2,Sleep,1,2\n3,Work,9,4\n",
    ],
)
def test_a_row_for_each_statement_is_not_read_as_a_row_for_each_person(text):
    with pytest.raises(InputError, match="seems to list a statement in each row"):
        propose(("s.csv", text.encode()), Choices())
