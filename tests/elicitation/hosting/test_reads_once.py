"""A page reads each costly thing once, and never shows what a write has since replaced."""

import pytest

from elicitation.hosting.middleware import reads_once
from elicitation.maths.memo import memoised
from elicitation.models import Study

pytestmark = pytest.mark.django_db


@memoised
def titles():
    return list(Study.objects.values_list("title", flat=True))


@pytest.mark.parametrize(("method", "queries"), [("get", 1), ("post", 2)])
def test_only_a_request_that_reads_shares_its_reads(rf, django_assert_num_queries, method, queries):
    with django_assert_num_queries(queries):
        reads_once(lambda request: [titles(), titles()])(getattr(rf, method)("/"))


def test_a_write_in_the_request_is_seen(rf):
    def view(request):
        before = titles()
        Study.objects.create(title="New")
        return before, titles()

    assert reads_once(view)(rf.get("/")) == ([], ["New"])


def test_the_next_request_reads_afresh(rf):
    page = reads_once(lambda request: titles())
    assert page(rf.get("/")) == []
    Study.objects.create(title="New")
    assert page(rf.get("/")) == ["New"]
