"""Red flags in GP notes, as judged by Delphinet and by medspaCy's ConText and sectionizer.

Run `PYTHONPATH=. python benchmarks/letters_medspacy.py NOTES` beside medspaCy. NOTES is a folder
with the notes that `tests/validation/red_flags.py` labels. Both are given the starter lexicon's
matches, so only the judgement of context differs. medspaCy keeps its default rules.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

from tests.validation.red_flags import PRESENT_IN, tally
from validation.files.lexicon import starter_lexicon
from validation.maths.letters.extraction import DENIED, IGNORED, PRESENT, extract, findings_of
from validation.maths.letters.lexicon import Lexicon

STARTER = starter_lexicon()
# ConText judges plain mentions, so "afebrile", "hesitancy" and "hay fever" are not put to it.
AFFIRMING = Lexicon(tuple(e for e in STARTER.entries if e.mark not in ("denied", "unclear")))


def main() -> None:
    import medspacy  # It is installed apart from the project.
    from loguru import logger

    logger.disable("PyRuSH")
    folder = Path(sys.argv[1])
    nlp = medspacy.load(medspacy_enable=["medspacy_pyrush"])
    context = nlp.create_pipe("medspacy_context", config={"input_span_type": "group"})
    sections = nlp.create_pipe("medspacy_sectionizer", config={"input_span_type": "group"})
    texts = [(folder / name).read_text("utf-8") for name in PRESENT_IN]
    matches = {text: [m for m in extract(AFFIRMING, text) if m.why != "other"] for text in texts}

    def theirs(text: str) -> dict[str, str]:
        doc, mentions = nlp(text), matches[text]
        spans = [doc.char_span(m.start, m.end, m.label, alignment_mode="expand") for m in mentions]
        doc.spans["medspacy_spans"] = spans
        sections(context(doc))
        judged = []
        for mention, span in zip(mentions, spans, strict=True):
            aside = span._.is_hypothetical or span._.is_family or span._.is_uncertain
            aside = aside or span._.section_category in (
                "patient_instructions",
                "patient_education",
            )
            found = IGNORED if aside else DENIED if span._.is_negated else PRESENT
            judged.append(replace(mention, found=found))
        return findings_of(judged)

    def ours(text: str) -> dict[str, str]:
        return findings_of(extract(STARTER, text))

    for name, read in [("Delphinet", ours), ("medspaCy", theirs)]:
        read(texts[0])
        start = time.process_time()
        counts = tally(folder, read)
        each = (time.process_time() - start) / len(texts)
        true = sum(map(len, PRESENT_IN.values()))
        print(
            f"{name}: {counts[True, PRESENT]} of {true} found, {counts[False, PRESENT]} false,",
            f"{counts[True, DENIED]} denied, {1000 * each:.0f} ms a note",
        )


if __name__ == "__main__":
    main()
