"""The tests of a network's links, as they are stored and as they are read."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from bnbuild.maths.inference import Findings
from bnbuild.maths.network import Network
from elicitation.documents.blocks import OURS, Block, Figure, Paragraph, Table
from elicitation.documents.charts import BLUE, GREY, ORANGE
from elicitation.jobs import Progress
from elicitation.maths.vocabulary import Vocabulary
from structure.maths.drawing import Pen, draw
from structure.maths.graph import Link
from validation.maths.evidence.counts import PatientCounts, descendants, never_varying
from validation.maths.evidence.links import additions_to, link_verdict, links_into, subsets_of
from validation.maths.evidence.pairs import covarying
from validation.maths.evidence.updating import with_link
from variables.maths.definitions import role_titles

Result = dict[str, Any]

RIVALS, MOST_PAIRS, MOST_DRAWN = 3, 30, 20
PENS = {  # Each verdict's ink, dashes and width.
    "supported": (BLUE, "", 2),
    "rejected": (ORANGE, "9 5", 3),
    "inconclusive": (GREY, "", 0.6),
    "untestable": (GREY, "2 5", 0.6),
    "proposed": ("#23744a", "12 4 3 4", 3),
}
KEY = (
    "Blue links are supported, dashed orange rejected, thin grey inconclusive and dotted grey "
    "untestable. Green dots and dashes are links that the data propose."
)


def compute(network: Network, findings: Findings, progress: Progress) -> Result:
    tally, links, proposed, rivals = PatientCounts(network, findings), [], [], []
    for done, node in enumerate(network.nodes):
        progress(done, len(network.nodes) + 1)
        links += [asdict(test) for test in links_into(node, tally)]
        best = additions_to(node, tally)[:RIVALS]
        proposed += [asdict(test) for test in best if test.verdict == "proposed"]
        own = [
            (f"without {', '.join(s.dropped)}", s.log10_bayes_factor)
            for s in subsets_of(node, tally)[:RIVALS]
        ]
        own += [(f"with {test.cause}", test.log10_bayes_factor or 0) for test in best]
        if own:
            rivals.append([node.name, *max(own, key=lambda rival: rival[1])])
    pairs = covarying(tally)
    return {
        "links": links,
        "proposed": sorted(proposed, key=lambda test: -test["log10_bayes_factor"]),
        "rivals": sorted(rivals, key=lambda rival: -rival[2]),
        "pairs": [asdict(pair) for pair in pairs[:MOST_PAIRS]],
        "pair_count": len(pairs),
        "still": list(never_varying(tally).items()),
    }


def overview(network: Network, result: Result, words: Vocabulary) -> Iterator[Block]:
    verdicts = [test["verdict"] for test in result["links"] + result["proposed"]]
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in PENS)
    yield Paragraph(f"Links: {counts}. Data cannot test a link's direction.")
    yield Figure(KEY, _drawing(network, result, words))


def details(result: Result, words: Vocabulary) -> Iterator[Block]:
    yield Paragraph(
        "A Bayes factor says how many times likelier the data are with a link than without it. "
        "Its log₁₀ is 1 for ten times likelier, and −1 for ten times less likely. The score is "
        f"an additive logistic model's, averaged over small and large effects {OURS}."
    )
    header = ["Link", "Verdict", words.cases_title, "log₁₀ Bayes factor", "log₁₀ by BDeu"]
    for caption, key in (
        ("The network's links.", "links"),
        ("Links that the data propose.", "proposed"),
    ):
        tests = sorted(result[key], key=lambda test: key == "links" and _weakest_first(test))
        rows = [
            (
                f"{t['cause']} → {t['effect']}",
                f"{t['verdict'].capitalize()}: {t['evidence']}",
                t["n"],
                t["log10_bayes_factor"],
                t["log10_bdeu"],
            )
            for t in tests
        ]
        yield Table(caption, header, rows)
    yield Table(
        "The best rival to each variable's causes. Below 0, the network's own causes win.",
        ["Variable", "Best rival", "In words", "log₁₀ Bayes factor"],
        [(name, rival, link_verdict(factor), factor) for name, rival, factor in result["rivals"]],
    )
    yield from _findings(result, words)


def _weakest_first(test: Result) -> tuple[bool, float]:
    return test["verdict"] == "untestable", test["log10_bayes_factor"] or 0


def _findings(result: Result, words: Vocabulary) -> Iterator[Block]:
    if not result["pairs"]:
        yield Paragraph("No findings were seen to covary more than the network expects.")
    yield Table(
        "Findings that covary more than the network expects: the clearest "
        f"{len(result['pairs'])} of {result['pair_count']}.",
        ["Findings together", words.cases_title, "Seen", "Expected", "p"],
        [
            (
                "{}: {}, and {}: {}".format(
                    p["first"], p["states"][0], p["second"], p["states"][1]
                ),
                p["n"],
                p["observed"],
                p["expected"],
                p["p"],
            )
            for p in result["pairs"]
        ],
    )
    yield Table(
        "Findings that never vary.",
        ["Variable", f"In these {words.cases}"],
        [
            (name, f"always {state}" if state else "never recorded")
            for name, state in result["still"]
        ],
    )


def _drawing(network: Network, result: Result, words: Vocabulary) -> str:
    tests, positions = list(result["links"]), network.positions
    for test in result["proposed"]:  # Each is free of cycles alone, but two together may not be.
        if (
            test["cause"] not in descendants(network)[test["effect"]]
            and len(tests) < len(result["links"]) + MOST_DRAWN
        ):
            network = with_link(network, test["cause"], test["effect"])
            tests.append(test)
    pens = {
        Link(t["cause"], t["effect"]): Pen(*PENS[t["verdict"]][:2], f": {t['evidence']}")
        for t in tests
    }
    links = [(t["cause"], t["effect"], PENS[t["verdict"]][2]) for t in tests]
    nodes = [(node.name, node.category) for node in network.nodes]
    title, headings = f"What the {words.cases} say of each link", role_titles(words.categories)
    return draw(nodes, links, title, pens=pens, headings=headings, positions=positions)
