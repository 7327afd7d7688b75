"""Loading the example study, and the links that sign in to it."""

from django.db import transaction

from elicitation.exchange.example.simulation import Simulation, content
from elicitation.models import Membership, Panellist, Study, User
from elicitation.people.accounts.authentication import demo_path
from elicitation.people.panel.invitations import Invitee, invite
from elicitation.people.panel.links import issue_link
from elicitation.people.studies.actions import create_study
from elicitation.registry import plugins

VISITOR = "Visiting clinician"


@transaction.atomic
def demo_links() -> dict[str, str]:
    """URL paths by role. The first call loads the study; later ones only make fresh links."""
    researcher, facilitator = _demo_user("researcher"), _demo_user("facilitator")
    examples = Study.objects.filter(is_example=True).order_by("pk")
    study = examples.first() or _load(researcher, facilitator)
    links = {"Researcher": demo_path(researcher), "Facilitator": demo_path(facilitator)}
    return links if study.sealed_at else links | {"Clinician": _clinician_path(study, researcher)}


def _demo_user(role: str) -> User:
    user = User.objects.filter(is_demo=True, name=f"Example {role}").first()
    if user is None:
        user = User(email=f"{role}@example.invalid", name=f"Example {role}", is_demo=True)
        user.set_unusable_password()
        user.save()
    return user


def _load(researcher: User, facilitator: User) -> Study:
    described = {field: content()[field] for field in ("title", "population", "improvement")}
    study = create_study(**described, by=researcher, is_example=True)
    chapters = {key: chapter for each in plugins() for key, chapter in each.chapters.items()}
    simulation = Simulation(study, researcher)
    for chapter in chapters.values():
        chapter.complete(simulation)
    for stage, chapter in chapters.items():
        if chapter.respond:
            simulation.ask(stage, chapter.respond)
    further = [load(researcher) for plugin in plugins() for load in plugin.further_examples]
    for each in (study, *further):
        Membership.objects.create(study=each, user=facilitator, role=Membership.Role.FACILITATOR)
    return study


def _clinician_path(study: Study, by: User) -> str:
    visitor = study.panellists.filter(name=VISITOR).first()
    if visitor is None:
        role = Panellist.Role.PANELLIST
        [visitor] = invite(study=study, invitees=[Invitee(VISITOR)], role=role, by=by)
    path = issue_link(panellist=visitor, by=by)
    # A new link hides earlier answers from the team, but here one person plays every part.
    links = visitor.sign_in_links
    links.update(access=links.earliest("pk").access)
    return path
