from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("variables", "0002_key_answers_by_states")]
    operations = [migrations.RemoveField("variable", "states_version")]
