from argparse import ArgumentParser
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from django.utils import timezone

from bnbuild.management.arguments import (
    add_network_argument,
    add_prevalence_argument,
    add_targets_argument,
    read_prevalences,
    shielded,
    typed_name,
)
from elicitation.config.languages import LANGUAGES
from elicitation.errors import InputError
from elicitation.files.notes import note
from elicitation.files.output import write_one
from elicitation.management.base import FileCommand
from validation.calculator.folder import localised, open_calculator
from validation.calculator.page import render

CARD_TEXTS = ("title", "intended_use", "population", "citation")


class Command(FileCommand):
    help = "Write a network's calculator as one HTML file, which works offline."

    def run_from_argv(self, argv: list[str]) -> None:
        super().run_from_argv(shielded(argv, {"--target": 1, "--prevalence": 3}))

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_network_argument(parser)
        parser.add_argument(
            "--out", required=True, type=Path, metavar="FILE.html", help="the file to write"
        )
        add_targets_argument(
            parser, "the variables to give probabilities for; by default, the network's targets"
        )
        parser.add_argument(
            "--language",
            choices=list(dict(LANGUAGES)),
            help="by default the study folder's, or else en",
        )
        add_prevalence_argument(parser)
        card = parser.add_argument_group("the model card")
        for field in CARD_TEXTS:
            card.add_argument(f"--{field.replace('_', '-')}", type=typed_name, metavar="TEXT")
        card.add_argument("--label", type=typed_name, metavar="TEXT", help="the version's name")
        card.add_argument("--review-by", metavar="YYYY-MM-DD")

    def handle(self, *args: Any, **options: Any) -> None:
        out, review_by = Path(options["out"]), _date(options["review_by"])
        if out.suffix.lower() != ".html" and not (out.is_char_device() or out.is_fifo()):
            raise InputError(f"{out}: The name must end in .html.")
        calculator, card = open_calculator(Path(options["network"]), options["target"])
        stated = read_prevalences(calculator.network, options["prevalence"])
        language = options["language"] or calculator.language
        calculator = replace(localised(calculator, stated), language=language)
        card = replace(
            card,
            version=options["label"] or "",
            published_on=timezone.localdate(),
            review_by=review_by,
            **{field: options[field] for field in CARD_TEXTS if options[field]},
        )
        page = render(calculator, card)
        write_one(out, page.html.encode(), inputs=[options["network"]])
        if calculator.draws and not page.has_intervals:
            note(f"{out}: It has no intervals, because they would take it past 2 MB.")


def _date(typed: str | None) -> date | None:
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        raise InputError(f"--review-by must be a date as YYYY-MM-DD, not “{typed}”.") from None
