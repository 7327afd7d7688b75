"""Adding, changing and removing expectations. Claims are in the current network's words."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion, current_network
from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Study, User
from validation.expectations.queries import claim_in, usable_claims
from validation.maths.expectations import Claim
from validation.models import Expectation
from validation.scenarios.queries.findings import stored_finding

MAX_EXPECTATIONS = 200


def network_to_check(study: Study) -> NetworkVersion:
    if version := current_network(study):
        return version
    raise InputError(_("Build the network first: expectations are made of its variables."))


@transaction.atomic
def add_expectations(*, study: Study, claims: Iterable[Claim], by: User) -> list[Expectation]:
    """Gives those that were added, and passes over any that the study already has."""
    study.lock()
    version, added = network_to_check(study), list[Expectation]()
    held, room = usable_claims(version), MAX_EXPECTATIONS - study.expectations.count()
    for claim in claims:
        if claim in held:
            continue
        if len(added) >= room:
            text = _("A study holds at most %(most)s expectations.")
            raise InputError(text % {"most": MAX_EXPECTATIONS})
        held.append(claim)
        added.append(_save(Expectation(study=study), claim, version))
        record(study, by, f"Added the expectation “{claim.name}”")
    return added


def add_expectation(*, study: Study, claim: Claim, by: User) -> Expectation:
    if added := add_expectations(study=study, claims=[claim], by=by):
        return added[0]
    raise InputError(_("The study already has this expectation."))


@transaction.atomic
def change_expectation(*, expectation: Expectation, claim: Claim, by: User) -> None:
    expectation.study.lock()
    expectation.refresh_from_db()
    version = network_to_check(expectation.study)
    before = claim_in(expectation, version)[0]
    _save(expectation, claim, version)
    if claim != before:
        text = f"Changed the expectation “{claim.name}”. It was: {before.sentence}"
        record(expectation.study, by, text)


@transaction.atomic
def remove_expectation(*, expectation: Expectation, by: User) -> None:
    expectation.study.lock()
    claim = claim_in(expectation, network_to_check(expectation.study))[0]
    record(expectation.study, by, f"Removed the expectation “{claim.name}”")
    expectation.delete()


def _save(row: Expectation, claim: Claim, version: NetworkVersion) -> Expectation:
    if problems := claim.problems():
        raise InputError(*problems)
    row.findings = [stored_finding(version, *finding) for finding in claim.findings.items()]
    row.target = stored_finding(version, claim.variable, claim.state)
    row.at_least, row.at_most = claim.at_least, claim.at_most
    row.title, row.citation = claim.title, claim.citation
    row.save()
    return row
