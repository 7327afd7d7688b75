"""Which questions to ask, and of whom."""

from bnbuild.maths.planning.batch import plan_batch, suggest_figures
from bnbuild.maths.planning.roster import Respondent

__all__ = ["Respondent", "plan_batch", "suggest_figures"]
