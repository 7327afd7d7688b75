"""What fills each route's address, and what is sent to the routes that change or compute."""

import csv
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from bnbuild.files.formats import WRITERS
from bnbuild.views.rehearsal import RehearsalForm
from elicitation.exchange.example.simulation import content
from elicitation.models import Job, Study
from elicitation.registry import parts
from probabilities.handover import asked_questions
from structure.handover import chosen_structure
from tests.cast import Clinician, owner_of, with_token

TARGET, FINDINGS = "Nerve root pain", {"Leg pain": "one leg", "Fever": "no"}
LINK = {"cause": "Smoking", "effect": TARGET}
CLAIM = {"given": FINDINGS, "variable": TARGET, "state": "yes", "at_least": 0.1}
SCENARIO = {"title": "Timed", "vignette": "Pain down one leg.", "findings": FINDINGS}
SAVED_CASE = {"format": "delphinet-case-1", "study": content()["title"], "findings": FINDINGS} | {
    "wrong": {"variable": TARGET, "state": "yes", "expected": 0.1}
}
FIGURE = {"variable": TARGET, "percents": {"yes": 9}, "n": 500, "citation": "Simulated"}
FIGURES = f"variable,state,percent,n,citation\n{TARGET},yes,9,500,Simulated\n"
CARD = {"intended_use": "Timing", "population": "Adults", "review_by": "2099-01-01"}
JSON = {"content_type": "application/json"}
Body = dict[str, Any]


def _upload(name: str, text: str) -> Body:
    return {"file": SimpleUploadedFile(name, text.encode())}


