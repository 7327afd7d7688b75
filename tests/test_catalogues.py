import gettext
import io
import re
import shutil

import polib
import pytest

from elicitation.locale import catalogues

pytestmark = pytest.mark.parametrize("language", ["nl", "es"])


@pytest.fixture
def catalogue(language):
    return polib.pofile(catalogues.path_of(language))


def placeholders(text):
    return set(re.findall(r"%\(\w+\)[sd]|%[sd]|\{\w*\}|</?\w+", text.replace("%%", "")))


@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not installed")
def test_every_message_in_the_sources_is_translated(language):
    current = catalogues.updated(language, catalogues.messages())
    assert len(current) > 500
    assert [entry.msgid for entry in current.untranslated_entries()] == []


def test_a_translation_keeps_its_placeholders_and_markup(catalogue):
    for entry in catalogue:
        if entry.msgid_plural:
            one, many = entry.msgstr_plural.values()
            assert placeholders(many) == placeholders(entry.msgid_plural), many
            assert placeholders(one) <= placeholders(entry.msgid + entry.msgid_plural), one
        else:
            assert placeholders(entry.msgstr) == placeholders(entry.msgid), entry.msgstr


def test_the_compiled_file_is_the_catalogue(language, catalogue):
    compiled = catalogues.path_of(language).with_suffix(".mo").read_bytes()
    assert compiled == catalogue.to_binary(), "Run scripts/messages."
    assert gettext.GNUTranslations(io.BytesIO(compiled)).info()["language"] == language


def test_the_catalogue_says_who_translated_it(catalogue):
    assert "Model-translated" in catalogue.header
