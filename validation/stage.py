"""What stage 4 and testing against patients add to the site."""

from elicitation.example.simulation import Chapter
from elicitation.registry import Plugin
from validation import api, example, report
from validation.api.scenarios import round_results
from validation.chest_pain.load import load_chest_pain
from validation.in_use import IN_USE
from validation.paper import ValidationPaper
from validation.patients.accuracy.report import accuracy
from validation.patients.accuracy.work import measure
from validation.patients.evidence import kinds as evidence
from validation.patients.part import PatientsPart
from validation.patients.spool import clear_abandoned
from validation.retention import delete_patients
from validation.scenarios.stage import ValidationStage
from validation.transfer import ValidationTransfer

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
