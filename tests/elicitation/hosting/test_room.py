"""`serve --room`. Only loopback is ever served; other networks are made up."""

import re
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import ifaddr
import pytest
import segno

from elicitation.errors import InputError
from elicitation.hosting import server
from tests.site import running_site

SET_UP = """
from django.test import Client
from elicitation.people.studies.actions import create_study
from tests.cast import team_member

user, client = team_member("researcher"), Client()
create_study(title="Back pain", population="adults", by=user)
client.force_login(user)
print(client.cookies["sessionid"].value)
"""


def on_networks(monkeypatch, *hosts):
    ips = [ifaddr.IP(host, 24, "wifi") for host in ("127.0.0.1", "169.254.0.9", *hosts)]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [ifaddr.Adapter("wifi", "wifi", ips)])


def test_the_one_private_network_is_chosen(monkeypatch):
    on_networks(monkeypatch, "192.168.1.20")
    assert server.room_address(None) == "192.168.1.20"


@pytest.mark.parametrize(
    ("hosts", "chosen", "message"),
    [
        ([], None, "Join the room's Wi-Fi"),
        (["192.168.1.20", "10.8.0.2"], None, "--host 192.168.1.20 .* or --host 10.8.0.2"),
        (["192.168.1.20"], "0.0.0.0", "--host 192.168.1.20"),
    ],
)
def test_an_unclear_network_is_never_guessed(monkeypatch, hosts, chosen, message):
    on_networks(monkeypatch, *hosts)
    with pytest.raises(InputError, match=message):
        server.room_address(chosen)


def test_links_and_codes_carry_the_rooms_address_however_the_team_came_in(tmp_path):
    with running_site(tmp_path, "--room", "--host", "127.0.0.1", embedded=True) as site:
        token = "a" * 32
        cookie = f"sessionid={site.python(SET_UP)}; csrftoken={token}"
        team = build_opener(ProxyHandler({}))
        team.addheaders = [("Cookie", cookie), ("X-CSRFToken", token), ("Host", "localhost")]
        form = urlencode({"people": "Panellist 1", "role": "panellist"}).encode()
        page = team.open(f"{site.url}/studies/1/panel/", form).read().decode()
        link = re.search(r"http://[^\s\"<]+/join/[^\s\"<]+", page)[0]
        assert link.startswith(f"{site.url}/")
        assert segno.make_qr(link).svg_inline(omitsize=True, light="#fff") in page
        phone = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        assert "Back pain" in phone.open(link).read().decode()
