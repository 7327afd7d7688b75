"""Stage 1 in the report's flow chart, where a variable goes by its id."""

from collections import Counter
from collections.abc import Iterator

from elicitation.documents.flow import FlowStep, Held
from elicitation.models import Round, Study
from variables.maths.consensus import VariableStatus
from variables.queries.outcome import chosen_variables, usual_care_name
from variables.queries.results import Standing, results_of, summarised_rounds
from variables.stored import VariablesSnapshot


def flow(study: Study) -> Iterator[FlowStep]:
    rounds, chosen, results = summarised_rounds(study), chosen_variables(study), results_of(study)
    if not (rounds or chosen):
        return
    listed = {result.variable.pk for result in results}
    computed = {result.variable.pk for result in results if result.computed}
    if rounds:
        yield from _candidates(study, rounds, listed)
        words = {
            VariableStatus.DROPPED: "dropped by the panel",
            VariableStatus.CONTESTED: "still contested",
            VariableStatus.AGREED: "agreed, but ranked too low",
            None: "not put to the panel",
        }
        lost = {why: {r.variable.pk for r in results if r.status is s} for s, why in words.items()}
        yield FlowStep("Selected by the rules", Held(computed, lost=lost))
    else:
        yield FlowStep("Listed by the team", Held(listed))
    forward = {result.variable.pk for result in results if result.forward}
    rows = chosen.rows if chosen else {}
    usual = usual_care_name(study)
    comparator = {row.pk for name, row in rows.items() if name == usual}
    yield FlowStep(
        "Confirmed variables" if chosen else "Going forward, not yet confirmed",
        Held(
            {row.pk for row in rows.values()} if chosen else forward,
            {"added by the team": forward, "added as the comparator": comparator},
            {"left out by the team": listed - forward},
        ),
    )


def _candidates(study: Study, rounds: list[Round], listed: set[int]) -> Iterator[FlowStep]:
    standings = dict(study.variables.values_list("pk", "standing"))
    first, suggested = _asked(study, rounds[0]), suggested_by_panel(study)
    everything = first | {pk for pk, own in standings.items() if own != Standing.COMPARATOR}
    yield FlowStep("The starting list", Held(first))
    if everything != first:
        gained = {"suggested by the panel": suggested, "listed later by the team": everything}
        yield FlowStep("Listed or suggested", Held(everything, gained))
    words = {
        Standing.MERGED: "merged with a duplicate",
        Standing.DECLINED: "declined by the team",
        Standing.SUGGESTED: "awaiting the team's decision",
    }
    lost = {why: {pk for pk in standings if standings[pk] == s} for s, why in words.items()}
    notes = [_statuses(study, round_, round_ == rounds[-1]) for round_ in rounds]
    yield FlowStep("Candidate variables", Held(listed, lost=lost), notes=notes)


def _statuses(study: Study, round_: Round, is_last: bool) -> str:
    results = results_of(study) if is_last else results_of(study, round_)
    found = Counter(result.status or "not asked" for result in results)
    counts = (f"{found[s]} {s}" for s in (*VariableStatus, "not asked") if found[s])
    return f"Round {round_.number}: {', '.join(counts)}"


def _asked(study: Study, round_: Round) -> set[int]:
    ids = {key.partition(".")[0] for key in round_.items.values_list("key", flat=True)}
    return {pk for pk in study.variables.values_list("pk", flat=True) if str(pk) in ids}


def suggested_by_panel(study: Study) -> set[int]:
    """A suggestion that only repeats a listed name adds no variable."""
    suggested = set()
    for round_ in summarised_rounds(study):
        keys = VariablesSnapshot.of(round_).suggestions.values()
        suggested |= {int(key.partition(".")[0]) for key in keys} - _asked(study, round_)
    return suggested
