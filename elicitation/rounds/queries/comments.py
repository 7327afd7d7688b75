"""The panel's comments, from the moment a round is final."""

from collections import defaultdict

from django.utils.translation import gettext as _

from elicitation.models import Comment, Round
from elicitation.rounds.queries.responses import counted


def gather_comments(round_: Round) -> None:
    labels = dict(round_.items.values_list("key", "label"))
    comments = [
        # A key that is not an item's was made by one device, so it is not kept.
        Comment(round=round_, key=r.key, label=labels[r.key], text=r.comment)
        if r.key in labels
        else Comment(round=round_, label=_("A suggestion"), text=r.comment)
        for r in counted(round_)
        if r.comment
    ]
    Comment.objects.bulk_create(sorted(comments, key=lambda comment: comment.id))


def comments_by_key(round_: Round) -> dict[str, list[str]]:
    found = defaultdict(list)
    for comment in round_.comments.exclude(text=""):
        found[comment.key].append(comment.shown)
    return dict(found)
