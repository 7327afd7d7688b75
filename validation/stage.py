"""What stage 4 and testing against patients add to the site."""

from elicitation.exchange.example.simulation import Chapter
from elicitation.registry import Plugin
from validation import api
from validation.accuracy.actions import measure
from validation.accuracy.exchange import accuracy
from validation.api.scenarios import round_results
from validation.evidence import exchange as evidence
from validation.exchange import example
from validation.exchange.chest_pain import load_chest_pain
from validation.exchange.retention import delete_patients
from validation.exchange.transfer import ValidationTransfer
from validation.patients.actions.spool import clear_abandoned
from validation.patients.queries import PatientsPart
from validation.queries import IN_USE
from validation.scenarios.exchange import report
from validation.scenarios.exchange.paper import ValidationPaper
from validation.scenarios.stage import ValidationStage

plugin = Plugin(
    parts=[ValidationStage(), PatientsPart()],
    api=api.urlpatterns,
    results={ValidationStage.key: round_results},
    papers={ValidationStage.key: ValidationPaper},
    transfer=ValidationTransfer(),
    in_use=IN_USE,
    analyses=[measure, evidence.links, evidence.strength, evidence.update],
    on_tick=[clear_abandoned],
    on_retention_date=[delete_patients],
    sections={100: report.validation, 102: accuracy, 108: evidence.report},
    rules={ValidationStage.key: report.rules},
    samples=report.samples,
    chapters={ValidationStage.key: Chapter(example.complete, example.respond)},
    further_examples=[load_chest_pain],
)
