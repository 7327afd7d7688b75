"""Stage 3's questions, frequencies and answers as the panel reads them, in the active language."""

import math
import re
from collections.abc import Sequence

from django.utils.formats import get_format
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.languages import current_language, in_language
from probabilities.files.paper import Notation
from probabilities.maths.answers import AnswerError, Question, Range, Shares, Value
from probabilities.maths.feedback import FittedShare
from probabilities.maths.summary import MOST_LIKELY, AnswerSpread, rounded_share
from probabilities.maths.values import IMPROVE, OUT_OF, names_a_scale, one_in, shown_states, unit_of
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Definition, Kind
from variables.maths.states import counted_state, yes_among


def opening(population: str, cases: str, *, described: bool) -> str:
    """`cases` is the study's own word for them, if it has one. Those may be things."""
    facts = {"population": _unstopped(population)}
    if described and cases:
        # Translators: As for "Think of 100 %(population)s, who all:", but these may be things.
        return _("Think of 100 %(population)s, which all:") % facts
    if described:
        # Translators: A list of phrases follows. Each completes "patients who …", so in Dutch it
        # ends in its verb ("die allemaal:" / "een hernia hebben"), and in Spanish it starts with
        # it ("tienen una hernia"). The population is a plural of either gender, and may be
        # things: let no word agree with it ("…, que en todos los casos:").
        return _("Think of 100 %(population)s, who all:") % facts
    return _("Think of 100 %(population)s.") % facts


def assume(cases: str) -> str:
    # Translators: The study's own plural noun, of either gender: let no word agree with it.
    text = _("In other ways, they are the usual mix of such %(cases)s.")
    return text % {"cases": cases or _("patients")}


def phrase(variable: Definition, state: int) -> str:
    """Completes "patients who …"."""
    if own := _own_phrase(variable, state):
        return own
    name, applies = _description(variable, state)
    if applies:
        # Translators: Completes "patients who …", so Dutch ends in the verb. The name may be a
        # noun, an adjective or a clause.
        return _("are in the “%(name)s” group") % {"name": name}
    # Translators: Completes "patients who …", so Dutch ends in the verb.
    return _("are not in the “%(name)s” group") % {"name": name}


def _own_phrase(variable: Definition, state: int) -> str:
    return variable.phrases[state] if variable.phrases else ""


def _description(variable: Definition, state: int) -> tuple[str, bool]:
    """What to call a state that has no phrase, and whether that name applies or is denied.

    A name may be "Fever", "Smoker" or "Lives alone", so sentences quote it and never build on it.
    """
    yes = yes_among(variable.states, current_language())
    if yes is None:
        return f"{variable.name}: {variable.states[state]}", True
    return variable.name, state == yes


def is_usually_absent(variable: Definition) -> bool:
    """Whether its normal state is a plain "no", so that its name can join a list of absences."""
    return not _description(variable, variable.normal)[1]


def ask(variable: Definition, improvement: str) -> str:
    """For an answer in shares."""
    facts = {"name": variable.name, "improvement": _unstopped(improvement)}
    if variable.category is Category.TREATMENT and improvement:
        # Translators: "All" are the 100 cases, of either gender, which may be things.
        text = _("If all were given “%(name)s”, how many of them would improve (%(improvement)s)?")
    elif variable.category is Category.TREATMENT:
        # Translators: "All" are the 100 cases, of either gender, which may be things.
        text = _("If all were given “%(name)s”, how many of them would improve?")
    elif variable.kind is not Kind.BINARY:
        text = _("For “%(name)s”, how many of them are in each group?")
    elif own := _own_phrase(variable, counted_state(variable)):
        facts["phrase"] = own
        # Translators: The phrase completes "patients who …". In Dutch it ends in its verb, so it
        # needs a relative clause: "Hoeveel zijn er die een hernia hebben?" In Spanish let no word
        # agree with the study's noun: "De esos 100 casos, ¿cuántos tienen una hernia?"
        text = _("How many of them %(phrase)s?")
    else:
        facts["name"], applies = _description(variable, counted_state(variable))
        text = (
            _("To how many of them does “%(name)s” apply?")
            if applies
            else _("To how many of them does “%(name)s” not apply?")
        )
    return text % facts


def ask_range(variable: Definition) -> str:
    # Translators: The name may be of any gender or number, so speak of "the value of" it.
    text = _("For “%(name)s”, which value is most likely, and what range holds 8 in 10 of them?")
    return f"{text % {'name': variable.name}} {scale(variable)}"


