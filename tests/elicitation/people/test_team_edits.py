"""Two people edit one thing at once."""

import pytest
from django.urls import reverse

from elicitation.models import Panellist
from elicitation.statements.actions import save_list
from elicitation.statements.models import StatementList
from tests.cast import finalised, with_token
from tests.elicitation.rounds.test_races import race
from tests.forms import OpenForm
from validation.letters.actions import lexicon_of, save_lexicon
from validation.maths.letters.lexicon import Lexicon


def twice(client, having, name, *ids):
    return [OpenForm(client, reverse(name, args=ids), having) for _ in range(2)]


@pytest.mark.engine
@pytest.mark.django_db(transaction=True)
def test_two_patches_at_once_both_hold(study, researcher):
    client = with_token(researcher)

    def patch(**fields):
        url = f"/api/v1/studies/{study.pk}/"
        return lambda: client.patch(url, fields, "application/json")

    first = patch(title="Neck pain", settings={"quorum": 5})
    second = patch(population="adults", settings={"max_parents": 4})
    assert race(first, second).result().status_code == 200
    study.refresh_from_db()
    assert (study.title, study.population) == ("Neck pain", "adults")
    assert (study.method.quorum, study.method.max_parents) == (5, 4)


def test_two_open_settings_pages_keep_each_others_fields(study, team_client):
    first, second = twice(team_client, "title", "change_study", study.pk)
    first.send(title="Neck pain", quorum="5", carry_absentees="on", max_parents="4")
    assert second.send(population="adults", max_parents="4", pass_mark="9.5").status_code == 302
    study.refresh_from_db()
    assert (study.title, study.population) == ("Neck pain", "adults")
    method = study.method
    assert (method.quorum, method.carry_absentees, method.pass_mark) == (5, True, 9.5)


def test_a_clash_is_told_and_stores_nothing_until_it_is_saved_again(study, team_client):
    first, second = twice(team_client, "title", "change_study", study.pk)
    first.send(title="Neck pain", improvement="less pain")
    page = second.send(title="Hip pain", population="adults")
    assert "Someone else changed this to “Neck pain”" in page.text
    study.refresh_from_db()
    assert (study.title, study.population) == ("Neck pain", "adults with low back pain")
    second.shown_again(page).send()
    study.refresh_from_db()
    assert (study.title, study.population, study.improvement) == ("Hip pain", "adults", "less pain")


def test_a_corrected_name_does_not_bring_back_an_old_address(study, panel, team_client):
    person = panel[0].panellist
    first, second = twice(team_client, "email", "person", study.pk, person.pk)
    first.send(email="new@example.org")
    second.send(name="Dr A")
    person.refresh_from_db()
    assert (person.name, person.email) == ("Dr A", "new@example.org")


def test_edits_to_different_parts_of_the_consent_both_hold(study, team_client):
    first, second = twice(team_client, "statement", "consent_wording", study.pk)
    first.send(information="# Why\r\nTo learn.")
    second.send(statement="I agree.")
    text = study.consent_texts.latest()
    assert (text.information, text.statement) == ("# Why\nTo learn.", "I agree.")


def test_renaming_a_list_keeps_a_statement_added_meanwhile(study, researcher, team_client):
    fields = {"title": "A", "question": "Q", "low": 1, "high": 9}
    fields |= {"low_label": "No", "high_label": "Yes"}
    rows = save_list(
        statement_list=StatementList(study=study), fields=fields, texts=["x", "y"], by=researcher
    )
    first, second = twice(team_client, "statements", "statements:change_list", study.pk, rows.pk)
    first.send(statements="x\r\ny\r\nz", is_asked=None)
    second.send(title="B")
    rows.refresh_from_db()
    assert (rows.title, rows.is_asked) == ("B", False)
    assert rows.statements.exclude(position=None).count() == 3


def test_saving_one_redaction_does_not_undo_another(study, round_, panel, team_client):
    for number, person in enumerate(panel):
        person.send(round_, person.revision("a", 1, comment=f"On ward {number}"))
        person.answer(round_, {"b": 6})
    ids = {text: str(pk) for text, pk in finalised(round_).comments.values_list("text", "pk")}
    first, second = twice(team_client, ids["On ward 0"], "comments", study.pk, round_.pk)
    first.send(**{ids["On ward 0"]: ""})
    second.send(**{ids["On ward 1"]: "On a ward"})
    assert sorted(round_.comments.values_list("text", flat=True)) == ["", "On a ward", "On ward 2"]


def test_an_old_page_leaves_a_new_deadline_alone(study, round_, team_client):
    first, second = twice(team_client, "deadline", "round", study.pk, round_.pk)
    first.send(move="deadline", deadline="2099-01-31")
    second.send(move="deadline")
    round_.refresh_from_db()
    assert str(round_.deadline.date()) == "2099-01-31"


def test_reminding_is_offered_only_where_mail_can_reach_someone(round_, team_client, settings):
    def is_offered():
        return "Remind now" in team_client.get(round_.get_absolute_url()).text

    person = Panellist.objects.filter(pk=Panellist.objects.first().pk)
    person.update(email="a@example.org")
    assert not is_offered()
    settings.EMAIL_HOST, settings.SITE_URL = "mail.example.org", "http://testserver"
    assert is_offered()
    person.update(email="")
    assert not is_offered()


def test_two_people_change_different_rows_of_the_lexicon(study, researcher, team_client):
    rows = [["Fever", "hot", ""], ["Fever", "cold", ""], ["Pain", "sore", ""]]
    save_lexicon(study=study, lexicon=Lexicon.from_json(rows), by=researcher)
    first, second = twice(team_client, "phrase", "validation:lexicon", study.pk)
    for form, old, new in ((first, "cold", "pyrexia"), (second, "sore", "ache")):
        form.send(phrase=[new if each == old else each for each in form.values["phrase"]])
    own = [row[1] for row in lexicon_of(study).to_json() if row[0] in ("Fever", "Pain")]
    assert sorted(own) == ["ache", "hot", "pyrexia"]
