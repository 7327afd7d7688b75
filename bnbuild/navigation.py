"""The network's tabs, those that it adds to stage 3, and its picture on the overview."""

from bnbuild.exchange.downloads import drawing
from bnbuild.models import NetworkVersion, current_network
from bnbuild.queries.status import NetworkPart
from elicitation.models import Study
from elicitation.rounds.navigation import PROGRESS, Place, Tab, after
from probabilities.handover import ProbabilitiesStage

SECTION, STAGE = NetworkPart.key, ProbabilitiesStage.key


def _were_built(study: Study) -> dict[int, bool]:
    """By each version's number, whether it goes back to the panel's answers."""
    built: dict[int, bool] = {}
    for number, origin, parent in study.networks.values_list("number", "origin", "parent__number"):
        is_update = origin == NetworkVersion.Origin.UPDATED
        built[number] = (
            built.get(parent, False) if is_update else origin == NetworkVersion.Origin.BUILT
        )
    return built


def version_shown(place: Place) -> int | None:
    """The number of the version being looked at, or else of the current one."""
    numbers, wanted = place.once(_were_built), place.match.kwargs.get("number")
    return (
        wanted if wanted in numbers and place.tab.section == SECTION else max(numbers, default=None)
    )


def has_versions(place: Place) -> bool:
    return len(place.once(_were_built)) > 1


def _is_built(place: Place) -> bool:
    return place.once(_were_built).get(version_shown(place) or 0, False)


def _can_rehearse(place: Place) -> bool:
    return after("structure")(place) or version_shown(place) is not None


def current_drawing(study: Study) -> str:
    version = current_network(study)
    return drawing(version) if version else ""


TABS = [
    Tab(STAGE, 10, "Sources", "bnbuild:sources", manual="probabilities#choose-each-tables-source"),
    Tab(
        STAGE,
        20,
        "Published figures",
        "bnbuild:published",
        when=after("structure"),
        manual="probabilities#correct-the-panels-bias",
    ),
    Tab(
        STAGE,
        50,
        "Rehearsal",
        "bnbuild:rehearsal",
        when=_can_rehearse,
        manual="probabilities#rehearse",
    ),
    Tab(SECTION, 10, "Drawing and tables", "bnbuild:network", version_shown),
    Tab(
        SECTION,
        30,
        "Fits",
        "bnbuild:review",
        version_shown,
        _is_built,
        also=("bnbuild:amendments", "bnbuild:correction"),
        manual="network#check-the-fits",
    ),
    Tab(
        SECTION,
        30,
        "Roles",
        "bnbuild:roles",
        version_shown,
        lambda place: not _is_built(place),
        manual="network#import-a-network",
    ),
    Tab(
        SECTION,
        60,
        "By group",
        "bnbuild:groups",
        version_shown,
        lambda place: place.study.groups and _is_built(place),
        manual="panel#compare-groups",
    ),
    Tab(SECTION, 80, "Build", PROGRESS, lambda place: SECTION, also=("bnbuild:build",)),
    Tab(SECTION, 90, "Import", "bnbuild:import_network", manual="network#import-a-network"),
    Tab(SECTION, 95, "Upload a table", "bnbuild:upload_table", manual="network#start-from-a-table"),
]
