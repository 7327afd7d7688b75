"""The current network in the report."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from bnbuild.files import sections
from bnbuild.maths.leave_one_out import ranges
from bnbuild.models import Amendment, NetworkVersion, current_network
from bnbuild.queries.differences import differences
from bnbuild.queries.fitting import build_from
from bnbuild.queries.groups import group_blocks, stored_groups
from bnbuild.queries.inputs import Inputs, inputs_of, is_built_from, why_version_stale
from bnbuild.queries.reasons import variables_of
from bnbuild.queries.sources import by_source
from bnbuild.stored import LeftOutOutcome, bias_from_json, fits_from_json
from bnbuild.wording import state_words
from elicitation.documents.blocks import Block, Heading, Paragraph, Table, ToWrite
from elicitation.documents.common import Edit
from elicitation.documents.flow import FlowStep, Held
from elicitation.errors import InputError
from elicitation.jobs import Progress
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study
from elicitation.rounds.actions.outcomes import current_outcome
from probabilities.handover import answers_for

LEFT_OUT = "one left out"  # The outcome that keeps the ranges.


def estimation(study: Study) -> Iterator[Block]:
    """The end of the methods."""
    if (version := current_network(study)) is None:
        return
    built, words = version.elicited, Vocabulary.of(study)
    if built.fits:
        yield from sections.estimation(
            bias_from_json(built.bias), built.is_corrected, built.noise, words
        )
    if any(each["kind"] == Amendment.Kind.FIGURE for each in built.amendments):
        yield Paragraph(sections.FIGURES.format(cases=words.cases))
    if any(source["kind"] != "panel" for source in built.sources.values()):
        yield Paragraph(sections.KEPT)


def network(study: Study) -> Iterator[Block]:
    if (version := current_network(study)) is None:
        return
    built, stale = version.elicited, why_version_stale(version)
    if built.fits:
        yield from sections.fits(fits_from_json(built.fits), _smallest_group(built))
    if by_group := stored_groups(version):
        yield from group_blocks(version, by_group)
    yield from _amendments(built)
    notes = [f"Version {version.number} was {version.origin} on {version.created_at:%Y-%m-%d}."]
    if version != built and built.fits:
        notes.append(f"The fits are those of version {built.number}, before data changed it.")
    if uncorrected := built.uncorrected:
        notes.append(f"Version {uncorrected.number} is the panel's network before the correction.")
    if stale:
        notes.append(f"It is out of date. {stale}")
    if inherited := version.inherited_links:
        notes.append(
            f"Its links include {inherited} that treatments inherit from usual care, whatever "
            "the panel scored them."
        )
    caption = "The network, which is out of date." if stale else "The network."
    yield from sections.network(
        version.arranged,
        version.table_draws(),
        version.study.category_list,
        " ".join(notes),
        caption,
    )
    sources = [(words, "; ".join(names)) for words, names in by_source(version).items()]
    yield Table("Where each table came from.", ["Source", "Variables"], sources, supplementary=True)
    if built.origin != NetworkVersion.Origin.BUILT:
        yield ToWrite("Where this network's structure and probabilities came from.")
    yield Paragraph(f"The SHA-256 digest of its inputs is {version.inputs_hash}.")


def _amendments(version: NetworkVersion) -> Iterator[Block]:
    if version.amendments:
        yield Heading("Literature figures and amendments")
    figures = [a for a in version.amendments if a["kind"] == Amendment.Kind.FIGURE]
    yield sections.literature(
        [
            (
                figure["wording"],
                figure["note"],
                *(_implied(version, figure, when) for when in ("before", "after")),
                {True: "yes", False: "no", None: ""}[figure.get("conflict")],
            )
            for figure in figures
        ],
    )
    yield Table(
        "Models that the team chose, and cells that it marked impossible.",
        ["Amendment", "Reason"],
        [(a["wording"], a["note"]) for a in version.amendments if a not in figures],
    )


def _implied(version: NetworkVersion, figure: dict[str, Any], when: str) -> str:
    """Blank for a version that did not record it."""
    if when not in figure:
        return ""
    stated = (state for state, share in enumerate(figure["proportions"]) if share is not None)
    return sections.shares_text(version.network[figure["variable"]], figure[when], stated)


def flow(study: Study) -> Iterator[FlowStep]:
    if not (version := current_network(study)) or not study.outcomes.exists():
        return
    pks = {name: row.pk for name, row in variables_of(version).items()}

    def ids(links: Iterable[tuple[str, str]]) -> set[object]:
        return {(pks.get(cause, cause), pks.get(effect, effect)) for cause, effect in links}

    now, then = ids(version.network.links), ids(version.elicited.network.links)
    variables = Held({pks.get(name, name) for name in version.network.names})
    cases = Vocabulary.of(study).cases
    links = Held(
        now,
        {
            "inherited from usual care": ids(version.inherited),
            f"added from {cases}' data": now - then,
        },
        {f"dropped on {cases}' data": then - now},
    )
    if version.elicited.origin != NetworkVersion.Origin.BUILT:
        variables, links = (
            Held(each.members, {"in the imported file": each.members}, otherwise="not in that file")
            for each in (variables, links)
        )
    yield FlowStep(f"The network, version {version.number}", variables, links)


def edits(study: Study) -> Iterator[Edit]:
    earlier = None
    for version in study.networks.defer("fits", "uncertainty", "unaided_tables"):
        how = (
            version.origin.capitalize() + " with the panel's bias taken out" * version.is_corrected
        )
        changes = differences(earlier, version) if earlier else ()
        reason = version.settings.get("change", "")
        subject = f"The network, version {version.number}"
        yield Edit(version.created_at, subject, ". ".join([how, *changes]), reason)
        earlier = version


def _built(study: Study) -> NetworkVersion | None:
    """The panel's network that the current one is, or was updated from."""
    version = current_network(study)
    is_built = version and version.elicited.origin == NetworkVersion.Origin.BUILT
    return version.elicited if version and is_built else None


