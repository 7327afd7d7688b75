"""Rationales and references, from the forms to the panel, the report and network files."""

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse
from pgmpy.readwrite import BIFReader, NETReader, XDSLReader, XMLBIFReader
from playwright.sync_api import expect

from bnbuild.exchange.dictionary import model_dictionary
from bnbuild.files.dictionary import Reasons, with_reasons
from bnbuild.files.formats import WRITERS, read_network
from bnbuild.handover import build_version, reasons_of, why_version_stale
from bnbuild.maths.network import Network, Node
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from structure.exchange.paper import StructurePaper
from structure.maths.graph import Link
from structure.proposing import explain_links
from structure.queries.asking import link_grounds
from structure.queries.proposal import proposal_for
from tests.browsing import as_clinician
from tests.cast import opened, with_token
from tests.structure.studies import AGREED, confirm_variables, scored_round
from variables.actions.definitions import change_variable
from variables.maths.grounds import Grounds

HOSTILE = (
    'See https://example.org/?a=1&b=2; "quoted" \\ 5% /* open ]]> </comment> Да\n'
    "} variable Evil { type discrete [ 2 ] { a, b }; } probability ( Evil ) { table 0.5, 0.5; }\n"
    'node Evil { states = ("a"); } potential (x) data = (1) network x { property y ; // z'
)


@pytest.mark.parametrize("name", [name for name in WRITERS if name.startswith("network.")])
def test_hostile_reasons_stay_text_for_us_and_for_other_programs(tmp_path, name):
    import pyagrum

    rain = Node("Rain", ("no", "yes"), (), np.array([0.8, 0.2]))
    wet = Node("Wet", ("no", "yes"), ("Rain",), np.array([[0.9, 0.1], [0.3, 0.7]]))
    grounds = Grounds("Water falls.", HOSTILE)
    reasons = Reasons({"Rain": Grounds(HOSTILE)}, {Link("Rain", "Wet"): grounds})
    path = tmp_path / name
    path.write_text(WRITERS[name](with_reasons(Network((rain, wet)), reasons)), encoding="utf-8")
    assert "Rationale for the link from Rain: Water falls." in path.read_text(encoding="utf-8")
    again = read_network(path)
    assert with_reasons(again, reasons)["Rain"].description == f"Rationale: {HOSTILE}"
    readers = {".bif": BIFReader, ".net": NETReader, ".xdsl": XDSLReader, ".xmlbif": XMLBIFReader}
    if path.suffix in readers:
        model = readers[path.suffix](str(path)).get_model()
        assert set(model) == {"Rain", "Wet"}
        assert model.get_cpds("Wet").values[1] == pytest.approx([0.1, 0.7])
    if path.suffix in (".bif", ".net"):
        assert pyagrum.loadBN(str(path)).names() == {"Rain", "Wet"}


FOLDER = {
    "study.toml": 'title = "Falls"\n',
    "variables.csv": "variable,category,rationale,references\n"
    "Frailty,risk,Frail people fall.,Clinic notes\nFracture,judgement,,\n",
    "links.csv": "cause,effect,rationale\nFrailty,Fracture,Thin bones\n",
    "answers.csv": "panellist,variable,given,state,percent\n"
    + "".join(
        f'{who},Frailty,,yes,{n}\n{who},Fracture,"{{""Frailty"": ""no""}}",yes,{n}\n'
        f'{who},Fracture,"{{""Frailty"": ""yes""}}",yes,{2 * n}\n'
        for who, n in zip("abc", (10, 12, 14), strict=True)
    ),
}


