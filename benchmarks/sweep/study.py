"""A finished study of any size, grown from the example by a seed, and the files that go with it."""

import zipfile
from pathlib import Path
from random import Random
from typing import Any

from benchmarks import inference_inputs as inputs
from benchmarks.letters import SENTENCES
from benchmarks.sweep.sizes import Size
from bnbuild.files.tables_csv import tables_csv_text
from elicitation.exchange.example.load import load_finished, open_rounds
from elicitation.exchange.example.simulation import CATEGORIES, Simulation, content
from elicitation.exchange.transfer.export import export_zip
from elicitation.files.output import csv_text
from elicitation.maths.settings import MethodSettings
from elicitation.models import Study
from tests.cast import team_member
from validation.exchange.example import send_back_questions
from validation.patients.actions import require_network
from variables.maths.definitions import USUAL_CARE

BRIDGES = 4  # Links into each copy from the one before it.


def load_study(size: Size, seed: int, folder: Path) -> None:
    """With a further round open in every stage, so that both states are timed."""
    _grow(content(), size.copies, Random(seed))
    Simulation.panel_size, Simulation.patients = size.panellists, size.patients
    usual = MethodSettings()
    method = MethodSettings(
        max_variables=size.copies * usual.max_variables,
        minutes_each=size.copies * usual.minutes_each,
    )
    simulation = load_finished(method)
    _write_files(simulation.study, size.patients, seed, folder)
    send_back_questions(simulation)
    open_rounds(simulation)
    team_member("researcher")  # To own what `importstudy` imports.


def _grow(example: dict[str, Any], copies: int, chance: Random) -> None:
    """Each copy has the example's links, but takes a few causes from the copy before it.

    Treatments keep the first copy's causes, as usual care does, so that no table grows.
    """
    originals = {category: dict(example[category]) for category in CATEGORIES}
    links = [
        (cause, effect)
        for category in ("judgement", "sign")
        for effect, entry in originals[category].items()
        for cause in entry.get("causes", {})
    ]
    for copy in range(1, copies):
        bridges = chance.sample(links, BRIDGES)
        for category, entries in originals.items():
            for name, entry in entries.items():
                near = 0 if category == "treatment" else copy
                causes = {
                    _named(cause, near - ((cause, name) in bridges)): link
                    for cause, link in entry.get("causes", {}).items()
                }
                if name != USUAL_CARE:
                    fields = {"causes": causes, "serious": False}
                    example[category][_named(name, copy)] = entry | fields


def _named(name: str, copy: int) -> str:
    return f"{name} {copy + 1}" if copy else name


def _write_files(study: Study, patients: int, seed: int, folder: Path) -> None:
    (folder / "study.zip").write_bytes(export_zip(study))
    with zipfile.ZipFile(folder / "study.zip") as archive:
        archive.extractall(folder / "study")
    network, chance = require_network(study).network, Random(seed)
    letters = ((f"P{n}", " ".join(chance.choices(SENTENCES, k=15))) for n in range(patients // 10))
    for name, text in {
        "tables.csv": tables_csv_text(network),
        "cases.csv": inputs.patients_text(network, inputs.patients(network, (), patients, seed)),
        "letters.csv": csv_text(("patient", "text"), letters),
    }.items():
        (folder / name).write_text(text, encoding="utf-8", newline="")
