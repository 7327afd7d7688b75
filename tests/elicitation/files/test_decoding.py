import gzip
import random

import pytest

from elicitation.errors import InputError
from elicitation.files.notes import notes_to
from elicitation.files.sources import decode

WESTERN = ["años", "Sévérité", "£5", "é", "€", "½", "“±1°”", "# coding: koi8-r\né", "+/v8 µg"]


def decoded(content):
    with notes_to((notes := []).append):
        return decode("t.csv", content), notes


@pytest.mark.parametrize(
    ("encoding", "notes"),
    [
        ("utf-8", []),
        ("utf-8-sig", []),
        ("utf-16", ["t.csv: Read as UTF-16 text."]),
        ("cp1252", ["t.csv: Read as Windows-1252 text."]),
    ],
)
def test_short_and_long_texts_come_out_as_written(encoding, notes):
    for text in [*WESTERN, "a,b\n" * 2_600_000 + "años"]:
        assert decoded(text.encode(encoding)) == (text, notes)


def test_big_endian_utf_16_is_read():
    assert decoded("\ufeffaños".encode("utf-16-be"))[0] == "años"


def test_valid_utf_8_is_never_taken_for_another_encoding():
    rng = random.Random(1)
    for first in [*map(chr, range(1, 0x250)), *"Ж疼≥😀"]:
        text = first + "".join(rng.choices("aÃ©£½ ,\nЖ疼≥😀", k=rng.randrange(6)))
        assert decoded(text.encode()) == (text, [])


def test_what_is_not_text_is_refused():
    noise = [random.Random(seed).randbytes(1000) for seed in range(20)]
    for content in [*noise, gzip.compress(b"a,b"), "a,b".encode("utf-16-le")]:
        with pytest.raises(InputError, match="not text"):
            decoded(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("start", range(4))
def test_an_accent_is_read_in_whichever_piece_it_falls(monkeypatch, encoding, start):
    monkeypatch.setattr("elicitation.files.sources.PIECE", 16)
    text = "a" * start + "plain\r\n" * 4 + "é€é or fièvre\nmore\n"
    assert decode("t.csv", text.encode(encoding)) == text


@pytest.mark.parametrize(("end", "problem"), [(b"\0", "line 10: .* NUL"), (b"\xe9", "not text in")])
def test_a_fault_past_the_first_piece_is_refused(monkeypatch, end, problem):
    monkeypatch.setattr("elicitation.files.sources.PIECE", 16)
    with pytest.raises(InputError, match=problem):
        decode("t.csv", "fièvre\n".encode() * 9 + end)