def test_reasons_go_from_a_folder_to_files_pages_and_exports(tmp_path, researcher, team_client):
    for name, text in FOLDER.items():
        (tmp_path / name).write_text(text)
    study = import_study(source=tmp_path, by=researcher)
    version = build_version(study, lambda *_: None)
    frailty, link = study.variables.get(name="Frailty"), Link("Frailty", "Fracture")
    assert reasons_of(version) == Reasons(
        {"Frailty": Grounds("Frail people fall.", "Clinic notes")}, {link: Grounds("Thin bones")}
    )
    change_variable(variable=frailty, by=researcher, rationale="<b>They fall.</b>")
    explain_links(study=study, links={link: Grounds("Weak bones")}, by=researcher)
    assert not why_version_stale(study.networks.last())

    where = [study.pk, version.number, version.network.names.index("Fracture")]
    url = reverse("bnbuild:reasons", args=where)
    assert f"{url}?row=2" in team_client.get(reverse("bnbuild:table", args=where)).text
    page = team_client.get(url, {"row": 2}).text
    assert all(text in page for text in ("Weak bones", "3 answers", "90% interval", "Round 1"))
    assert team_client.get(url, {"row": "9"}).status_code == 404
    file = team_client.get(reverse("bnbuild:download", args=[*where[:2], "network.xdsl"]))
    assert b"Rationale: &lt;b&gt;They fall." in file.getvalue()
    _heading, variables, links = model_dictionary(study)
    assert variables.rows[1][2:4] == ("no (normal); yes", "Risk factor")
    assert links.rows[0][3] == "Weak bones"

    (exported := tmp_path / "export.zip").write_bytes(export_zip(study))
    call_command("build", str(exported), out=tmp_path / "out")
    for name in ("network.net", "report.html"):
        text = (tmp_path / "out" / name).read_text(encoding="utf-8")
        assert "Weak bones" in text and "Clinic notes" in text
    copy = import_study(source=exported, by=researcher)
    assert reasons_of(copy.networks.last()) == reasons_of(version)
    assert not proposal_for(copy).listed


def test_a_grid_link_takes_reasons_and_shows_its_votes(study, panel, researcher, team_client):
    confirm_variables(study)
    scored_round(study, panel)
    link = Link(*next(iter(AGREED)))
    ids = [study.variables.get(name=name).pk for name in link]
    url = reverse("structure:reasons", args=[study.pk, *ids])
    assert url in team_client.get(reverse("structure:links", args=[study.pk])).text
    assert team_client.post(url, {"rationale": "x" * 2001}).status_code == 400
    page = team_client.post(url, {"rationale": "<i>Why</i>"}, follow=True).text
    assert "Round 1" in page and "&lt;i&gt;Why" in page and not proposal_for(study).listed
    api, sent = reverse("api:link_reasons", args=[study.pk]), link._asdict() | {"references": "R"}
    with_token(researcher).post(api, {"links": [sent]}, content_type="application/json")
    assert link_grounds(study) == {link: Grounds("", "R")}
    assert with_token(researcher).get(api).json() == {"links": [sent | {"rationale": ""}]}


def test_the_panel_opens_the_reasons_on_a_phone(live_server, new_page, study, panel, researcher):
    confirm_variables(study)
    round_ = opened(study, "structure")
    link = Link(*round_.items.first().label.split(" → "))
    explain_links(study=study, links={link: Grounds("<b>Wear</b>")}, by=researcher)
    assert next(StructurePaper(round_).questions(panel[0])).note == "<b>Wear</b>"
    page = new_page(phone=True)
    as_clinician(page, live_server, panel[0])
    page.goto(live_server.url + reverse("structure:answer", args=[study.pk, round_.pk]))
    shown = page.get_by_text("<b>Wear</b>").filter(visible=True)
    expect(shown).to_have_count(0)
    page.get_by_role("button", name="Definitions").click()
    page.get_by_text("The team's reasons").filter(visible=True).click()
    expect(shown).to_have_count(1)


def test_stage_1_offers_a_variables_reasons(study, panel, researcher):
    variables = [{"name": "Age", "rationale": "Bones thin."}]
    api = reverse("api:variables", args=[study.pk])
    with_token(researcher).post(api, {"variables": variables}, content_type="application/json")
    round_ = opened(study, "variables")
    page = panel[0].client.get(reverse("variables:answer", args=[study.pk, round_.pk]))
    assert "<p>Bones thin.</p></details>" in page.text
