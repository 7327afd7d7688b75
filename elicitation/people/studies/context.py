"""What every page of a study knows about it."""

from django.http import HttpRequest

from elicitation.models import Study


def nouns(request: HttpRequest) -> dict[str, str]:
    """`{{ cases }}` and `{{ experts }}`, which a `blocktranslate` can use as they are."""
    return (getattr(request, "study", None) or Study()).nouns