def scale(variable: Definition) -> str:
    if not (cuts := variable.cut_points):
        text = _("The scale is from 0, %(first)s, to 100, %(last)s.")
        return text % {"first": variable.states[0], "last": variable.states[-1]}
    unit, ends = variable.unit, (min(cuts), max(cuts))
    facts = {"unit": unit, "low": number(ends[0]), "high": number(ends[1])}
    if not names_a_scale(unit):
        # Translators: The high end comes with its unit: "0 to 10 weeks".
        return _("The scale is %(low)s to %(high)s.") % (facts | {"high": measure(ends[1], unit)})
    if {f"{abs(end):.12g}" for end in ends} <= set(re.findall(r"\d+(?:\.\d+)?", unit)):
        # Translators: The team's own words for the scale, such as "0 (none) to 10 (worst)".
        return _("The scale is %(unit)s.") % facts
    return _("The scale is %(unit)s, and answers go from %(low)s to %(high)s.") % facts


def label(structure: Structure, question: Question) -> str:
    """Short enough for a list: it names only what is not normal."""
    changed = [
        f"{parent}: {state_name(state)}"
        for parent, state in question.given
        if structure[parent].states.index(state) != structure[parent].normal
    ]
    if changed:
        return f"{question.variable} ({'; '.join(changed)})"
    if question.given:
        return _("%(name)s (reference group)") % {"name": question.variable}
    return question.variable


def question_text(
    structure: Structure,
    question: Question,
    population: str,
    improvement: str = "",
    cases: str = "",
) -> str:
    """The whole question as plain text, in the page's words."""
    variable = structure[question.variable]
    bullets = [
        f"- {phrase(structure[parent], structure[parent].states.index(state))}"
        for parent, state in question.given
    ]
    return "\n".join(
        [
            opening(population, cases, described=bool(bullets)),
            *([*bullets, assume(cases)] if bullets else []),
            ask_range(variable) if variable.kind is Kind.RANKED else ask(variable, improvement),
        ]
    )


def numbered_title(cases: str) -> str:
    """For a drawn scenario, with a place for its number."""
    return _("Case %s") if cases else _("Patient %s")


def vignette(population: str, groups: Sequence[Sequence[str]]) -> str:
    """A scenario, with a sentence for each group of phrases."""
    sentences = [_("Think of %(population)s.") % {"population": _unstopped(population)}]
    # Translators: Phrases that complete "patients who …". In Dutch they end in their verb:
    # "Het gaat om gevallen die roken en een hernia hebben."
    several = _("They %(phrases)s and %(last)s.")
    # Translators: The phrase completes "patients who …". In Dutch it ends in its verb:
    # "Het gaat om gevallen die een hernia hebben."
    one = _("They %(last)s.")
    for *others, last in filter(None, groups):
        facts = {"phrases": ", ".join(others), "last": last}
        sentences.append((several if others else one) % facts)
    return " ".join(sentences)


def _unstopped(text: str) -> str:
    return text.strip().rstrip(".")


def number(figure: float, form: str = ".12g") -> str:
    """Where a comma marks decimals, a point marks thousands."""
    text = format(figure, form)
    return text.translate(str.maketrans(".,", ",.")) if _has_decimal_comma() else text


def _has_decimal_comma() -> bool:
    return bool(get_format("DECIMAL_SEPARATOR") == ",")


def notation(language: str) -> Notation:
    """How people write figures in that language."""
    with in_language(language):
        # Translators: Every way to join the two numbers of "1 in 1,000", with "|" between them.
        # Typed answers are read with these. Leave out any word that could mean "or" or "to".
        # Dutch: "op de|op|van de|van|per". Spanish: "de cada|entre|de|en|por cada|por".
        joiners = _("in|out of|of|per")
        return Notation(tuple(joiners.split("|")), _has_decimal_comma())


def frequency(percent: float) -> str:
    """A share of 100 in words. A bare 0 or 100 is a bound. static/js/figures/text.js agrees."""
    if percent == 0:
        return _("under 1 in 1,000")
    if percent == 100:
        return _("over 999 in 1,000")
    if percent < 1:
        return _("1 in {count}").format(count=number(one_in(percent), ","))
    if percent > 99:
        return _("all but {frequency}").format(frequency=frequency(round(100 - percent, 10)))
    return in_hundred(math.floor(10 * percent + 0.5) / 10)


def rounded_frequency(percent: float) -> str:
    """For a figure that was worked out, whose last digits mean nothing."""
    return frequency(rounded_share(percent))


def in_hundred(percent: float) -> str:
    return _("{share} in 100").format(share=number(percent, "g"))


