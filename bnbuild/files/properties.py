"""A variable's properties in a BIF, XMLBIF or DSC file, such as `position = (1, 2)`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bnbuild.files.drafts import Draft
from bnbuild.maths.network import pair

_PROPERTY = re.compile(r"(\w+)\s*[=:]?(.*)", re.DOTALL)


def with_properties(draft: Draft, properties: Iterable[str]) -> Draft:
    matches = (_PROPERTY.fullmatch(unquoted(text)) for text in properties)
    values = {match[1].lower(): unquoted(match[2]) for match in matches if match}
    return replace(
        draft,
        stored=values.get("delphinet", ""),
        description=values.get("description", values.get("comment")),
        position=pair(values.get("position", "").strip("()").replace(",", " ").split()),
    )


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text.startswith('"') and text.endswith('"') else text
