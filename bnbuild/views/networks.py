"""Building a network, and a version's pages: its tables, downloads and the review of its fits."""

from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bnbuild.actions.versions import request_build
from bnbuild.exchange import downloads
from bnbuild.files.sections import bias_in_words
from bnbuild.maths.fitting.report import LARGE_MISS, Fit
from bnbuild.models import NetworkVersion
from bnbuild.queries.answers import asked_about, published_rows
from bnbuild.queries.groups import group_flags
from bnbuild.queries.sources import by_source, source_in_words
from bnbuild.queries.status import why_not_buildable
from bnbuild.stored import bias_from_json, fits_from_json
from bnbuild.wording import percent_text
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view

ROWS_A_PAGE = 64


@dataclass(frozen=True)
class FitReview:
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


def entries_of(version: NetworkVersion) -> list[FitReview]:
    """The most urgent first."""
    built = version.elicited
    smallest = max((round_.smallest_group for round_ in built.rounds), default=0)
    places = {name: place for place, name in enumerate(version.network.names)}
    entries = (
        FitReview(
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


@team_view(Can.RUN)
@require_POST
def build(request: TeamRequest, study: Study) -> HttpResponse:
    return redirect(request_build(study=study, by=request.user))


@team_view(Can.VIEW)
def network(request: TeamRequest, study: Study, number: int) -> HttpResponse:
    version = get_object_or_404(study.networks, number=number)
    versions = list(study.networks.defer("data", "fits").reverse())
    by_name = sorted(enumerate(version.network.nodes), key=lambda pair: pair[1].name.casefold())
    built = version.elicited
    fits = {fit.variable: fit for fit in fits_from_json(built.fits)}
    context = {
        "version": version,
        "versions": versions,
        "has_fits": bool(fits),
        "group_flags": group_flags(version),
        "bias": bias_in_words(bias_from_json(built.bias), built.is_corrected, Vocabulary.of(study)),
        "drawing": downloads.drawing(version),
        "variables": [(place, node, fits.get(node.name)) for place, node in by_name],
        "sources": by_source(version).items(),
        "flagged": sum(bool(fit.concerns) for fit in fits.values()),
        "files": [pair for pair in downloads.PURPOSES.items() if fits or pair[0] != "fits.csv"],
        "png_name": downloads.saved_name(version, "network.png"),
        "can_build": versions[0].origin != version.Origin.BUILT and not why_not_buildable(study),
    }
    return render(request, "bnbuild/network.html", context)


@team_view(Can.VIEW)
def table(request: TeamRequest, study: Study, number: int, place: int) -> HttpResponse:
    version = get_object_or_404(study.networks, number=number)
    if place >= len(version.network.nodes):
        raise Http404
    node = version.network.nodes[place]
    rows = Paginator(list(version.network.rows(node.name)), ROWS_A_PAGE)
    page = rows.get_page(request.GET.get("page"))
    normal = {p: version.network[p].states[version.network[p].normal] for p in node.parents}
    entry = next((entry for entry in entries_of(version) if entry.place == place), None)
    asked, published = asked_about(version.elicited, node.name), published_rows(version, node.name)
    answered = [said.given for said in asked]

    def source(given: dict[str, str]) -> str:
        if given in published:
            return _("Published")
        if given in answered:
            return _("Asked")
        return _("Not asked") if None in published else _("Inferred")

    context = {
        "version": version,
        "node": node,
        "table_source": source_in_words(version, node.name),
        "entry": entry,
        "has_sources": entry and version == version.elicited,  # Patients can move any row.
        "page": page,
        "asked": [
            (said, [f"{p}: {state}" for p, state in said.given.items() if state != normal[p]])
            for said in asked
        ],
        "rows": [
            (
                [(state, state == normal[parent]) for parent, state in given.items()],
                [percent_text(100 * probability) for probability in row],
                source(given),
            )
            for given, row in page
        ],
    }
    return render(request, "bnbuild/table.html", context)


@team_view(Can.VIEW)
def download(request: TeamRequest, study: Study, number: int, name: str) -> FileResponse:
    return downloads.download(study, number, name)
