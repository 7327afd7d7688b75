"""A larger study takes no more queries to show."""

from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.sized_study import SizedStudy


def query_counts(sized):
    cache.clear()
    counts = {}
    for step in sized.steps():
        stage = sized.round.stage
        if step == "opening":
            continue
        is_last = (stage, step) == ("probabilities", "summarising")
        for name, client, url in sized.pages(whole_study=is_last):
            with CaptureQueriesContext(connection) as queries:
                # Without a row, that page shows one only for a variable with no causes.
                response = client.get(url, {"row": 1} if name == "bnbuild:reasons" else None)
            if response.status_code == 200:
                counts[stage, step, name] = len(queries)
    return counts


def test_no_page_or_api_route_makes_more_queries_for_a_larger_study(db):
    small = query_counts(SizedStudy(panellists=3, candidates=4, kept=3))
    large = query_counts(SizedStudy(panellists=12, candidates=16, kept=12))
    names = {name for _, _, name in small}
    assert {"variables:answer", "structure:results", "panel", "tasks", "round"} <= names
    assert any(name.startswith("api:") for name in names)
    assert small.keys() <= large.keys()
    assert {page: (small[page], large[page]) for page in small if large[page] > small[page]} == {}
