from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from elicitation.models import Study
from elicitation.registry import Status, StudyPart


class ReportPart(StudyPart):
    key = "report"
    title = gettext_lazy("Protocol and report")
    order = 900
    optional = True

    def status(self, study: Study) -> Status:
        return Status(
            _("A protocol for the ethics committee, and a report of the study so far."),
            pages=((_("Documents to download"), reverse("report", args=[study.pk])),),
        )
