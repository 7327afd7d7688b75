"""What a command loads, seen in a process of its own, since the tests' has loaded everything."""

import shutil
import subprocess
import sys

from tests.site import ROOT, site_environment

SITE = {"elicitation.models", "django.db.models", "django.urls", "rest_framework", "celery"}
SLOW = {"scipy", "pandas", "sklearn", "pgmpy", "openpyxl"}
PROGRAM = """import sys
from elicitation.cli import Delphinet, commands_of, load_command_class, settings
for line in sys.argv[1:]:
    Delphinet(["delphinet", *line.split()]).execute()
{then}
print(*sys.modules)"""


def loaded_by(folder, *commands, then=""):
    shutil.copytree(ROOT / "docs/sample", folder / "sample")
    with site_environment(folder, embedded=True) as env:
        command = [sys.executable, "-c", PROGRAM.format(then=then), *commands]
        printed = subprocess.check_output(command, cwd=folder, env=env, text=True)
    return set(printed.splitlines()[-1].split())


def test_the_quick_commands_load_neither_the_site_nor_a_slow_library(tmp_path):
    loaded = loaded_by(
        tmp_path,
        "query sample/network.csv",
        "score sample/network.csv sample/cases.csv --target Fracture",
        *(f"consensus sample --stage {stage}" for stage in ("variables", "structure")),
        "baserates --sensitivity 0.9 --specificity 0.8 --prevalence 0.01",
    )
    assert "numpy" in loaded and not loaded & (SITE | SLOW)


def test_no_command_on_files_needs_the_site_even_to_translate_and_render(tmp_path):
    loaded = loaded_by(
        tmp_path,
        "questions sample --panel 2 --per-person 3 --html",
        "publish sample --language nl --out calculator.html",
        then="for name, app in commands_of(settings.STAGE_APPS).items():\n"
        "    load_command_class(app, name)",
    )
    assert "validation.management.commands.triage" in loaded
    assert not loaded & {"elicitation.models", "celery", "sklearn", "pandas", "pgmpy"}
    assert '<html lang="nl"' in (tmp_path / "calculator.html").read_text("utf-8")
