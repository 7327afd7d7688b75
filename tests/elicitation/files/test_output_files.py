"""No command replaces an input or a file of another kind, or leaves half a file."""

import errno
import gzip
import shutil
import zipfile
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.shared import ROOT

SAMPLE = ROOT / "docs" / "sample"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLE, tmp_path / "sample"))
    Path("same.csv").hardlink_to("cases.csv")
    Path("monday.backup").write_bytes(gzip.compress(b"{}"))


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("update network.csv cases.csv --out cases.csv", "inputs"),
        ("update network.csv cases.csv --out same.csv", "inputs"),
        ("update network.csv cases.csv --out network.csv", "inputs"),
        ("update network.csv cases.csv --out answers.csv", "another kind"),
        ("convert network.csv ratings.csv", "another kind"),
        ("exportstudy back --out monday.backup", "another kind"),
    ],
)
def test_what_is_not_an_earlier_output_is_left_alone(command, cause, study):
    before = contents()
    with pytest.raises(CommandError, match=cause):
        call_command(*(str(study.pk) if word == "back" else word for word in command.split()))
    assert contents() == before


def test_an_earlier_export_is_replaced_unless_the_disk_is_full(study, monkeypatch):
    call_command("exportstudy", str(study.pk), "--out", "study.zip")
    type(study).objects.update(title="Neck pain")
    call_command("exportstudy", str(study.pk), "--out", "study.zip")
    assert "Neck pain" in zipfile.Path("study.zip", "study.toml").read_text()

    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    type(study).objects.update(title="Knee pain")
    before = contents()
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(CommandError, match="No space left"):
        call_command("exportstudy", str(study.pk), "--out", "study.zip")
    assert contents() == before
