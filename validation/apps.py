from django.apps import AppConfig
from django.db.models.signals import post_delete


class ValidationConfig(AppConfig):
    name = "validation"

    def ready(self) -> None:
        from validation.patients.spool import clear_deleted_study

        post_delete.connect(clear_deleted_study, sender="elicitation.Study")
