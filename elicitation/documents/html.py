"""A document as one HTML file that needs no other."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path

from elicitation.documents import blocks as b
from elicitation.files.output import csv_text

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
POLICY = (
    f"default-src 'none'; style-src 'sha256-{b64encode(sha256(STYLE.encode()).digest()).decode()}'"
    "; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def to_html(document: b.Document) -> str:
    numbered, title = list(document.numbered()), escape(document.title)
    contents = "".join(
        f'<li><a href="#{_anchor(label)}">{escape(block.text)}</a></li>'
        for label, block in numbered
        if isinstance(block, b.Heading) and block.level == 1
    )
    body = body_html(document, with_downloads=True)
    return (
        '<!doctype html>\n<html lang="en-GB"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{STYLE}</style></head>\n"
        f"<body><header><h1>{title}</h1><p>{escape(document.subtitle)}</p></header>\n"
        f'<nav aria-label="Contents"><ol>{contents}</ol></nav>\n'
        f"<main>\n{body}\n</main></body></html>\n"
    )


def body_html(document: b.Document, *, with_downloads: bool = False) -> str:
    """Its blocks alone, to go in a page. Tables and figures can each carry a file of themselves."""
    return "\n".join(_block(label, block, with_downloads) for label, block in document.numbered())


def _block(label: str, block: b.Block, with_download: bool) -> str:
    match block:
        case b.Heading(text, level):
            return f'<h{level + 1} id="{_anchor(label)}">{escape(text)}</h{level + 1}>'
        case b.Paragraph(text):
            return f"<p>{escape(text)}</p>"
        case b.Bullets(items):
            return f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>"
        case b.ToWrite(text):
            return f'<p class="to-write"><strong>{b.TO_WRITE}:</strong> {escape(text)}</p>'
        case b.Figure(caption, svg):
            link = _link(label, caption, "svg", "image/svg+xml", svg) if with_download else ""
            return _captioned(label, caption, svg, link)
        case b.Table(caption, header, rows):
            text = "\ufeff" + csv_text(header, rows)
            link = _link(label, caption, "csv", "text/csv", text) if with_download else ""
            return _captioned(label, caption, _table(block), link)


def _table(table: b.Table) -> str:
    looks = [' class="number"' if numeric else "" for numeric in table.numeric]
    head = "".join(
        f'<th scope="col"{look}>{escape(text)}</th>'
        for look, text in zip(looks, table.header, strict=True)
    )
    rows = (
        "".join(f"<td{look}>{_cell(cell)}</td>" for look, cell in zip(looks, row, strict=True))
        for row in table.rows
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _cell(cell: b.Cell) -> str:
    text = escape(b.shown(cell))
    return f"<mark>{text}</mark>" if text.startswith(b.TO_WRITE) else text


def _link(label: str, caption: str, extension: str, media_type: str, text: str) -> str:
    return (
        f'<a download="{b.file_name(label, caption, extension)}" '
        f'href="data:{media_type};base64,{b64encode(text.encode()).decode()}">'
        f"Download {extension.upper()}</a>"
    )


def _captioned(label: str, caption: str, content: str, link: str) -> str:
    return (
        f"<figure><figcaption><strong>{label}.</strong> {escape(caption)} {link}</figcaption>"
        f'<div class="scroll" tabindex="0">{content}</div></figure>'
    )


def _anchor(label: str) -> str:
    return label.lower().replace(" ", "-")
