from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from elicitation.config.celery import app
from elicitation.hosting.health import note_tick
from elicitation.hosting.middleware import forget_sent_forms
from elicitation.jobs import Progress, job, recover_jobs
from elicitation.models import Job, Round, Study
from elicitation.people.traces import empty_write_ahead_log
from elicitation.registry import plugins
from elicitation.rounds.actions.lifecycle import close_overdue_rounds
from elicitation.rounds.actions.retention import keep_retention_dates
from elicitation.rounds.mail.reminders import queue_due
from elicitation.rounds.mail.sending import send_due
from elicitation.rounds.stage import stage_of


@app.task(name="delphinet.tick")
def tick() -> None:
    """Everything that happens because time has passed. Safe to call at any moment."""
    recover_jobs()
    close_overdue_rounds()
    keep_retention_dates()
    for plugin in plugins():
        for chore in plugin.on_tick:
            chore()
    forget_sent_forms()
    empty_write_ahead_log()
    queue_due()
    send_due()
    note_tick()


@job(_("Working out the round's results"), Job.Queue.QUICK)
def summarise_round(progress: Progress, round_id: int) -> str:
    round_ = Round.objects.get(pk=round_id)
    stage = stage_of(round_)
    if round_.snapshot is None:
        snapshot = stage.summarise(round_, progress)
        Round.objects.filter(pk=round_id, snapshot__isnull=True).update(snapshot=snapshot)
    return stage.url("results", round_)


@job(_("Working out the report's ranges"), Job.Queue.HEAVY)
def prepare_report(progress: Progress, study_id: int) -> str:
    for plugin in plugins():
        if plugin.prepare_report:
            plugin.prepare_report(Study.objects.get(pk=study_id), progress)
    return reverse("read_report", args=[study_id])
