import os
from io import BytesIO, StringIO

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from openpyxl import Workbook
from playwright.sync_api import expect

from bnbuild.actions.versions import store_network
from bnbuild.files.formats import WRITERS
from bnbuild.maths.network import Network, Node
from elicitation.errors import InputError
from elicitation.jobs import run_waiting
from elicitation.tasks import tick
from tests.browsing import as_team, expect_accessible
from tests.cast import team_member
from tests.shared import shared
from validation.files.mapping import MappingRow, mapping_text, read_mapped_cases
from validation.patients import spool
from validation.patients.actions import store_dataset

STATES = {"Age": ("<55", ">=55"), "Disease": ("no", "yes"), "Criterion2": ("no", "yes")}
NETWORK = Network(tuple(Node(n, s, (), np.array([0.5, 0.5])) for n, s in STATES.items()))
RULES = [MappingRow("dx", "Disease", "0", "no"), MappingRow("dx", "Disease", "1 to 4", "yes")]


def test_codes_and_ranges_become_states():
    cases = read_mapped_cases(("a.csv", b"id,dx\na,0.0\nb,4\nc,?\n"), NETWORK, RULES)
    assert cases.findings[:, 1].tolist() == [0, 1, -1]


def test_an_unknown_value_is_reported_with_its_row_and_nothing_unmapped():
    with pytest.raises(InputError, match="row 3: “5” in “dx”") as refusal:
        read_mapped_cases(("a.csv", b"id,dx\na,0\nsecret,5\n"), NETWORK, RULES)
    assert "secret" not in str(refusal.value)


def test_a_row_of_totals_is_refused():
    with pytest.raises(InputError, match="row 3: This is a row of totals"):
        read_mapped_cases(("a.csv", b"id,dx\na,1\nTotal,1\n"), NETWORK, RULES)


def test_empty_rows_are_not_stored_as_patients(study):
    cases = read_mapped_cases(("a.csv", b"id,dx\na,0\n,\nb,1\n,\n"), NETWORK, RULES)
    dataset = store_dataset(study=study, name="A", network=NETWORK, cases=cases, by=None)
    assert dataset.cases(NETWORK).file_rows == (2, 4)


def test_the_tick_deletes_only_abandoned_files(db):
    old, new = (spool.find(0, spool.put(0, "a.csv", b"a")) for _ in range(2))
    os.utime(old, (0, 0))
    tick()
    assert (old.exists(), new.exists()) == (False, True)


def test_real_files_go_through_the_browser_unedited(live_server, new_page, study, researcher):
    store_network(study=study, network=NETWORK, origin="imported", by=researcher)
    page = as_team(new_page(phone=True), live_server, researcher)

    def upload(file, columns, states):
        page.goto(f"{live_server.url}/studies/{study.pk}/validation/patients/upload/")
        page.get_by_label("File").set_input_files(shared(f"data/patients/{file}"))
        page.get_by_role("button", name="Continue").click()
        for column, use in columns.items():
            page.get_by_label(column).select_option(use)
        page.get_by_role("button", name="Continue").click()
        for label, text in {"Name of the dataset": "Clinic", **states}.items():
            page.get_by_label(label).first.fill(text)
        expect_accessible(page)
        page.get_by_role("button", name="Store the patients").click()
        page.wait_for_url("**/jobs/**")
        run_waiting()
        expect(page.get_by_role("heading", level=1)).to_have_text("Clinic", timeout=15_000)
        return study.datasets.last()

    assert upload("lowbackpain_smart2011.csv", {}, {}).size == 464
    columns = {"(num)": "Disease", "(chol)": "(score)"}
    heart = upload(
        "processed.cleveland.data", columns, {"Disease: no": "0", "Disease: yes": "1 to 4"}
    )
    findings = heart.cases(NETWORK).findings
    assert np.bincount(findings[:, 1]).tolist() == [164, 139]  # As the UCI repository gives.
    assert (findings[:2, 0].tolist(), heart.score("(chol)")[:2].tolist()) == ([1, 1], [233, 286])
    assert not list(spool.SPOOL.iterdir())
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Delete this dataset").click()
    page.get_by_role("button", name="Delete the dataset").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Patients")
    assert study.datasets.count() == 1


