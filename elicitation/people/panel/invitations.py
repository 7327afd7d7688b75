"""Adding people to a study's panel: by invitation, or when they apply through the open link."""

import re
import secrets
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.audit import record, record_about
from elicitation.errors import InputError
from elicitation.models import Panellist, Pseudonym, Study, User
from elicitation.people.panel.groups import group_ending, known_group

MAX_PANEL = 1000
MAX_NAME, MAX_PROFESSION = 200, 100
_SEPARATORS = ' \t,;<>()"'
_WORD = re.compile(f"[^{_SEPARATORS}]+")
_CELL = re.compile(r'(?:"[^"]*"|\([^()]*\)|[^,;])+')  # Quotes and brackets may hold a comma.
_PARTICLE = "(?i:van|von|de[lnr]?|della|d[au]|d[ao]s|l[ae]|te[nr]|st\\.?)|al|el|di|bin"
_HALF_A_NAME = re.compile(f"(?:(?:{_PARTICLE}) )*[^ ]+")  # "Smith", or "van der Berg".
MOST_WAITING = 200
Standing = Panellist.Standing


@dataclass(frozen=True)
class Invitee:
    name: str
    email: str = ""
    profession: str = ""
    group: str = ""


def read_invitees(text: str, study: Study | None = None, group: str = "") -> list[Invitee]:
    """A person a line, typed or pasted: a name, an address or both, then any profession.

    A line may end with one of the study's groups, and otherwise takes `group`.
    """
    invitees, problems = [], []
    for number, line in enumerate(text.splitlines(), start=1):
        try:
            if line.strip(_SEPARATORS):
                rest, own = group_ending(line, study, group) if study else (line, group)
                invitees.append(replace(_invitee(rest), group=own))
        except InputError as error:
            problems.append(_("Line %(number)s: %(cause)s") % {"number": number, "cause": error})
    if problems:
        raise InputError(*problems)
    return invitees


def _invitee(line: str) -> Invitee:
    addresses = [word for word in _WORD.findall(line) if "@" in word]
    if len(addresses) > 1:
        raise InputError(_("it has several addresses. Put each person on a line of their own."))
    address = addresses[0] if addresses else ""
    try:
        if address:
            validate_email(address)
    except ValidationError:
        raise InputError(_("“%(text)s” is not an email address.") % {"text": address}) from None
    name, profession = _name_and_profession(line, address)
    if max(len(name), len(address)) > MAX_NAME:
        raise InputError(_("it is longer than %(most)s characters.") % {"most": MAX_NAME})
    if len(profession) > MAX_PROFESSION:
        problem = _("the profession is longer than %(most)s characters.")
        raise InputError(problem % {"most": MAX_PROFESSION})
    return Invitee(name or address, address.lower(), profession)


def _name_and_profession(line: str, address: str) -> tuple[str, str]:
    before, after = line, ""
    if address:
        before, after = re.split(rf'[<("]*{re.escape(address)}[>)"]*', line, maxsplit=1)
    if f"<{address}>" in line and "\t" not in before.strip():  # A mail program's "Smith, Jo <…>".
        return " ".join(before.replace('"', "").split()).strip(" ,;"), ", ".join(_cells(after))
    cells, rest = _cells(before), _cells(after)
    if not cells:
        cells, rest = rest, []
    # A lone word is half of a name: "Smith, Jo", or a sheet's columns for forename and surname.
    used = 2 if cells and _HALF_A_NAME.fullmatch(cells[0]) else 1
    joiner = " " if "\t" in line else ", "
    return joiner.join(cells[:used]), ", ".join(cells[used:] + rest)


def _cells(text: str) -> list[str]:
    """A row pasted from a sheet is divided only by its tabs."""
    cells = text.split("\t") if "\t" in text else _CELL.findall(text)
    tidied = (" ".join(cell.split()).strip(" ,;") for cell in cells)
    return [re.sub(r'^"([^"]*)"$', r"\1", cell) for cell in tidied if cell.strip(_SEPARATORS)]


def check_room(study: Study, newcomers: int) -> None:
    invited = study.panellists.exclude(standing=Panellist.Standing.APPLIED)
    if invited.count() + newcomers > MAX_PANEL:
        raise InputError(_("A study takes at most %(most)s people.") % {"most": MAX_PANEL})


@transaction.atomic
def invite(*, study: Study, invitees: list[Invitee], role: str, by: User) -> list[Panellist]:
    study.lock_active()
    present = list(study.panellists.values_list("name", "email"))
    check_room(study, len(invitees))
    seen, problems = {email or name.casefold() for name, email in present}, []
    for person in invitees:
        if (identity := person.email or person.name.casefold()) in seen:
            problems.append(_("%(who)s would be invited twice.") % {"who": person.name})
        seen.add(identity)
    if problems:
        raise InputError(*problems)
    record(study, by, f"Invited {len(invitees)} {role}{pluralize(invitees)}")
    return [
        Panellist.objects.create(
            study=study,
            name=person.name,
            email=person.email,
            profession=person.profession,
            group=known_group(study, person.group),
            role=role,
            pseudonym=Pseudonym.objects.create(study=study),
        )
        for person in invitees
    ]


@transaction.atomic
def uninvite(*, panellist: Panellist, by: User) -> None:
    panellist.lock()
    if panellist.joined_at:
        raise InputError(_("%(who)s has already joined.") % {"who": panellist.name})
    record_about(panellist, by, "Took back their invitation")
    pseudonym = panellist.pseudonym
    panellist.delete()
    pseudonym.delete()


@transaction.atomic
def set_open_link(*, study: Study, is_on: bool, by: User) -> None:
    """Turning it on again replaces it."""
    (study.lock_active if is_on else study.lock)()
    study.open_token = secrets.token_urlsafe(12) if is_on else ""
    study.save(update_fields=["open_token"])
    record(study, by, "Made a new open link" if is_on else "Turned the open link off")


@transaction.atomic
def apply(*, study: Study, name: str, email: str, profession: str, group: str = "") -> None:
    """An address that is already known changes nothing, and the applicant cannot tell."""
    study.lock_active()
    if study.panellists.filter(standing=Standing.APPLIED).count() >= MOST_WAITING:
        raise InputError(_("Too many people are waiting for a reply. Try again in a few days."))
    if not study.panellists.filter(email=email.lower()).exists():
        study.panellists.create(
            name=" ".join(name.split()),
            email=email.lower(),
            profession=profession,
            group=known_group(study, group),
            standing=Standing.APPLIED,
            pseudonym=Pseudonym.objects.create(study=study),
        )


@transaction.atomic
def approve(*, panellist: Panellist, by: User) -> None:
    panellist.lock()
    if panellist.standing != Standing.APPLIED:
        raise InputError(_("%(who)s is not waiting for approval.") % {"who": panellist.name})
    check_room(panellist.study, 1)
    panellist.standing, panellist.invited_at = Standing.ACTIVE, timezone.now()
    panellist.save()
    record_about(panellist, by, "Approved their request to join")
