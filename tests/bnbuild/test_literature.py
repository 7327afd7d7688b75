"""Any published figure on the site. The figures and answers here are invented."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from bnbuild.files.study import read_figures
from bnbuild.models import Amendment
from bnbuild.queries.amendments import figures_for
from bnbuild.queries.inputs import _hashed
from bnbuild.queries.status import NetworkPart
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from probabilities.handover import item_for
from probabilities.maths.answers import Question
from structure.handover import chosen_structure
from tests.bnbuild.test_amendments import choice, enter, send
from tests.bnbuild.test_published import report_of, text_of
from tests.cast import with_token
from tests.validation.studies import build, build_from_scratch, confirm_structure


def page_of(client, study):
    return client.get(reverse("bnbuild:published", args=[study.pk]))


def stored(study):
    return figures_for(study, chosen_structure(study))


def upload(client, study, text):
    file = SimpleUploadedFile("literature.csv", text.encode())
    return client.post(reverse("bnbuild:upload_figures", args=[study.pk]), {"file": file})


def test_the_network_stands_beside_the_figures_before_and_after(
    study, panel, team_client, researcher
):
    build_from_scratch(study, panel)
    rows = {name: own for name, _, own in page_of(team_client, study).context["targets"]}
    # By Bayes' rule, the predictive values are 16 ÷ 24 and 72 ÷ 76.
    expected = [20, 80, 90, 66.7, 94.7]
    assert [reading.now for reading, _ in rows["Sciatica"]] == pytest.approx(expected, abs=1)
    form = team_client.get(rows["Sciatica"][-1][1]).context["form"]
    assert form["given0"].value() == choice(study, "Leg pain", "no")
    assert form["state0"].value() == choice(study, "Sciatica", "no")

    enter(team_client, study, "Distress", 10, "high", n=40)
    enter(team_client, study, "Sciatica", 2, n=5000)
    entries = page_of(team_client, study).context["entries"]
    assert [(e.figure.n, e.conflict, e.is_used) for e in entries] == [
        (5000, True, False),
        (40, False, False),
    ]
    assert build(study).problems == []
    content = export_zip(study)
    copy = import_study(source=("study.zip", content), by=researcher)
    assert NetworkPart().status(copy).done
    in_csv = read_figures(StudyFolder(("study.zip", content)), chosen_structure(study).structure)
    assert in_csv == stored(copy) == stored(study)
    study.variables.filter(name="Sciatica").update(name="Root pain")
    for each, name in ((study, "Root pain"), (copy, "Sciatica")):
        page = page_of(team_client, each)
        first = page.context["entries"][0]
        assert first.conflict and first.is_used
        assert (first.readings[0].before, first.readings[0].after) == pytest.approx(
            (20, 2), abs=0.6
        )
        assert f"Of 5,000 patients, 2% have “{name}: yes”." in text_of(page)
    copy.amendments.all().delete()
    assert "“Sciatica”: no 98%, yes 2% (n = 5,000)" in report_of(team_client, copy)


def test_a_figure_is_changed_as_it_was_typed_and_removed(study, team_client):
    confirm_structure(study)
    enter(team_client, study, "Sciatica", 95, "no", {"Leg pain": "no"}, n=200)
    pk = study.amendments.get().pk
    form = team_client.get(reverse("bnbuild:figure", args=[study.pk]), {"id": pk}).context["form"]
    assert (form["percent0"].value(), form["n"].value()) == ("95", 200)
    enter(team_client, study, "Sciatica", 90, "no", {"Leg pain": "no"}, f"?id={pk}", n=200)
    [figure] = stored(study)
    assert figure.question == Question("Sciatica", (("Leg pain", "no"),))
    assert figure.proportions == pytest.approx((0.9, 0.1))
    undo = reverse("bnbuild:undo_amendment", args=[study.pk])
    assert "published" in team_client.post(undo, {"amendment": pk, "from_figures": ""}).url
    assert stored(study) == []


def test_a_bad_figure_is_named_and_nothing_is_stored(study, team_client):
    confirm_structure(study)
    send(team_client, study, "Fracture", "impossible", given0="no", state="yes", reason="Defined")
    enter(team_client, study, "Sciatica", 20)
    for arguments, fields, message in [
        (("Sciatica", 30), {}, "already has this"),
        (("Fall", 3), {"n": 0}, "Sample size: Ensure"),
        (("Fall", 3), {"n": 2.5}, "Sample size: Enter a whole number"),
        (("Fall", 3, "yes", {"Fall": "no"}), {}, "names a variable twice"),
        (("Fall", 50, "no", {"Fracture": "yes"}), {"n": 9}, "“Fall” given Fracture = yes"),
        # Nothing links the two, so the figure would have to be the prevalence.
        (("Sciatica", 60, "yes", {"Fall": "yes"}), {}, "conflicts with the other exact"),
    ]:
        assert message in text_of(enter(team_client, study, *arguments, **fields))
    good = "variable,given,state,percent,n,citation\nFall,,yes,9,100,A\n"
    for row, message in [
        ("Fracture,,yes,9,-4,A", "row 3"),
        ("Sciatica,,yes,35,,B", "already has this"),
        ('Fracture,"{""Fall"": ""no""}",yes,9,50,A', "both impossible and 9%"),
    ]:
        assert message in text_of(upload(team_client, study, good + row))
    assert "multiply" in text_of(
        upload(team_client, study, f"{good}Sciatica,,yes,.2,9,A".replace(",9,1", ",.1,1"))
    )
    assert len(stored(study)) == 1


def test_the_template_is_filled_in_and_uploaded_twice(study, team_client):
    confirm_structure(study)
    response = team_client.get(reverse("bnbuild:figures_template", args=[study.pk]))
    template = response.getvalue().decode()
    assert "No row has a figure" in text_of(upload(team_client, study, template))
    [row] = [line for line in template.splitlines() if line.startswith("Sensitivity")]
    for _ in range(2):
        filled = template.replace(row, row.rstrip(",") + ",85,120,A cohort,yes")
        assert upload(team_client, study, filled).status_code == 302
    [figure] = stored(study)
    assert figure.question == Question("Leg pain", (("Sciatica", "yes"),))
    assert (figure.proportions[1], figure.n, figure.same_population) == (0.85, 120, True)


def test_a_program_adds_replaces_uploads_and_removes(study, researcher):
    confirm_structure(study)
    client, url = with_token(researcher), reverse("api:figures", args=[study.pk])
    sent = {"variable": "Distress", "percents": {"high": 5}, "n": 80, "citation": "A cohort"}
    pk = client.post(url, sent, "application/json").json()["id"]
    client.post(url, sent | {"id": pk, "given": {"Fall": "yes"}}, "application/json")
    [listed] = client.get(url).json()
    assert listed.items() >= (sent | {"given": {"Fall": "yes"}, "used": False}).items()
    refused = client.post(url, sent | {"percents": {"worst": 5}}, "application/json")
    assert refused.json()["problems"] == ["“worst” is not a state of “Distress”."]
    file = SimpleUploadedFile("a.csv", b"variable,state,percent,citation\nFall,yes,9,A\n")
    assert client.post(url + "upload/", {"file": file}).json()[0]["percents"] == {"yes": 9}
    assert client.post(url + "remove/", {"id": pk}, "application/json").status_code == 204
    assert [figure.question.variable for figure in stored(study)] == ["Fall"]


def test_a_figure_stored_as_a_row_hashes_as_it_did(study, team_client):
    confirm_structure(study)
    item = item_for(chosen_structure(study), Question("Fracture", (("Fall", "yes"),)))
    Amendment.objects.create(
        study=study, kind="figure", key=item.key, payload=item.payload, value=[0.9, 0.1], note="A"
    )
    assert json.dumps(_hashed(*stored(study))) == (
        '{"question": {"variable": "Fracture", "given": [["Fall", "yes"]]}, '
        '"proportions": [0.9, 0.1], "citation": "A"}'
    )
    sentence = "Of all patients who have “Fall: yes”, 10% have “Fracture: yes”."
    assert sentence in text_of(page_of(team_client, study))
