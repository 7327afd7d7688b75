"""The files that a network version is downloaded as."""

from collections.abc import Callable

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from bnbuild.files.dictionary import with_reasons
from bnbuild.files.formats import WRITERS
from bnbuild.files.sections import fits_csv_text
from bnbuild.maths.network import link_strengths
from bnbuild.models import NetworkVersion
from bnbuild.queries.inputs import why_version_stale
from bnbuild.queries.reasons import reasons_of
from bnbuild.stored import fits_from_json
from elicitation.downloads import attachment
from elicitation.models import Study
from structure.maths.drawing import draw
from variables.maths.definitions import role_titles


def drawing(version: NetworkVersion) -> str:
    network = version.arranged
    nodes = [(node.name, node.category) for node in network.nodes]
    headings = role_titles(version.study.category_list)
    return draw(nodes, link_strengths(network), headings=headings, positions=network.positions)


def _writer(name: str) -> Callable[[NetworkVersion], str]:
    return lambda version: WRITERS[name](with_reasons(version.arranged, reasons_of(version)))


FILES: dict[str, Callable[[NetworkVersion], str]] = {
    **{name: _writer(name) for name in WRITERS},
    "fits.csv": lambda version: fits_csv_text(fits_from_json(version.elicited.fits)),
    "network.svg": drawing,
}
PURPOSES = {
    "tables.csv": "Every probability",
    "names.csv": "Names in other programs",
    "network.cmpx": "AgenaRisk",
    "network.xdsl": "GeNIe",
    "network.net": "Hugin",
    "network.dne": "Netica",
    "network.bif": "bnlearn and pgmpy",
    "network.xmlbif": "Weka and pgmpy",
    "fits.csv": "How well each table fits",
    "network.svg": "The drawing, for print",
}


def saved_name(version: NetworkVersion, name: str) -> str:
    """Only ASCII letters, digits and dashes come from the title, so every system takes it."""
    mark = "-out-of-date" if why_version_stale(version) else ""
    return f"{slugify(version.study.title)[:60] or 'study'}-v{version.number}{mark}-{name}"


def download(study: Study, number: int, name: str) -> FileResponse:
    version = get_object_or_404(study.networks, number=number)
    if name not in FILES:
        raise Http404
    return attachment(saved_name(version, name), FILES[name](version))
