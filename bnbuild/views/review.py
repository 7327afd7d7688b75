"""The page that says which tables deserve a second look."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from bnbuild.maths.fitting.report import LARGE_MISS, Fit
from bnbuild.models import NetworkVersion
from bnbuild.stored import fits_from_json
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view


@dataclass(frozen=True)
class Entry:
    fit: Fit
    place: int
    variable_id: int
    amendments: list[dict[str, str]]
    shows_disagreement: bool  # Among very few answers, it would give each of them away.

    @property
    def misses(self) -> bool:
        return self.fit.worst_miss >= LARGE_MISS

    @property
    def needs_attention(self) -> bool:
        return bool(self.fit.concerns)

    @property
    def urgency(self) -> tuple[float, ...]:
        fit = self.fit
        return (bool(fit.surprises), bool(fit.camps), self.misses, bool(fit.flags), fit.worst_miss)


def entries_of(version: NetworkVersion) -> list[Entry]:
    """The most urgent first."""
    built = version.elicited
    smallest = max((round_.smallest_group for round_ in built.rounds), default=0)
    places = {name: place for place, name in enumerate(version.network.names)}
    entries = (
        Entry(
            fit,
            places[fit.variable],
            int(built.variable_keys[fit.variable].partition(".")[0]),
            [each for each in built.amendments if each["variable"] == fit.variable],
            fit.disagreement is not None and fit.answers >= smallest,
        )
        for fit in fits_from_json(built.fits)
    )
    return sorted(entries, key=lambda entry: entry.urgency, reverse=True)


@team_view(Can.VIEW)
def review(request: TeamRequest, study: Study, number: int) -> HttpResponse:
    version = get_object_or_404(study.networks, number=number)
    entries = entries_of(version)
    context = {
        "version": version,
        "urgent": [entry for entry in entries if entry.needs_attention],
        "others": [entry for entry in entries if not entry.needs_attention],
    }
    return render(request, "bnbuild/review.html", context)
