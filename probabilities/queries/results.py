"""A final round's frozen figures, table by table."""

from collections import defaultdict
from dataclasses import dataclass

from elicitation.models import Round
from probabilities.maths.axis import Axis
from probabilities.queries.answers import rows_of
from probabilities.stored import ProbabilitiesContext, QuestionPayload, QuestionResult


@dataclass(frozen=True)
class TableResult:
    variable: str
    rows: list[QuestionResult]

    @property
    def answers(self) -> int:
        return sum(row.answers for row in self.rows)

    @property
    def has_fitted(self) -> bool:
        return any(row.fitted for row in self.rows)

    @property
    def is_split(self) -> bool:
        return any(row.camps for row in self.rows)

    @property
    def axis(self) -> Axis:
        shares = (share for row in self.rows for share in row.fitted)
        ends = (end for share in shares for end in (share.low, share.fitted, share.high))
        return Axis.covering(end for end in ends if end is not None)


def tables_of(round_: Round) -> list[TableResult]:
    definitions = ProbabilitiesContext.of(round_).definitions
    variables = {item.key: QuestionPayload.of(item).variable for item in round_.items.all()}
    rows = defaultdict(list)
    for row in rows_of(round_):
        rows[definitions[str(variables[row.key])].name].append(row)
    return [TableResult(name, own) for name, own in rows.items()]
