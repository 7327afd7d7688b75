"""What building the network adds to the site, with the pieces of stage 3 that need its planner."""

from functools import partial

from bnbuild import api
from bnbuild.exchange import example, report
from bnbuild.exchange.transfer import NetworkTransfer
from bnbuild.queries import planner
from bnbuild.queries.amendments import IN_USE
from bnbuild.queries.status import NetworkPart
from elicitation.exchange.example.simulation import Chapter
from elicitation.registry import Plugin
from probabilities.exchange import example as asking
from probabilities.exchange.paper import ProbabilitiesPaper
from probabilities.stage import ProbabilitiesStage

plugin = Plugin(
    papers={ProbabilitiesStage.key: partial(ProbabilitiesPaper, planner=planner)},
    parts=[ProbabilitiesStage(planner), NetworkPart()],
    api=api.urlpatterns,
    transfer=NetworkTransfer(),
    in_use=IN_USE,
    sections={80: report.network},
    flow=report.flow,
    robustness=report.robustness,
    prepare_report=report.leave_each_out,
    chapters={
        ProbabilitiesStage.key: Chapter(
            partial(asking.complete, planner=planner), partial(asking.respond, planner=planner)
        ),
        NetworkPart.key: Chapter(example.complete),
    },
)
