"""The team's page about mail, and its buttons."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from elicitation.forms import posted
from elicitation.models import Mail, Study
from elicitation.people.mail import outbox
from elicitation.people.mail.outbox import obstacle
from elicitation.people.permissions import Can, TeamRequest, team_view
from elicitation.rounds.mail import reminders
from elicitation.rounds.mail.sending import send_test_mail


class RemindersForm(forms.Form):
    days = forms.IntegerField(
        label=gettext_lazy("Days between reminders"),
        help_text=gettext_lazy(
            "They go only to those who have not finished, with one more 2 days before a deadline. "
            "0 turns them all off."
        ),
        min_value=0,
        max_value=60,
    )


@team_view(Can.RUN, to_post=Can.EDIT)
def mail(request: TeamRequest, study: Study) -> HttpResponse:
    form = RemindersForm(posted(request), initial={"days": study.reminder_days})
    if form.is_valid():
        reminders.set_reminders(study=study, days=form.cleaned_data["days"], by=request.user)
        messages.success(request, gettext("The reminders are set."))
        return redirect("mail", study.pk)
    context = {
        "form": form,
        "obstacle": obstacle(),
        "unsent": outbox.unsent(study),
        "is_stuck": outbox.unsent(study).exclude(problem="").exists(),
        "sent": Mail.objects.filter(panellist__study=study, state=Mail.State.SENT).count(),
    }
    return render(request, "elicitation/mail/outbox.html", context)


@team_view(Can.RUN)
@require_POST
def retry(request: TeamRequest, study: Study) -> HttpResponse:
    outbox.retry_mail(study=study, by=request.user)
    return redirect("mail", study.pk)


@team_view(Can.EDIT)
@require_POST
def try_mail(request: TeamRequest, study: Study) -> HttpResponse:
    send_test_mail(request.user)
    text = gettext("The mail server took a test email for %(address)s. Check that it arrives.")
    messages.success(request, text % {"address": request.user.email})
    return redirect("change_study", study.pk)


@team_view(Can.RUN)
@require_POST
def remind(request: TeamRequest, study: Study, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(study.rounds, pk=round_id)
    if count := reminders.remind_now(round_=round_, by=request.user):
        text = gettext("Reminders on their way: %(count)s.") % {"count": count}
    else:
        text = gettext("Everyone has finished, has no email address, or has an email on its way.")
    messages.success(request, text)
    return redirect(round_)
