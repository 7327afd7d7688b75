"""The pages share one set of stylesheets and components."""

from pathlib import Path

from django.template import Context, Template
from django.urls import reverse
from lxml import html

from tests.cast import Clinician

TEMPLATES = Path(__file__).parents[1] / "templates"


def render(source, **context):
    return Template(source).render(Context(context))


def test_only_the_frames_load_a_stylesheet():
    loading = {page.name for page in TEMPLATES.rglob("*.html") if "'css/" in page.read_text()}
    assert loading == {"base.html", "team.html", "panel.html", "shared.html", "projector.html"}


def test_a_menu_holds_its_links_and_keeps_text_as_text():
    menu = render(
        '{% menu label %}<a href="/">{{ name }}</a>{% endmenu %}', label="<i>", name="<b>"
    )
    assert "&lt;i&gt;</summary>" in menu and '<a href="/">&lt;b&gt;</a>' in menu


def test_a_menu_with_nothing_in_it_is_left_out():
    assert render("{% menu %} {% if may %}<a>File</a>{% endif %} {% endmenu %}", may=False) == ""


def test_the_study_folder_and_the_consent_register_are_in_the_downloads_menu(study, team_client):
    def offered():
        page = html.fromstring(team_client.get(reverse("export_study", args=[study.pk])).text)
        return page.xpath("//details[summary='Downloads']//a/@href")

    folder, register = (reverse(n, args=[study.pk]) for n in ("study_folder", "consent_register"))
    assert offered() == [folder]
    Clinician(study)
    assert offered() == [folder, register]
