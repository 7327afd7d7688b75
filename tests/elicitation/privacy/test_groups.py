"""Results by group point at nobody: on the site, in an export, or from the command."""

import csv
import io
import zipfile

import pytest
from django.core.management import call_command
from django.urls import reverse

from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.notes import notes_to
from elicitation.models import Panellist, Pseudonym
from elicitation.people.panel.consent import erase
from elicitation.people.panel.groups import move_to_group, name_groups
from elicitation.people.privacy.sealing import seal
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.queries.by_group import compare_groups
from tests.cast import Clinician, finalised, opened, owner_of, with_token
from tests.elicitation.privacy.sweep import Sweep, differing
from tests.folders import folder_of
from tests.structure.room import vote, workshop_on

SCAN = "Scan everyone"


@pytest.fixture
def rated(study, researcher, team_client):
    """Makes an open round in which each group gave these ratings."""

    def make(**ratings):
        name_groups(study=study, names=ratings, by=researcher)
        form = {"title": "Advice", "question": "Apt?", "scale": "1–9", "is_asked": "on"}
        form |= {"low_label": "No", "high_label": "Yes", "statements": SCAN}
        team_client.post(reverse("statements:add_list", args=[study.pk]), form)
        given = [(Clinician(study), g, score) for g, own in ratings.items() for score in own]
        round_ = opened(study, "statements")
        for person, group, score in given:
            move_to_group(panellist=person.panellist, group=group, by=researcher)
            person.answer(round_, {round_.items.get().key: score})
        return round_, [person for person, _group, _score in given]

    return make


def figures(round_):
    round_.refresh_from_db()
    return [[(f.group, f.n, f.value) for f in each.groups] for each in compare_groups(round_)]


def swap(first, second):
    one, other = first.panellist, second.panellist
    spare = Pseudonym.objects.create(study=one.study).pk
    for person, code in ((one, spare), (other, one.pseudonym_id), (one, other.pseudonym_id)):
        Panellist.objects.filter(pk=person.pk).update(pseudonym=code)


def test_the_team_sees_the_same_whichever_answer_came_from_a_group_of_one(rated, study):
    round_, people = rated(GPs=[1, 2, 3, 3], Physios=[5, 6, 7], Surgeons=[9])
    finalised(round_)
    sweep, pages = Sweep(study), {"round_groups", "api:round_groups", "read_report", "api:export"}
    before = sweep.fetch(pages)
    assert {name for name, _url in before} == pages
    assert figures(round_) == [[("", 4, 6.5), ("GPs", 4, 2.5)]]
    assert set(round_.group_of.values()) == {"GPs"}
    swap(people[4], people[7])
    lifecycle.freeze_groups(round_, lifecycle.counted_people(round_))
    assert differing(before, sweep.fetch(pages)) == []
    assert not any(code in text for code in round_.group_of for text in before.values())


def test_a_group_of_two_hides_the_only_other_group(rated):
    round_, _people = rated(GPs=[1, 2, 3, 3, 4], Physios=[8, 9])
    assert figures(finalised(round_)) == []


def test_moving_erasing_and_sealing_change_no_final_figure(rated, study, researcher):
    round_, people = rated(GPs=[1, 2, 3, 9], Physios=[5, 6, 7])
    finalised(round_)
    move_to_group(panellist=people[3].panellist, group="Physios", by=researcher)
    erase(panellist=people[4].panellist, by=None)
    seal(study=study, by=researcher)
    assert figures(round_) == [[("GPs", 4, 2.5), ("Physios", 3, 6)]]
    assert set(study.panellists.values_list("group", flat=True)) == {""}


def test_a_round_made_final_after_sealing_has_its_groups(rated, study, researcher):
    round_, _people = rated(GPs=[1, 2, 3], Physios=[5, 6, 7])
    lifecycle.close_round(round_=round_, by=researcher)
    seal(study=study, by=researcher)
    lifecycle.finalise_round(round_=round_, by=researcher)
    assert figures(round_) == [[("GPs", 3, 2), ("Physios", 3, 6)]]


@pytest.mark.parametrize(
    ("votes", "shown"),
    [
        ([2, 2, 2, 2, 8, 8, 8, 8], [[("GPs", 4, 2), ("Physios", 4, 8)]]),
        ([1, 2, 3, None, 6, 7, 8, 9], []),  # The room's counts are hidden.
        ([1, 2, 3, None, 9, 9, 9, 9], []),  # They are not, but the GPs' would give one away.
    ],
)
def test_a_workshops_vote_by_group_cannot_be_subtracted(rated, study, votes, shown):
    online, people = rated(GPs=[1, 2, 3, 1], Physios=[6, 7, 8, 9])
    finalised(online, release=True)
    room = workshop_on(study, "statements")
    present = [(who, score) for who, score in zip(people, votes, strict=True) if score]
    vote(room, SCAN, *map(list, zip(*present, strict=True)))
    assert figures(finalised(room)) == shown


