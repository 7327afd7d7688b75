from typing import Any

from django.db import migrations, models


def name_kinds(apps: Any, editor: Any) -> None:
    ballots = apps.get_model("elicitation", "Ballot").objects
    ballots.filter(round__is_workshop=True, keys=[]).update(kind="closing")
    ballots.exclude(keys=[]).update(kind="vote")


class Migration(migrations.Migration):
    dependencies = [("elicitation", "0009_move_statements")]
    operations = [
        migrations.AddField(
            "ballot",
            "kind",
            models.CharField(
                choices=[
                    ("questionnaire", "Questionnaire"),
                    ("vote", "Vote"),
                    ("closing", "Closing"),
                ],
                default="questionnaire",
                max_length=20,
            ),
        ),
        migrations.RunPython(name_kinds, migrations.RunPython.noop),
    ]
