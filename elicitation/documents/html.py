"""A document as one HTML file that needs no other."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2

from elicitation.documents import blocks as b
from elicitation.files.output import csv_text

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
POLICY = (
    f"default-src 'none'; style-src 'sha256-{b64encode(sha256(STYLE.encode()).digest()).decode()}'"
    "; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def to_html(document: b.Document) -> str:
    return str(_macros().page(document))


def body_html(document: b.Document) -> str:
    """Its blocks alone, to go in a page."""
    return str(_macros().body(document))


@cache
def _macros() -> Any:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["shown"] = b.shown
    names = {"blocks": b, "style": STYLE, "data_url": _data_url}
    return templates.get_template("page.html.jinja", globals=names).module


def _data_url(block: b.Figure | b.Table) -> str:
    if isinstance(block, b.Figure):
        media_type, text = "image/svg+xml", block.svg
    else:
        media_type, text = "text/csv", "\ufeff" + csv_text(block.header, block.rows)
    return f"data:{media_type};base64,{b64encode(text.encode()).decode()}"
