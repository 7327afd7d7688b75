"""A line of tick boxes as the statements that its ticks make."""

from collections.abc import Container, Iterator

from validation.maths.letters.words import TICKED, UNTICKED, Token


def statements(sentence: list[Token], answers: Container[str]) -> Iterator[list[Token]]:
    """Each ticked option, after its question: "Fever: ☐ Yes ☒ No" gives "Fever: No"."""
    places = [at for at, token in enumerate(sentence) if token.word in (TICKED, UNTICKED)]
    if not places:
        yield sentence
        return
    question = sentence[: places[0]]
    labels = [sentence[a + 1 : b] for a, b in zip(places, [*places[1:], None], strict=True)]
    if question and question[-1].word != ":":
        if not labels[-1]:  # Each box follows its label: "Fever: Yes ☐ No ☒".
            cut = max((at + 1 for at, t in enumerate(question) if t.word == ":"), default=0)
            if len(question) > 1 and question[-1].word in answers:
                cut = len(question) - 1
            question, labels = question[:cut], [question[cut:], *labels[:-1]]
        elif not (labels[0] and labels[0][0].word in answers and _is_one_word(labels[0])):
            yield question
            question = []
    for place, label in zip(places, labels, strict=True):
        next_question = None
        if label and label[-1].word == ":" and label is not labels[-1]:
            cut = int(label[0].word in answers)
            label, next_question = label[:cut], label[cut:]
        if sentence[place].word == TICKED:
            asked = [token for token in question if token is not question[-1] or token.word != ":"]
            colon = [sentence[place]._replace(word=":")] if asked and label else []
            if said := [*asked, *colon, *label]:
                yield [token._replace(ticked=True) for token in said]
        question = next_question or question


def _is_one_word(label: list[Token]) -> bool:
    return sum(token.word.isalnum() for token in label) == 1
