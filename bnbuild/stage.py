"""What building the network adds to the site, with the pieces of stage 3 that need its planner."""

from functools import partial

from bnbuild import api, example, report
from bnbuild.in_use import IN_USE
from bnbuild.part import NetworkPart
from bnbuild.planning import planner
from bnbuild.transfer import NetworkTransfer
from elicitation.example.simulation import Chapter
from elicitation.registry import Plugin
from probabilities import example as asking
from probabilities.paper import ProbabilitiesPaper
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
