"""Publishing, on the study's page."""

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from bnbuild.handover import current_network
from elicitation.models import Study
from elicitation.registry import Status, Step, StudyPart
from validation.publishing.stored import Contents


class PublishingPart(StudyPart):
    key = "publishing"
    title = gettext_lazy("Publish")
    order = 65
    optional = True

    def status(self, study: Study) -> Status:
        version, last = current_network(study), study.publications.last()
        if version is None:
            return Status(_("Once there is a network, publish it as a calculator."))
        if last is None:
            return Status(_("Publish a version as a calculator that needs no account."))
        count, card = last.open_links.count(), Contents.of(last).card
        summary = ngettext(
            "Version %(version)s is published, with %(count)s open link.",
            "Version %(version)s is published, with %(count)s open links.",
            count,
        ) % {"version": card.version, "count": count}
        why, step = "", None
        if last.version_id != version.pk:
            why = _("The study has a later version.")
        elif card.review_by and card.review_by < timezone.localdate():
            why = _("Its review date has passed.")
        if why:
            url = reverse("validation:publish", args=[study.pk])
            step = Step(why, _("Publish a version"), url, edits=True)
        return Status(summary, step, done=not (step and count), stands_alone=True)