def unit_name(unit: str) -> str:
    """What `unit_of` gave, which a round's results keep."""
    if unit.startswith(OUT_OF):
        # Translators: Follows a score, as in "4 out of 10".
        return _("out of %(top)s") % {"top": unit.removeprefix(OUT_OF)}
    return unit


def measure(figure: float, unit: str) -> str:
    return f"{number(figure)} {unit_name(unit)}".strip()


def state_name(state: str) -> str:
    """A variable's default states are stored in English."""
    return {"yes": _("yes"), "no": _("no")}.get(state, state)


def figure_name(name: str) -> str:
    """What a figure is of: a state, or one of the two names that a round's results keep."""
    # Translators: Labels a figure, as in "improve: 70 in 100" and "most likely: 4 weeks".
    return {IMPROVE: _("improve"), MOST_LIKELY: _("most likely")}.get(name) or state_name(name)


def named_figure(name: str, figure: str, *, is_alone: bool) -> str:
    """As it would be said. The only figure of a yes-or-no question needs no name."""
    if name == IMPROVE:
        # Translators: As in "70 in 100 improve". Let the verb suit "1 in 1,000" too.
        return _("%(figure)s improve") % {"figure": figure}
    if name == MOST_LIKELY:
        return f"{figure_name(name)} {figure}"
    return figure if is_alone and name == "yes" else f"{figure_name(name)}: {figure}"


def spread_text(spread: AnswerSpread, *, is_alone: bool) -> str:
    return _("%(middle)s (most said %(low)s to %(high)s)") % named_words(spread, is_alone=is_alone)


def named_words(figure: AnswerSpread | FittedShare, *, is_alone: bool) -> dict[str, str]:
    """As `spread_words` or `fitted_words`, but the middle says what it is of."""
    words = spread_words(figure) if isinstance(figure, AnswerSpread) else fitted_words(figure)
    return words | {"middle": named_figure(figure.of, words["middle"], is_alone=is_alone)}


def answer_text(variable: Definition, value: Value) -> str:
    """The panellist's own figures."""
    limits = _limits_text(variable, value) if isinstance(value, Shares | Range) else []
    return "\n".join([_best_text(variable, value), *limits])


def _limits_text(variable: Definition, value: Shares | Range) -> list[str]:
    def words(figure: float | None) -> str:
        if figure is None:
            return "–"
        return (
            frequency(figure) if isinstance(value, Shares) else measure(figure, unit_of(variable))
        )

    names = [MOST_LIKELY] if isinstance(value, Range) else [*variable.states]
    lines = [_("%(of)s: lowest %(low)s, highest %(high)s")] * len(names)
    if variable.kind is Kind.BINARY:
        lines[counted_state(variable)] = _("Lowest %(low)s, highest %(high)s")
    limits = zip(lines, names, value.limits.lowest, value.limits.highest, strict=False)
    return [
        line % {"of": figure_name(name), "low": words(low), "high": words(high)}
        for line, name, low, high in limits
        if (low, high) != (None, None)
    ]


def _best_text(variable: Definition, value: Value) -> str:
    if isinstance(value, Shares):
        shown = shown_states(variable)
        return "\n".join(
            named_figure(name, frequency(value.typed[state]), is_alone=len(shown) == 1)
            for state, name in shown.items()
        )
    if isinstance(value, Range):
        likely, low, high = value.typed
        return _("Most likely %(likely)s; 8 in 10 from %(low)s to %(high)s") % {
            "likely": measure(likely, unit_of(variable)),
            "low": number(low),
            "high": number(high),
        }
    return _("I would never offer this")


def spread_words(spread: AnswerSpread) -> dict[str, str]:
    """The two ends repeat the median's unit only if they must."""
    figures = (spread.p10, spread.median, spread.p90)
    if spread.unit is not None:
        low, middle, high = (float(f"{figure:.3g}") for figure in figures)
        words = number(low), measure(middle, spread.unit), number(high)
    else:
        low, middle, high = map(rounded_share, figures)
        end = number if 1 <= low <= high <= 99 else frequency
        words = end(low), frequency(middle), end(high)
    return dict(zip(("of", "low", "middle", "high"), (figure_name(spread.of), *words), strict=True))


def fitted_words(share: FittedShare) -> dict[str, str]:
    """As `spread_words`, with the interval's ends if there are any."""
    if share.low is None or share.high is None:
        return {"of": figure_name(share.of), "middle": rounded_frequency(share.fitted)}
    return spread_words(AnswerSpread(share.of, share.low, share.fitted, share.high, None))


def refusal(error: AnswerError) -> InputError:
    return InputError(
        *(fault.text(_, lambda figure: number(figure, "g")) for fault in error.faults)
    )
