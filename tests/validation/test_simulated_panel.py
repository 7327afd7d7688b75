"""A simulated panel's study says so wherever its files go."""

import shutil

import pytest
from django.core.management import call_command

from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.people.studies.actions import create_study
from tests.folders import folder_of
from tests.shared import ROOT

WARNING = "with a simulated panel. Not for patient care."


@pytest.mark.django_db
@pytest.mark.parametrize("is_example", [True, False])
def test_an_export_and_its_import_say_whether_the_panel_is_simulated(
    client, researcher, is_example
):
    study = create_study(title="Knees", population="adults", by=researcher, is_example=is_example)
    export = ("study.zip", export_zip(study))
    assert StudyFolder(export).is_simulated is is_example
    imported = import_study(source=export, by=researcher)
    assert not imported.is_example  # The demonstration's accounts must not be given it.
    assert export_zip(imported) == export[1]
    client.force_login(researcher)
    assert (WARNING in client.get(imported.get_absolute_url()).text) is is_example


@pytest.mark.django_db
@pytest.mark.parametrize(("value", "says_so"), [("true", True), ("false", False)])
def test_a_typed_folder_can_say_so_to_its_calculator(tmp_path, researcher, value, says_so):
    folder = shutil.copytree(ROOT / "docs/sample", tmp_path / "study")
    toml = folder / "study.toml"
    toml.write_text(f"simulated = {value}\n{toml.read_text()}")
    call_command("publish", str(folder), "--out", str(tmp_path / "out.html"))
    assert (WARNING in (tmp_path / "out.html").read_text()) is says_so
    assert import_study(source=folder, by=researcher).is_simulated is says_so


def test_simulated_is_true_or_false(tmp_path):
    with pytest.raises(InputError, match="simulated must be true or false"):
        folder_of(tmp_path, study='simulated = "no"')
