from django.db import migrations


class Migration(migrations.Migration):
    """The tables stay, and the statements app takes them over."""

    dependencies = [("elicitation", "0008_restore_statement_versions")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel("Statement"),
                migrations.DeleteModel("StatementList"),
            ]
        )
    ]
