"""The manual in `docs/`, served as pages that anyone may read."""

from dataclasses import dataclass
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

FOLDER = settings.ASSETS / "docs"
CONTENTS = "README"


@dataclass(frozen=True)
class ManualPage:
    title: str
    html: str
    sections: list[tuple[str, str]]  # Each anchor and heading.


@require_safe
def manual(request: HttpRequest, name: str = CONTENTS) -> HttpResponse:
    if name not in page_names():
        return redirect("manual")
    return render(request, "elicitation/manual.html", {"page": read_page(name)})


@cache
def page_names() -> frozenset[str]:
    return frozenset(path.stem for path in FOLDER.glob("*.md"))


@cache
def read_page(name: str) -> ManualPage:
    parser = MarkdownIt("js-default").use(anchors_plugin, max_level=4)
    parser.use(dollarmath_plugin, allow_space=False, renderer=_mathml)
    tokens = parser.parse((FOLDER / f"{name}.md").read_text(encoding="utf-8"))
    headings = []
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            headings.append((token.tag, str(token.attrs["id"]), tokens[place + 1].content))
        elif token.type == "fence" and token.info == "math":  # As git hosts mark an equation.
            token.type = "math_block"
        for child in token.children or ():
            _point_at_the_site(child)
    html = parser.renderer.render(tokens, parser.options, {})
    # Whatever may scroll sideways must be reachable by keyboard.
    html = html.replace("<pre>", '<pre tabindex="0">').replace("<table>", '<table tabindex="0">')
    html = html.replace('<div class="math block">', '<div class="math block" tabindex="0">')
    sections = [(anchor, text.replace("`", "")) for tag, anchor, text in headings if tag == "h2"]
    return ManualPage(headings[0][2], html, sections)


def _mathml(latex: str, options: dict[str, bool]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


def _point_at_the_site(token: Token) -> None:
    if token.type == "image":
        token.attrs["src"] = static(f"manual/{str(token.attrs['src']).removeprefix('images/')}")
    elif token.type == "link_open":
        name, is_page, anchor = str(token.attrs["href"]).partition(".md")
        if is_page and name in page_names():
            token.attrs["href"] = reverse("manual_page", args=[name]) + anchor
