"""The manual's `$ delphinet` examples run, and print what it shows, which was worked by hand."""

import re
import shlex
import shutil
from pathlib import Path

import lxml.html
import pytest
from django.contrib.staticfiles.finders import find
from django.urls import reverse

from elicitation.cli import Delphinet
from elicitation.rounds.navigation import all_tabs

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))
EXAMPLES = [
    pytest.param(block, id=page.stem)
    for page in PAGES
    for block in re.findall(r"(?s)```console\n(.*?)```", page.read_text(encoding="utf-8"))
]


def cells(line):
    return [float(c) if re.fullmatch(r"-?[\d.]+", c) else c for c in line.split(",")]


@pytest.mark.parametrize("block", EXAMPLES)
def test_a_documented_command_prints_what_is_shown(block, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "docs/sample", tmp_path / "sample")
    monkeypatch.chdir(tmp_path)
    for example in block.split("$ ")[1:]:
        command, *shown = example.splitlines()
        before = set(tmp_path.iterdir())
        Delphinet(shlex.split(command)).execute()
        printed = capsys.readouterr().out.splitlines()
        assert printed or set(tmp_path.iterdir()) - before, command
        if shown:
            assert [*map(cells, printed)] == [pytest.approx(cells(s), abs=1e-12) for s in shown]


def test_the_contents_lead_to_every_page():
    linked = re.findall(r"\(([\w-]+\.md)", (ROOT / "docs/README.md").read_text(encoding="utf-8"))
    assert {*linked, "README.md"} == {page.name for page in PAGES}


def test_the_site_serves_every_page_and_no_link_or_picture_is_broken(client):
    pages = {
        address: lxml.html.fromstring(client.get(address).text)
        for address in (reverse("manual_page", args=[page.stem]) for page in PAGES)
    }
    broken = []
    for address, page in pages.items():
        assert page.xpath("//article/h1"), address
        for link in page.xpath("//article//a/@href[not(starts-with(., 'http'))]"):
            path, _, anchor = link.partition("#")
            found = pages.get(path or address)
            if found is None or (anchor and anchor not in found.xpath("//@id")):
                broken.append((address, link))
        pictures = page.xpath("//article//img/@src")
        broken += [(address, p) for p in pictures if not find(p.removeprefix("/static/"))]
    assert broken == []


def test_every_tabs_help_leads_to_a_page_and_a_heading(client):
    broken = []
    for tab in all_tabs():
        path, _, anchor = tab.help_url.partition("#")
        response = client.get(path)
        if response.status_code != 200 or (anchor and f'<h2 id="{anchor}"' not in response.text):
            broken.append((tab.label, tab.help_url))
    assert broken == []
