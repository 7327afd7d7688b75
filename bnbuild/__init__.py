"""Building networks. `load_network` works in any Python program, with no Django set-up."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork


def load_network(path: str | Path) -> "DiscreteBayesianNetwork":
    """A study folder, a zip of one or a network file, as a pgmpy model with its real names."""
    from bnbuild.files.opening import open_network
    from bnbuild.maths.pgmpy_model import to_pgmpy
    from elicitation.files.notes import notes_to

    with notes_to(lambda sentence: print(sentence, file=sys.stderr)):
        network = open_network(path)
    return to_pgmpy(network)
