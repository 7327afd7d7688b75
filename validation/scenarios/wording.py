"""The criteria for passing, and a verdict, as the team reads them."""

from django.utils.translation import gettext as _

from elicitation.maths.settings import MethodSettings
from elicitation.models import Round
from validation.maths.comparison import PRESENT_ABOVE
from validation.maths.passing import Criteria, SeriousCase, Thresholds
from validation.scenarios.queries.verdict import assessment_of
from validation.stored import ValidationContext


def criteria_rules(settings: MethodSettings) -> list[str]:
    return [
        _("It differs from the validators' medians by at most %g points on average.")
        % settings.pass_mark,
        _("On the targets, it differs at most %g%% as much as if it ignored every finding.")
        % settings.pass_baseline_percent,
        _("It raises the flag of any serious condition that their median puts over %g%%.")
        % PRESENT_ABOVE,
    ]


def flags_in_words(thresholds: Thresholds) -> str:
    flags = []
    for name, states in sorted(thresholds.items()):
        flags += [
            _("%(name)s (%(state)s) above %(percent)g%%")
            % {"name": name, "state": state, "percent": 100 * threshold}
            for state, threshold in sorted(states.items())
        ] or [_("%s has no flag, so it would be missed") % name]
    return _("Flags: %s.") % "; ".join(flags) if flags else _("No condition is marked serious.")


def draft_summary(count: int, number: int, settings: MethodSettings, thresholds: Thresholds) -> str:
    text = _(
        "Scenarios to judge: %(count)s. Version %(number)s of the network passes if it meets three "
        "criteria, which opening the round fixes."
    ) % {"count": count, "number": number}
    return " ".join([text, *criteria_rules(settings), flags_in_words(thresholds)])


def verdict_summary(round_: Round) -> str:
    found = assessment_of(round_)
    if found.criteria is None:
        return _("Too few people gave figures to judge the network.")
    facts = {"number": ValidationContext.of(round_).network}
    unmet = " ".join(result for _title, met, result in criteria_results(found.criteria) if not met)
    if not found.overall.passed:
        return f"{_('Version %(number)s did not pass.') % facts} {unmet}"
    if unmet:
        text = _("Version %(number)s passed on the pass mark alone, but misses another criterion.")
        return f"{text % facts} {unmet}"
    return f"{_('Version %(number)s passed.') % facts} {criteria_results(found.criteria)[0][2]}"


def criteria_results(criteria: Criteria) -> list[tuple[str, bool, str]]:
    """Each criterion's name, whether it is met, and the figures behind that."""
    close = _(
        "On average the network is %(mean_difference).2f points from the validators' median, "
        "and the pass mark is %(pass_mark)g."
    ) % vars(criteria.pass_mark)
    return [
        (_("Within the pass mark"), criteria.pass_mark.met, close),
        (_("Beats ignoring every finding"), criteria.beats_baseline.met, _baseline(criteria)),
        (_("No serious condition missed"), criteria.no_serious_missed.met, _serious(criteria)),
    ]


def _baseline(criteria: Criteria) -> str:
    found = criteria.beats_baseline
    if found.mean_difference is None:
        return _("No target has the validators' figures.")
    if found.percent_of_baseline is None:
        return _("Ignoring every finding matches the validators, so these scenarios test nothing.")
    return _(
        "On the targets it is %(mean_difference).2f points away, and %(baseline_difference).2f if "
        "it ignores every finding. That is %(percent_of_baseline).1f%% as far, and the limit is "
        "%(at_most_percent)g%%."
    ) % vars(found)


def _serious(criteria: Criteria) -> str:
    found = criteria.no_serious_missed
    if not found.cases and not found.untested:
        return _("No condition is marked serious.")
    sentences = []
    if found.cases:
        text = _("Serious cases that it flagged: %(flagged)s of %(cases)s.")
        sentences += [text % {"flagged": found.cases - len(found.missed), "cases": found.cases}]
    sentences += map(_missed, found.missed)
    if found.untested:
        text = _("Not tested, as no scenario's median is over %(above)g%%: %(names)s.")
        sentences += [text % {"above": PRESENT_ABOVE, "names": ", ".join(found.untested)}]
    return " ".join(sentences)


def _missed(case: SeriousCase) -> str:
    text = _(
        "It missed %(condition)s in “%(scenario)s”: validators said %(median).3g%% and the network "
        "%(network).3g%%."
    )
    flag = (
        _("That has no flag.")
        if case.threshold is None
        else _("The flag rises above %g%%.") % case.threshold
    )
    return f"{text % vars(case)} {flag}"
