"""The network's status."""

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bnbuild.models import current_network
from bnbuild.queries import planner
from bnbuild.queries.inputs import inputs_of, why_version_stale
from elicitation.errors import InputError
from elicitation.models import Job, Study
from elicitation.registry import Status, Step, StudyPart
from probabilities.handover import answers_for
from structure.handover import why_structure_stale


class NetworkPart(StudyPart):
    key = "bnbuild"
    title = gettext_lazy("Network")
    order = 40
    purpose = "Each build fits the tables to the panel's answers, and stores a new version."
    manual = "network"

    def status(self, study: Study) -> Status:
        version = current_network(study)
        if version is None:
            if problem := why_not_buildable(study):
                return Status(problem)
            text = _("Fit each variable's table to the panel's answers.")
            return Status(_("There is no network yet."), _build_step(study, text))
        summary = _("Version %(number)s is the current network.") % {"number": version.number}
        if version.elicited.origin != version.Origin.BUILT:
            roles = reverse("bnbuild:roles", args=[study.pk, version.number])
            was_built = study.networks.filter(origin=version.Origin.BUILT).exists()
            if was_built or why_not_buildable(study):
                if version.network.has_roles or study.variables.exists():
                    return Status(summary, done=True, stands_alone=True)
                text = _("The network's roles and normal states are only suggestions so far.")
                step = Step(text, _("Confirm the roles"), roles)
                return Status(summary, step, stands_alone=True)
            text = _("The panel's answers can now make a network of their own.")
            return Status(summary, _build_step(study, text))
        if not (why := why_version_stale(version)):
            return Status(summary, done=True)
        if why_not_buildable(study):  # An earlier stage has the step that mends this.
            return Status(f"{summary} {why}", stale=True)
        if version != version.elicited and not study.table_sources.exists():
            why += (
                " "
                + _("A new build starts from the panel's answers, without the %(cases)s.")
                % study.nouns
            )
        return Status(summary, _build_step(study, why), stale=True)

    def why_stale(self, study: Study) -> str:
        version = current_network(study)
        return why_version_stale(version) if version else ""


def why_not_buildable(study: Study) -> str:
    """Why a build would fail, or be out of date at once."""
    try:
        chosen = inputs_of(study).chosen
    except InputError as error:
        return str(error)
    if why := why_structure_stale(study):
        return why
    if planner.missing(study, chosen, answers_for(study, chosen)):
        return _("The network can be built once every question that it needs has a figure.")
    return ""


def _build_step(study: Study, text: str) -> Step:
    job = study.jobs.filter(kind="build_study_network").order_by("pk").last()
    if job and job.is_pending:
        return Step(_("The network is being built."), _("See progress"), job.get_absolute_url())
    if job and job.state == Job.State.FAILED:
        text = _("The last build stopped. %(cause)s") % {"cause": " ".join(job.problems[:1])}
    return Step(text, _("Build the network"), reverse("bnbuild:build", args=[study.pk]), post=True)