def _smallest_group(version: NetworkVersion) -> int:
    return max((round_.smallest_group for round_ in version.rounds), default=1)


def _inputs(version: NetworkVersion) -> Inputs | None:
    """None unless the study as it stands would build this version."""
    try:
        inputs = inputs_of(version.study)
    except InputError:
        return None
    return inputs if is_built_from(version, inputs) else None


def _stored(version: NetworkVersion) -> LeftOutOutcome | None:
    outcome = current_outcome(version.study, LEFT_OUT)
    stored = LeftOutOutcome.read(outcome.data) if outcome else None
    return stored if stored and stored.inputs == version.inputs_hash else None


def leave_each_out(study: Study, progress: Progress) -> None:
    version = _built(study)
    if version is None or _stored(version) or (inputs := _inputs(version)) is None:
        return
    found = ranges(
        version.network,
        answers_for(study, inputs.chosen),
        lambda rest: build_from(inputs, rest, tables_only=True).network,
        _smallest_group(version),
        progress,
    )
    stored = LeftOutOutcome(version.inputs_hash, **asdict(found))
    study.outcomes.create(stage=LEFT_OUT, data=stored.as_json())


def robustness(study: Study) -> Iterator[Block]:
    if (version := _built(study)) is None:
        return
    if (stored := _stored(version)) is None:
        yield ToWrite(
            "The network's range with one panellist left out is missing. With the "
            "network up to date, choose “Work out the ranges” on the study's report page."
        )
        return
    yield Paragraph(
        f"Of the {stored.people} people who gave probabilities, version {version.number} "
        f"could be rebuilt without any one of {stored.rebuilt}. A range is withheld where "
        "too few people answered on that variable."
    )
    yield Table(
        "Headline probabilities before any finding, with any one panellist left out.",
        ["Variable", "State", "With everyone (%)", "Lowest (%)", "Highest (%)"],
        [(n, state_words(version.network[n], state), *rest) for n, state, *rest in stored.rows],
    )
