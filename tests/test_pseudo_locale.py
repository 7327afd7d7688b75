"""With every translation and every typed text in Cyrillic, Latin letters are untranslated text."""

import json
import re
from pathlib import Path
from string import ascii_lowercase

import django
import polib
import pytest
from django.template import Context, Template
from django.template.base import Lexer, TokenType
from django.utils import translation
from lxml import html

from elicitation.locale.catalogues import sources
from tests.panel_tour import Screen, Tour
from tests.routes import routes
from tests.site import ROOT

LANGUAGE = "nl"
CATALOGUE = Path("locale", LANGUAGE, "LC_MESSAGES", "django")
OURS = ROOT / "elicitation" / CATALOGUE.with_suffix(".po")
DJANGOS = Path(django.__file__).parent / "conf" / CATALOGUE.with_suffix(".mo")

LETTERS = "абцдефгхийклмнопщрстувшжыз"
CYRILLIC = str.maketrans(ascii_lowercase + ascii_lowercase.upper(), LETTERS + LETTERS.upper())
MARK = "Ю"  # Starts each translation, so that lower-casing one shows.
# Placeholders, tags and whole date formats keep their letters.
SYNTAX = re.compile(r"(%(?:\(\w+\))?[.\d]*[a-z%]|\{\w+\}|<[^>]+>|&\w+;|^(?:\b[ljFY]\b|\\.|[ ,])+$)")
NOT_WORDS = re.compile(r"https?://\S+|\{\w+\}|Delphinet|\b[0-9A-F]{5}-[0-9A-F]{5}\b")
DECIMAL_POINT = r"(?<=\d)\.(?=\d\d?\b)"
UNTRANSLATED = re.compile(rf"[A-Za-z]{{2,}}|{MARK.lower()}|{DECIMAL_POINT}")
# A script's values are keys and addresses, unless they have a capital or several words.
SENTENCE = re.compile(r"^[A-Z][a-z]|[A-Za-z]{2}[.,:]? |\s[A-Za-z]{2}|[А-я]")
READ_OUT = (
    "aria-label",
    "aria-valuetext",
    "aria-description",
    "title",
    "placeholder",
    "alt",
    "label",
)
# A translated passage, or the block that names the page's CSS class.
BLOCK = re.compile(r"{% (blocktranslate|block width).*?{% endblock(translate)? %}", re.DOTALL)

# Of a team's page, the part that is printed for the panel.
PRINTED = {
    "paper_questions": "//article",
    "paper_consent": "//main/*[self::h1 or preceding-sibling::form]",
    "workshop_cards": "//*[contains(@class, 'invitation')]",
}
# Routes outside a study's own addresses that no panellist is sent to.
FOR_THE_TEAM = """manual manual_page
    health sign_in sign_out first_account demo_sign_in team_invitation choose_password
    join_team change_password reset_password api_schema api_reference tokens home new_study
    import_study"""
WORDLESS = "workshop_phone_pulse probabilities:seen"


def pseudo(text):
    parts = SYNTAX.split(re.sub(DECIMAL_POINT, ",", text))
    return "".join(p if n % 2 else p.translate(CYRILLIC) for n, p in enumerate(parts))


def marked(message):
    return re.sub("(?=[А-я])", MARK, pseudo(message), count=1)


@pytest.fixture
def pseudo_locale(settings, tmp_path):
    """Only what the real catalogue lists is translated, so a file that it omits is found."""
    catalogue = polib.POFile()
    catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    for entry in [*polib.mofile(str(DJANGOS)), *polib.pofile(str(OURS))]:
        made = polib.POEntry(msgid=entry.msgid, msgctxt=entry.msgctxt)
        if entry.msgid_plural:
            made.msgid_plural = entry.msgid_plural
            made.msgstr_plural = {0: marked(entry.msgid), 1: marked(entry.msgid_plural)}
        else:
            made.msgstr = marked(entry.msgid)
        catalogue.append(made)
    (tmp_path / CATALOGUE).parent.mkdir(parents=True)
    catalogue.save_as_mofile(str(tmp_path / CATALOGUE.with_suffix(".mo")))
    settings.LOCALE_PATHS = [tmp_path / "locale"]


def strings_in(data):
    if isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from strings_in(value)
    elif isinstance(data, str) and SENTENCE.search(data):
        yield data


