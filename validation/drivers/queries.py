"""The questions behind a result that someone doubts, worded for the team to send back."""

from collections.abc import Mapping

from bnbuild.handover import NetworkVersion, kept_variables, settled_by_figures
from bnbuild.maths.inference import Engine, TooDenseError
from bnbuild.maths.prevalence import Prevalences, with_prevalence
from bnbuild.wording import state_words
from probabilities.handover import asked_questions
from probabilities.maths.answers import Question
from probabilities.maths.questions import describe
from probabilities.wording import label
from structure.handover import ChosenStructure, chosen_structure
from validation.maths.drivers import Asked, Driver, drivers
from validation.stored import WordedDriver


class Tracer:
    """Make one for a version, and ask it about any number of results."""

    def __init__(self, version: NetworkVersion, prevalences: Prevalences | None = None) -> None:
        study, chosen = version.study, chosen_structure(version.study)
        self._engine = Engine(with_prevalence(version.network, prevalences or {}))
        # A local prevalence replaces the whole table of a variable that has no cause.
        self._local = {name for name, _ in prevalences or () if not version.network[name].parents}
        self._structure = chosen.structure if chosen else None
        self._keys: dict[Question, str] = {}
        self._kept = set(version.network.names)  # No table of a file's is the panel's.
        self._published: set[Question] = set()
        if chosen and version.elicited.origin == NetworkVersion.Origin.BUILT:
            self._kept = kept_variables(study, chosen)
            self._published = settled_by_figures(study, chosen)
            self._keys = {
                question: key
                for key, question in asked_questions(study, chosen).items()
                if question.variable not in self._kept
                and _is_unchanged(version, chosen, question.variable)
            }
        names = {question.variable for question in self._keys}
        asked = sorted({*self._keys, *(q for q in self._published if q.variable in names)})
        self._asked = Asked(chosen.structure, asked) if chosen else None

    def drivers(
        self, findings: Mapping[str, str], variable: str, state: str, *, too_low: bool
    ) -> list[WordedDriver]:
        """Strongest first. `too_low` says which way the network's figure is thought to be wrong."""
        try:
            found = drivers(self._engine, findings, (variable, state), self._asked)
        except TooDenseError:  # The result can be judged without its drivers.
            return []
        return [self._worded(d, too_low) for d in found if d.question.variable not in self._local]

    def _worded(self, driver: Driver, too_low: bool) -> WordedDriver:
        question = driver.question
        key, is_published = self._keys.get(question), question in self._published
        return WordedDriver(
            key=None if is_published else key,
            label=label(self._structure, question)
            if key and self._structure
            else describe(question),
            state=state_words(self._engine.network[question.variable], driver.state),
            percent=driver.percent,
            points=abs(driver.points),
            higher=(driver.points > 0) == too_low,
            place=self._engine.network.names.index(question.variable),
            kept=question.variable in self._kept,
            published=is_published,
        )


def _is_unchanged(version: NetworkVersion, chosen: ChosenStructure, name: str) -> bool:
    """Whether today's questions on this variable are those that its table was built from."""
    parents = chosen.structure.parents(name)
    baseline = chosen.structure.baseline_of(name)
    return (
        all(version.variable_keys.get(n) == chosen.rows[n].states_key for n in (name, *parents))
        and version.network[name].parents == parents
        and (baseline is None or _is_unchanged(version, chosen, baseline))
    )
