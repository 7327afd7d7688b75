"""Loading the example studies, and the links that sign in to them."""

from django.db import transaction

from elicitation.exchange.example.simulation import VISITOR, Chapter, Simulation, content
from elicitation.maths.settings import MethodSettings
from elicitation.models import Membership, Panellist, Study, User
from elicitation.models.round import State
from elicitation.people.accounts.authentication import demo_path
from elicitation.people.panel.groups import name_groups
from elicitation.people.panel.invitations import Invitee, invite
from elicitation.people.panel.links import issue_link
from elicitation.people.studies.actions import create_study
from elicitation.registry import plugins

ANSWERED = 9  # How many have finished each open round of the study under way.


@transaction.atomic
def demo_links() -> dict[str, str]:
    """URL paths by role. The first call loads the studies; later ones only make fresh links."""
    researcher, facilitator = _demo_user("researcher"), _demo_user("facilitator")
    examples = Study.objects.filter(is_example=True, sealed_at=None).order_by("pk")
    if not Study.objects.filter(is_example=True).exists():
        load_finished()
        load_under_way()
    links = {"Researcher": demo_path(researcher), "Facilitator": demo_path(facilitator)}
    to_try = (
        examples.filter(panellists__name=VISITOR).first()
        or examples.filter(rounds__state=State.OPEN).first()
    )
    return links | {"Clinician": _clinician_path(to_try, researcher)} if to_try else links


def load_finished(method: MethodSettings | None = None) -> Simulation:
    """The full study, with nothing left to do, and then the examples that have no panel."""
    simulation = _simulate(content()["title"], method or MethodSettings(), is_under_way=False)
    for plugin in plugins():
        for load in plugin.further_examples:
            _add_facilitator(load(simulation.by))
    return simulation


def load_under_way() -> Simulation:
    """A small study that has built a first network, and has a round open in every stage."""
    outline = content()["under_way"]
    method = MethodSettings(minutes_each=outline["minutes_each"])
    simulation = _simulate(outline["title"], method, is_under_way=True)
    open_rounds(simulation, ANSWERED)
    return simulation


def open_rounds(simulation: Simulation, answered: int | None = None) -> None:
    """One in each stage that has none open, which that many of the panel have finished."""
    for stage, chapter in _chapters().items():
        is_open = simulation.study.rounds.filter(stage=stage, state=State.OPEN).exists()
        if chapter.respond and not is_open:
            simulation.ask(stage, chapter.respond, answered)


def _chapters() -> dict[str, Chapter]:
    return {key: chapter for each in plugins() for key, chapter in each.chapters.items()}


def _simulate(title: str, method: MethodSettings, *, is_under_way: bool) -> Simulation:
    by = _demo_user("researcher")
    described = {field: content()[field] for field in ("population", "improvement")}
    study = create_study(title=title, **described, method=method, by=by, is_example=True)
    _add_facilitator(study)
    if not is_under_way:
        name_groups(study=study, names=content()["groups"], by=by)
    simulation = Simulation(study, by, is_under_way)
    for chapter in _chapters().values():
        chapter.complete(simulation)
    return simulation


def _add_facilitator(study: Study) -> None:
    role = Membership.Role.FACILITATOR
    Membership.objects.create(study=study, user=_demo_user("facilitator"), role=role)


def _demo_user(role: str) -> User:
    user = User.objects.filter(is_demo=True, name=f"Example {role}").first()
    if user is None:
        user = User(email=f"{role}@example.invalid", name=f"Example {role}", is_demo=True)
        user.set_unusable_password()
        user.save()
    return user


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
