"""Take 10,000 model-written letters through `letters`, beside one regular expression a phrase.

Run it with `python -m benchmarks.letters`. It fails if they take 30 s of processor time, or if
a letter 8 times as long takes over 16 times as long.
"""

import io
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from elicitation.files.output import csv_text
from validation.files.lexicon import starter_lexicon
from validation.management.commands.letters import Command
from validation.maths.letters.extraction import extract
from validation.maths.letters.lexicon import Lexicon, LexiconEntry
from validation.maths.letters.phrases import forms_of

LETTERS, SECONDS, PEER_LETTERS = 10_000, 30, 100
SENTENCES = [
    "Thank you for seeing this patient, who has had low back pain for eight months.",
    "She denies weight loss or fever, but has night pain.",
    "Her mother had breast cancer.",
    "\nReason for referral: rehabilitation or a surgical opinion.",
    "Tablets and exercises have made little difference so far.",
    "I asked her to return if she has saddle numbness or bladder problems.",
]


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def pattern_of(parts: list[str]) -> str:
    escaped = " ".join(r"\d+" if part[0] == "{" else re.escape(part) for part in parts)
    return escaped.replace(r"\*", r"\w*").replace(r" \.\.\.", r"(?: \w+){0,3}")


def main() -> None:
    rng, starter = random.Random(0), starter_lexicon()
    texts = [" ".join(rng.choices(SENTENCES, k=15)) for _ in range(LETTERS)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "letters.csv")
        path.write_text(csv_text(["patient", "text"], enumerate(texts)), "utf-8")
        command = Command(stdout=io.StringIO())
        ours = seconds(partial(command.handle, lexicon="starter", letters=path, labelled=None))
    print(f"`letters`, {sum(map(len, texts)) // LETTERS} characters each: {ours:.1f} s")
    phrases = [entry.words for entry in starter.entries if entry.words and not entry.kind]
    patterns = [re.compile("(?i)" + "|".join(map(pattern_of, forms_of(p)))) for p in phrases]
    peer = seconds(lambda: [p.findall(text) for text in texts[:PEER_LETTERS] for p in patterns])
    print(
        f"`re`, matching alone, scaled from {PEER_LETTERS}: {peer * LETTERS / PEER_LETTERS:.1f} s"
    )
    gaps = Lexicon(tuple(LexiconEntry(str(n), " ... ".join(["a*"] * n)) for n in range(1, 7)))
    growths = []
    for name, lexicon, unit in [("prose", starter, texts[0]), ("gaps", gaps, "no a a ")]:
        text = unit * (12_000 // len(unit))
        extract(lexicon, unit)
        short, long = (seconds(partial(extract, lexicon, text * times)) for times in (1, 8))
        growths.append(long / short)
        print(f"{name}, 8 times as long: {long / short:.1f} times the time")
    sys.exit(ours >= SECONDS or max(growths) > 16)


if __name__ == "__main__":
    main()
