"""What matters most to one result, as the page, the API and the report give it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from django.urls import reverse

from bnbuild.handover import NetworkVersion, asked_rows
from bnbuild.maths.inference import query
from bnbuild.maths.network import Network
from bnbuild.wording import state_words
from elicitation.documents.blocks import Table
from elicitation.documents.tornado import Bar, Tornado
from elicitation.errors import InputError
from probabilities.maths.answers import Question
from structure.maths.graph import Structure
from validation.decisions.actions import rule_for
from validation.explorer.queries.probabilities import KEPT, CompiledNetwork, compile_network
from validation.maths.sensitivity import FindingSwing, RowSwing, Sensitivity
from validation.maths.targets import is_categorised, target_of, targets_of
from validation.wording import percent
from variables.maths.definitions import Category

MOST_BARS = 10
NOT_KNOWN = "not known"
Result = tuple[str, str]  # A variable and its state.


@dataclass(frozen=True)
class Section:
    """A chart, and a table with a row for each of its bars."""

    title: str
    chart: Tornado
    table: Table
    count: int  # How many move the result, of which the bars are the first.

    @property
    def linked_rows(self) -> list[tuple[Bar, list[object]]]:
        pairs = zip(self.chart.bars, self.table.rows, strict=True)
        return [(bar, list(row[1:])) for bar, row in pairs]


@dataclass(frozen=True)
class WhatMatters:
    version: NetworkVersion
    network: Network
    result: Result
    probability: float
    answers: list[RowSwing]
    findings: list[FindingSwing]

    @property
    def name(self) -> str:
        variable, state = self.result
        return f"{variable}: {state_words(self.network[variable], state)}"

    @property
    def chance(self) -> str:
        return percent(self.probability)

    @property
    def has_stated_range(self) -> bool:
        return not all(each.has_interval for each in self.answers[:MOST_BARS])

    def url(self, variable: str, row: int | None = None) -> str:
        """Of the page that has the votes, reasons and sources."""
        place = self.network.names.index(variable)
        url = reverse("bnbuild:reasons", args=[self.version.study_id, self.version.number, place])
        return url if row is None else f"{url}?row={row + 1}"

    def sections(self, *, linked: bool) -> list[Section]:
        answers = [self._answer(each, linked) for each in self.answers[:MOST_BARS]]
        findings = [self._finding(each, linked) for each in self.findings[:MOST_BARS]]
        return [
            self._section("Answers", ("Answer", "Its range", "Result"), answers, len(self.answers)),
            self._section(
                "Findings", ("Finding", "Lowest", "Highest"), findings, len(self.findings)
            ),
        ]

    def _section(
        self, title: str, header: tuple[str, ...], lines: list[tuple[Bar, str, str]], count: int
    ) -> Section:
        caption = f"The {title.lower()} that most move “{self.name}” from {self.chance}."
        axis = f"Result (%). The line is at {self.chance}."
        chart = Tornado(caption, axis, 100 * self.probability, [bar for bar, *_ in lines])
        table = Table(caption, header, [(bar.label, *cells) for bar, *cells in lines])
        return Section(title, chart, table, count)

    def _answer(self, swing: RowSwing, linked: bool) -> tuple[Bar, str, str]:
        name, given = swing.question.variable, swing.question.given
        unusual = [(p, s) for p, s in given if s != self.network[p].states[self.network[p].normal]]
        label = f"{name}: {state_words(self.network[name], swing.state)}"
        if len(given) > 1 and not unusual:
            label += ", with every cause normal"
        elif given:
            label += ", given " + " and ".join(f"{p}: {s}" for p, s in unusual or given)
        low, high = sorted((swing.low, swing.high), key=lambda end: end.result)
        texts = (f"{percent(end.result)} if {percent(end.value)}" for end in (low, high))
        url = self.url(name, swing.row) if linked else ""
        bar = Bar(label, 100 * low.result, 100 * high.result, next(texts), next(texts), url)
        values, results = (
            f"{percent(a)} to {percent(b)}" for a, b in zip(swing.low, swing.high, strict=True)
        )
        return bar, values + " (stated)" * (not swing.has_interval), results

    def _finding(self, swing: FindingSwing, linked: bool) -> tuple[Bar, str, str]:
        results = swing.results
        ends = [pick(results, key=results.__getitem__) for pick in (min, max)]
        low, high = (f"{percent(results[end])} if {end or NOT_KNOWN}" for end in ends)
        label = swing.variable
        if swing.observed:
            label += f" (entered: {swing.observed}; {percent(results[None])} without it)"
        url = self.url(swing.variable) if linked else ""
        return Bar(label, 100 * results[ends[0]], 100 * results[ends[1]], low, high, url), low, high


def results_of(network: Network) -> list[Result]:
    """Those offered on the page. Without roles, any variable can be the result."""
    targets = {target.name: target for target in targets_of(network)}
    if not (targets and is_categorised(network)):
        targets |= {node.name: target_of(node) for node in network.nodes}
    return [(name, state) for name, target in targets.items() for state in target.states]


def what_matters(
    version: NetworkVersion, findings: Mapping[str, str], result: Result | None = None
) -> WhatMatters:
    """At the study's local prevalences. By default, the result is the likeliest target."""
    prepared = compile_network(version, rule_for(version))
    variable, state = result = result or _likeliest(prepared, findings)
    if variable in findings:
        raise InputError(
            f"“{variable}” is one of the findings. Remove it, or choose another result."
        )
    sensitivity = Sensitivity(prepared.engine, findings, variable, state)
    uncertain, structure, asked = _asked(version, version.created_at)
    draws = {name: drawn for name, drawn in prepared.draws.items() if name in uncertain}
    answers = sensitivity.rows(draws, structure, asked)
    return WhatMatters(
        version, prepared.network, result, sensitivity.result, answers, sensitivity.findings()
    )


@lru_cache(maxsize=KEPT)
def _asked(
    version: NetworkVersion, _made: datetime
) -> tuple[set[str], Structure | None, list[Question]]:
    """The tables that have an uncertainty, and then `asked_rows`."""
    return {name for name, own in version.uncertainty.items() if own}, *asked_rows(version)


def _likeliest(prepared: CompiledNetwork, findings: Mapping[str, str]) -> Result:
    network = prepared.network
    offered = [result for result in results_of(network) if result[0] not in findings]
    if not offered:
        raise InputError("Every target is one of the findings. Remove one to see what moves it.")
    names = [t.name for t in targets_of(network) if t.category == Category.JUDGEMENT]
    present = [(n, s) for n, s in offered if n in names and s in target_of(network[n]).present]
    offered = present or offered[:1]
    chances = query(prepared.engine, findings, dict(offered))
    return max(offered, key=lambda result: chances[result[0]][result[1]])
