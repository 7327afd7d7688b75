"""The example study's data file. Each stage reads its own part."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

CATEGORIES = ("risk", "judgement", "sign", "treatment")


@cache
def content() -> dict[str, Any]:
    return tomllib.loads(
        (files("elicitation.exchange.example") / "back_pain.toml").read_text("utf-8")
    )


@cache
def candidates() -> dict[str, dict[str, Any]]:
    """Every starting variable by name, with its category, the most important first."""
    return {
        name: {"category": category, "causes": {}} | entry
        for category in CATEGORIES
        for name, entry in content()[category].items()
    }
