"""Stored uncertainty takes a form that no estimator is needed to read. The tables stay."""

from typing import Any

from django.db import migrations

from bnbuild.maths.network import Network
from bnbuild.maths.upgrading import upgraded


def upgrade_versions(apps: Any, editor: Any) -> None:
    versions = apps.get_model("bnbuild", "NetworkVersion").objects
    for pk in list(versions.values_list("pk", flat=True)):
        version = versions.filter(pk=pk)
        data, old = version.values_list("data", "uncertainty").get()
        if any("spread" in own for own in old.values()):
            version.update(uncertainty=upgraded(Network.from_json(data), old))


class Migration(migrations.Migration):
    dependencies = [("bnbuild", "0002_bias_and_population")]
    operations = [migrations.RunPython(upgrade_versions)]
