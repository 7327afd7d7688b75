from dataclasses import asdict

from django.db import transaction

from elicitation.audit import record
from elicitation.maths.settings import MethodSettings
from elicitation.models import Membership, Study, User
from elicitation.panel.consent import write_first_text


@transaction.atomic
def create_study(
    *,
    title: str,
    population: str,
    by: User,
    improvement: str = "",
    method: MethodSettings | None = None,
    is_example: bool = False,
) -> Study:
    study = Study.objects.create(
        title=title,
        population=population,
        improvement=improvement,
        settings=asdict(method or MethodSettings()),
        is_example=is_example,
    )
    Membership.objects.create(study=study, user=by, role=Membership.Role.OWNER)
    write_first_text(study)
    record(study, by, "Created the study")
    return study


@transaction.atomic
def change_study(
    *, study: Study, title: str, population: str, improvement: str, method: MethodSettings, by: User
) -> None:
    """Call it inside `study.locked()`. Rounds that have opened keep their own settings."""
    before = asdict(study.method)
    study.title, study.population, study.improvement = title, population, improvement
    study.settings = asdict(method)
    study.save(update_fields=["title", "population", "improvement", "settings"])
    changes = [
        f"{name} from {before[name]} to {value}"
        for name, value in study.settings.items()
        if value != before[name]
    ]
    record(study, by, f"Changed {', '.join(changes) or 'the description of the study'}")
