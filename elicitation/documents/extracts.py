"""A document's tables and figures, as files of their own."""

from collections.abc import Mapping
from fractions import Fraction
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from elicitation.documents.blocks import Cell, Document, Figure, Table, file_name, shown
from elicitation.documents.charts.svg import legal
from elicitation.files.output import csv_text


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
