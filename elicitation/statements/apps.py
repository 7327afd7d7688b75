from django.apps import AppConfig


class StatementsConfig(AppConfig):
    name = "elicitation.statements"

    def ready(self) -> None:
        from elicitation.registry import register
        from elicitation.statements.stage import StatementsStage

        register(StatementsStage())