def consensus(folder, stage):
    out = io.StringIO()
    call_command("consensus", str(folder), "--stage", stage, "--by-group", stdout=out)
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def test_an_export_names_groups_of_five_and_import_restores_them(rated, study, tmp_path):
    round_, _people = rated(GPs=[1, 1, 2, 2, 3], Physios=[7, 8, 8, 9, 9])
    finalised(round_)
    (path := tmp_path / "study.zip").write_bytes(export_zip(study))
    printed = [(row["group"], float(row["median"])) for row in consensus(path, "statements")]
    assert printed == [("GPs", 2), ("Physios", 8)]
    copy = import_study(source=path, by=owner_of(study))
    assert export_zip(copy) == path.read_bytes()
    url = reverse("api:round_groups", args=[copy.pk, copy.rounds.get().pk])
    [item] = with_token(owner_of(study)).get(url).json()["items"]
    assert item["differs"]  # 2 of the 252 divisions are as extreme.
    assert [each["value"] for each in item["groups"]] == [2, 8]


def test_an_export_names_no_group_if_one_has_four(rated, study):
    round_, _people = rated(GPs=[1, 1, 2, 2, 3], Physios=[7, 8, 8, 9])
    finalised(round_)
    archive = zipfile.ZipFile(io.BytesIO(export_zip(study)))
    assert "groups.csv" not in archive.namelist()
    assert b"G1P" not in archive.read("statements.csv")
    assert b'"group": "GPs"' not in archive.read("study.json")


def test_typed_tables_give_the_same_groups_to_the_command_and_the_site(researcher, tmp_path):
    gps, physios = [f"G{n}" for n in range(5)], [f"P{n}" for n in range(5)]

    def lines(header, *parts):
        return "\n".join([header, *(f"{who},{row}" for people, row in parts for who in people)])

    folder_of(
        tmp_path,
        groups=lines("panellist,group", (gps, "GPs"), (physios, "Physios")),
        variables="variable,category\nAge,risk\nFall,risk\nFracture,judgement",
        rankings=lines(
            "panellist,variable,category,position",
            (gps + physios[:1], "Age,risk,1"),
            (gps + physios[:2], "Fall,risk,2"),
            (physios[2:], "Fall,outside,"),
            (gps + physios, "Fracture,judgement,1"),
        ),
        ratings=lines(
            "panellist,cause,effect,score",
            (gps, "Age,Fracture,3"),
            (physios, "Age,Fracture,1"),
            (gps + physios[:2], "Fall,Fracture,3"),
        ),
    )
    links = [(r["group"], r["cause"], float(r["median"])) for r in consensus(tmp_path, "structure")]
    assert links == [("GPs", "Age", 3), ("Physios", "Age", 1)]
    shares = {
        (r["group"], r["variable"]): float(r["share"]) for r in consensus(tmp_path, "variables")
    }
    assert (shares["GPs", "Age"], shares["Physios", "Age"], len(shares)) == (1, 0.2, 4)

    study = import_study(source=tmp_path, by=researcher)
    assert figures(study.rounds.get(stage="structure")) == [[("GPs", 5, 3), ("Physios", 5, 1)]]
    ranking = study.rounds.get(stage="variables")
    assert [("GPs", 5, 100), ("Physios", 5, 20)] in figures(ranking)
    assert {each.item for each in compare_groups(ranking)} == {"Age", "Fracture"}
    (path := tmp_path / "out.zip").write_bytes(export_zip(study))
    assert consensus(path, "variables") == consensus(tmp_path, "variables")


def test_someone_misspelt_in_the_table_of_groups_is_named(researcher, tmp_path, capsys):
    people = [f"{letter}{n}" for letter in "GP" for n in range(5)]
    rows = [f"{who.lower()},{who[0]}" for who in people]
    folder_of(
        tmp_path,
        groups="\n".join(["panellist,group", *rows, "G 55,G", "N1,", "N2,"]),
        variables="variable,category\nAge,risk\nFracture,judgement",
        ratings="panellist,cause,effect,score\n"
        + "".join(f"{who},Age,Fracture,3\n" for who in [*people, "G5", "N1", "N2"]),
        statements="panellist,item,score\n"
        + "".join(f"{who},Scan,9\n" for who in [*people, "P5", "g5", "N1"]),
    )
    (tmp_path / "study.toml").write_text("statement_scale_low = 1\nstatement_scale_high = 9")
    said = "groups.csv: No row, and so no group, for {}. Name each person as the answers do.".format
    for stage, who in (("structure", "“G5”"), ("statements", "“g5”, “p5”")):
        consensus(tmp_path, stage)
        assert said(who) in capsys.readouterr().err
    with notes_to((notes := []).append):
        import_study(source=tmp_path, by=researcher)
    assert said("“G5”, “p5”") in notes
