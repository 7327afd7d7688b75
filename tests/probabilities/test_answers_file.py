import pytest

from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from probabilities.files.answers import read_answers
from probabilities.maths.answers import NeverOffer, Question, RowAnswer, Shares
from tests.probabilities.examples import family, treatment_study, variable

HEADER = "round;panellist;variable;given;state;percent;most_likely;low;high"
STRUCTURE = family(variable("Y"), variable("Age", 3))


@pytest.fixture
def read(tmp_path):
    def read(*lines, structure=STRUCTURE):
        (tmp_path / "answers.csv").write_text("\n".join([HEADER, *lines]), encoding="utf-8-sig")
        return read_answers(StudyFolder(tmp_path), structure)

    return read


def test_the_latest_answer_counts_however_it_is_typed(read):
    answers = read(
        '2;p1; y ;{" age":\u00a0"S1"};YES;12,5%',
        '1;P1;Y;{"Age": "s1"};yes;50',
        '3;P1;Y;{"Age": "s1"};yes;',
    )
    assert answers == (RowAnswer("p1", Question("Y", (("Age", "s1"),)), Shares((0.875, 0.125)), 2),)


def test_a_treatment_may_leave_out_inherited_parents_and_be_never_offered(read):
    (answer,) = read('1;P1;Surgery;{"Herniation": "yes"};;never', structure=treatment_study())
    assert answer.question.given == (("Distress", "no"), ("Herniation", "yes"))
    assert answer.value == NeverOffer()


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        (["1;P1;Age;;s0;50", "1;P1;Age;;s1;20", "1;P1;Age;;s2;10"], "row 2: .* total 80"),
        (["1;P1;Age;;s0;50", "1;P1;Age;;s1;50"], "row 2: .* no percentage for “s2”"),
        (["1;P1;Age;;s0;50", "1;p1;Age;;s0;40"], "row 3: p1 gives two answers .* row 2"),
        (["1;P1;Y;;yes;5"], "row 2: “given” must name “Age”"),
        (['1;P1;Y;{"Age": "old"};yes;5'], "row 2: There is no state of “Age” called “old”"),
        (['1;P1;Y;{"Age": "s0", "Age": "s1"};yes;5'], "row 2: “given” names “Age” twice"),
        (['1;P1;Age;{"Y": "no"};s0;5'], "row 2: There is no parent of “Age” called “Y”"),
        (["1;P1;Y;Age=s0;yes;5"], "row 2: “given” must be blank, or a JSON object"),
        (["1;P1;Age;;;;30;20;40"], "row 2: “Age” is not ranked"),
        (["1;P1;Age;;;never"], "row 2: “never” is only for treatments"),
    ],
)
def test_a_fault_is_named_with_its_file_and_row(read, lines, problem):
    with pytest.raises(InputError, match=f"answers.csv, {problem}") as refusal:
        read(*lines)
    assert len(refusal.value.problems) == 1


def test_faults_in_rows_and_in_totals_are_listed_together(read):
    with pytest.raises(InputError, match=r"(?s)row 2: .*“Agee”.*row 3: .*total 80"):
        read("1;P1;Agee;;s0;50", "1;P2;Age;;s0;80")


def test_a_discussed_answer_has_limits_that_hold_its_best_figure(tmp_path):
    def read(cells, settings=""):
        (tmp_path / "study.toml").write_text(f'title = "T"\n{settings}')
        header = "panellist;variable;given;state;percent;lowest;highest;discussed"
        (tmp_path / "answers.csv").write_text(f'{header}\nP1;Y;{{"Age": "s1"}};yes;{cells}')
        return read_answers(StudyFolder(tmp_path), STRUCTURE)

    for [answer] in read("25;5;50;Yes"), read("0.25;0.05;0.5;yes", 'answers_in = "proportions"'):
        assert answer.discussed
        assert answer.value.limits.to_json() == {"lowest": [None, 5], "highest": [None, 50]}
    for cells, cause in {
        "25;30;50;yes": "must be in that order",
        "25;5;101;yes": "from 0 to 100",
        ";5;50;yes": "need a best figure",
        "25;;;maybe": "must be yes or no",
    }.items():
        with pytest.raises(InputError, match=f"row 2: .*{cause}"):
            read(cells)
