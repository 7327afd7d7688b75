import pytest
from django.apps import apps
from django.urls import reverse

from elicitation.rounds.actions import lifecycle
from tests.cast import owner_of

pytestmark = pytest.mark.django_db


def everything_stored():
    return {model: list(model.objects.order_by("pk").values()) for model in apps.get_models()}


def test_every_round_can_be_previewed_and_nothing_is_stored(example, client):
    by = owner_of(example)
    client.force_login(by)
    under_way = example.rounds.get(stage="structure", state="open")
    lifecycle.close_round(round_=under_way, by=by)
    lifecycle.cancel_round(round_=under_way, by=by)
    lifecycle.draft_round(study=example, stage="structure", by=by)
    before = everything_stored()
    for round_ in example.rounds.all():
        response = client.get(reverse("preview", args=[example.pk, round_.pk]))
        assert "Preview: nothing is stored" in response.text
        assert response.context["saved"]["answers"] == {}
    assert everything_stored() == before
