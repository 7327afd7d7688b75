"""What a command's NETWORK names: a network file, or a study folder or its zip, which is built."""

from pathlib import Path
from typing import TYPE_CHECKING

from bnbuild.files.formats import read_network
from bnbuild.maths.network import FloatArray, Network
from elicitation.errors import InputError

if TYPE_CHECKING:
    from bnbuild.maths.build import Build


def open_network(path: str | Path) -> Network:
    return _built(path).network if is_study(path) else read_network(path)


def open_with_draws(path: str | Path) -> tuple[Network, dict[str, FloatArray]]:
    """With draws of its tables, from which intervals are computed."""
    from bnbuild.maths.uncertainty import draws_for_intervals

    if not is_study(path):
        read_network(path)  # A missing or faulty file is reported as that.
        raise InputError(
            f"{path}: A network file holds no uncertainty, so it gives no intervals. "
            "Give the study folder, or its zip, in its place."
        )
    build = _built(path)
    return build.network, draws_for_intervals(build.network, build.uncertainty)


def is_study(path: str | Path) -> bool:
    return Path(path).is_dir() or Path(path).suffix.lower() == ".zip"


def _built(path: str | Path) -> "Build":
    # The estimator is slow to import, and a network file does not need it.
    from bnbuild.files.study import build_folder
    from elicitation.files.folder import StudyFolder

    return build_folder(StudyFolder(Path(path)))