def _cases(folder: Path) -> list[dict[str, str]]:
    """A tenth of the patients, since one request takes fewer than a file may hold."""
    with (folder / "cases.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))[::10]
    return [{name: state for name, state in row.items() if state} for row in rows]


def _questions(study: Study) -> list[str]:
    _cancel(study)
    return list(asked_questions(study, chosen_structure(study)))[:3]


def _after(change: Callable[[Study], object], body: Body) -> Callable[[Study, Path], Body]:
    """For a request that the study, as it is loaded, would refuse."""
    return lambda study, folder: (change(study), body)[1]


def _set_open_rounds(state: str) -> Callable[[Study], object]:
    return lambda study: study.rounds.filter(state="open").update(state=state)


_cancel = _set_open_rounds("cancelled")


def _new(route: str, study: Study) -> Any:
    """What a POST to that route makes, for a request that needs something new to act on."""
    _cancel(study)
    body = BODIES[route]["post"]
    url = reverse(f"api:{route}", args=[] if route == "studies" else [study.pk])
    data = body(study, None) if callable(body) else body
    made = with_token(owner_of(study)).post(url, data, **JSON).json()
    return made[0] if isinstance(made, list) else made


def _at_new(made_by: str, route: str) -> Callable[[Study, Path], Body]:
    return lambda study, folder: {
        "path": reverse(f"api:{route}", args=[study.pk, _new(made_by, study)["id"]])
    }


# By route and method, the body, or a function of the study and its folder that gives it.
BODIES: dict[str, dict[str, Any]] = {
    "studies": {"post": {"title": "Timed", "population": "adults"}},
    "study": {"patch": {"title": "Timed"}},
    "builds": {"post": {}},
    "categories": {
        "post": lambda study, folder: {
            "path": reverse("api:categories", args=[_new("studies", study)["id"]]),
            "categories": [{"name": role, "role": role} for role in ("target", "finding")],
        }
    },
    "discussion": {
        "post": _after(_cancel, {}),
        "patch": _after(partial(_new, "discussion"), {"remove": []}),
    },
    "expectations": {"post": CLAIM},
    "expectation": {"put": CLAIM, "delete": {}},
    "figures": {"post": FIGURE},
    "remove_figure": {"post": lambda study, folder: {"id": _new("figures", study)["id"]}},
    "upload_figures": {"post": lambda study, folder: _upload("literature.csv", FIGURES)},
    "retry": {"post": _after(lambda study: study.jobs.update(state=Job.State.FAILED), {})},
    "confirm_structure": {"post": _after(_cancel, {})},
    "choose_grids": {"post": _after(_cancel, {"grids": [["risk", "judgement"]]})},
    "overrule_link": {"post": LINK | {"decision": "drop", "reason": "Timed"}},
    "proposed_links": {"post": _after(_cancel, {"links": [{"cause": "Age", "effect": "Fever"}]})},
    "link_reasons": {"post": {"links": [LINK | {"rationale": "Timed"}]}},
    "networks": {
        "post": lambda study, folder: _upload("n.csv", (folder / "tables.csv").read_text("utf-8"))
    },
    "keep_version": {"post": _after(_cancel, {"reopen": [TARGET]})},
    "query": {"post": {"findings": FINDINGS, "intervals": True}},
    "score": {"post": lambda study, folder: {"targets": [TARGET], "cases": _cases(folder)}},
    "sensitivity": {"post": {"target": TARGET, "state": "yes", "findings": FINDINGS}},
    "panel": {"post": {"people": ["Timed panellist"], "group": "GPs"}},
    "panellist": {"patch": {"group": "Physiotherapists"}, "delete": _at_new("panel", "panellist")},
    "publications": {"post": CARD | {"version": 1, "clinics": [{"name": "Timed"}]}},
    "clinic_links": {"post": {"name": "Timed"}},
    "clinic_link": {"delete": {}},
    "rounds": {"post": _after(_cancel, {"stage": "structure"})},
    "round": {"patch": {"deadline": None}, "delete": _at_new("rounds", "round")},
    "finalise": {"post": _after(_set_open_rounds("closed"), {})},
    "move": {"post": {"move": "close"}},
    "saved_case": {"post": lambda study, folder: _upload("case.json", json.dumps(SAVED_CASE))},
    "scenarios": {"post": _after(_cancel, SCENARIO)},
    "scenario": {"put": _after(_cancel, SCENARIO | {"set_aside": True}), "delete": {}},
    "send_back": {"post": lambda study, folder: {"questions": _questions(study)}},
    "sources": {"post": _after(_cancel, {"variable": TARGET, "use": "version", "version": 1})},
    "variables": {"post": _after(_cancel, {"variables": [{"name": "Timed"}]})},
    "variable": {"patch": {"rationale": "Timed"}, "delete": _at_new("variables", "variable")},
    "overrule_variable": {"post": _after(_cancel, {"decision": "risk", "reason": "Timed"})},
    "confirm_variables": {"post": _after(_cancel, {})},
    "upload_variables": {
        "post": lambda study, folder: (_cancel(study), _upload("v.csv", "variable\nTimed\n"))[1]
    },
}


def _default_rehearsal(study: Study) -> Body:
    form = RehearsalForm(study)
    fields = {field.name: field.initial for field in form if field.initial is not None}
    return {"data": fields | {"version": form["version"].field.choices[0][0]}, "follow": True}


def requests_to(route: str, study: Study, folder: Path | None) -> Iterator[tuple[str, Callable]]:
    """Each method, with a function that makes the test client's arguments."""

    def arguments(body: Any) -> Body:
        body = dict(body(study, folder) if callable(body) else body)
        found = {"path": body.pop("path")} if "path" in body else {}
        return found | {"data": body} | ({} if "file" in body else JSON)

    if route == "bnbuild:rehearsal" and study.networks.exists():
        yield "post", partial(_default_rehearsal, study)
    if folder and route.startswith("api:"):
        for method, body in BODIES.get(route.removeprefix("api:"), {}).items():
            yield method, partial(arguments, body)


def parameter_values(study: Study, clinician: Clinician) -> Callable[[str, str], list[Any]]:
    """Gives the values to try for a parameter of the named route."""
    named = dict(study.variables.values_list("name", "pk"))
    links = apps.get_model("validation.ClinicLink").objects.filter(publication__study=study)
    known = {
        "study_id": [study.pk],
        "round_id": list(study.rounds.order_by("pk").values_list("pk", flat=True)),
        "analysis_id": list(study.analyses.order_by("pk").values_list("pk", flat=True)),
        "variable_id": [named[TARGET]],
        "cause_id": [named["Known disc prolapse"]],
        "effect_id": [named[TARGET]],
        "panellist_id": [study.panellists.earliest("pk").pk],
        "clinic_link_id": list(links.values_list("pk", flat=True)[:1]),
        "token": [*links.values_list("token", flat=True)[:1], clinician.path.split("/")[-2]],
        "stage": [part.key for part in parts()],
        "name": list(WRITERS),
        "number": [1],
        "place": [list(named).index(TARGET) // 2],
        "uidb64": [],
    }
    models = {f"{model._meta.model_name}id": model for model in apps.get_models()}

    def values(route: str, parameter: str) -> list[Any]:
        if route == "manual_page":
            return ["tutorial", "method"]
        if parameter in known:
            return known[parameter]
        rows = models[parameter.replace("_", "")].objects.filter(study=study)
        return list(rows.order_by("pk").values_list("pk", flat=True)[:1])

    return values
