"""Where validation stands, and what the team should do next."""

from django.urls import reverse
from django.utils.translation import gettext as _

from bnbuild.handover import current_network, why_version_stale
from elicitation.models import Round, Study
from elicitation.registry import Status, Step
from elicitation.rounds.stage import Stage
from validation.stored import ValidationContext, ValidationSnapshot


def standing(stage: Stage, study: Study) -> Status:
    version = current_network(study)
    if version is None:
        return Status(_("Once there is a network, clinicians judge scenarios to test it."))
    url = reverse("validation:scenarios", args=[study.pk])
    explorer = reverse("validation:explorer", args=[study.pk, version.number])
    pages: tuple[tuple[str, str], ...] = ((_("Try a case"), explorer), (_("Scenarios"), url))
    count = study.scenarios.count()

    def step(text: str) -> Step:
        if count:
            return stage.new_round_step(study, text)
        text = _("Describe a few patients for clinicians to judge.")
        return Step(text, _("Write scenarios"), url, edits=True)

    last = stage.finished_rounds(study).filter(snapshot__isnull=False).last()
    if last is None:
        summary = _("Scenarios written: %(count)s.") % {"count": count}
        text = _("Ask clinicians to judge the scenarios, without seeing the network's answers.")
        return Status(summary, step(text), pages=pages)
    results = stage.url("results", last)
    pages += ((_("Results"), results),)
    if version.number > 1:
        pages += ((_("Compare versions"), reverse("validation:compare", args=[study.pk])),)
    summary, passed = _verdict(last)
    if why := stage.why_round_stale(last):
        if why_version_stale(version):  # A round is of no use until the network is built again.
            return Status(f"{summary} {why}", stale=True, pages=pages)
        text = _("The network has changed since. Run a round on the new version.")
        return Status(summary, step(text), stale=True, pages=pages)
    if passed is None:
        return Status(summary, step(_("Invite more validators, and run a round.")), pages=pages)
    if passed:
        return Status(summary, done=True, pages=pages)
    text = _("See where the network and the validators differ, and send those questions back.")
    return Status(summary, Step(text, _("See the results"), results), pages=pages)


def _verdict(round_: Round) -> tuple[str, bool | None]:
    overall = ValidationSnapshot.of(round_).overall
    if overall.passed is None:
        return _("Too few people gave figures to judge the network."), None
    text = (
        _("Version %(number)s passed: a mean difference of %(mean).1f points (pass mark %(mark)g).")
        if overall.passed
        else _(
            "Version %(number)s did not pass: a mean difference of %(mean).1f points "
            "(pass mark %(mark)g)."
        )
    )
    facts = {
        "number": ValidationContext.of(round_).network,
        "mean": overall.mean_difference,
        "mark": round_.method.pass_mark,
    }
    return text % facts, overall.passed
