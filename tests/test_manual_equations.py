"""The manual's LaTeX is served as MathML, and its settings are all named."""

from dataclasses import fields

import lxml.html
from django.urls import reverse

from elicitation.maths.settings import MethodSettings
from tests.shared import ROOT


def served(client, name):
    return lxml.html.fromstring(client.get(reverse("manual_page", args=[name])).text)


def test_every_equation_is_served_as_mathml(client):
    source = (ROOT / "docs/method.md").read_text(encoding="utf-8")
    [article] = served(client, "method").xpath("//article")
    blocks = article.xpath("div[@tabindex='0']/math[@display='block']")
    assert len(blocks) == source.count("```math")
    assert len(article.xpath(".//math[@display='inline']")) == source.count("$") / 2
    assert [part.text_content() for part in blocks[0].xpath(".//mfrac/*")] == ["IPR", "2"]
    assert "\\" not in article.text_content()  # A command that is not known is left as it is.
    assert not article.xpath(".//@style")  # The content security policy would refuse it.


def test_a_dollar_in_a_command_is_not_an_equation(client):
    page = served(client, "commands")
    assert "$ delphinet build" in page.text_content() and not page.xpath("//math")


def test_the_reference_names_every_setting(client):
    named = {
        code.text for n in ("method", "study-folder") for code in served(client, n).iter("code")
    }
    assert {setting.name for setting in fields(MethodSettings)} - named == set()
