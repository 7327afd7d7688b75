"""Which questions to ask, and of whom."""

from bnbuild.maths.planning.batch import plan_batch
from bnbuild.maths.planning.roster import Person
from bnbuild.maths.planning.suggestions import suggest_figures

__all__ = ["Person", "plan_batch", "suggest_figures"]