def workbook(*rows):
    book, file = Workbook(), BytesIO()
    for row in [("Audit, spring",), (), ("id", "dx"), *rows]:
        book.active.append(row)
    book.save(file)
    return SimpleUploadedFile("clinic.xlsx", file.getvalue())


def test_a_workbook_reuses_a_mapping_and_an_unknown_value_reaches_no_row(
    study, researcher, team_client
):
    store_network(study=study, network=NETWORK, origin="imported", by=researcher)
    study.mappings.create(name="Earlier", text=mapping_text(RULES))

    def upload(file):
        url = reverse("validation:upload_patients", args=[study.pk])
        url = team_client.post(url, {"file": file}).url
        columns = {f.html_name: f.value() or "" for f in team_client.get(url).context["form"]}
        states = team_client.post(url, columns).context["states"]
        filled = {field.html_name: field.value() or "" for field in states}
        return team_client.post(url, columns | filled | {"name": "Clinic"})

    assert "row 5: “77” in “dx”" in upload(workbook(("a", 0), ("b", 77))).text
    assert not study.jobs.exists()
    upload(workbook(("a", 0.0), ("b", 3)))
    run_waiting()
    assert study.datasets.get().cases(NETWORK).findings[:, 1].tolist() == [0, 1]


def test_only_an_editor_deletes_a_mapping_and_only_the_one_chosen(study, team_client, client):
    old, new = (study.mappings.create(name=name, text=mapping_text(RULES)) for name in "AB")
    page, url = (reverse(f"validation:{n}", args=[study.pk]) for n in ("datasets", "map_patients"))
    assert f'name="delete_mapping" value="{old.pk}"' in team_client.get(page).text
    client.force_login(team_member("analyst", study))
    assert client.post(url, {"delete_mapping": new.pk}).status_code == 403
    for chosen in (old.pk, old.pk, "x"):
        assert team_client.post(url, {"delete_mapping": chosen}).url == page
    assert list(study.mappings.all()) == [new]


@pytest.mark.parametrize(
    ("rows", "message"),
    [("", "There are no patients"), (",\n", "There are no patients"), ("?,NA\n", "No variable is")],
)
@pytest.mark.parametrize(
    "command",
    ["testlinks", "update --out new.csv", "evaluate --target Disease --state yes"],
)
def test_a_file_of_nobody_is_not_analysed(tmp_path, monkeypatch, command, rows, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "n.csv").write_text(WRITERS["tables.csv"](NETWORK))
    (tmp_path / "c.csv").write_text(f"Age,Disease\n{rows}")
    name, *options = command.split()
    with pytest.raises(CommandError, match=f"c.csv: {message}"):
        call_command(name, "n.csv", "c.csv", *options)
    assert not (tmp_path / "new.csv").exists()


def test_an_existing_score_is_not_evaluated_on_nobody(tmp_path):
    (cases := tmp_path / "c.csv").write_text("HEART,dx\n")
    with pytest.raises(CommandError, match="There are no patients"):
        call_command("evaluate", str(cases), score="HEART", target="dx", state="yes")


def test_a_downloaded_mapping_serves_a_command(tmp_path):
    age = Node("Age", STATES["Age"], ("Disease",), np.array([[0.8, 0.2], [0.3, 0.7]]))
    files = {
        "tables.csv": WRITERS["tables.csv"](Network((NETWORK["Disease"], age))),
        "cases.csv": "id,dx\na,0\nb,4\n",
        "mapping.csv": mapping_text(RULES),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    network, cases, mapping = (str(tmp_path / name) for name in files)
    out = StringIO()
    call_command("score", network, cases, "--target", "Age", "--mapping", mapping, stdout=out)
    assert out.getvalue().splitlines()[1::2] == ["1,Age,<55,0.8", "2,Age,<55,0.3"]
