"""What a release stored for stages 3 and 4 reads as typed forms, which write it back whole."""

import json
from zipfile import ZipFile

import pytest

from bnbuild.stored import fits_from_json, fits_to_json
from probabilities.stored import ProbabilitiesContext, ProbabilitiesSnapshot, QuestionPayload
from tests.shared import EVERY_RELEASE
from validation.stored import TargetPayload, ValidationContext, ValidationSnapshot

FORMS = {
    "probabilities": (ProbabilitiesContext, QuestionPayload, ProbabilitiesSnapshot),
    "validation": (ValidationContext, TargetPayload, ValidationSnapshot),
}


def as_saved(data):
    return json.loads(json.dumps(data))


@pytest.fixture(params=EVERY_RELEASE, ids=lambda folder: folder.name)
def archive(request):
    with ZipFile(request.param / "whole.zip") as folder:
        [name] = (name for name in folder.namelist() if name.endswith("study.json"))
        return json.loads(folder.read(name))


@pytest.mark.parametrize("stage", FORMS)
def test_a_releases_rounds_lose_nothing_in_their_typed_forms(archive, stage):
    context, payload, snapshot = FORMS[stage]
    rounds = [round_ for round_ in archive["round"] if round_["stage"] == stage]
    assert rounds
    for round_ in rounds:
        parts = [(context, round_["context"]), (snapshot, round_["snapshot"])]
        for form, stored in parts + [(payload, item["payload"]) for item in round_["items"]]:
            assert as_saved(form.read(stored).as_json()) == stored


def test_a_releases_fits_keep_all_that_they_held(archive):
    stored = [fit for version in archive["networkversion"] for fit in version["fits"]]
    assert stored
    for old, new in zip(stored, as_saved(fits_to_json(fits_from_json(stored))), strict=True):
        assert old.items() <= new.items()
