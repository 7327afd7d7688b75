"""A finger on a phone's screen. Chromium turns these touches into scrolls, as a phone would."""


def swipe(page, target, *moves, at=0.7):
    """From `at` of the way along the target, make each move of (right, down) pixels."""
    target.evaluate("element => element.scrollIntoView({ block: 'center' })")
    box = target.bounding_box()
    x, y = box["x"] + at * box["width"], box["y"] + box["height"] / 2
    session = page.context.new_cdp_session(page)

    def touch(kind, *points):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    touch("touchStart", {"x": x, "y": y})
    for right, down in moves:
        for _ in range(5):
            x, y = x + right / 5, y + down / 5
            touch("touchMove", {"x": x, "y": y})
    page.wait_for_timeout(120)  # A finger that rests before it lifts leaves the page still.
    touch("touchEnd")
    session.detach()
