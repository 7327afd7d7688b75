import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from elicitation.errors import InputError
from tests.cast import opened, team_member, with_token
from tests.forms import OpenForm
from variables.actions.definitions import change_variable, remove_variable
from variables.handover import chosen_variables
from variables.maths.definitions import Kind


def post(client, study, page, **data):
    return client.post(reverse(f"variables:{page}", args=[study.pk]), data)


def upload(client, study, text):
    return post(client, study, "list", upload="", file=SimpleUploadedFile("v.csv", text.encode()))


def test_a_bad_upload_names_every_row_and_stores_nothing(team_client, study, rows):
    page = upload(team_client, study, "variable,kind\nFine,\nAGE,\nJob,odd\n").text
    assert "v.csv, row 3: The study already has" in page
    assert "v.csv, row 4: “kind”" in page
    assert study.variables.count() == len(rows)


def test_the_page_names_an_uploads_encoding_and_unused_columns(team_client, study):
    file = SimpleUploadedFile("v.csv", "variable,source\nSévérité,GP".encode("cp1252"))
    page = team_client.get(post(team_client, study, "list", upload="", file=file).url).text
    assert "v.csv: Read as Windows-1252 text." in page
    assert "v.csv: Unused columns: “source”." in page
    assert study.variables.get().name == "Sévérité"


def test_typed_names_are_unique_ignoring_case(team_client, study):
    assert "Line 3: The study already" in post(team_client, study, "list", lines="Age\n\nage").text
    assert not study.variables.exists()


def test_the_panel_is_never_sent_the_teams_guess(team_client, study, panel):
    upload(team_client, study, "variable,category\nAge,risk\n")
    page = panel[0].get("variables:answer", opened(study, "variables").pk)
    assert "risk" not in str(page.context["variables"])


def test_a_team_may_skip_the_panel_with_a_reason(team_client, study):
    upload(team_client, study, "variable,category\nAge,risk\nusual care,treatment\nRest,treatment")
    post(team_client, study, "tidy", action="skip", reason="From the guideline")
    post(team_client, study, "decide")
    assert list(chosen_variables(study).rows) == ["Age", "Rest", "Usual care"]


def test_a_treatment_that_is_not_binary_cannot_go_forward(team_client, study, researcher):
    upload(team_client, study, "variable,category\nRest,treatment\n")
    change_variable(variable=study.variables.get(), by=researcher, kind=Kind.RANKED)
    post(team_client, study, "tidy", action="skip", reason="From the guideline")
    post(team_client, study, "decide")
    assert chosen_variables(study) is None


def normal_of(study, name):
    row = study.variables.get(name=name)
    return row.states[row.normal] if row.normal_confirmed else None


def form_for(client, row):
    return OpenForm(client, reverse("variables:change", args=[row.study_id, row.pk]), "states")


def test_an_uploads_normal_states_are_suggested_and_must_be_confirmed(team_client, study):
    lines = ["Smokes,risk,yes|no,", "Job,risk,desk|manual,", "Sex,risk,m|f,f", "Fall,risk,,"]
    upload(team_client, study, "\n".join(["variable,category,states,normal", *lines]))
    ids = dict(study.variables.values_list("name", "pk"))
    assert [normal_of(study, name) for name in ("Smokes", "Job", "Sex", "Fall")] == [
        None,
        None,
        "f",
        "no",
    ]
    post(team_client, study, "tidy", action="skip", reason="From the guideline")
    post(team_client, study, "decide")
    assert chosen_variables(study) is None

    form = OpenForm(team_client, reverse("variables:list", args=[study.pk]), "normals")
    assert [form.values[f"normal-{ids[name]}"] for name in ("Smokes", "Job")] == [["no"], [""]]
    form.send(normals="", **{f"normal-{ids['Job']}": "manual"})
    post(team_client, study, "decide")
    normals = {d.name: d.states[d.normal] for d in chosen_variables(study).definitions}
    assert normals == {"Smokes": "no", "Job": "manual", "Sex": "f", "Fall": "no"}


def test_the_api_does_not_make_yes_normal(study, researcher):
    body = {"variables": [{"name": "Smokes", "states": ["yes", "no"]}]}
    url = reverse("api:variables", args=[study.pk])
    assert with_token(researcher).post(url, body, "application/json").json()[0]["normal"] == 1


def test_new_states_can_be_typed_over_the_normal_one(team_client, study, rows):
    sent = form_for(team_client, rows["Age"]).send(states="young\r\nold")
    assert sent.status_code == 302
    assert (study.variables.get(name="Age").states, normal_of(study, "Age")) == (
        ["young", "old"],
        None,
    )
    assert "no state called “odl”" in form_for(team_client, rows["Age"]).send(normal="odl").text


def test_the_normal_state_and_phrases_follow_reordered_states(rows, researcher):
    change_variable(variable=(row := rows["Mood"]), by=researcher, phrases=("are well", "are low"))
    change_variable(variable=row, by=researcher, states=("yes", "no"))
    assert (row.normal, row.phrases) == (1, ["are low", "are well"])


def test_two_open_forms_keep_each_others_fields(team_client, study, rows):
    first, second = (form_for(team_client, rows["Age"]) for _ in range(2))
    first.send(question="How old?", states="young\r\nold", normal="old")
    second.send(unit="years")
    age = study.variables.get(name="Age")
    assert (age.question, age.unit, age.states, age.normal) == (
        "How old?",
        "years",
        ["young", "old"],
        1,
    )


def test_only_an_unused_variable_can_be_removed(study, rows, researcher, panel):
    remove_variable(variable=rows["Diet"], by=researcher)
    assert "Diet" not in [item.label for item in opened(study, "variables").items.all()]
    with pytest.raises(InputError, match="Age: the study has used it"):
        remove_variable(variable=rows["Age"], by=researcher)


@pytest.mark.parametrize("page", ["list", "tidy", "decide"])
def test_a_facilitator_cannot_change_the_variables(client, study, page):
    client.force_login(team_member("facilitator", study))
    assert post(client, study, page, lines="Age").status_code == 403
