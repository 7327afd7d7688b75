"""A study's audit trail can be deleted once it records that the study is being deleted."""

from typing import Any

from django.db import migrations

STUDY_STAYS = (
    "NOT EXISTS (SELECT 1 FROM elicitation_auditentry "
    "WHERE study_id = OLD.study_id AND text = 'Deleted the study')"
)
MESSAGE = "These rows are append-only."


def replace_trigger(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("DROP TRIGGER auditentry_refuses_delete ON elicitation_auditentry")
        editor.execute(
            "CREATE FUNCTION refuse_while_study_stays() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN IF {STUDY_STAYS} THEN "
            f"RAISE integrity_constraint_violation USING MESSAGE = '{MESSAGE}'; "
            "END IF; RETURN OLD; END $$"
        )
        refuse = "EXECUTE FUNCTION refuse_while_study_stays()"
    else:
        editor.execute("DROP TRIGGER auditentry_refuses_delete")
        refuse = f"WHEN {STUDY_STAYS} BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
    editor.execute(
        "CREATE TRIGGER auditentry_refuses_delete "
        f"BEFORE DELETE ON elicitation_auditentry FOR EACH ROW {refuse}"
    )


class Migration(migrations.Migration):
    dependencies = [("elicitation", "0006_archiving_and_devices")]
    operations = [migrations.RunPython(replace_trigger)]
