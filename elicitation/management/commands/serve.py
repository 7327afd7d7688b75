import signal
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from ipaddress import ip_address
from socket import socket
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import connection
from django.urls import reverse

from elicitation.config import address
from elicitation.config.data import DATA_DIR
from elicitation.exchange.example.waiting import WaitingRoom
from elicitation.hosting.database import migrate
from elicitation.hosting.server import (
    in_background,
    publish,
    room_address,
    serve_site,
    warm_application,
    web_server,
)
from elicitation.models import Job
from elicitation.people.accounts.authentication import first_account_path, needs_first_account
from elicitation.people.panel.links import new_token


class Command(BaseCommand):
    help = "Run the site, and print how to sign in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        use = parser.add_mutually_exclusive_group()
        use.add_argument("--demo", action="store_true", help="load the example study")
        use.add_argument("--room", action="store_true", help="serve phones on the same Wi-Fi")
        use.add_argument(
            "--proxy", type=ip_address, metavar="IP", help="the address of the HTTPS proxy"
        )
        parser.add_argument(
            "--port", type=int, default=8000, help="default: 8000; 0 takes any free port"
        )
        parser.add_argument("--host", help="default: 127.0.0.1, which is this computer only")

    def handle(self, *args: Any, demo: bool, host: str | None, port: int, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        host = room_address(host) if options["room"] else host or "127.0.0.1"
        proxy = options["proxy"] and str(options["proxy"])
        if demo:
            address.check_private(host)
            settings.DEMO = True
        with suppress(KeyboardInterrupt):
            self._serve(host, port, proxy, options["room"])

    def _serve(self, host: str, port: int, proxy: str | None, for_room: bool) -> None:
        # Imported here, so that `delphinet --help` need not load Celery.
        from elicitation.exchange.example.load import demo_links, is_loaded
        from elicitation.hosting.supervisor import embedded_workers, further_web_processes
        from elicitation.tasks import tick

        with address.listen(host, port) as listener, ExitStack() as running:
            url = address.site_url(listener)
            if for_room:
                publish(host, url)
                self._tell("The room's traffic is not encrypted. Use a Wi-Fi network of your own.")
            if not (address.is_loopback(host) or settings.SITE_URL):
                self._tell("Other computers are refused until DELPHINET_URL gives the address.")
            how = (listener, urlsplit(url).scheme, proxy)
            if settings.DEMO and not is_loaded():
                serve = running.enter_context(self._example_loaded(url, how)).join
            else:
                migrate()
                serve = web_server(warm_application(), *how).run
                self._show(url, demo_links() if settings.DEMO else _own_links())
            connection.close()
            if not settings.REDIS_URL:
                running.enter_context(embedded_workers(Job.Queue.values, tick.run))
            # SQLite has one writer, and only this process knows that it is a demo.
            if connection.vendor == "postgresql" and not settings.DEMO:
                running.enter_context(further_web_processes(partial(serve_site, *how)))
            self.stdout.write(f"Delphinet is running at {url}/ (Ctrl-C stops it)")
            self.stdout.flush()
            serve()

    @contextmanager
    def _example_loaded(self, url: str, how: tuple[socket, str, str | None]) -> Iterator[Thread]:
        """The links are printed first, and lead to a page of progress until it has loaded."""
        from elicitation.exchange.example.load import count_steps, demo_links, promised_links

        room, token = WaitingRoom(warm_application(), 1 + count_steps()), new_token()
        room.begin("Setting up the database")
        with in_background(web_server(room, *how)) as server:
            try:
                self._show(url, promised_links(token))
                self._tell("Loading the example study. The links show how far it has got.")
                migrate()
                demo_links(token, room.begin)
            except BaseException:
                room.end(is_loaded=False)
                raise
            room.end(is_loaded=True)
            yield server

    def _show(self, url: str, links: dict[str, str]) -> None:
        self._tell(f"Data folder: {DATA_DIR}")
        for label, path in links.items():
            self.stdout.write(f"{label}: {url}{path}")
        self.stdout.flush()

    def _tell(self, news: str) -> None:
        self.stderr.write(news, style_func=str)


def _own_links() -> dict[str, str]:
    if needs_first_account():
        return {"Create the first account": first_account_path()}
    return {"Sign in": reverse("sign_in")}
