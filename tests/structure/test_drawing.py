import random
import re
from itertools import combinations, pairwise
from xml.etree.ElementTree import fromstring

import pytest

from structure.maths.drawing import draw

CATEGORIES = ["risk", "judgement", "sign", "treatment"]
WAYS = [("x", "width"), ("y", "height")]


def before(one, other, axis, size):
    return one[axis] + one[size] < other[axis]


def boxes(svg):
    groups = fromstring(svg).findall("*[@data-variable]")
    return {
        group.get("data-variable"): {
            key: float(group.find("{*}rect").get(key)) for key in ("x", "y", "width", "height")
        }
        for group in groups
    }


def test_categories_run_left_to_right_under_their_headings_even_without_links():
    svg = draw([(category, category) for category in reversed(CATEGORIES)], [])
    found = boxes(svg)
    assert sorted(found, key=lambda name: found[name]["x"]) == CATEGORIES
    headings = {text.text: float(text.get("x")) for text in fromstring(svg).findall("{*}text")}
    assert headings["Signs and symptoms"] == found["sign"]["x"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["in layers", "unknown", "against the layers"])
def test_sixty_long_names_never_overlap_and_every_link_runs_the_same_way(seed, kind):
    rng = random.Random(seed)
    names = [f"{'saddle anaesthesia ' * rng.randint(1, 5)}{i}" for i in range(60)]
    order = {"in layers": CATEGORIES, "unknown": [""] * 4}.get(kind, CATEGORIES[::-1])
    links = rng.sample(list(combinations(names, 2)), 90)
    svg = draw([(name, order[i // 15]) for i, name in enumerate(names)], links)
    found, root = boxes(svg), fromstring(svg)
    assert any(all(before(found[a], found[b], *way) for a, b in links) for way in WAYS)
    for a, b in combinations(found.values(), 2):
        assert any(before(a, b, *way) or before(b, a, *way) for way in WAYS)
    assert all(0 < b["y"] < float(root.get("height")) - b["height"] for b in found.values())
    assert ["".join(text.itertext()) for text in root.findall("{*}g/{*}text")] == names


def test_a_deep_network_runs_down_a_page_that_a_laptop_shows_at_full_size():
    rows = [[f"Nutrient load {depth}.{i}" for i in range(3)] for depth in range(14)]
    links = [(a[i], b[j]) for a, b in pairwise(rows) for i, j in [(0, 0), (1, 1), (2, 2), (0, 1)]]
    svg = draw([(name, "risk") for row in rows for name in row], links)
    found = boxes(svg)
    assert float(fromstring(svg).get("width")) < 1100
    assert all(before(found[a], found[b], "y", "height") for a, b in links)


def test_links_that_need_not_cross_do_not():
    nodes = [(name, "risk") for name in "abcd"] + [(name, "judgement") for name in "wxyz"]
    links = [("a", "y"), ("b", "z"), ("c", "w"), ("d", "x"), ("a", "x")]
    y = {name: box["y"] for name, box in boxes(draw(nodes, links)).items()}
    assert all((y[a] - y[c]) * (y[b] - y[d]) >= 0 for (a, b), (c, d) in combinations(links, 2))


def test_links_from_judgements_to_treatments_pass_below_the_signs():
    nodes = [(f"{category} {i}", category) for category in CATEGORIES[1:] for i in range(3)]
    links = [(f"judgement {i}", f"{to} {i}") for to in ("sign", "treatment") for i in range(3)]
    svg = draw(nodes, links)
    lowest = max(b["y"] + b["height"] for name, b in boxes(svg).items() if "sign" in name)
    for i in range(3):
        line = fromstring(svg).find(f"*[@data-effect='treatment {i}']/{{*}}path").get("d")
        [lane] = re.findall(r"L\S+ ([\d.]+)", line)
        assert float(lane) > lowest


def test_names_stay_text_and_nothing_needs_inline_style():
    name = """"><script>a & 'b'</script>"""
    root = fromstring(draw([(name, ""), ("bell\a", "")], [(name, "bell\a")], title=name))
    assert root.findtext("{*}title") == root.find("*[@data-cause]").get("data-cause") == name
    assert not root.findall(".//{*}script") + root.findall(".//{*}style")
    assert not any("style" in element.attrib for element in root.iter())


def test_a_stronger_link_is_thicker():
    root = fromstring(draw([(name, "") for name in "abc"], [("a", "b", 1.5), ("a", "c", 3)]))
    weak, strong = (float(p.get("stroke-width")) for p in root.findall(".//*[@stroke-width]"))
    assert strong > weak


def test_no_variables_give_an_empty_drawing():
    assert boxes(draw([], [])) == {}


def test_saving_the_tidy_positions_keeps_links_in_their_lanes():
    nodes, links = [(name, "risk") for name in "ABC"], [("A", "B"), ("B", "C"), ("A", "C")]
    tidy = draw(nodes, links)
    centres = {
        n: (b["x"] + b["width"] / 2, b["y"] + b["height"] / 2) for n, b in boxes(tidy).items()
    }
    assert draw(nodes, links, positions=centres) == tidy
    assert draw(nodes, links, positions=centres | {"B": (300, 300)}) != tidy
