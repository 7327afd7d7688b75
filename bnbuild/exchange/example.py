"""Building the example's network."""

from bnbuild.actions.building import request_build
from elicitation.exchange.example.simulation import Simulation


def complete(simulation: Simulation) -> None:
    simulation.wait_for(request_build(study=simulation.study, by=simulation.by))
