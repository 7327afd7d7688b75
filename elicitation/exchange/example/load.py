"""Loading the example studies, and the links that sign in to them."""

from collections.abc import Callable

from django.db import connection, transaction
from django.urls import reverse

from elicitation.exchange.example.simulation import VISITOR, Chapter, Simulation, content
from elicitation.maths.settings import MethodSettings
from elicitation.models import Membership, Panellist, Study, User
from elicitation.models.round import State
from elicitation.people.accounts.authentication import demo_path
from elicitation.people.panel.groups import name_groups
from elicitation.people.panel.invitations import Invitee, invite
from elicitation.people.panel.links import issue_link
from elicitation.people.studies.actions import create_study
from elicitation.registry import parts, plugins

ANSWERED = 9  # How many have finished each open round of the study under way.
TEAM = ("researcher", "facilitator")

Begin = Callable[[str], None]  # Is told of each step as it starts.


def is_loaded() -> bool:
    has_table = Study._meta.db_table in connection.introspection.table_names()
    return has_table and Study.objects.filter(is_example=True).exists()


def count_steps() -> int:
    return len(_chapters()) + 1


def promised_links(token: str) -> dict[str, str]:
    """What the first `demo_links` will return, given that token. It needs no database."""
    team = {role.title(): demo_path(_new_user(role)) for role in TEAM}
    return team | {"Clinician": reverse("join", args=[token])}


@transaction.atomic
def demo_links(token: str = "", begin: Begin = lambda step: None) -> dict[str, str]:
    """URL paths by role. The first call loads the studies; later ones only make fresh links."""
    links = {role.title(): demo_path(_demo_user(role)) for role in TEAM}
    if not is_loaded():
        load_finished(begin=begin)
        begin("A second study, still under way")
        load_under_way()
    examples = Study.objects.filter(is_example=True, sealed_at=None).order_by("pk")
    to_try = (
        examples.filter(panellists__name=VISITOR).first()
        or examples.filter(rounds__state=State.OPEN).first()
    )
    return links | {"Clinician": _clinician_path(to_try, token)} if to_try else links


def load_finished(
    method: MethodSettings | None = None, begin: Begin = lambda step: None
) -> Simulation:
    """The full study, with nothing left to do, and then the examples that have no panel."""
    simulation = _simulate(
        content()["title"], method or MethodSettings(), begin, is_under_way=False
    )
    for plugin in plugins():
        for load in plugin.further_examples:
            _add_facilitator(load(simulation.by))
    return simulation


def load_under_way() -> Simulation:
    """A small study that has built a first network, and has a round open in every stage."""
    outline = content()["under_way"]
    method = MethodSettings(minutes_each=outline["minutes_each"])
    simulation = _simulate(outline["title"], method, lambda step: None, is_under_way=True)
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


def _simulate(
    title: str, method: MethodSettings, begin: Begin, *, is_under_way: bool
) -> Simulation:
    by = _demo_user("researcher")
    described = {field: content()[field] for field in ("population", "improvement")}
    study = create_study(title=title, **described, method=method, by=by, is_example=True)
    _add_facilitator(study)
    if not is_under_way:
        name_groups(study=study, names=content()["groups"], by=by)
    simulation = Simulation(study, by, is_under_way)
    titles = {part.key: str(part.title) for part in parts()}
    for key, chapter in _chapters().items():
        begin(titles[key])
        chapter.complete(simulation)
    return simulation


def _add_facilitator(study: Study) -> None:
    role = Membership.Role.FACILITATOR
    Membership.objects.create(study=study, user=_demo_user("facilitator"), role=role)


def _new_user(role: str) -> User:
    user = User(email=f"{role}@example.invalid", name=f"Example {role}", is_demo=True)
    user.set_unusable_password()
    return user


def _demo_user(role: str) -> User:
    new = _new_user(role)
    if stored := User.objects.filter(is_demo=True, email=new.email).first():
        return stored
    new.save()
    return new


def _clinician_path(study: Study, token: str) -> str:
    visitor, by = study.panellists.filter(name=VISITOR).first(), _demo_user("researcher")
    if visitor is None:
        role = Panellist.Role.PANELLIST
        [visitor] = invite(study=study, invitees=[Invitee(VISITOR)], role=role, by=by)
    path = issue_link(panellist=visitor, by=by, token=token)
    # A new link hides earlier answers from the team, but here one person plays every part.
    links = visitor.sign_in_links
    links.update(access=links.earliest("pk").access)
    return path
