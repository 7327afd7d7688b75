"""A study folder's probabilities by group."""

from dataclasses import replace

from bnbuild.files.study import build_folder
from bnbuild.maths.build import Build
from bnbuild.maths.group_differences import Comparison, compare_groups
from bnbuild.maths.group_networks import GroupNetwork, group_networks
from elicitation.files.folder import StudyFolder
from elicitation.files.groups import note_unlisted, read_groups
from probabilities.files.answers import read_answers
from structure.files.study import read_structure


def by_group(folder: StudyFolder, build: Build) -> tuple[list[Comparison], list[GroupNetwork]]:
    if not (group_of := read_groups(folder)) or not build.fits:
        return [], []
    structure, asked = read_structure(folder), {fit.variable for fit in build.fits}
    answers = [
        replace(answer, group=group_of.get(answer.panellist, ""))
        for answer in read_answers(folder, structure)
        if answer.question.variable in asked
    ]
    note_unlisted(folder)
    networks = group_networks(
        structure,
        build.network,
        answers,
        sorted(set(group_of.values())),
        lambda theirs, kept: build_folder(folder, theirs, kept, tables_only=True).network,
    )
    return compare_groups(structure, answers, folder.settings), list(networks)
