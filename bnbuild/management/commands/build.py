from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.text import slugify

from bnbuild.files import group_sections
from bnbuild.files.comparison import comparison_csv_text, conflicts_in_words
from bnbuild.files.dictionary import read_reasons, with_reasons
from bnbuild.files.folder_report import folder_report
from bnbuild.files.formats import WRITERS
from bnbuild.files.groups import by_group
from bnbuild.files.sections import bias_in_words, fits_csv_text
from bnbuild.files.study import build_folder
from bnbuild.maths.pgmpy_model import to_pgmpy
from elicitation.files.folder import StudyFolder
from elicitation.files.output import write_all
from elicitation.management.base import FileCommand
from elicitation.maths.vocabulary import Vocabulary


class Command(FileCommand):
    help = "Fit a network to a study folder's answers, and write it with a table of the fits."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="a study folder, or a zip of one")
        parser.add_argument(
            "--out", required=True, type=Path, metavar="DIR", help="where to write the files"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        folder, out = StudyFolder(options["study"]), options["out"]
        build = build_folder(folder)
        to_pgmpy(build.network)
        described = with_reasons(build.network, read_reasons(folder))
        files = {name: write(described) for name, write in WRITERS.items()}
        files["fits.csv"] = fits_csv_text(build.fits)
        if build.comparisons:
            files["comparison.csv"] = comparison_csv_text(build)
        vocabulary = Vocabulary(folder.categories, folder.own_words)
        comparisons, networks = by_group(folder, build)
        for number, each in enumerate(networks, 1):
            prefix = "-".join(filter(None, [f"group-{number}", slugify(each.group)]))
            files |= {f"{prefix}-{name}": write(each.network) for name, write in WRITERS.items()}
        groups = group_sections.section(comparisons, build.network, networks, vocabulary)
        files["report.html"] = folder_report(folder, build, groups if comparisons else ())
        write_all(out, {name: text.encode() for name, text in files.items()})
        flagged = sum(bool(fit.concerns) for fit in build.fits)
        self.stderr.write(
            f"Wrote {', '.join(files)} to {out}. "
            f"Variables: {len(build.network.nodes)}. Flagged in fits.csv: {flagged}.",
            style_func=str,
        )
        words = bias_in_words(build.bias, folder.settings.correct_bias, vocabulary)
        if build.bias and folder.settings.correct_bias:
            words.append("For the uncorrected network, set correct_bias = false in study.toml.")
        words += conflicts_in_words(build)
        words += group_sections.flags(comparisons, vocabulary)
        self.stderr.write(" ".join(words), style_func=str)
