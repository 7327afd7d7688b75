"""A real SMTP server on loopback, for a site that is served to others."""

import email
import email.policy
import socket
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from elicitation.config import settings as site_settings

HOST = "127.0.0.1"


class Inbox(list):
    """What a real SMTP server has received. Set `refusal` to make it turn mail away."""

    refusal = ""
    recipient_refusal = ""

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.recipient_refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.refusal:
            return self.refusal
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message.recipients, message.greeting = envelope.rcpt_tos, session.host_name
        self.append(message)
        return "250 OK"


@contextmanager
def mail_server(settings, **options):
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    settings.EMAIL_BACKEND = site_settings.EMAIL_BACKEND
    settings.SITE_URL = "https://delphinet.example.org"
    server = Controller(Inbox(), HOST, port, server_hostname="localhost", **options)
    server.start()
    try:
        yield server
    finally:
        server.stop()
