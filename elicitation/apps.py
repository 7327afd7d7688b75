from django.apps import AppConfig


class ElicitationConfig(AppConfig):
    name = "elicitation"

    def ready(self) -> None:
        from elicitation.panel.part import PanelPart
        from elicitation.registry import register
        from elicitation.report.part import ReportPart

        register(PanelPart())
        register(ReportPart())
