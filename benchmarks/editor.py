"""Time the structure editor with 200 variables: opening it, a drag, and drawing a link.

Run it with `python -m benchmarks.editor`. It fails if a frame of the drag takes 17 ms of the
browser's processor time, which is slower than 60 frames a second.
"""

import shutil
import sys
import threading
import time
from random import Random
from typing import Any

from benchmarks.scratch_site import scratch_site

VARIABLES, MOVES, LIMIT = 200, 120, 17.0


def large_study() -> tuple[Any, Any]:
    """Each variable has up to two causes among the fifteen before it."""
    from elicitation.models import User
    from elicitation.people.studies.actions import create_study
    from structure.actions import record_choice
    from structure.maths.graph import Link
    from variables.files.definitions import StartingVariable
    from variables.handover import add_variables, confirm_variables, use_own_categories
    from variables.maths.definitions import Category, Definition

    by = User.objects.create(email="researcher@example.org", name="Researcher")
    study = create_study(title="Large", population="Simulated cases", by=by)
    names, rng = [f"Variable {number}" for number in range(VARIABLES)], Random(0)
    role = Category.JUDGEMENT
    add_variables(
        study=study, variables=[StartingVariable(Definition(n, role), role) for n in names], by=by
    )
    use_own_categories(study=study, reason="Simulated", by=by)
    confirm_variables(study=study, by=by)
    links = {
        Link(rng.choice(names[max(0, i - 15) : i]), names[i]) for i in [*range(1, VARIABLES)] * 2
    }
    record_choice(study=study, keep=links, drop=(), reason="Simulated", by=by)
    print(f"{VARIABLES} variables, {len(links)} links")
    return study, by


def measure() -> float:
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.test import Client
    from django.urls import reverse
    from playwright.sync_api import sync_playwright
    from waitress import create_server

    call_command("migrate", verbosity=0)
    study, user = large_study()
    client = Client()
    client.force_login(user)
    server: Any = create_server(get_wsgi_application(), host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    site = f"http://localhost:{server.effective_port}"
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.context.add_cookies(
            [{"name": name, "value": c.value, "url": site} for name, c in client.cookies.items()]
        )
        start = time.perf_counter()
        page.goto(site + reverse("structure:editor", args=[study.pk]))
        print(f"Opening: {time.perf_counter() - start:.2f} s")
        page.get_by_role("button", name="Fit").click()
        first, last = (page.locator(f"[data-variable='Variable {n}']") for n in (20, 150))
        first.click()
        start = time.perf_counter()
        last.click()
        page.wait_for_selector(".editor-link.new")
        print(f"Drawing a link, with its cost: {time.perf_counter() - start:.2f} s")
        return drag(page, first)


def drag(page: Any, box: Any) -> float:
    """Milliseconds of script, layout and painting for each move."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(float(each["value"]) for each in metrics if each["name"] == "TaskDuration")

    box.hover()
    was, before = box.get_attribute("transform"), busy()
    page.mouse.down()
    page.mouse.move(600, 500, steps=MOVES)
    page.mouse.up()
    each = 1000 * (busy() - before) / MOVES
    if box.get_attribute("transform") == was:
        sys.exit("The variable did not move.")
    print(f"A frame of a drag: {each:.1f} ms")
    return each


if __name__ == "__main__":
    with scratch_site():
        sys.exit(measure() >= LIMIT)
