from typing import Any

from django.db import migrations, models

from variables.exchange.upgrading import link_numbered_states
from variables.exchange.upgrading import numbered


def keep_keys(apps: Any, editor: Any) -> None:
    variables = list(apps.get_model("variables", "Variable").objects.all())
    for row in variables:
        row.states_aliases = numbered(vars(row))
    rounds = apps.get_model("elicitation", "Round").objects.filter(stage="probabilities")
    link_numbered_states(variables, rounds.order_by("number").only("context").iterator())


class Migration(migrations.Migration):
    dependencies = [("variables", "0001_initial")]
    operations = [
        migrations.AddField("variable", "states_aliases", models.JSONField(default=dict)),
        migrations.AddField("variable", "meanings", models.JSONField(default=dict)),
        migrations.AddField("variable", "normal_confirmed", models.BooleanField(default=True)),
        migrations.RunPython(keep_keys),
    ]
