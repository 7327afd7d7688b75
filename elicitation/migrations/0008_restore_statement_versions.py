from typing import Any

from django.db import migrations


def restore(apps: Any, editor: Any) -> None:
    from elicitation.statements.queries import restore_versions  # It loads much of the site.

    lists, items = (apps.get_model("elicitation", n).objects.all() for n in ("StatementList", "Item"))
    restore_versions(lists, items)


class Migration(migrations.Migration):
    dependencies = [("elicitation", "0007_history_goes_with_its_study")]
    operations = [migrations.RunPython(restore)]
