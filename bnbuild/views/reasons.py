"""One page for all that lies behind a variable's table, one of its rows, and its links."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from bnbuild.queries import reasons as queries
from bnbuild.queries.answers import asked_about
from bnbuild.queries.sources import source_in_words
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view
from structure.handover import reasons_for_links
from structure.maths.graph import Link


@team_view(Can.VIEW)
def reasons(request: TeamRequest, study: Study, number: int, place: int) -> HttpResponse:
    version = get_object_or_404(study.networks, number=number)
    network = version.network
    if place >= len(network.nodes):
        raise Http404
    node, variables = network.nodes[place], queries.variables_of(version)
    rows = {str(n): given for n, (given, _shares) in enumerate(network.rows(node.name), 1)}
    wanted = request.GET.get("row", "" if node.parents else "1")
    if wanted and wanted not in rows:
        raise Http404
    given = rows.get(wanted)
    links = reasons_for_links(study, variables, [Link(p, node.name) for p in node.parents])
    context = {
        "version": version,
        "place": place,
        "node": node,
        "variable": variables.get(node.name),
        "source": source_in_words(version, node.name),
        "asked": queries.asked_in_rounds(version, node.name, given),
        "published": queries.figures_about(version, node.name),
        "links": [
            (" → ".join(link), network.names.index(link.cause), variables.get(link.cause), each)
            for link, each in links.items()
        ],
    }
    if given is not None:
        plots = asked_about(version.elicited, node.name)
        context |= {
            "given": given,
            "unusual": [
                f"{cause}: {state}"
                for cause, state in given.items()
                if state != network[cause].states[network[cause].normal]
            ],
            "figures": queries.row_figures(version, node.name, int(wanted) - 1),
            "said": next((plot for plot in plots if plot.given == given), None),
        }
    return render(request, "bnbuild/reasons.html", context)
