"""A study's language: choosing it, and where it holds."""

import io
import zipfile
from datetime import UTC, date, datetime

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import translation

from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import copy_study, import_study
from elicitation.models import Study
from elicitation.people.panel.links import revoke_links
from elicitation.people.studies.actions import create_study
from elicitation.templatetags.delphinet import long_date, weekday_and_date
from tests.cast import Clinician, owner_of, with_token
from tests.languages import language_of, speaking, translated
from variables.actions.decisions import confirm_imported_variables, confirm_variables
from variables.maths.definitions import usual_care_among
from variables.queries.outcome import chosen_variables

pytestmark = pytest.mark.django_db


def changed(study, **fields):
    url = reverse("api:study", args=[study.pk])
    return with_token(owner_of(study)).patch(url, fields, "application/json")


def folder_with(toml):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as zipped:
        zipped.writestr("study.toml", f'title = "Meren"\n{toml}')
    return "study.zip", content.getvalue()


def test_only_the_panel_reads_it_and_no_browser_has_a_say(study, researcher):
    person = Clinician(speaking(study, "nl"))
    assert language_of(Client().get(person.path)) == language_of(person.get("tasks")) == "nl"
    assert translation.get_language() == "en-gb"
    person.client.force_login(researcher)
    assert language_of(person.client.get(study.get_absolute_url())) == "en-gb"
    speaking(study, "en")
    page = person.client.get(reverse("tasks", args=[study.pk]), headers={"Accept-Language": "es"})
    assert language_of(page) == "en-gb"


def test_it_lasts_on_pages_that_know_no_study(study, researcher):
    person = Clinician(speaking(study, "es"))
    client, tasks = person.client, reverse("tasks", args=[study.pk])
    assert "lang\\u003D\\u0022es" in client.get(reverse("offline_worker")).text
    assert language_of(client.get(tasks + "nowhere/")) == "es"
    left = client.post(reverse("choices", args=[study.pk]), {"action": "sign_out"}, follow=True)
    pages = [left, client.get(tasks), client.get(reverse("lost_link"))]
    revoke_links(panellist=person.panellist, by=researcher)
    assert {language_of(page) for page in [*pages, Client().get(person.path)]} == {"es"}
    assert language_of(Client().get(tasks)) == "en-gb"  # A stranger learns nothing of the study.


def test_it_survives_copying_and_export(researcher):
    study = create_study(title="Rug", population="volwassenen", language="nl", by=researcher)
    content = export_zip(study)
    assert b'language = "nl"' in zipfile.ZipFile(io.BytesIO(content)).read("study.toml")
    again = import_study(source=("study.zip", content), by=researcher)
    copy = copy_study(source=study, title="Copy", options=[], by=researcher)
    assert again.language == copy.language == "nl"


def test_a_typed_folder_names_it_in_any_case_and_an_unknown_one_is_refused(study, researcher):
    typed = import_study(source=folder_with('language = " NL"'), by=researcher)
    assert (typed.language, typed.population) == ("nl", "patiënten")
    with pytest.raises(InputError, match=r'study.toml: language must be one of "en".* not “Frans”'):
        import_study(source=folder_with('language = "Frans"'), by=researcher)
    assert changed(study, language="fr").json()["problems"][0].startswith("language:")


def test_a_general_models_words_follow_it_unless_they_are_the_teams(team_client):
    form = team_client.get(reverse("new_study")).context["method_form"].initial
    form |= {"title": "Meren", "population": "meren", "cases": "meren", "start": "general"}
    team_client.post(reverse("new_study"), form | {"language": "nl"})
    study = Study.objects.get()
    assert (study.experts, study.category_list[1].name) == ("deskundigen", "Proces")
    assert "deskundigen" in study.consent_texts.get().information
    assert changed(study, language="es").json()["language"] == "es"
    study.refresh_from_db()
    words = study.cases, study.experts, study.category_list[1].name
    assert words == ("meren", "especialistas", "Proceso")


def test_a_new_language_is_a_new_consent_text_and_the_old_one_stays(study):
    person, first = Clinician(study).panellist, study.consent_texts.values().get()
    changed(study, language="nl")
    old, new = study.consent_texts.order_by("version").values()
    assert old == first and person.consents.get().text_id == first["id"]
    assert new["statement"] == translated("nl", first["statement"])
    assert "patiënten" in new["information"]
    study.consent_texts.filter(version=2).update(information="Onze eigen tekst.")
    changed(study, language="es")
    last = study.consent_texts.latest()
    assert last.information == "Onze eigen tekst."
    assert last.statement == translated("es", first["statement"])


@pytest.mark.parametrize(
    ("locale", "short", "long"),
    [
        ("en-gb", "Monday 4 January", "4 January 2027"),
        ("nl", "maandag 4 januari", "4 januari 2027"),
        ("es", "lunes 4 de enero", "4 de enero de 2027"),
    ],
)
def test_dates_take_the_local_form(locale, short, long):
    with translation.override(locale):
        assert weekday_and_date(datetime(2027, 1, 4, 12, tzinfo=UTC)) == short
        assert long_date(date(2027, 1, 4)) == long


def test_usual_care_is_named_in_it_and_keeps_that_name(study, researcher):
    study = speaking(study, "nl")
    study.variables.create(name="Oefentherapie")
    confirm_imported_variables(study, {"Oefentherapie": "treatment"}, "Agreed", researcher)
    for language in ("nl", "es"):
        study = speaking(study, language)
        confirm_variables(study=study, by=researcher)
        assert usual_care_among(chosen_variables(study).definitions) == "Gebruikelijke zorg"
    assert study.variables.count() == 2
