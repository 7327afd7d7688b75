"""Keeps a browser's last requests away from the database while it is emptied between tests."""

import threading


class Gate:
    """A WSGI application that passes requests on, except while it is closed."""

    def __init__(self, application):
        self._application, self._changed = application, threading.Condition()
        self._running, self._is_open = 0, False

    def __enter__(self):
        self._is_open = True

    def __exit__(self, *error):
        with self._changed:
            self._is_open = False
            assert self._changed.wait_for(lambda: not self._running, 60), "A request never ended."

    def __call__(self, environ, start_response):
        with self._changed:
            if not self._is_open:
                start_response("503 Service Unavailable", [("Content-Length", "0")])
                return []
            self._running += 1
        try:
            return self._application(environ, start_response)
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()
