"""Naming a study's groups, putting people in them, and freezing them with a round."""

import re
from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from django import forms
from django.db import transaction

from elicitation.audit import record, record_about
from elicitation.errors import InputError, quoted
from elicitation.maths.groups import NO_GROUP, group_key, group_names
from elicitation.models import Consent, Panellist, Round, Study, User
from elicitation.people.panel.consent import groups_paragraph, revise_text


def groups_are_fixed(study: Study) -> bool:
    """People consent to figures for these groups and no others."""
    return (
        Consent.objects.filter(text__study=study).exists()
        or study.panellists.exclude(joined_at=None).exists()
        or study.rounds.exclude(group_of={}).exists()
    )


def name_groups(*, study: Study, names: Iterable[str], by: User) -> None:
    """The information sheet follows. Anyone in a group that has gone is left in none."""
    with study.locked():
        study.lock_unsealed()
        if (names := group_names(names)) == study.groups:
            return
        if groups_are_fixed(study):
            raise InputError("Someone has consented or answered, so the groups cannot change.")
        text, before = study.consent_texts.latest(), groups_paragraph(study)
        study.groups = names
        study.save(update_fields=["groups"])
        study.panellists.exclude(group__in=names).update(group=NO_GROUP)
        record(study, by, f"Named the groups {quoted(names)}" if names else "Removed the groups")
        information = text.information.replace(before, "") + groups_paragraph(study)
        kept = {"eligibility": text.eligibility, "statement": text.statement}
        revise_text(study=study, by=by, information=information, **kept)


def known_group(study: Study, typed: str) -> str:
    """The study's spelling of a group's name. A blank is no group."""
    spellings = {group_key(name): name for name in (NO_GROUP, *study.groups)}
    if (group := spellings.get(group_key(typed))) is None:
        known = f"Its groups are {quoted(study.groups)}." if study.groups else "It has none."
        raise InputError(f"“{typed}” is not one of this study's groups. {known}")
    return group


def group_ending(line: str, study: Study, default: str) -> tuple[str, str]:
    """A pasted line without its last cell if that names a group, and the person's group."""
    for name in sorted(study.groups, key=len, reverse=True):
        if found := re.fullmatch(rf'(.*[,;\t>]) *"?{re.escape(name)}"?[ ,;\t]*', line, re.I):
            return found[1].rstrip(" ,;\t"), name
    if study.groups and not default:
        raise InputError(f"end it with one of {quoted(study.groups)}, or choose a group for all.")
    return line, known_group(study, default)


def group_field(study: Study, label: str, blank: str, **options: Any) -> forms.ChoiceField:
    choices = [(NO_GROUP, blank), *((name, name) for name in study.groups)]
    return forms.ChoiceField(label=label, choices=choices, **{"required": False, **options})


@transaction.atomic
def move_to_group(*, panellist: Panellist, group: str, by: User) -> None:
    """Rounds that are final keep the group that they froze."""
    panellist.lock()
    panellist.study.refresh_from_db(fields=["groups"])
    group = known_group(panellist.study, group)
    if panellist.name and group != panellist.group:
        panellist.group = group
        panellist.save(update_fields=["group"])
        record_about(panellist, by, "Changed the group of")


def freeze_groups(round_: Round, people: Collection[UUID]) -> None:
    """Stores the present group of each of these pseudonyms."""
    panel = dict(round_.study.panellists.values_list("pseudonym", "group"))
    round_.keep_groups({person: panel.get(person, NO_GROUP) for person in people})
