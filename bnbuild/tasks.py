from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bnbuild.actions.groups import compare_version_by_group
from bnbuild.actions.rehearsing import run_rehearsal
from bnbuild.actions.versions import build_version
from bnbuild.queries import planner
from elicitation.jobs import Progress, job
from elicitation.models import Job, Round, Study
from probabilities.handover import Rehearsal, replan


@job(_("Building the network"), Job.Queue.HEAVY)
def build_study_network(progress: Progress, study_id: int) -> str:
    version = build_version(Study.objects.get(pk=study_id), progress)
    compare_version_by_group(version)
    return version.get_absolute_url()


@job(_("Choosing the next questions"), Job.Queue.HEAVY)
def replan_round(progress: Progress, round_id: int) -> str:
    round_ = Round.objects.get(pk=round_id)
    replan(round_, planner)
    return round_.get_absolute_url()


@job(_("Rehearsing with a simulated panel"), Job.Queue.HEAVY)
def rehearse_study(progress: Progress, rehearsal_id: int) -> str:
    row = Rehearsal.objects.get(pk=rehearsal_id)
    run_rehearsal(row, progress)
    return reverse("bnbuild:rehearsal", args=[row.study_id])
