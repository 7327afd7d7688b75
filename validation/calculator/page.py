"""The calculator as one HTML file, under a policy that lets it load and send nothing."""

import hashlib
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import get_language

from elicitation.languages import in_language
from validation.calculator import display, wording
from validation.calculator.compiling import compile_network
from validation.calculator.contents import Calculator, ModelCard
from validation.maths.shown import in_category
from variables.maths.definitions import Category

MOST_BYTES_WITH_INTERVALS = 2_000_000
FEWEST_DRAWS = 100  # Five then lie beyond each end of a 90% interval.
STYLE = "css/calculator.css"
# They are joined in this order into one module, so each sees the names of those before it.
SCRIPTS = ("evaluate", "reasoning", "words", "results", "findings", "saving", "main")


@dataclass(frozen=True)
class Page:
    html: str
    policy: str  # The content security policy, which the page also carries itself.
    has_intervals: bool


def render(calculator: Calculator, card: ModelCard) -> Page:
    """A file that would be too large holds fewer draws, or else none and so no intervals."""
    network = calculator.network
    shown = list(dict.fromkeys([*calculator.targets, *in_category(network, Category.TREATMENT)]))
    fewer = {name: drawn[..., :FEWEST_DRAWS] for name, drawn in calculator.draws.items()}
    for draws in (calculator.draws, fewer, {}):
        page = _render(calculator, card, compile_network(network, shown, draws))
        if not page.has_intervals or len(page.html.encode()) < MOST_BYTES_WITH_INTERVALS:
            break
    return page


def _render(calculator: Calculator, card: ModelCard, plan: dict[str, Any]) -> Page:
    style = _static(STYLE)
    script = "\n".join(_static(f"js/calculator/{name}.js") for name in SCRIPTS)
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "img-src data:; connect-src 'none'; form-action 'none'; base-uri 'none'"
    )
    with in_language(calculator.language):
        context = {
            "language": get_language(),
            "policy": policy,
            "style": style,
            "script": script,
            "plan": plan,
            "model": display.model_of(calculator, card),
            "words": wording.script_words(),
            "groups": display.finding_groups(calculator),
            "card": card,
            "has_intervals": bool(plan["draws"]),
            "validation": wording.validation_sentences(card.validation),
            "prevalences": display.prevalences_of(calculator),
            "links": display.links_of(calculator, card),
        }
        html = render_to_string("validation/calculator/page.html", context)
    return Page(html, policy, bool(plan["draws"]))


def _static(name: str) -> str:
    return Path(settings.ASSETS, "static", name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
