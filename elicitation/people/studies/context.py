"""What every page of a study knows about it."""

from django.http import HttpRequest

from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study


def nouns(request: HttpRequest) -> dict[str, object]:
    """`{{ cases }}` and `{{ experts }}`, which a `blocktranslate` can use as they are.

    `{{ vocabulary }}` has the rest, in English, for the team's pages.
    """
    study = getattr(request, "study", None) or Study()
    return {**study.nouns, "vocabulary": Vocabulary.of(study)}