def texts_in(page, part="/*"):
    for top in html.document_fromstring(page).xpath(part):
        yield from top.xpath(".//text()[not(parent::script or parent::style)]")
        for script in top.xpath(".//script[@type='application/json']"):
            yield from strings_in(json.loads(script.text))
        for element in top.iter("*"):
            for name, value in element.items():
                if name in READ_OUT:
                    yield value
                elif name.startswith("data-") and not value.startswith("/"):
                    yield from strings_in(value)


def untranslated(screen):
    if screen.kind == "javascript":  # The service worker holds the page for having no connection.
        texts = texts_in(json.loads(re.search(r'NO_CONNECTION = (".*");', screen.text)[1]))
    elif screen.kind == "html":
        texts = texts_in(screen.text, PRINTED.get(screen.route, "/*"))
    else:
        texts = screen.text.splitlines()
    return [" ".join(t.split()) for t in texts if UNTRANSLATED.search(NOT_WORDS.sub("", t))]


def test_the_panel_and_the_room_read_nothing_untranslated(db, pseudo_locale):
    found, seen = {}, set()
    for screen in Tour(LANGUAGE, write=pseudo).screens():
        seen.add(screen.route)
        for text in untranslated(screen):
            found.setdefault(text, screen.name)
    assert not found, "\n".join(f"{where}: {text}" for text, where in found.items())

    wanted = {r.name for r in routes() if not r.is_for_team and not r.name.startswith("api:")}
    assert wanted - seen == {*FOR_THE_TEAM.split(), *WORDLESS.split()}


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        ("<p title='{{ _('Submit') }}' data-key='new:1'>{{ _('Submit') }}</p>", False),
        ("<p>Submit</p>", True),
        ("<p>{{ _('A sentence that no catalogue lists') }}</p>", True),
        ("<p>{{ _('Submit')|lower }}</p>", True),
        ("<p>{{ _('Submit') }} and {{ _('Submit') }}</p>", True),
        ("<p>{{ 2.5|stringformat:'g' }}</p>", True),
        ("<input placeholder='name'>", True),
        ("<p data-left='{count} left'></p>", True),
        ("<svg><text>rare</text></svg>", True),
        ("""<p><script type="application/json">[{"ask": "How many?"}]</script></p>""", True),
    ],
)
def test_each_kind_of_fault_is_found(pseudo_locale, source, is_found):
    with translation.override(LANGUAGE):
        page = Template(source).render(Context())
    assert bool(untranslated(Screen("", "", "", None, "html", page))) is is_found


def test_no_branch_of_a_template_holds_plain_english():
    """The tour cannot reach every `{% if %}`."""
    found = {}
    for path in (path for path in sources() if path.suffix == ".html"):
        source = BLOCK.sub("", path.read_text("utf-8"))
        plain = [t.contents for t in Lexer(source).tokenize() if t.token_type is TokenType.TEXT]
        if texts := untranslated(Screen("", "", "", None, "html", "".join(["<body>", *plain]))):
            found[path.name] = texts
    assert found == {}


def sentences_in(script):
    """Quoted text that has a capital and goes on in words, or words that are put on the page."""
    tokens = re.findall(r"""//.*|/\*[\s\S]*?\*/|("[^"\n]*"|`[^`]*`)""", script)
    quoted = [re.sub(r"\$\{[^}]*\}", "{}", token[1:-1]) for token in tokens if token]
    prose = re.compile(r"^[A-Z][a-z]+[ .,:!?…]|\{\},? [a-z]{2,}( |\.?$)|^ [a-z]{2,} $")
    shown = r'(?:textContent|ariaLabel|title|placeholder)(?: =|:) "([^"]*[A-Za-z]{2}[^"]*)"'
    return [*filter(prose.search, quoted), *re.findall(shown, script)]


def test_scripts_hold_no_sentences():
    """They take their words from the page, where gettext can reach them."""
    scripts = (ROOT / "static" / "js").rglob("*.js")
    found = {path.name: sentences_in(path.read_text("utf-8")) for path in scripts}
    del found["evaluate.js"]  # Its errors are for programs that call `delphinet.query`.
    assert {name: sentences for name, sentences in found.items() if sentences} == {}


@pytest.mark.parametrize(
    "script",
    ['say("Not saved.")', "say(`${count} left`)", 'names.join(" and ")', 'b.textContent = "done"'],
)
def test_a_sentence_in_a_script_is_found(script):
    assert sentences_in(script)
