from typing import Any

from django.db import migrations

from elicitation.statements.queries import restore_versions


def restore(apps: Any, editor: Any) -> None:
    lists, items = (apps.get_model("elicitation", n).objects.all() for n in ("StatementList", "Item"))
    restore_versions(lists, items)


class Migration(migrations.Migration):
    dependencies = [("elicitation", "0007_history_goes_with_its_study")]
    operations = [migrations.RunPython(restore)]
