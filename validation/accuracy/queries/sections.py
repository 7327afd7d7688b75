"""An evaluation and its base rates in words, tables and plots, for its page and the report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from xml.etree.ElementTree import Element, tostring

from django.utils.translation import gettext as _

from elicitation.documents.blocks import Block, Bullets, Figure, Heading, Paragraph, Table, shown
from elicitation.documents.charts import BLUE, INK, ORANGE, add, legal
from elicitation.errors import quoted
from elicitation.maths.vocabulary import Vocabulary
from validation.accuracy.queries.plots import base_rate_plot, calibration_plot, roc_plot
from validation.maths.accuracy.evaluation import Metrics, Outcomes, outcomes
from validation.wording import p_value, percent, with_interval

PEOPLE, ACROSS, PITCH, LINE = 1000, 40, 8, 20
WIDTH, LEGEND_TOP = ACROSS * PITCH + 8, PEOPLE // ACROSS * PITCH + 20
HEIGHT = LEGEND_TOP + 4 * LINE
# Filled for a positive result, so that colour is not the only cue.
LOOKS = ((BLUE, BLUE), ("#fff", BLUE), (ORANGE, ORANGE), ("#e2e8eb", "#c3ced3"))


def people_picture(setting: str, shares: Outcomes) -> Figure:
    counts = shares.people(PEOPLE)
    words = (
        _("%d have it and test positive"),
        _("%d have it but test negative"),
        _("%d do not have it but test positive"),
        _("%d do not have it and test negative"),
    )
    labels = [text % count for text, count in zip(words, counts, strict=True)]
    caption = _("%s: 1,000 people.") % setting
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill=INK)
    svg.attrib |= {
        "viewBox": f"0 0 {WIDTH} {HEIGHT}",
        "width": str(WIDTH),
        "height": str(HEIGHT),
        "aria-label": legal(f"{caption} {'; '.join(labels)}."),
        "font-family": "system-ui, Arial, sans-serif",
        "font-size": "13",
    }
    add(svg, "rect", width=WIDTH, height=HEIGHT, fill="#fff")
    for kind, end in enumerate(accumulate(counts)):
        rows = (divmod(person, ACROSS) for person in range(end - counts[kind], end))
        key = (PITCH, LEGEND_TOP + LINE * kind)
        places = [((column + 1) * PITCH, (row + 1) * PITCH) for row, column in rows]
        add(svg, "path", d=_dots([*places, key]), fill=LOOKS[kind][0], stroke=LOOKS[kind][1])
        add(svg, "text", labels[kind], x=key[0] + 10, y=key[1] + 4)
    return Figure(caption, tostring(svg, encoding="unicode"))


def _dots(places: Sequence[tuple[int, int]]) -> str:
    return "".join(f"M{x - 3} {y}a3 3 0 1 0 6 0a3 3 0 1 0-6 0" for x, y in places)


def base_rate_blocks(
    sensitivity: float,
    specificity: float,
    settings: Mapping[str, float],
    ranges: Sequence[Metrics] = (),
) -> Iterator[Block]:
    """`settings` holds prevalences by name, and `ranges` an evaluation's figures for each."""
    shares = {name: outcomes(sensitivity, specificity, p) for name, p in settings.items()}

    def row(label: str, measure: str) -> list[str]:
        if ranges:
            return [label, *(with_interval(figures, measure, percent) for figures in ranges)]
        return [label, *(percent(getattr(each, measure)) for each in shares.values())]

    yield Table(
        _("The same test in each setting."),
        [_("Measure"), *settings],
        [
            [_("Prevalence"), *map(percent, settings.values())],
            row(_("Positive results that are right (PPV)"), "ppv"),
            row(_("Negative results that are right (NPV)"), "npv"),
            row(_("Accuracy of the test"), "accuracy"),
            [_("Accuracy of assuming everyone has it"), *map(percent, settings.values())],
            [_("Accuracy of assuming nobody has it"), *(percent(1 - p) for p in settings.values())],
        ],
    )
    for name, p in settings.items():
        if shares[name].accuracy < max(p, 1 - p) - 1e-12:
            everyone = _("%s: assuming that everyone has it is right more often than the test.")
            nobody = _("%s: assuming that nobody has it is right more often than the test.")
            yield Paragraph((everyone if p > 0.5 else nobody) % name)
    yield base_rate_plot(sensitivity, specificity, settings)
    yield Paragraph(_("If 1,000 people were tested in each setting:"))
    yield from (people_picture(name, each) for name, each in shares.items())


