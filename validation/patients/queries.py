"""The patients' section of the study page."""

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from elicitation.models import Study
from elicitation.registry import Status, StudyPart
from validation.queries import why_analyses_stale


class PatientsPart(StudyPart):
    key = "patients"
    title = gettext_lazy("Patients")
    order = 60
    optional = True

    def status(self, study: Study) -> Status:
        pages = (
            (_("Datasets of patients"), reverse("validation:datasets", args=[study.pk])),
            (_("Referral letters"), reverse("validation:letters", args=[study.pk])),
            (_("Triage baselines"), reverse("validation:baselines", args=[study.pk])),
        )
        if count := study.datasets.count():
            summary = ngettext("%(n)s dataset.", "%(n)s datasets.", count) % {"n": count}
            why = self.why_stale(study)
            summary = f"{summary} {why}".strip()
            return Status(summary, done=not why, stale=bool(why), pages=pages, stands_alone=True)
        return Status(_("If you have patients' data, test the network against it."), pages=pages)

    def why_stale(self, study: Study) -> str:
        return why_analyses_stale(study)
