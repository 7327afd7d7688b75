"""What building the network adds to the site, with the pieces of stage 3 that need its planner."""

from functools import partial

from bnbuild import api, navigation, sources_api
from bnbuild.actions.versions import request_build
from bnbuild.exchange import report
from bnbuild.exchange.dictionary import model_dictionary
from bnbuild.exchange.transfer import NetworkTransfer
from bnbuild.queries import planner
from bnbuild.queries.amendments import IN_USE
from bnbuild.queries.status import NetworkPart
from bnbuild.workshop import ProbabilitiesWithNetwork
from elicitation.exchange.example.simulation import Chapter, Simulation
from elicitation.registry import Plugin
from probabilities.handover import (
    ProbabilitiesPaper,
    ProbabilitiesStage,
    complete_example,
    respond_in_example,
)


def build_example(simulation: Simulation) -> None:
    simulation.wait_for(request_build(study=simulation.study, by=simulation.by))


plugin = Plugin(
    papers={ProbabilitiesStage.key: partial(ProbabilitiesPaper, planner=planner)},
    parts=[ProbabilitiesWithNetwork(planner), NetworkPart()],
    tabs=navigation.TABS,
    drawing=navigation.current_drawing,
    api=[*api.urlpatterns, *sources_api.urlpatterns],
    transfer=NetworkTransfer(),
    in_use=IN_USE,
    edits=report.edits,
    sections={15: report.estimation, 80: report.network, 89: model_dictionary},
    flow=report.flow,
    robustness=report.robustness,
    prepare_report=report.leave_each_out,
    chapters={
        ProbabilitiesStage.key: Chapter(
            partial(complete_example, planner=planner), partial(respond_in_example, planner=planner)
        ),
        NetworkPart.key: Chapter(build_example),
    },
)
