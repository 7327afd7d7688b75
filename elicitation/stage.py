"""What every study has, whichever stages it uses."""

from elicitation.exchange.report import assemble, methods, panel, workshops
from elicitation.exchange.report.status import ReportPart
from elicitation.people.panel.status import PanelPart
from elicitation.registry import Plugin

plugin = Plugin(
    parts=[PanelPart(), ReportPart()],
    sections={
        0: assemble.out_of_date,
        10: methods.methods,
        20: panel.panel,
        25: panel.response_rates,
        30: assemble.flow,
        60: workshops.workshops,
        150: panel.time_spent,
        200: assemble.robustness,
    },
)
