from xml.etree.ElementTree import fromstring

import pytest

from elicitation.documents.charts import Axis, Band, Chart, Line, Point, Scatter


@pytest.mark.parametrize(
    ("axis", "ticks"),
    [
        (Axis("x"), [0, 20, 40, 60, 80, 100]),
        (Axis("x", -0.1, 0.3), [-0.1, 0, 0.1, 0.2, 0.3]),
        (Axis("x", 0.1, 300, log=True), [0.1, 1, 10, 100]),
    ],
)
def test_ticks_are_round_numbers(axis, ticks):
    assert axis.marked() == ticks


def test_a_point_is_drawn_where_its_ticks_are():
    marks = [Scatter([Point(10, 40)])]
    svg = fromstring(Chart("A", Axis("x", 1, 1000, log=True), Axis("y"), marks).svg())
    texts = {text.text: text for text in svg.findall(".//{*}text")}
    dot = svg.find("{*}circle")
    assert dot.get("cx") == texts["10"].get("x")
    assert float(dot.get("cy")) == pytest.approx(float(texts["40"].get("y")), abs=5)
    assert float(texts["80"].get("y")) < float(dot.get("cy"))


def test_text_stays_text_and_nothing_needs_a_stylesheet():
    text = '<b a="1">&\x0b'
    marks = [Scatter([Point(1, 1, text)], text), Line([(0, 0)], text), Band([(0, 0, 1)], text)]
    elements = list(fromstring(Chart(text, Axis(text), Axis(text), marks).svg()).iter())
    assert sum((element.text or "").strip() == '<b a="1">&' for element in elements) == 6
    assert not any("style" in element.attrib for element in elements)
