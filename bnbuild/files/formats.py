"""The network formats, by extension. A new one needs only a line here."""

import gzip
import io
import zlib
from collections.abc import Callable
from pathlib import PurePath
from typing import IO, cast

from bnbuild.files.bif import bif_text, read_bif, read_dsc
from bnbuild.files.cmpx import cmpx_text, read_cmpx
from bnbuild.files.hugin import hugin_text, read_hugin
from bnbuild.files.identifiers import names_csv_text
from bnbuild.files.netica import netica_text, read_netica
from bnbuild.files.tables_csv import MOST_BYTES, read_tables_csv, tables_csv_text
from bnbuild.files.xdsl import read_xdsl, xdsl_text
from bnbuild.files.xmlbif import read_xmlbif, xmlbif_text
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.files.notes import note, notes_to
from elicitation.files.sources import Source, decode, load, read_limited

GZIP = ".gz"  # May follow any of the extensions.
READERS: dict[str, Callable[[str, bytes], Network]] = {
    ".cmpx": lambda name, content: read_cmpx(_text(name, content)),
    ".xdsl": lambda name, content: read_xdsl(content),
    ".net": lambda name, content: read_hugin(_text(name, content)),
    ".dne": lambda name, content: read_netica(_text(name, content)),
    ".bif": lambda name, content: read_bif(_text(name, content)),
    ".xmlbif": lambda name, content: read_xmlbif(content),
    ".xml": lambda name, content: read_xmlbif(content),
    ".dsc": lambda name, content: read_dsc(_text(name, content)),
    ".csv": lambda name, content: read_tables_csv((name, content)),
    ".xlsx": lambda name, content: read_tables_csv((name, content)),
}

# The files that hold a built network, by name. Each is saved as UTF-8.
WRITERS: dict[str, Callable[[Network], str]] = {
    "tables.csv": tables_csv_text,
    "names.csv": names_csv_text,
    "network.cmpx": cmpx_text,
    "network.xdsl": xdsl_text,
    "network.net": hugin_text,
    "network.dne": netica_text,
    "network.bif": bif_text,
    "network.xmlbif": xmlbif_text,
}


def _text(name: str, content: bytes) -> str:
    return io.StringIO(decode(name, content), newline=None).read()  # Every line end becomes \n.


def _unpacked(name: str, content: bytes) -> tuple[str, bytes]:
    if not name.lower().endswith(GZIP):
        return name, content
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            return name[: -len(GZIP)], read_limited(
                f"{name}, once unpacked", cast(IO[bytes], stream)
            )
    except (OSError, EOFError, zlib.error):
        raise InputError(
            f"{name}: This is not a whole gzip file. "
            f"If it is unpacked already, take {GZIP} off its name."
        ) from None


def read_network(source: Source) -> Network:
    """From a path, or an upload's name and content. Every problem begins with the file's name."""
    is_table = not isinstance(source, tuple) and str(source).lower().endswith(".csv")
    name, content = _unpacked(*load(source, MOST_BYTES if is_table else 0))
    if (reader := READERS.get(PurePath(name).suffix.lower())) is None:
        endings = f"{', '.join(READERS)}, and then {GZIP} if it is gzipped"
        raise InputError(f"{name}: A network file must end in one of {endings}.")

    def named(sentence: str) -> str:
        return sentence if sentence.startswith(name) else f"{name}: {sentence}"

    remarks: list[str] = []
    try:
        with notes_to(remarks.append):
            network = reader(name, content)
    except InputError as error:
        raise InputError(*map(named, error.problems)) from None
    finally:
        for remark in remarks:
            note(named(remark))
    is_ours = any(node.category or node.normal for node in network.nodes)
    return network if is_ours else network.with_suggested_normals()
