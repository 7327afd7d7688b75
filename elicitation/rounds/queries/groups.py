"""The group in which each person answered a final round."""

from uuid import UUID

from elicitation.models import Round


def groups_in(round_: Round) -> dict[UUID, str]:
    """By pseudonym. Anyone who is missing belongs to the remainder: use `.get(person, NO_GROUP)`.

    Each figure must still pass `split_by_group`, because not everyone answers every item.
    """
    return {UUID(person): group for person, group in round_.group_of.items()}
