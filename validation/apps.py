from django.apps import AppConfig
from django.db.models.signals import post_delete


class ValidationConfig(AppConfig):
    name = "validation"

    def ready(self) -> None:
        from elicitation.registry import AT_RETENTION_DATE, CHORES, register
        from validation.patients.part import PatientsPart
        from validation.patients.spool import clear_abandoned, clear_deleted_study
        from validation.retention import delete_patients
        from validation.scenarios.stage import ValidationStage

        register(ValidationStage())
        register(PatientsPart())
        CHORES.append(clear_abandoned)
        post_delete.connect(clear_deleted_study, sender="elicitation.Study")
        AT_RETENTION_DATE.append(delete_patients)
