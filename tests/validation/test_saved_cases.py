import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from bnbuild.actions.sources import keep_version
from elicitation.errors import InputError
from elicitation.people.studies.actions import create_study
from tests.cast import finalised, opened, with_token
from tests.validation.studies import VARIABLES, build, build_from_scratch
from validation.files.saved_case import read_saved_case
from validation.publishing.actions import Clinic, publish
from validation.saved_cases.queries import open_case

HOSTILE = "<script>alert(1)</script>"
CASE = {
    "format": "delphinet-case-1",
    "study": "Back pain",
    "findings": {"Leg pain": "yes"},
    "wrong": {"variable": "Sciatica", "state": "yes", "expected": 0.7},
    "note": HOSTILE,
}


def content(**changes):
    return json.dumps(CASE | changes).encode()


def upload(**changes):
    return {"file": SimpleUploadedFile("case.json", content(**changes))}


def published(version, by, prevalences=None):
    review_by = timezone.localdate() + timedelta(days=300)
    clinics = [Clinic("Harbour", prevalences or {})]
    texts = {"intended_use": "Triage", "population": "Adults"}
    return publish(version=version, review_by=review_by, clinics=clinics, by=by, **texts)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a case saved by a calculator"),
        (content()[:-9], "not a case saved by a calculator"),
        (b'{"nodes": []}', "not a case saved by a calculator"),
        (b'{"x":' + b"[" * 100_000, "not a case saved by a calculator"),
        (content(note="x" * 200_000), "under 200 kB"),
        (content(note="x" * 2001), r"\$.note"),
        (content(publication="\0"), r"\$.publication"),
        (content(findings={}), r"\$.findings"),
        (content(findings={"Fall": 1}), r"\$.findings"),
        (content(probabilities={"Sciatica": {"yes": 17}}), r"\$.probabilities"),
    ],
    ids=range(10),
)
def test_a_damaged_file_is_refused_with_its_name_and_the_cause(data, cause):
    with pytest.raises(InputError, match=f"^case.json: .*{cause}"):
        read_saved_case("case.json", data)


def test_a_case_is_opened_under_its_own_version_and_a_reworded_one(
    study, panel, researcher, team_client, monkeypatch
):
    # The panel says that 8 in 100 with sciatica have leg pain, where it means 80.
    monkeypatch.setitem(VARIABLES, "Leg pain", ("sign", "Sciatica", [[90, 10], [92, 8]]))
    first = build_from_scratch(study, panel)
    key = published(first, researcher, {("Sciatica", "yes"): 0.5}).links.get().key
    api, saved = with_token(researcher), upload(publication=key)
    opened_case = api.post(reverse("api:saved_case", args=[study.pk]), saved).json()
    # The clinic's own prevalence is no question for the panel.
    keys = {driver["label"]: driver["key"] for driver in opened_case["drivers"]}
    assert set(keys) == {"Leg pain (Sciatica: yes)", "Leg pain (reference group)"}
    asked = {"questions": [keys["Leg pain (Sciatica: yes)"]]}
    reply = api.post(reverse("api:send_back", args=[study.pk]), asked, "application/json")
    again = opened(study, "probabilities")
    assert reply.json() == {"round": again.pk}
    for clinician in panel:
        clinician.answer(again, {asked["questions"][0]: {"shares": [20, 80]}})
    finalised(again)
    study.variables.filter(name="Leg pain").update(name="Pain down the leg")
    study.variables.filter(name="Sciatica").update(name="Root pain")
    study.title = "Spinal pain"
    study.save()
    assert build(study).problems == []

    def url(name):
        return reverse(f"validation:{name}", args=[study.pk])

    events = study.audit.count()
    page = team_client.post(url("open_case"), upload(publication=key))
    case = page.context["case"]
    assert (case.findings, case.doubted.variable) == ({"Pain down the leg": "yes"}, "Root pain")
    # By Bayes' rule at even odds: 8 ÷ (8 + 10), and then 80 ÷ (80 + 10).
    figures = case.doubted.saved, case.doubted.current
    assert figures == pytest.approx((800 / 18, 8000 / 90), abs=0.2)
    assert (HOSTILE in page.text, "&lt;script&gt;" in page.text) == (False, True)
    assert (case.is_altered, study.audit.count()) == (False, events)

    carried = {"case": page.context["text"]}
    assert "Tick at least one" in team_client.post(url("send_case_back"), carried).text
    traced = team_client.post(url("trace_case"), carried | {"result": "Fracture: yes"})
    assert "Questions that drive “Fracture”" in traced.text
    form = team_client.post(url("case_as_expectation"), carried | {"way": "low"}).context["form"]
    typed = {field.name: field.value() or "" for field in form}
    assert team_client.post(url("add_expectation"), typed).status_code == 302
    assert study.expectations.get().at_least == 70
    assert "is required" in team_client.post(url("case_as_scenario"), carried).text
    team_client.post(url("case_as_scenario"), carried | {"title": "A", "vignette": "B"})
    assert [each["variable"] for each in study.scenarios.get().findings] == ["Pain down the leg"]

    def opens(**changes):
        return open_case(study, read_saved_case("case.json", content(**changes)))

    assert opens(publication=key, probabilities={"Sciatica": {"yes": 0.9}}).is_altered
    for changes, cause in (
        ({}, "from another study, “Back pain”"),
        ({"study": "Spinal pain", "publication": "other"}, "this study did not publish"),
        ({"study": "Spinal pain"}, "has none of this case's findings"),
        ({"publication": key, "findings": {"Fall": "often"}}, "version 1 has no “Fall: often”"),
    ):
        with pytest.raises(InputError, match=cause):
            opens(**changes)
    other = create_study(title="Other", population="adults", by=researcher)
    refusal = team_client.post(reverse("validation:open_case", args=[other.pk]), upload())
    assert "no network to open the case in" in refusal.text

    keep_version(version=study.networks.last(), reopened=[], by=researcher)
    kept = team_client.post(url("open_case"), upload(publication=key)).text
    assert "Its table is kept" in kept
    assert reverse("bnbuild:sources", args=[study.pk]) in kept
    assert "Send the ticked" not in kept
