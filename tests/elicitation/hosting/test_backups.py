"""Backups, and two simulated studies that release 0.1.0 backed up and exported.

In the first, three panellists rated two statements 7, 8, 9 and 1, 2, 6. Its network is
docs/sample/network.csv, and it has three patients. In the second, five panellists went through all
four stages and a workshop, and said 30 in 100 to every probability. One round is still open.
"""

import gzip
import io
import json
import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from elicitation.exchange.report.assemble import stale_parts
from elicitation.exchange.transfer.importing import import_study
from elicitation.hosting import database as backups
from elicitation.statements.queries import latest_figures
from tests.shared import RELEASES
from tests.site import Site, delphinet, site_environment

RELEASE = RELEASES / "0.1.0"
FIRST = RELEASE / "site.backup"
LOOK = """
import json
from django.test import Client
from elicitation.models import Answer, Study, User
from elicitation.exchange.report.assemble import stale_parts
from elicitation.rounds.stage import stage_of
from elicitation.statements.queries import latest_figures
from elicitation.people.studies.actions import create_study

study, staged = Study.objects.order_by("pk")
user, client = User.objects.get(), Client(SERVER_NAME="localhost")
network = study.networks.get().network
client.force_login(user)
pages = [f"/studies/{staged.pk}/{page}" for page in ("", "history/", "panel/")]
for round_ in staged.rounds.all():
    results = round_.snapshot and stage_of(round_).url("results", round_)
    pages.append(results or round_.get_absolute_url())
print(json.dumps({
    "pages": [client.get(url).status_code for url in pages],
    "stale": stale_parts(staged),
    "answers": Answer.objects.count(),
    "built": staged.networks.get().network["V1"].table.round(6).ravel().tolist(),
    "errors": sorted(staged.networks.get().uncertainty["V1"]),
    "medians": [float(figures.median) for figures in latest_figures(study).values()],
    "trauma": network["Trauma"].table.ravel().tolist(),
    "tender": study.datasets.get().cases(network).findings[:, 2].tolist(),
    "next": create_study(title="Next", population="others", by=user).pk,
}))
"""


def run(env, *arguments):
    done = delphinet(env, *map(str, arguments))
    assert done.returncode == 0, done.stderr


def lines_of(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def rows_of(path, model):
    return [row for label, row in lines_of(path)[1:] if label == model]


@pytest.mark.engine
def test_a_releases_backup_moves_from_a_laptop_to_the_server_unchanged(tmp_path):
    moved, again = tmp_path / "moved.backup", tmp_path / "again.backup"
    with site_environment(tmp_path / "laptop", embedded=True) as env:
        run(env, "restore", FIRST)
        run(env, "backup", moved)
    with site_environment(tmp_path / "server") as env:
        run(env, "restore", moved)
        run(env, "backup", again)
        seen = json.loads(Site(env, None).python(LOOK))
    assert seen == {
        "pages": [200] * 9,
        "stale": [],
        "answers": len(rows_of(FIRST, "elicitation.answer")),
        "built": [0.7, 0.3, 0.7, 0.3],
        "errors": ["loadings", "own"],
        "medians": [8, 2],
        "trauma": [0.8, 0.2],
        "tender": [1, 1, 0],
        "next": 3,
    }
    assert lines_of(again) == lines_of(moved)
    [before], [after] = (rows_of(path, "validation.dataset") for path in (FIRST, again))
    assert (after["created_at"], after["packed"]) == (before["created_at"], before["packed"])


def test_a_releases_study_folder_opens_with_its_figures(researcher):
    study = import_study(source=RELEASE / "study.zip", by=researcher)
    assert [figures.median for figures in latest_figures(study).values()] == [8, 2]
    assert study.networks.get().network["Trauma"].table.ravel().tolist() == [0.8, 0.2]
    staged = import_study(source=RELEASE / "four-stages.zip", by=researcher)
    stages = ["variables", "structure", "structure", "probabilities", "validation"]
    assert [round_.stage for round_ in staged.rounds.order_by("pk")] == stages
    assert stale_parts(staged) == []
    assert staged.networks.get().network["V1"].table.ravel() == pytest.approx([0.7, 0.3] * 2)


@pytest.mark.engine
def test_a_backup_that_is_cut_short_restores_nothing(tmp_path):
    (tmp_path / "cut").write_bytes(FIRST.read_bytes()[:-4])
    with site_environment(tmp_path) as env:
        done = delphinet(env, "restore", str(tmp_path / "cut"))
        tables = "from django.db import connection as c; print(c.introspection.table_names())"
        assert Site(env, None).python(tables) == "[]"
    assert done.returncode == 1
    assert "The file is damaged" in done.stderr


def test_a_backup_from_a_later_release_asks_for_an_upgrade(tmp_path):
    header = lines_of(FIRST)[0]
    header["migrations"].append(["elicitation", "9999_later"])
    (tmp_path / "later").write_bytes(gzip.compress(json.dumps(header).encode()))
    with site_environment(tmp_path, embedded=True) as env:
        assert "Upgrade Delphinet first" in delphinet(env, "restore", tmp_path / "later").stderr
    with closing(sqlite3.connect(tmp_path / "data/delphinet.sqlite3")) as database:
        assert database.execute("SELECT * FROM sqlite_master").fetchall() == []


def test_nothing_is_overwritten(study, tmp_path):
    with pytest.raises(CommandError, match="not empty"):
        call_command("restore", FIRST)
    (tmp_path / "old").write_text("kept")
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", tmp_path / "old")
    assert (tmp_path / "old").read_text() == "kept"


@pytest.mark.engine
@pytest.mark.django_db(transaction=True)
def test_a_backup_is_private_and_of_one_moment_while_others_write(study, tmp_path, monkeypatch):
    lines, path = backups._lines, tmp_path / "site.backup"

    def interrupted():
        remaining = lines()
        yield next(remaining)
        with closing(connection.copy()) as other, other.cursor() as cursor:
            cursor.execute("UPDATE elicitation_study SET title = 'Later'")
        yield from remaining

    monkeypatch.setattr(backups, "_lines", interrupted)
    type(study).objects.update(created_at="2026-01-02 03:04:05.678901Z")
    call_command("backup", path, stderr=io.StringIO())
    [row] = rows_of(path, "elicitation.study")
    assert (row["title"], row["created_at"]) == ("Back pain", "2026-01-02 03:04:05.678901+00:00")
    assert type(study).objects.get().title == "Later"
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [path]
