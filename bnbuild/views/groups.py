"""A version by group: the differences, and each group's own network."""

from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.text import slugify

from bnbuild.exchange.downloads import saved_name
from bnbuild.files.formats import WRITERS
from bnbuild.queries.groups import group_blocks, stored_groups
from elicitation.downloads import attachment
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view


@team_view(Can.VIEW)
def groups(request: TeamRequest, study: Study, number: int) -> HttpResponseBase:
    version = get_object_or_404(study.networks, number=number)
    stored = stored_groups(version)
    networks = {each.group: each for each in stored.networks} if stored else {}
    if name := request.GET.get("file"):
        if name not in WRITERS or (found := networks.get(request.GET.get("group", ""))) is None:
            raise Http404
        saved = saved_name(version, f"{slugify(found.group) or 'group'}-{name}")
        return attachment(saved, WRITERS[name](found.loaded().network))
    context = {
        "version": version,
        "blocks": stored and list(group_blocks(version, stored)),
        "groups": list(networks),
        "files": list(WRITERS),
    }
    return render(request, "bnbuild/groups.html", context)
