"""Publishing a version, and giving out and revoking its links."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion
from bnbuild.maths.prevalence import Prevalences
from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import User
from validation.calculator.page import Page, render
from validation.models import ClinicLink, Publication
from validation.publishing.card import contents_of
from validation.publishing.queries import calculator_for, newest_after
from validation.publishing.stored import Contents

MOST_CLINICS = 20  # At once, since each one's page is drawn to check it. More can be added after.


@dataclass(frozen=True)
class Clinic:
    name: str
    prevalences: Prevalences = field(default_factory=dict)


def preview(version: NetworkVersion, contents: Contents, clinic: Clinic) -> Page:
    """Refuses a network that is too large, and prevalences that it cannot have."""
    states = {(node.name, state) for node in version.network.nodes for state in node.states}
    if unknown := [place for place in clinic.prevalences if place not in states]:
        problem = _("%s: the network has no variable “%s” with a state “%s”.")
        raise InputError(*(problem % (clinic.name, *place) for place in unknown))
    try:
        calculator = calculator_for(version, contents, clinic.prevalences)
    except InputError as error:
        if not clinic.prevalences:
            raise
        raise InputError(*(f"{clinic.name}: {problem}" for problem in error.problems)) from None
    return render(calculator, replace(contents.card, clinic=clinic.name))


@transaction.atomic
def publish(
    *,
    version: NetworkVersion,
    intended_use: str,
    population: str,
    review_by: date,
    clinics: Sequence[Clinic],
    by: User,
    citation: str = "",
    note: str = "",
) -> Publication:
    """It supersedes the study's earlier publications."""
    if review_by <= timezone.localdate():
        raise InputError(_("Review date: choose a day after today."))
    if not 1 <= len(clinics) <= MOST_CLINICS:
        raise InputError(_("Name from 1 to %d clinics.") % MOST_CLINICS)
    _refuse_repeats([clinic.name for clinic in clinics])
    study = version.study
    contents = contents_of(
        version,
        intended_use=intended_use,
        population=population,
        review_by=review_by,
        citation=citation,
    )
    for clinic in clinics:
        preview(version, contents, clinic)
    study.lock()
    last = study.publications.last()
    publication = study.publications.create(
        number=last.number + 1 if last else 1,
        version=version,
        contents=contents.as_json(),
        note=note,
    )
    record(study, by, f"Published version {version.number}, as publication {publication.number}")
    for clinic in clinics:
        _store_link(publication, clinic, by)
    return publication


@transaction.atomic
def add_link(*, publication: Publication, clinic: Clinic, by: User) -> ClinicLink:
    publication.study.lock()
    if newest_after(publication):
        raise InputError(_("This publication is superseded. Add the link to the newest one."))
    _refuse_repeats([*(link.name for link in publication.open_links), clinic.name])
    preview(publication.version, Contents.of(publication), clinic)
    return _store_link(publication, clinic, by)


@transaction.atomic
def revoke(*, link: ClinicLink, by: User) -> None:
    """The secret is forgotten, so the link can never open again."""
    publication = link.publication
    publication.study.lock()
    is_open = publication.open_links.filter(pk=link.pk)
    if is_open.update(token=None, revoked_at=timezone.now()):
        text = f"Revoked the link to publication {publication.number} for “{link.name}”"
        record(publication.study, by, text)


def _refuse_repeats(names: Sequence[str]) -> None:
    """A name is how an older link finds the same clinic's new one."""
    folded = [name.casefold() for name in names]
    if repeats := [name for place, name in enumerate(names) if folded[place] in folded[:place]]:
        problem = _("Two links would be called “%s”. Give each its own name.")
        raise InputError(*(problem % name for name in dict.fromkeys(repeats)))


def _store_link(publication: Publication, clinic: Clinic, by: User) -> ClinicLink:
    link = publication.links.create(
        name=clinic.name,
        prevalences=[[*place, share] for place, share in clinic.prevalences.items()],
        token=f"{Contents.of(publication).language}-{secrets.token_urlsafe(18)}",
    )
    text = f"Made a link to publication {publication.number} for “{link.name}”"
    record(publication.study, by, text)
    return link
