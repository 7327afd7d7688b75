"""What a site tells its team and its panel, read only through its addresses.

A release records it, and every later release must give the same from the backup.
"""

import csv
import io
import re

from django.test import Client
from knox.models import AuthToken

LISTS = ("variables", "links", "overrides", "scenarios", "rounds", "networks")
EACH_DIFFERS = re.compile(r"/(rounds|bnbuild|analyses|workshops)/\d+/$")


def figures_of(study):
    """By address in the API."""
    _row, token = AuthToken.objects.create(user=_owner(study))
    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Token {token}"})
    base = f"/api/v1/studies/{study.pk}/"
    found = {name: client.get(f"{base}{name}/").json() for name in LISTS}
    for round_ in found["rounds"]:
        if round_["state"] in ("final", "released"):
            results = client.get(f"{base}rounds/{round_['id']}/results/")
            found[f"results {round_['stage']} {round_['number']}"] = results.json()
    for version in found["networks"]:
        name = f"networks/{version['number']}/"
        text = client.get(f"{base}{name}files/tables.csv").getvalue().decode("utf-8-sig")
        rows = list(csv.reader(io.StringIO(text)))[1:]
        found[f"{name}tables"] = [[*row[:-1], float(row[-1])] for row in rows]
        case = {"findings": {"Tenderness": "yes"}, "local_prevalence": False}
        reply = client.post(f"{base}{name}query/", case, "application/json")
        found[f"{name}query"] = reply.json()["probabilities"]
    return found


def teams_pages(study):
    client = Client(SERVER_NAME="localhost", raise_request_exception=False)
    client.force_login(_owner(study))
    return _followed(client, f"/studies/{study.pk}/")


def panellists_pages(study, link):
    client = Client(SERVER_NAME="localhost", raise_request_exception=False)
    client.post(link)
    return _followed(client, f"/panel/{study.pk}/")


def _followed(client, start):
    """The response at each address under `start` that a link leads to."""
    responses, addresses, kinds = {}, [start], {_kind(start)}
    for address in addresses:
        responses[address] = client.get(address, follow=True)
        text = responses[address].getvalue().decode(errors="replace")
        for link in re.findall(rf'href="({start}[^"#?]*/)["#?]', text):
            if _kind(link) not in kinds:
                kinds.add(_kind(link))
                addresses.append(link)
    return responses


def _kind(address):
    """One page of a kind is enough, but for rounds, versions, analyses and workshops."""
    return address if EACH_DIFFERS.search(address) else re.sub(r"\d+", "0", address)


def _owner(study):
    return study.memberships.filter(role="owner").earliest("pk").user
