from typing import Any

from django import template
from django.utils.translation import gettext as _

from bnbuild.models import NetworkVersion, current_network
from bnbuild.queries.inputs import why_version_stale
from bnbuild.queries.status import NetworkPart

register = template.Library()


@register.inclusion_tag("elicitation/stale.html", takes_context=True)
def stale_network_notice(context: template.Context, version: NetworkVersion) -> dict[str, Any]:
    """For any page that shows a version, or something found with it."""
    if not (reason := why_version_stale(version)):
        return {}
    notice, current = (
        {"reason": reason, "request": context["request"]},
        current_network(version.study),
    )
    if current and current != version:
        return notice | {"url": current.get_absolute_url(), "link": _("See the current network")}
    if step := NetworkPart().status(version.study).step:
        return notice | {"reason": step.text, "step": step}
    return notice | {"url": version.study.get_absolute_url(), "link": _("See what to do next")}
