from elicitation.rounds.workshops import actions
from tests.browsing import as_team
from tests.elicitation.workshops.rooms import AGE, NIGHT, SMOKING, SPLIT, Room
from tests.elicitation.workshops.screens import expect_legible


def test_a_verdict_without_its_counts_fits_the_projector(study, live_server, new_page):
    room = Room(study).open()
    projector = as_team(new_page(), live_server, room.by)
    room.vote(AGE, [None, *SPLIT[1:]])
    projector.goto(live_server.url + room.url("workshop_projector"))
    expect_legible(projector, "Still open, and kept for now", "hidden")

    links = [AGE, SMOKING, NIGHT]
    room.round.agenda.update(group="all")
    ballot = room.do(actions.open_vote, keys=[room.keys[link] for link in links])
    for link in links:
        for person, score in zip(room.panel[1:], SPLIT[1:], strict=True):
            room.send(person, ballot, link, score)
    room.do(actions.close_vote)
    expect_legible(projector, "figures are hidden", "hidden")
    expect_legible(projector, "Smoking", "hidden-together")
