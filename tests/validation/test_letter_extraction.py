"""Every letter here is model-written."""

import pytest

from elicitation.errors import InputError
from validation.files.lexicon import lexicon_csv, read_lexicon, starter_lexicon
from validation.maths.letters.extraction import extract, findings_of
from validation.maths.letters.lexicon import Lexicon

ENGLISH = """label,phrase,section
bladder,bladder disturbance
bladder,no bladder control
weight,weight loss
fever,fever*
saddle,saddle anaesthesia
trauma,trauma
night,night pain
night,pain ... at night
cancer,cancer
surgery,surg*,reason
"""
DUTCH = """label,phrase,section
[heading],reden van verwijzing,reden
[heading],voorgeschiedenis,verleden
[negation before],geen
[negation after],nee
[scope end],maar
[relative],moeder
[warning],indien
koorts,koorts
nacht,nachtelijke ... pijn
zadel,rijbroekanesthesie
revalidatie,revalid*,reden
"""


SIGNS = {"present": "+", "denied": "-", "unclear": "?"}


def lexicon_of(rows):
    return read_lexicon(("lexicon.csv", rows.encode()))


def said(rows, text):
    found = findings_of(extract(lexicon_of(rows), text))
    return " ".join(SIGNS[found[label]] + label for label in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No bladder disturbance", "-bladder"),
        ("Denies weight loss or fever", "-weight -fever"),
        ("Saddle anaesthesia: no", "-saddle"),
        ("Saddle anaesthesia? No. Fever? Yes.", "-saddle +fever"),
        ("Fever: no, night pain: yes", "-fever +night"),
        ("Fever: no\nNight pain: yes", "-fever +night"),
        ("No trauma, but night pain", "-trauma +night"),
        ("No trauma and she has night pain", "-trauma +night"),
        ("No fever, weight loss or trauma. Night pain.", "-fever -weight -trauma +night"),
        ("Night pain, no fever", "+night -fever"),
        ("Night pain: no trauma", "+night -trauma"),
        ("She doesn’t have FEVERS", "-fever"),
        ("Cancer was ruled out", "-cancer"),
        ("Cancer cannot be ruled out", ""),
        ("No improvement in her night pain", "+night"),
        ("The pain is not there at night", "-night"),
        ("Pain is worse at night", "+night"),
        ("Pain in one of her legs at night", ""),
        ("No bladder control and fever", "+bladder +fever"),
        ("Her mother had cancer. He has fever.", "+fever"),
        ("Cancer in her mother", ""),
        ("Family history:\n- cancer\n- trauma\n\nFever today", "+fever"),
        ("Lives with her husband and gets night pain", "+night"),
        ("Return if she has fever or bladder disturbance", ""),
        ("Warned about saddle anaesthesia", ""),
        ("Denies:\n- fever\n- trauma\nNight pain", "-fever -trauma +night"),
        ("No fever\nNight pain", "-fever +night"),
        ("She tells me that there has been no\nbladder disturbance", "-bladder"),
        ("Fever: No\nweight loss: Yes", "-fever +weight"),
        ("Weight loss, fever and night pain are denied", "-weight -fever -night"),
        ("Night pain, fever absent", "+night -fever"),
        ("No trauma and has night pain", "-trauma +night"),
        ("Her mother is frail and had cancer", ""),
        ("Advised to attend with any saddle anaesthesia", ""),
        ("No fever in May. Fever now.", "+fever"),
        ("Reason for referral:\nSurgical opinion", "+surgery"),
        ("Reason: pain\nHistory: knee surgery", ""),
        ("Reason: pain\nSigned: Town Surgery", ""),
    ],
)
def test_a_mention_is_read_as_a_clinician_would_read_it(text, expected):
    assert said(ENGLISH, text) == expected


def test_a_dutch_lexicon_brings_its_own_headings_and_cue_words():
    letter = "Geen koorts, maar nachtelijke hevige pijn. Rijbroekanesthesie: nee\n"
    assert said(DUTCH, letter) == "-koorts +nacht -zadel"
    assert said(DUTCH, "Reden van verwijzing: révalidatie") == "+revalidatie"
    assert said(DUTCH, "Voorgeschiedenis: revalidatie. Moeder had koorts. Bel indien koorts.") == ""


def test_a_mention_has_its_span_sentence_and_reason():
    (mention,) = extract(lexicon_of(ENGLISH), "Hello. Father had cancer. Bye.")
    assert (mention.start, mention.end, mention.sentence) == (18, 24, "Father had cancer")
    assert (mention.found, mention.why) == ("ignored", "relative")


def test_the_starter_lexicon_survives_saving():
    starter = starter_lexicon()
    assert lexicon_of(lexicon_csv(starter)) == Lexicon.from_json(starter.to_json()) == starter


@pytest.mark.parametrize("row", ["a,(x|y)", "a,*itis", "a,... x", "a,", "[odd],x", "[heading],x"])
def test_a_bad_row_is_named(row):
    with pytest.raises(InputError, match=r"lexicon\.csv, row 2"):
        lexicon_of(f"label,phrase\n{row}")
