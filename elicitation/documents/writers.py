"""A document as one HTML file, and its tables and figures as files of their own."""

from base64 import b64encode
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import jinja2

from elicitation.documents import blocks as b
from elicitation.documents.blocks import Cell, Document, Figure, Table, file_name, shown
from elicitation.documents.charts import legal
from elicitation.files.output import csv_text

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
POLICY = (
    f"default-src 'none'; style-src 'sha256-{b64encode(sha256(STYLE.encode()).digest()).decode()}'"
    "; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def figures_zip(document: Document) -> bytes:
    return _zipped({file_name(n, f.caption, "svg"): f.svg for n, f in document.every(Figure)})


def tables_zip(document: Document) -> bytes:
    """Excel reads a CSV as UTF-8 only if it starts with a byte order mark."""
    return _zipped(
        {
            file_name(label, table.caption, "csv"): "\ufeff" + csv_text(table.header, table.rows)
            for label, table in document.every(Table)
        }
    )


def workbook(document: Document) -> bytes:
    """A sheet for each table, after one that lists them."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    tables, book = document.every(Table), Workbook()
    contents = Table("", ["Sheet", "Table"], [(label, table.caption) for label, table in tables])
    book.remove(book.worksheets[0])
    for label, table in [("Contents", contents), *tables]:
        sheet = book.create_sheet(label)
        for row in (table.header, *table.rows):
            sheet.append([_value(cell) for cell in row])
        for column in sheet.columns:
            column[0].font = Font(bold=True)
            longest = max(len(shown(cell.value)) for cell in column)
            sheet.column_dimensions[column[0].column_letter].width = min(longest + 2, 70)
            for cell in column:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # Or text that starts with = would be a formula.
        sheet.freeze_panes = "A2"
    book.save(file := BytesIO())
    return file.getvalue()


def _value(cell: Cell) -> str | float | None:
    if isinstance(cell, str | bool):
        return legal(shown(cell))
    return float(cell) if isinstance(cell, Fraction) else cell


def _zipped(files: Mapping[str, str]) -> bytes:
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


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
