"""Which questions to ask, and of whom."""

from bnbuild.maths.planning.batch import plan_batch, suggest_figures
from bnbuild.maths.planning.roster import Person

__all__ = ["Person", "plan_batch", "suggest_figures"]
