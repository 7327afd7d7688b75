"""Creating, changing, archiving and deleting a study."""

from dataclasses import asdict

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.maths.categories import PROTOCOL, Categories, categories_json
from elicitation.maths.settings import MethodSettings
from elicitation.models import Membership, Study, User
from elicitation.models.round import State
from elicitation.people.panel.consent import follow_wording, write_first_text
from elicitation.people.studies.defaults import general_categories, general_nouns
from elicitation.people.traces import clear_traces_on_commit


@transaction.atomic
def create_study(
    *,
    title: str,
    population: str,
    by: User,
    improvement: str = "",
    method: MethodSettings | None = None,
    is_example: bool = False,
    language: str = "en",
    cases: str = "",
    experts: str = "",
    usual_care: str = "",
    categories: Categories = PROTOCOL,
) -> Study:
    study = Study.objects.create(
        title=title,
        population=population,
        improvement=improvement,
        language=language,
        cases=cases,
        experts=experts,
        usual_care=usual_care,
        categories=categories_json(categories),
        settings=asdict(method or MethodSettings()),
        is_example=is_example,
    )
    Membership.objects.create(study=study, user=by, role=Membership.Role.OWNER)
    write_first_text(study)
    record(study, by, "Created the study")
    return study


@transaction.atomic
def change_study(
    *,
    study: Study,
    title: str,
    population: str,
    improvement: str,
    method: MethodSettings,
    by: User,
    **own_words: str,
) -> None:
    """Call it inside `study.locked()`. Rounds that have opened keep their own settings."""
    before, stored = asdict(study.method), Study.objects.get(pk=study.pk)
    for name, word in own_words.items():
        setattr(study, name, word)
    study.title, study.population, study.improvement = title, population, improvement
    study.settings = asdict(method)
    study.save(update_fields=["title", "population", "improvement", "settings", *own_words])
    if study.language != stored.language:
        _translate_defaults(study, stored.language)
    follow_wording(study=study, before=stored, by=by)
    changes = [
        f"{name} from {before[name]} to {value}"
        for name, value in study.settings.items()
        if value != before[name]
    ]
    if study.language != stored.language:
        changes.append(f"language from {stored.language} to {study.language}")
    record(study, by, f"Changed {', '.join(changes) or 'the description of the study'}")


def _translate_defaults(study: Study, before: str) -> None:
    """A general model's words follow its language, unless the team has written its own."""
    old, new = general_nouns(before), general_nouns(study.language)
    for name in new:
        if getattr(study, name) == old[name]:
            setattr(study, name, new[name])
    # Later stages keep the categories' names, so these are fixed once anything rests on them.
    is_in_use = study.rounds.exclude(state=State.DRAFT).exists() or study.outcomes.exists()
    if not is_in_use and study.category_list == general_categories(before):
        study.categories = categories_json(general_categories(study.language))
    study.save(update_fields=[*new, "categories"])


# The database lets a study's history be deleted only while it holds this entry.
LAST_ENTRY = "Deleted the study"


@transaction.atomic
def set_archived(*, study: Study, is_archived: bool, by: User) -> None:
    study.lock()
    if is_archived == bool(study.archived_at):
        return
    if is_archived and study.rounds.filter(state=State.OPEN).exists():
        raise InputError(_("A round is open. Close it before you archive the study."))
    study.archived_at = timezone.now() if is_archived else None
    study.save(update_fields=["archived_at"])
    record(study, by, "Archived the study" if is_archived else "Brought the study back")


@transaction.atomic
def delete_study(*, study: Study) -> None:
    """An app that keeps a study's files removes them on `post_delete`."""
    study.lock()
    # Saving an answer takes the same locks, so no answer can be saved during this.
    list(study.rounds.select_for_update(no_key=True).values_list("pk"))
    record(study, None, LAST_ENTRY)
    study.audit.exclude(text=LAST_ENTRY).delete()
    study.panellists.all().delete()  # First, as their foreign keys protect the pseudonyms.
    study.pseudonyms.all().delete()  # This deletes the answers without loading them.
    Study.objects.filter(pk=study.pk).delete()
    clear_traces_on_commit()
