"""Everything that a release stored opens whole. `tests/releases` describes its files."""

import gzip
import json
import re
import tomllib
from collections import defaultdict

import pytest
from django.apps import apps
from django.db.migrations.loader import MigrationLoader

from elicitation.exchange.transfer.importing import import_study
from tests.releases.reading import figures_of
from tests.shared import EVERY_RELEASE, ROOT
from tests.site import Site, site_environment

*EARLIER, NEWEST = EVERY_RELEASE
# What migrations have done on purpose. The figures and pages show that nothing was lost by it.
MOVED = {
    "elicitation.statementlist": "statements.statementlist",
    "elicitation.statement": "statements.statement",
}
REWRITTEN = {
    "0.1.0": {("bnbuild.networkversion", "uncertainty"), ("variables.variable", "states_version")}
}
RESTORE_AND_READ = """
import json
from django.core.management import call_command
from elicitation.models import Study
from tests.releases import reading

call_command("restore", {backup!r})
call_command("backup", {again!r})
studies = Study.objects.order_by("pk")
figures = [reading.figures_of(study) for study in studies]
pages = reading.panellists_pages(studies[0], {link!r})
commented = [address for address, page in pages.items() if b"simulated comment" in page.content]
for study in studies:
    pages |= reading.teams_pages(study)
print(json.dumps([figures, commented, {{at: page.status_code for at, page in pages.items()}}]))
"""


def read_backup(path):
    header, *lines = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    tables = defaultdict(list)
    for label, row in lines:
        tables[label].append(row)
    return [*map(tuple, header["migrations"])], dict(tables)


def labels_in(registry):
    return {model._meta.label_lower for model in registry.get_models(include_auto_created=True)}


def recorded_by(release):
    return json.loads((release / "whole.json").read_text("utf-8"))


def leaves(value, path=()):
    """Each plain value by its place, so that a later release may add keys."""
    if isinstance(value, list):
        value = dict(enumerate(value)) | {"length": len(value)}
    if not isinstance(value, dict):
        return {path: value}
    return {at: leaf for key in value for at, leaf in leaves(value[key], (*path, key)).items()}


def assert_kept(before, after):
    new = leaves(after)
    for path, old in leaves(before).items():
        assert new[path] == (pytest.approx(old, 1e-9) if isinstance(old, float) else old), path


def without_ids(figures):
    """What an import keeps: it numbers the rows anew, and has no round that is still open."""
    found = {name: figures[name] for name in figures if name.startswith(("results", "networks/"))}
    return {at: leaf for at, leaf in leaves(found).items() if at[-1] not in ("id", "key")}


def test_the_newest_data_is_this_versions_and_has_a_row_of_every_model():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert NEWEST.name == version
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
    assert re.findall("^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)[0] == version
    assert set(read_backup(NEWEST / "whole.backup")[1]) == labels_in(apps)


@pytest.mark.parametrize("release", EARLIER, ids=lambda folder: folder.name)
def test_an_earlier_releases_backup_has_a_row_in_each_of_its_tables(release):
    applied, tables = read_backup(release / "whole.backup")
    assert set(tables) == labels_in(MigrationLoader(None).project_state(applied).apps)


@pytest.mark.parametrize(
    "release",
    [*(pytest.param(each, marks=pytest.mark.engine) for each in EARLIER), NEWEST],
    ids=lambda folder: folder.name,
)
def test_a_releases_backup_keeps_its_rows_figures_pages_and_links(release, tmp_path):
    backup, again, recorded = release / "whole.backup", tmp_path / "again", recorded_by(release)
    code = RESTORE_AND_READ.format(backup=str(backup), again=str(again), link=recorded["link"])
    with site_environment(tmp_path) as env:
        figures, commented, statuses = json.loads(Site(env, None).python(code))

    before, after = read_backup(backup)[1], read_backup(again)[1]
    for label, field in REWRITTEN.get(release.name, ()):
        for row in before[label]:
            del row[field]
    assert_kept({MOVED.get(label, label): rows for label, rows in before.items()}, after)
    assert_kept(recorded["studies"], figures)
    assert {address: status for address, status in statuses.items() if status != 200} == {}
    assert len(statuses) > 100
    [open_round] = (each for each in figures[0]["rounds"] if each["state"] == "open")
    assert f"/panel/1/probabilities/{open_round['id']}/" in commented


@pytest.mark.parametrize("release", EVERY_RELEASE, ids=lambda folder: folder.name)
def test_a_releases_export_imports_with_its_figures(release, researcher, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    study = import_study(source=release / "whole.zip", by=researcher)
    assert_kept(without_ids(recorded_by(release)["studies"][0]), without_ids(figures_of(study)))
