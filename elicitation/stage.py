"""What every study has, whichever stages it uses."""

from django.db.models import Count
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from elicitation.exchange.report import assemble, edits, groups, sections
from elicitation.exchange.report.assemble import ReportPart
from elicitation.models import Panellist, Study
from elicitation.people.mail.outbox import unsent
from elicitation.registry import Plugin, Status, Step, StudyPart
from elicitation.rounds.navigation import OVERVIEW, SETTINGS, Tab


class PanelPart(StudyPart):
    key = "panel"
    title = gettext_lazy("Panel")
    order = 0

    def status(self, study: Study) -> Status:
        if study.sealed_at:
            return Status(gettext("Sealed: the study holds no names."), done=True)
        url = reverse("panel", args=[study.pk])
        people = study.panellists.filter(standing=Panellist.Standing.ACTIVE)
        applied = study.panellists.filter(standing=Panellist.Standing.APPLIED).count()
        if not (applied or people.filter(role=Panellist.Role.PANELLIST).exists()):
            text = gettext("Invite the %(experts)s. A panel of 7 to 15 works best.") % study.nouns
            step = Step(text, gettext("Invite the panel"), url, edits=True)
            summary = gettext("Nobody is on the panel yet.")
            return Status(summary, step if study.is_active else None, can_wait=True)
        counts = people.aggregate(invited=Count("pk"), joined=Count("joined_at"))
        summary = gettext("%(invited)s invited, %(joined)s joined.") % counts
        if applied:
            summary += " " + gettext("Asking to join: %(count)s.") % {"count": applied}
        if stuck := unsent(study).exclude(problem="").count():
            summary += " " + gettext("Emails that could not be sent: %(count)s.") % {"count": stuck}
        return Status(summary, done=True)


plugin = Plugin(
    parts=[PanelPart(), ReportPart()],
    tabs=[
        Tab(OVERVIEW, 0, "Overview", "study", manual="tutorial"),
        Tab("panel", 10, "People", "panel", manual="panel#invite-the-panel"),
        Tab(
            "panel",
            20,
            "Information and consent",
            "consent_wording",
            also=("consent_register",),
            manual="panel#word-the-consent",
        ),
        Tab("panel", 30, "Groups", "groups", manual="panel#compare-groups"),
        Tab("panel", 40, "Email and reminders", "mail", manual="panel#chase-answers"),
        Tab("report", 10, "Documents", "report", manual="publishing#write-the-report"),
        Tab(SETTINGS, 10, "Study and method", "change_study", manual="panel#set-up-the-study"),
        Tab(SETTINGS, 20, "Team", "team", manual="panel#set-up-the-team"),
        Tab(
            SETTINGS,
            30,
            "Export or copy",
            "export_study",
            manual="publishing#export-or-copy-the-study",
        ),
        Tab(SETTINGS, 40, "Retention and sealing", "privacy", manual="ethics#sealing"),
        Tab(
            SETTINGS,
            50,
            "History",
            "history",
            also=("download_history",),
            manual="ethics#the-history",
        ),
        Tab(
            SETTINGS,
            60,
            "Archive or delete",
            "remove_study",
            manual="panel#archive-or-delete-a-study",
        ),
    ],
    sections={
        0: assemble.out_of_date,
        10: sections.methods,
        20: sections.panel,
        25: sections.response_rates,
        30: assemble.flow,
        60: sections.workshops,
        85: edits.edits,
        140: groups.groups,
        150: sections.time_spent,
        200: assemble.robustness,
    },
)
