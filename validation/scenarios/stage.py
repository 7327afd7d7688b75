"""Stage 4: clinicians judge scenarios, without seeing what the network says."""

import math
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bnbuild.handover import NetworkVersion, current_network, why_version_stale
from elicitation.errors import InputError
from elicitation.jobs import Progress
from elicitation.models import Item, Job, Panellist, Round, Study
from elicitation.models.round import State
from elicitation.registry import Status, Step
from elicitation.rounds.queries.responses import submitted
from elicitation.rounds.queries.sheet import AnswerSheet, Spread
from elicitation.rounds.stage import Plan, Stage
from probabilities.wording import frequency, in_hundred, number, state_name
from validation.decisions.actions import rule_for
from validation.maths.comparison import ValidatorSummary
from validation.maths.passing import thresholds_of
from validation.maths.targets import targets_of
from validation.queries import why_stale_on
from validation.scenarios.actions import network_to_validate
from validation.scenarios.queries.audience import is_for_validators_only, next_choices
from validation.scenarios.queries.findings import item_key, usable_findings, variable_key
from validation.scenarios.queries.snapshot import summarise
from validation.scenarios.wording import draft_summary, verdict_summary
from validation.stored import (
    AskedScenario,
    TargetPayload,
    ValidationContext,
    ValidationSnapshot,
)
from variables.maths.states import is_yes


