"""The language of a study's panel. The team's pages are English, and no browser has a say."""

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext


def language_choices() -> list[tuple[str, str]]:
    """A function, so that adding a language needs no migration."""
    return list(settings.LANGUAGES)


def locale_of(language: str) -> str:
    return settings.LANGUAGE_CODE if language == "en" else language  # English is British.


def current_language() -> str:
    locale = translation.get_language()
    return "en" if locale == settings.LANGUAGE_CODE else locale


def use_language(language: str) -> None:
    """Until this request ends, when the `request_language` middleware undoes it."""
    translation.activate(locale_of(language))


def in_language(language: str) -> translation.override:
    """For a `with` block. Lazy strings must be turned into text inside it."""
    return translation.override(locale_of(language))


def clinical_nouns() -> dict[str, str]:
    """What a study that gives no words of its own calls its cases and experts."""
    return {"cases": gettext("patients"), "experts": gettext("clinicians")}
