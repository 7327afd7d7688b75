import shutil

import pytest

from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from tests.folders import folder_of


def test_a_zipped_folder_reads_like_the_folder(tmp_path):
    (study := tmp_path / "study").mkdir()
    toml = 'format = 1\ntitle = "Back pain"\nquorum = 4\n[settings]\nmax_parents = 2'
    folder_of(study, study=toml, Links="cause\nAge")
    zipped = shutil.make_archive(tmp_path / "saved", "zip", tmp_path, "study")
    for folder in (StudyFolder(study), StudyFolder(zipped)):
        assert folder.title == "Back pain"
        assert (folder.settings.quorum, folder.settings.max_parents) == (4, 2)
        assert folder.table("links", required=["cause"]).rows[0].text("cause") == "Age"
        assert not folder.has("ratings")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("format = 3", "reads formats 1 to 2, not 3"),
        ("quorem = 2", "no setting called “quorem”"),
        ("quorum = 0", "quorum must be"),
        ("title = 3", "title must be text"),
        ("\ntitle = Back pain", "line 2"),
    ],
)
def test_bad_settings_are_refused(tmp_path, toml, message):
    with pytest.raises(InputError, match=f"study.toml: .*{message}"):
        folder_of(tmp_path, study=toml)


def test_a_table_saved_in_both_formats_is_not_guessed_between(tmp_path):
    (tmp_path / "links.xlsx").touch()
    with pytest.raises(InputError, match=r"both links\.csv and links\.xlsx"):
        folder_of(tmp_path, links="cause").table("links")


def test_a_file_that_is_no_zip_is_refused():
    with pytest.raises(InputError, match="must be a folder or"):
        StudyFolder(("links.csv", b"cause,effect"))
