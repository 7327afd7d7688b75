"""The calculator's sentences. Its scripts fill in the names in braces."""

from django.utils import formats
from django.utils.translation import gettext as _

from bnbuild.wording import percent_text
from validation.calculator.contents import Validation


def percent(share: float) -> str:
    separator = formats.get_format("DECIMAL_SEPARATOR")
    return f"{percent_text(100 * share).replace('.', separator)}%"


def validation_sentences(validation: Validation | None) -> list[str]:
    """The verdict is first."""
    if validation is None:
        return [_("This version has not been validated.")]
    sentences = [
        _("This version passed validation against experts' judgement of written cases.")
        if validation.verdict == "passed"
        else _("This version failed validation against experts' judgement of written cases.")
    ]
    if validation.scenarios:
        counts = {"validators": validation.validators, "scenarios": validation.scenarios}
        sentences.append(_("Experts: %(validators)s. Cases: %(scenarios)s.") % counts)
    if validation.independent == 0:
        sentences.append(_("The same experts built the model, so the test was not independent."))
    if validation.difference is not None:
        text = _("Mean absolute difference from the experts: %(difference)s.")
        sentences.append(text % {"difference": percent(validation.difference)})
    if validation.baseline is not None:
        text = _("With every finding ignored: %(difference)s.")
        sentences.append(text % {"difference": percent(validation.baseline)})
    if validation.missed:
        text = _("Serious conditions that it missed: %(conditions)s.")
        sentences.append(text % {"conditions": "; ".join(validation.missed)})
    if validation.untested:
        text = _("Serious conditions that no case tested: %(conditions)s.")
        sentences.append(text % {"conditions": "; ".join(validation.untested)})
    return sentences


def script_words() -> dict[str, str | list[str]]:
    return {
        "inHundred": _("{share} in 100"),
        "oneIn": _("1 in {count}"),
        "rarest": _("under 1 in a million"),
        "commonest": _("over 99 in 100"),
        "ruledOut": _("ruled out"),
        "certain": _("certain"),
        "range": _("{low} to {high}"),
        "interval": _("Interval: {range}"),
        "before": _("Before: {chance}"),
        "serious": _("Serious flag"),
        "flag": _("{name}: {chance}. The threshold is {limit}."),
        "flagJustOver": _("{name}: just over the threshold of {limit}."),
        "untested": _("Not tested on patients."),
        "score": _("Score: {score}"),
        "overridden": _("The serious flag overrides the score."),
        "improving": _("Chance of improving"),
        "treatments": _("Treatments"),
        "step": _("{action} from {cutoff}."),
        "likeliest": _("Likeliest: {name}, {chance}"),
        "noFindings": _("No findings yet"),
        "beforeFindings": _("Before any findings"),
        "withFindings": _("With these findings"),
        "same": _("About the same as usual care"),
        "more": _("{count} more in 100 than usual care"),
        "fewer": _("{count} fewer in 100 than usual care"),
        "neverOffered": _("Most of the panel would never offer this."),
        "neverOfferedWith": _(
            "Most of the panel would never offer this with {group}. In this case: {chance}."
        ),
        "remove": _("Remove {finding}"),
        "quoted": _("“{text}”"),
        "impossible": _("The model holds {findings} impossible. Remove that finding."),
        "impossibleTogether": _(
            "The model holds {findings} impossible together. Change or remove one of them."
        ),
        "askNext": _("Best to ask next"),
        "askAboutFlag": _("Ask next, about the serious flag"),
        "support": [
            _("Strongly against"),
            _("Against"),
            _("Slightly against"),
            _("Barely matters"),
            _("Slightly for"),
            _("For"),
            _("Strongly for"),
        ],
    }
