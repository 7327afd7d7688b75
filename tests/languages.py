"""Helpers for tests of a study's language."""

import re

from django.utils import translation

from elicitation.models import Study


def language_of(response):
    return re.search(r"<html lang=\W+([\w-]+)", response.text)[1]


def speaking(study, language):
    Study.objects.filter(pk=study.pk).update(language=language)
    return Study.objects.get(pk=study.pk)


def translated(language, message):
    with translation.override(language):
        text = translation.gettext(message)
    assert text != message
    return text
