from argparse import ArgumentParser
from dataclasses import astuple, fields
from typing import Any

from elicitation.files.output import csv_text
from elicitation.management.base import FileCommand
from validation.files.letters import read_letters
from validation.files.lexicon import read_labelled, read_lexicon, starter_lexicon
from validation.maths.letters.extraction import ABSENT, Agreement, agreement, extract, findings_of


class Command(FileCommand):
    help = "Print the labels that each patient's first letter affirms, denies or leaves unclear."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "lexicon", metavar="LEXICON", help="a table, or `starter` for the model-written one"
        )
        parser.add_argument("letters", metavar="LETTERS", help="a table, letter, folder or zip")
        parser.add_argument(
            "--labelled", metavar="FILE", help="print precision and recall against these labels"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["lexicon"]
        lexicon = starter_lexicon() if name == "starter" else read_lexicon(name)
        letters = read_letters(options["letters"])
        for message in letters.unread:
            self.stderr.write(f"{message} The patient is left out.")
        if letters.later:
            self.stderr.write(f"Later letters set aside: {letters.later}.")
        found = {x.patient: findings_of(extract(lexicon, x.text)) for x in letters.first}
        if options["labelled"]:
            labelled = read_labelled(options["labelled"], lexicon.labels, found)
            header = [field.name for field in fields(Agreement)]
            table = csv_text(header, map(astuple, agreement(lexicon.labels, found, labelled)))
        else:
            rows = ((p, x, found[p].get(x, ABSENT)) for p in found for x in lexicon.labels)
            table = csv_text(["patient", "label", "found"], rows)
        self.stdout.write(table)
