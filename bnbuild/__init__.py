"""Building networks. `load_network` works in any Python program, with no Django set-up."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork


def load_network(path: str | Path) -> "DiscreteBayesianNetwork":
    """A study folder, a zip of one or a network file, as a pgmpy model with its real names."""
    from bnbuild.files.formats import read_network
    from bnbuild.files.study import build_folder
    from bnbuild.maths.pgmpy_model import to_pgmpy
    from elicitation.files.folder import StudyFolder
    from elicitation.files.notes import notes_to

    path = Path(path)
    is_study = path.is_dir() or path.suffix.lower() == ".zip"
    with notes_to(lambda sentence: print(sentence, file=sys.stderr)):
        network = build_folder(StudyFolder(path)).network if is_study else read_network(path)
    return to_pgmpy(network)
