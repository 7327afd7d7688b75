"""Serving a room's network from a laptop."""

import os
from ipaddress import ip_address

import ifaddr
from django.conf import settings

from elicitation.errors import InputError


def room_address(chosen: str | None) -> str:
    """The address that phones can reach. The site listens on no other."""
    if settings.SITE_URL:
        raise InputError("--room works out the site's address, so unset DELPHINET_URL.")
    own = {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)  # IPv4.
    }
    if chosen in own:
        return str(chosen)
    private = [host for host in own if _is_private_network(host)]
    if not private:
        raise InputError("This computer is on no private network. Join the room's Wi-Fi first.")
    if chosen or len(private) > 1:
        listed = " or ".join(f"--host {host} ({own[host]})" for host in private)
        raise InputError(f"Say which of this computer's addresses the room can reach: {listed}.")
    return private[0]


def _is_private_network(host: str) -> bool:
    address = ip_address(host)
    return address.is_private and not (address.is_loopback or address.is_link_local)


def publish(host: str, url: str) -> None:
    """Links and QR codes then carry this address, here and in the workers."""
    os.environ["DELPHINET_URL"] = settings.SITE_URL = url
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