class ValidationStage(Stage):
    """An item is one variable in one scenario. Its answer lists a percentage per state asked."""

    key = "validation"
    title = gettext_lazy("Validation")
    order = 50
    purpose = "Scenarios are judged without the network, and compared with its answers."
    task = gettext_lazy("Judge some scenarios")
    seconds_per_item = 8
    summary_queue = Job.Queue.HEAVY
    roles = (Panellist.Role.VALIDATOR, Panellist.Role.PANELLIST)  # A preview takes the first.

    def status_between_rounds(self, study: Study) -> Status:
        version = current_network(study)
        if version is None:
            return Status(
                _("Once there is a network, %(experts)s judge scenarios to test it.") % study.nouns
            )
        url = reverse("validation:scenarios", args=[study.pk])
        count = study.scenarios.count()

        def step(text: str) -> Step:
            if count:
                return self.new_round_step(study, text)
            text = _("Describe a few %(cases)s for %(experts)s to judge.") % study.nouns
            return Step(text, _("Write scenarios"), url, edits=True)

        last = self.finished_rounds(study).filter(snapshot__isnull=False).last()
        if last is None:
            summary = _("Scenarios written: %(count)s.") % {"count": count}
            if study.publications.exists():  # It must not stand before publishing the next version.
                return Status(summary)
            text = (
                _("Ask %(experts)s to judge the scenarios, without seeing the network's answers.")
                % study.nouns
            )
            return Status(summary, step(text))
        results = self.url("results", last)
        summary, passed = verdict_summary(last), ValidationSnapshot.of(last).overall.passed
        if why := self.why_round_stale(last):
            if why_version_stale(version):  # A round is of no use until the network is built again.
                return Status(f"{summary} {why}", stale=True)
            text = _("The network has changed since. Run a round on the new version.")
            return Status(summary, step(text), stale=True)
        if passed is None:
            return Status(summary, step(_("Invite more validators, and run a round.")))
        if passed:
            return Status(summary, done=True)
        text = _("See where the network and the validators differ, and send those questions back.")
        return Status(summary, Step(text, _("See the results"), results))

    def why_stale(self, study: Study) -> str:
        last = self.finished_rounds(study).filter(snapshot__isnull=False).last()
        return self.why_round_stale(last) if last else ""

    def why_round_stale(self, round_: Round) -> str:
        return why_stale_on(round_.study, ValidationContext.of(round_).network)

    def plan(self, study: Study) -> Plan:
        version = network_to_validate(study)
        scenarios, choices = _scenarios_to_ask(study, version), next_choices(study)
        targets = [t for t in targets_of(version.network) if t.name not in choices.left_out]
        if not targets:
            raise InputError(_("The network has no target or treatment to ask about."))
        questions = {row.states_key: row.question for row in study.variables.all()}
        items = [
            Item(
                key=item_key(scenario.key, version, target.name),
                label=f"{scenario.title}: {target.name}",
                payload=TargetPayload(
                    scenario=scenario.key,
                    question=questions.get(variable_key(version, target.name), ""),
                    **asdict(target),
                ).as_json(),
            )
            for scenario in scenarios
            for target in targets
            if target.name not in dict(scenario.findings)
        ]
        asked = {TargetPayload.of(item).scenario for item in items}
        if idle := [scenario.title for scenario in scenarios if scenario.key not in asked]:
            problem = _("The findings of “%s” leave nothing to ask about.")
            raise InputError(*(problem % title for title in idle))
        thresholds = thresholds_of(version.network, rule_for(version).flags)
        summary = draft_summary(len(scenarios), version.number, study.method, thresholds)
        if choices.validators_only:
            summary += " " + _("Only independent validators are asked.")
        if self._any_released(study, scenarios):
            summary += " " + _("The panel has been shown the network's answers to some of them.")
        context = ValidationContext(
            choices.validators_only,
            choices.left_out,
            version.number,
            scenarios,
            study.improvement,
            thresholds,
        )
        page = (
            _("Choose who is asked, and about what"),
            reverse("validation:prepare", args=[study.pk]),
        )
        return Plan(items, summary, context.as_json(), pages=(page,))

    def _invited(self, round_: Round) -> QuerySet[Panellist]:
        invited = super()._invited(round_)
        only = is_for_validators_only(round_)
        return invited.filter(role=Panellist.Role.VALIDATOR) if only else invited

    def is_released_to(self, round_: Round, panellist: Panellist) -> bool:
        """A validator may yet judge these scenarios, so sees no figure before giving theirs."""
        is_independent = panellist.role == Panellist.Role.VALIDATOR
        return super().is_released_to(round_, panellist) and (
            not is_independent or panellist.pseudonym_id in submitted(round_)
        )

    def summarise(self, round_: Round, progress: Progress) -> dict[str, Any]:
        return summarise(round_, progress).as_json()

    def clean(self, round_: Round, item: Item, value: Any) -> list[float]:
        count = len(TargetPayload.of(item).states)
        if not isinstance(value, list) or len(value) != count:
            raise InputError(_("give a list of numbers, %(count)s long.") % {"count": count})
        if not all(type(share) in (int, float) and 0 <= share <= 100 for share in value):
            raise InputError(_("give a number from 0 to 100."))
        total = round(math.fsum(value), 9)
        if count > 1 and not 99 <= total <= 101:
            text = _("these total %(total)s, and must total 100.")
            raise InputError(text % {"total": number(total, "g")})
        return value

    def describe(self, sheet: AnswerSheet, item: Item, value: Any) -> str:
        return "\n".join(
            ("" if is_yes(state) and len(value) == 1 else f"{state_name(state)}: ")
            + (frequency(share) if 0 < share < 1 else in_hundred(share))
            for state, share in zip(TargetPayload.of(item).states, value, strict=True)
        )

    def spreads(self, round_: Round) -> dict[str, Spread]:
        """The validators' figures alone: the network's would sway the answers that test it."""
        return {
            variable.key: Spread("\n".join(lines))
            for scenario in (ValidationSnapshot.of(round_).scenarios if round_.snapshot else ())
            for variable in scenario.variables
            if (
                lines := [
                    _validators_line(r.state, r.validators) for r in variable.rows if r.validators
                ]
            )
        }

    def _any_released(self, study: Study, scenarios: list[AskedScenario]) -> bool:
        released = study.rounds.filter(stage=self.key, state=State.RELEASED)
        seen = [
            old.findings for round_ in released for old in ValidationContext.of(round_).scenarios
        ]
        return any(scenario.findings in seen for scenario in scenarios)


def _validators_line(state: str, validators: ValidatorSummary) -> str:
    figures = {name: f"{getattr(validators, name):.2g}" for name in ("median", "p10", "p90")}
    line = _("%(state)s for %(median)s in 100 (most said %(p10)s to %(p90)s)")
    return line % (
        {name: number(float(text)) for name, text in figures.items()} | {"state": state_name(state)}
    )


def _scenarios_to_ask(study: Study, version: NetworkVersion) -> list[AskedScenario]:
    worded, problems = [], list[str]()
    for scenario in study.scenarios.all():
        try:
            findings = list(usable_findings(scenario, version).items())
        except InputError as error:
            problems += error.problems
        else:
            worded.append(AskedScenario(scenario.key, scenario.title, scenario.vignette, findings))
    if problems or not worded:
        raise InputError(*problems or [_("Write a scenario before you prepare a round.")])
    return worded
