"""A link's page, and its place among the study's publications."""

from dataclasses import replace
from functools import lru_cache

from django.urls import reverse

from bnbuild.handover import NetworkVersion
from bnbuild.maths.prevalence import Prevalences
from elicitation.models import Study
from validation.calculator.contents import Calculator, ModelCard, Successor
from validation.calculator.page import Page, render
from validation.explorer.queries.probabilities import compile_network
from validation.maths.decision import DecisionPolicy, patients_meant
from validation.maths.targets import targets_of
from validation.models import ClinicLink, Publication
from validation.publishing.card import with_later_failures
from validation.publishing.stored import Contents
from variables.maths.definitions import Category

PAGES_KEPT = 8


def link_of(study: Study, key: str) -> ClinicLink | None:
    """The link that a saved case names."""
    return ClinicLink.objects.filter(publication__study=study, key=key).first()


def calculator_for(
    version: NetworkVersion, contents: Contents, prevalences: Prevalences, key: str = ""
) -> Calculator:
    policy = DecisionPolicy(contents.score, contents.flags, prevalences)
    compiled = compile_network(version, policy)
    network = compiled.network
    targets = [each.name for each in targets_of(network) if each.category != Category.TREATMENT]
    return Calculator(
        network=network,
        targets=tuple(dict.fromkeys([*targets, *policy.variables])),
        policy=policy,
        draws=compiled.draws,
        language=contents.language,
        titles=contents.titles,
        questions=contents.questions,
        not_advised={
            name: tuple(patients_meant(network, question) for question in questions)
            for name, questions in compiled.not_advised.items()
            if questions
        },
        publication=key,
    )


def newest_after(publication: Publication) -> Publication | None:
    """The publication that supersedes this one."""
    return publication.study.publications.filter(number__gt=publication.number).last()


def previous(publication: Publication) -> Publication | None:
    return publication.study.publications.filter(number__lt=publication.number).last()


def same_clinic(link: ClinicLink, publication: Publication) -> ClinicLink | None:
    """That publication's working link with the same name."""
    name = link.name.casefold()
    return next((each for each in publication.open_links if each.name.casefold() == name), None)


def page_of(link: ClinicLink, *, online: bool) -> Page:
    """A file is passed from hand to hand, so only the page online holds any link's address."""
    publication = link.publication
    newest = newest_after(publication)
    successor = Successor(_edition(newest, publication)) if newest else None
    changes_url = download_url = ""
    if online:
        download_url = reverse("validation:calculator_file", args=[link.token])
        if newest or previous(publication):
            changes_url = reverse("validation:calculator_changes", args=[link.token])
        if newest and (newer := same_clinic(link, newest)):
            successor = Successor(_edition(newest, publication), newer.get_absolute_url())
    card = replace(
        with_later_failures(publication.version, Contents.of(publication).card),
        clinic=link.name,
        superseded_by=successor,
        changes_url=changes_url,
        download_url=download_url,
    )
    return _page(link, link.key, card)


def _edition(newest: Publication, older: Publication) -> str:
    """The same version may be published again, with another card or rule."""
    card = Contents.of(newest).card
    is_again = newest.version_id == older.version_id
    return f"{card.version} ({card.published_on})" if is_again else card.version


@lru_cache(maxsize=PAGES_KEPT)
def _page(link: ClinicLink, key: str, card: ModelCard) -> Page:
    """A restored database can give the same id to another link, but not the same key."""
    publication = link.publication
    return render(
        calculator_for(publication.version, Contents.of(publication), link.shares, key), card
    )
