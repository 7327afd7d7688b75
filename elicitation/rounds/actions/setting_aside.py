"""A change that would set answers aside says how many, and is made only once that is agreed.

Each app's `Plugin.in_use` says what of its own applies to the study as it is now defined.
The change is tried, and rolled back if less applies after it than before.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import ngettext
from rest_framework import serializers

from elicitation.errors import NotAgreedError
from elicitation.models import Item, Study
from elicitation.models.round import FINISHED, State
from elicitation.people.permissions import TeamRequest, View
from elicitation.registry import plugins
from elicitation.rounds.queries.responses import latest_counted
from elicitation.rounds.stage import stage_of


@dataclass(frozen=True)
class InUse:
    keys: Callable[[Study], set[Any]]
    warnings: Callable[[Study, set[Any]], Iterator[str]]  # About the keys that would lapse.


class SetAsideSerializer(serializers.Serializer):
    set_aside = serializers.BooleanField(
        default=False, write_only=True, help_text="Agrees to set aside the answers that it spoils."
    )


class RewordingSerializer(SetAsideSerializer):
    reworded = serializers.BooleanField(
        default=False,
        write_only=True,
        help_text="The new states, or the new vignette, are the old in other words.",
    )


def answers_in_use(stage: str, keys: Callable[[Study], set[str]]) -> InUse:
    """`keys` gives those of the stage's items that still ask what the study would ask."""
    return InUse(keys, partial(_answers, stage))


def items_of(study: Study, stage: str) -> QuerySet[Item]:
    return Item.objects.filter(round__study=study, round__stage=stage)


@contextmanager
def keeping_answers(
    study: Study,
    *,
    unless: bool,
    renames: Sequence[tuple[str, str]] = (),
    data: Mapping[str, str] | None = None,
) -> Iterator[None]:
    """Undoes a change that sets anything aside, and raises `NotAgreedError` with these details.

    A view adds `@asks_first`, and the API turns the error into a refusal.
    """
    in_use = [each for plugin in plugins() for each in plugin.in_use]
    with study.locked():
        before = [] if unless else [(each, each.keys(study)) for each in in_use]
        yield
        if warnings := [
            warning
            for each, keys in before
            if keys and (lapsed := keys - each.keys(study))
            for warning in each.warnings(study, lapsed)
        ]:
            raise NotAgreedError(*warnings, renames=renames, data=data)


def asks_first(view: View) -> View:
    """For a team's view that uses `keeping_answers`: the question, on a page of its own."""

    @wraps(view)
    def asking(request: TeamRequest, study: Study, **ids: Any) -> HttpResponseBase:
        try:
            return view(request, study, **ids)
        except NotAgreedError as error:
            sent = dict(request.POST.lists()) | {k: [v] for k, v in error.data.items()}
            sent.pop("csrfmiddlewaretoken", None)
            context = {"warnings": error.args, "sent": sent.items(), "renames": error.renames}
            return render(request, "elicitation/set_aside.html", context, status=409)

    return asking


def _answers(stage: str, study: Study, keys: Collection[str]) -> Iterator[str]:
    """For a round under way it counts questions, as a count of answers could identify someone."""
    rounds = study.rounds.filter(stage=stage).defer("context")
    if count := len(latest_counted(rounds.filter(state__in=FINISHED), {key: key for key in keys})):
        yield ngettext(
            "%(stage)s: this sets aside %(count)s answer.",
            "%(stage)s: this sets aside %(count)s answers.",
            count,
        ) % {"stage": stage_of(rounds[0]).title, "count": count}
    for round_ in rounds.filter(state__in=(State.OPEN, State.CLOSED)):
        if count := sum(key in keys for key in round_.items.values_list("key", flat=True)):
            yield ngettext(
                "%(stage)s: this sets aside answers to %(count)s question in round %(number)s.",
                "%(stage)s: this sets aside answers to %(count)s questions in round %(number)s.",
                count,
            ) % {"stage": stage_of(round_).title, "count": count, "number": round_.number}
