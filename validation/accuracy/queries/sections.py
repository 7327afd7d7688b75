"""An evaluation in words, tables and plots: the same on its page and in the report."""

from collections.abc import Callable, Iterator, Sequence

from django.utils.translation import gettext as _

from elicitation.documents.blocks import Block, Bullets, Heading, Paragraph, Table, shown
from validation.accuracy.queries.base_rates import base_rate_blocks
from validation.accuracy.queries.plots import calibration_plot, roc_plot
from validation.accuracy.wording import p_value, percent, with_interval
from validation.maths.accuracy.evaluation import Figures


def measures_table(scores: Sequence[tuple[str, Figures]]) -> Table:
    """Predictive values are left to the table that gives them at several prevalences."""
    measures: list[tuple[str, str, Callable[[float], str]]] = [
        (_("Patients"), "n", shown),
        (_("ROC area"), "auc", shown),
        (_("Positive from"), "cutoff", shown),
        (_("Youden's cut-off"), "youden_cutoff", shown),
        (_("Sensitivity"), "sensitivity", percent),
        (_("Specificity"), "specificity", percent),
        (_("True positives"), "true_positives", shown),
        (_("False negatives"), "false_negatives", shown),
        (_("False positives"), "false_positives", shown),
        (_("True negatives"), "true_negatives", shown),
        (_("Fisher's exact p"), "fisher_p", p_value),
        (_("Logistic χ²"), "logistic_chi2", shown),
        (_("Logistic p"), "logistic_p", p_value),
        (_("Logistic slope"), "logistic_slope", shown),
        (_("Logistic midpoint"), "logistic_midpoint", shown),
        (_("Brier score"), "brier", shown),
        (_("Hosmer–Lemeshow χ²"), "hosmer_lemeshow_chi2", shown),
        (_("Its degrees of freedom"), "hosmer_lemeshow_df", shown),
        (_("Its p"), "hosmer_lemeshow_p", p_value),
    ]
    return Table(
        _("Measures, with 95% intervals."),
        [_("Measure"), *(name for name, _figures in scores)],
        [
            [label, *(with_interval(figures, key, form) for _name, figures in scores)]
            for label, key, form in measures
        ],
    )


def accuracy_blocks(result: Figures) -> Iterator[Block]:
    if reason := result.get("refused"):
        yield Paragraph(reason)
        return
    scores = [(_("Network's probability"), result)]
    if "decision" in result:
        scores.append((_("Decision score"), result["decision"]))
    if "compared" in result:
        scores.append((result["compared"]["score"], result["compared"]))
    yield from _patients(result)
    if local := result.get("local_prevalences"):
        yield Paragraph(_("Adjusted to local prevalence: %s.") % "; ".join(local))
    yield _cautions(scores)
    if curves := {name: each["roc"] for name, each in scores if each["roc"]}:
        yield roc_plot(curves)
    if result["calibration"]:
        yield calibration_plot(result["calibration"])
    yield measures_table(scores)
    if "compared" in result:
        yield _paired(result)
    if len(result["confusion"]["states"]) > 2 and result["n"]:
        yield from _confusion(result["confusion"])
    yield from _base_rates(result)


def _cautions(scores: list[tuple[str, Figures]]) -> Bullets:
    """A caution that is not true of every score names those that it is true of."""
    about: dict[str, list[str]] = {}
    for name, figures in scores:
        for caution in figures["cautions"]:
            about.setdefault(caution, []).append(name)
    return Bullets(
        [
            caution if len(names) == len(scores) else f"{', '.join(names)}: {caution}"
            for caution, names in about.items()
        ]
    )


def _patients(result: Figures) -> Iterator[Block]:
    text = _("“%(target)s” is “%(state)s” for %(present)d of the %(n)d patients tested.") % result
    left_out = {
        "no_outcome": _("Left out because it was not recorded: %d."),
        "impossible": _("Left out because the network holds their findings impossible: %d."),
    }
    said = [left_out[cause] % count for cause, count in result["left_out"].items() if count]
    hidden = ", ".join(f"“{name}”" for name in (result["target"], *result["withheld"]))
    yield Paragraph(" ".join([text, *said, _("Not used as evidence: %s.") % hidden]))


def _paired(result: Figures) -> Table:
    pairs = [(_("Network's probability"), result["compared"]["paired"])]
    if "decision" in result:
        pairs.append((_("Decision score"), result["decision"]["paired"]))
    return Table(
        _("Against %s on the same patients, by DeLong's test.") % result["compared"]["score"],
        [_("Score"), _("Patients"), _("ROC area"), _("Higher by"), "p"],
        [
            (
                name,
                pair["n"],
                with_interval(pair, "auc"),
                with_interval(pair, "difference"),
                with_interval(pair, "p", p_value),
            )
            for name, pair in pairs
        ],
    )


def _confusion(confusion: Figures) -> Iterator[Block]:
    yield Heading(_("Every diagnosis"), 2)
    yield Paragraph(
        _(
            "The likeliest diagnosis is the recorded one for %(ours)s of patients. Always naming "
            "the commonest would be right for %(commonest)s. Macro F1 is %(f1)s."
        )
        % {
            "ours": with_interval(confusion, "accuracy", percent),
            "commonest": percent(confusion["accuracy_if_commonest"]),
            "f1": shown(confusion["macro_f1"]),
        }
    )
    rows = zip(confusion["states"], confusion["matrix"], confusion["by_state"], strict=True)
    yield Table(
        _("Patients by recorded diagnosis (rows) and the network's likeliest (columns)."),
        [_("Recorded"), *confusion["states"], _("Named rightly"), _("ROC area")],
        [
            [state, *row, with_interval(own, "sensitivity", percent), with_interval(own, "auc")]
            for state, row, own in rows
        ],
    )


def _base_rates(result: Figures) -> Iterator[Block]:
    yield Heading(_("What a result means elsewhere"), 2)
    if not (rows := result["base_rates"]):
        yield Paragraph(_("There are too few patients to give predictive values."))
        return
    yield Paragraph(
        _("For the network's probability, positive from %s up.") % shown(result["cutoff"])
    )
    names = [_("This sample"), *result["settings"]]
    settings = {name: row["prevalence"] for name, row in zip(names, rows, strict=True)}
    yield from base_rate_blocks(result["sensitivity"], result["specificity"], settings, rows)
