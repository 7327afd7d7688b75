"""What stage 4 and testing against patients add to the site."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from elicitation.exchange.example.simulation import Chapter
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study
from elicitation.registry import Plugin, Status, StudyPart
from validation import api
from validation.accuracy.actions import measure
from validation.accuracy.exchange import accuracy
from validation.evidence import exchange as evidence
from validation.exchange import example
from validation.exchange.transfer import ValidationTransfer
from validation.expectations import api as expectations_api
from validation.expectations import exchange as expectations
from validation.letters.actions import delete_batch
from validation.navigation import TABS
from validation.patients.actions import delete_dataset
from validation.patients.spool import clear_abandoned
from validation.publishing import api as publishing_api
from validation.publishing import exchange as publishing
from validation.publishing.part import PublishingPart
from validation.queries import IN_USE, why_analyses_stale
from validation.saved_cases import api as saved_cases_api
from validation.scenarios.exchange import report
from validation.scenarios.exchange.paper import ValidationPaper
from validation.scenarios.queries.measures import measures
from validation.scenarios.stage import ValidationStage
from validation.sensitivity import api as sensitivity_api
from validation.sensitivity import exchange as sensitivity
from validation.triage.actions import delete_run


def delete_patients(study: Study) -> None:
    """Everything worked out from patients' rows or letters, except networks that they updated."""
    for dataset in study.datasets.all():
        delete_dataset(dataset=dataset, by=None)
    for run in study.baseline_runs.all():
        delete_run(run=run, by=None)
    for batch in study.letter_batches.all():
        delete_batch(batch=batch, by=None)


class PatientsPart(StudyPart):
    key = "patients"
    title = gettext_lazy("Patients")
    order = 60
    optional = True

    def title_in(self, study: Study) -> str:
        return Vocabulary.of(study).cases_title

    def status(self, study: Study) -> Status:
        if count := study.datasets.count():
            summary = ngettext("%(n)s dataset.", "%(n)s datasets.", count) % {"n": count}
            why = self.why_stale(study)
            summary = f"{summary} {why}".strip()
            return Status(summary, done=not why, stale=bool(why), stands_alone=True)
        text = _("If you have data on %(cases)s, test the network against it.") % study.nouns
        return Status(text)

    def why_stale(self, study: Study) -> str:
        return why_analyses_stale(study)


plugin = Plugin(
    parts=[ValidationStage(), PatientsPart(), PublishingPart()],
    tabs=TABS,
    api=[
        *api.urlpatterns,
        *expectations_api.urlpatterns,
        *sensitivity_api.urlpatterns,
        *publishing_api.urlpatterns,
        *saved_cases_api.urlpatterns,
    ],
    results={ValidationStage.key: api.round_results},
    measures={ValidationStage.key: measures},
    papers={ValidationStage.key: ValidationPaper},
    transfer=ValidationTransfer(),
    in_use=IN_USE,
    analyses=[measure, evidence.links, evidence.strength, evidence.update],
    datasets=lambda study: study.datasets.defer("packed"),
    on_tick=[clear_abandoned],
    on_retention_date=[delete_patients],
    sections={
        95: sensitivity.report,
        100: report.validation,
        101: expectations.report,
        102: accuracy,
        108: evidence.report,
        109: publishing.report,
    },
    rules={ValidationStage.key: report.rules},
    rules_used=report.rules_used,
    samples=report.samples,
    chapters={ValidationStage.key: Chapter(example.complete, example.respond)},
    further_examples=[example.load_chest_pain],
)
