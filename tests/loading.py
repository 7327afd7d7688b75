"""Keeps a browser test from acting on, or reading, a page that is still loading.

Playwright goes on as soon as an element exists, which can be before its styles and scripts do.
"""

from unittest import mock

from playwright.sync_api import Locator

ACTIONS = [
    "check",
    "click",
    "dblclick",
    "fill",
    "press",
    "select_option",
    "set_input_files",
    "tap",
    "uncheck",
]


def actions_wait_for_pages():
    """A patch under which an action waits for its own page, and for one that a click opens."""
    return mock.patch.multiple(Locator, **{name: _waiting(name) for name in ACTIONS})


def _waiting(name):
    action = getattr(Locator, name)

    def act(locator, *arguments, **options):
        locator.wait_for(state="attached", timeout=options.get("timeout"))
        locator.page.wait_for_load_state()
        action(locator, *arguments, **options)
        locator.page.wait_for_load_state()

    return act