def measures_table(scores: Sequence[tuple[str, Metrics]], words: Vocabulary) -> Table:
    """Predictive values are left to the table that gives them at several prevalences."""
    measures: list[tuple[str, str, Callable[[float], str]]] = [
        (words.cases_title, "n", shown),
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


def accuracy_blocks(result: Metrics, words: Vocabulary) -> Iterator[Block]:
    if reason := result.get("refused"):
        yield Paragraph(reason)
        return
    scores = [(_("Network's probability"), result)]
    if "decision" in result:
        scores.append((_("Decision score"), result["decision"]))
    if "compared" in result:
        scores.append((result["compared"]["score"], result["compared"]))
    yield from _patients(result, words)
    if local := result.get("local_prevalences"):
        yield Paragraph(_("Adjusted to local prevalence: %s.") % "; ".join(local))
    yield _cautions(scores)
    if curves := {name: each["roc"] for name, each in scores if each["roc"]}:
        yield roc_plot(curves)
    if result["calibration"]:
        yield calibration_plot(result["calibration"], words.cases)
    yield measures_table(scores, words)
    hidden = quoted((result["target"], *result["withheld"]))
    yield Paragraph(_("Not used as evidence: %s.") % hidden)
    if "compared" in result:
        yield _paired(result, words)
    if len(result["confusion"]["states"]) > 2 and result["n"]:
        yield from _confusion(result["confusion"], words)
    yield from _base_rates(result, words)


def _cautions(scores: list[tuple[str, Metrics]]) -> Bullets:
    """Cautions about the results, each naming its scores unless it applies to them all."""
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


def _patients(result: Metrics, words: Vocabulary) -> Iterator[Block]:
    text = _("“%(target)s” is “%(state)s” for %(present)d of the %(n)d %(cases)s tested.")
    text %= {**result, "cases": words.cases}
    left_out = {
        "no_outcome": _("Left out because it was not recorded: %d."),
        "impossible": _("Left out because the network holds their findings impossible: %d."),
    }
    said = [left_out[cause] % count for cause, count in result["left_out"].items() if count]
    yield Paragraph(" ".join([text, *said]))


def _paired(result: Metrics, words: Vocabulary) -> Table:
    pairs = [(_("Network's probability"), result["compared"]["paired"])]
    if "decision" in result:
        pairs.append((_("Decision score"), result["decision"]["paired"]))
    return Table(
        _("Against %(score)s on the same %(cases)s, by DeLong's test.")
        % {"score": result["compared"]["score"], "cases": words.cases},
        [_("Score"), words.cases_title, _("ROC area"), _("Higher by"), "p"],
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


def _confusion(confusion: Metrics, words: Vocabulary) -> Iterator[Block]:
    nouns = {"cases": words.cases, "state": _("diagnosis") if words.is_clinical else _("state")}
    yield Heading(_("Every %(state)s") % nouns, 2)
    yield Paragraph(
        _(
            "The likeliest %(state)s is the recorded one for %(ours)s of %(cases)s. Always naming "
            "the commonest would be right for %(commonest)s. Macro F1 is %(f1)s."
        )
        % {
            **nouns,
            "ours": with_interval(confusion, "accuracy", percent),
            "commonest": percent(confusion["accuracy_if_commonest"]),
            "f1": shown(confusion["macro_f1"]),
        }
    )
    rows = zip(confusion["states"], confusion["matrix"], confusion["by_state"], strict=True)
    yield Table(
        _("%(cases)s by recorded %(state)s (rows) and the network's likeliest (columns).")
        % (nouns | {"cases": words.cases_title}),
        [_("Recorded"), *confusion["states"], _("Named rightly"), _("ROC area")],
        [
            [state, *row, with_interval(own, "sensitivity", percent), with_interval(own, "auc")]
            for state, row, own in rows
        ],
    )


def _base_rates(result: Metrics, words: Vocabulary) -> Iterator[Block]:
    yield Heading(_("What a result means elsewhere"), 2)
    if not (rows := result["base_rates"]):
        yield Paragraph(_("There are too few %s to give predictive values.") % words.cases)
        return
    yield Paragraph(
        _("For the network's probability, positive from %s up.") % shown(result["cutoff"])
    )
    names = [_("This sample"), *result["settings"]]
    settings = {name: row["prevalence"] for name, row in zip(names, rows, strict=True)}
    yield from base_rate_blocks(result["sensitivity"], result["specificity"], settings, rows)
