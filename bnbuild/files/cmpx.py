"""AgenaRisk's JSON. A table has a row for each state, along which the last parent is fastest."""

import json
from typing import Any

from bnbuild.files.drafts import Draft, assemble, listed, stored_evidence, unsupported
from bnbuild.files.identifiers import identifiers, labels_hex, shown
from bnbuild.files.syntax import boxes
from bnbuild.maths.network import Network, Pair, pair
from elicitation.errors import InputError
from elicitation.files.notes import note
from structure.maths.drawing.layout import Box

SETTINGS = {"iterations": 50, "convergence": 0.01, "tolerance": 1, "sampleSizeRanked": 5}
UNDESCRIBED = "New Node"  # AgenaRisk gives every new node this description.


def cmpx_text(network: Network) -> str:
    ids = identifiers(network).variables
    places = boxes(network) if any(node.position for node in network.nodes) else {}
    nodes = [
        {
            "id": ids[node.name],
            "name": node.name if node.name == node.name.strip() else shown(node.name),
            "configuration": {
                "type": "Labelled",
                "states": node.states,
                "table": {
                    "type": "Manual",
                    "nptCompiled": True,
                    "probabilities": node.table.reshape(-1, len(node.states)).T.tolist(),
                },
            },
            "delphinet": labels_hex(node),
        }
        | ({"description": node.description} if node.description else {})
        | ({"graphics": _graphics(places[node.name])} if places else {})
        for node in network.nodes
    ]
    # The order of the links is the order of each node's parents.
    links = [{"parent": ids[cause], "child": ids[effect]} for cause, effect in network.links]
    body = {"id": "network_1", "name": "Network", "nodes": nodes, "links": links}
    model = {"settings": SETTINGS, "dataSets": [], "networks": [body], "links": []}
    return json.dumps({"model": model}, indent=1) + "\n"


def _graphics(box: Box) -> dict[str, Any]:
    return {
        "position": {"x": box.left, "y": box.top},
        "figure": {"width": box.width, "height": box.height},
        "visible": True,
    }


def read_cmpx(text: str) -> Network:
    try:
        drafts = _drafts(json.loads(text)["model"])
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"On line {error.lineno}: This is not JSON. {error.msg}.") from None
    except KeyError as error:
        raise InputError(f"The AgenaRisk model lacks the entry {error}.") from None
    except (TypeError, AttributeError, ValueError, RecursionError):
        raise InputError("This JSON does not have the shape of an AgenaRisk model.") from None
    return assemble(drafts)


def _drafts(model: Any) -> list[Draft]:
    if len(networks := model["networks"]) != 1:
        names = listed([each.get("name") or each["id"] for each in networks]) or "none"
        raise InputError(f"The model must hold one network, and holds {names}.")
    nodes, links = networks[0]["nodes"], networks[0].get("links", [])
    names_by_id = {node["id"]: node.get("name") or node["id"] for node in nodes}
    problems = [unsupported(names_by_id[n["id"]], f) for n in nodes if (f := _feature(n))]
    strays = [link["child"] for link in links if link["child"] not in names_by_id]
    if problems := problems + [f"A link leads to “{name}”, which is no node." for name in strays]:
        raise InputError(*problems)
    if seen := [
        o["node"] for each in model.get("dataSets", []) for o in each.get("observations", [])
    ]:
        note(stored_evidence([names_by_id.get(node, node) for node in seen]))
    tables = {names_by_id[node["id"]]: node["configuration"]["table"] for node in nodes}
    if computed := [name for name, table in tables.items() if table.get("expressions")]:
        note(f"The expressions of {listed(computed)} are not kept, only AgenaRisk's tables.")
    return [_draft(node, links) for node in nodes]


def _feature(node: Any) -> str:
    if node["configuration"].get("simulated"):
        return "a continuous simulation node"
    table = node["configuration"].get("table", {})
    if not table.get("probabilities") or (
        table.get("expressions") and table.get("nptCompiled") is False
    ):
        return "a node with no calculated table"
    return ""


def _draft(node: Any, links: Any) -> Draft:
    name, configuration = node["id"], node["configuration"]
    rows, states = configuration["table"]["probabilities"], configuration["states"]
    if len(rows) != len(states) or len({len(row) for row in rows}) != 1:
        raise InputError(f"The table of “{name}” needs a row of equal length for each state.")
    description = str(node.get("description") or "")
    position, size = _place(node.get("graphics") or {})
    return Draft(
        str(name),
        tuple(map(str, states)),
        tuple(str(link["parent"]) for link in links if link["child"] == name),
        [str(cell) for column in zip(*rows, strict=True) for cell in column],
        label=str(node.get("name") or ""),
        stored=str(node.get("delphinet", "")),
        description="" if description == UNDESCRIBED else description,
        position=position,
        size=size,
    )


def _place(graphics: Any) -> tuple[Pair | None, Pair | None]:
    """The centre and the size. The file gives the top left corner."""
    corner = pair(map(graphics.get("position", {}).get, ("x", "y")))
    size = pair(map(graphics.get("figure", {}).get, ("width", "height")))
    if corner and size:
        return (corner[0] + size[0] / 2, corner[1] + size[1] / 2), size
    return corner, None
