"""Time planning the example study's questions, beside fitting its network in the same run.

Run it with `python -m benchmarks.planning`. It fails if a batch takes 2 s of processor time.
"""

import sys
from functools import partial

from benchmarks.build import LIMIT, timed
from benchmarks.scratch_site import scratch_site


def measure() -> float:
    from django.core.management import call_command

    from bnbuild.maths.build import build_network
    from bnbuild.maths.planning import Respondent, plan_batch
    from elicitation.exchange.example.load import demo_links
    from elicitation.models import Study
    from probabilities.handover import answers_for
    from structure.handover import chosen_structure

    call_command("migrate", verbosity=0)
    demo_links()
    study = Study.objects.filter(is_example=True).earliest("pk")
    if (chosen := chosen_structure(study)) is None:
        sys.exit("The example study has no structure.")
    structure, answers = chosen.structure, answers_for(study, chosen)
    plan = partial(plan_batch, structure, settings=study.method, seed=0, final=True)
    people = [Respondent(f"New {number}", 60) for number in range(12)]
    print("| step | wall (s) | processor (s) |\n|---|---|---|")
    first = timed("Plan 720 questions, with no answers", lambda: plan([], people), 3)
    later = timed(f"Plan 720 more, after {len(answers)} answers", lambda: plan(answers, people), 3)
    timed("Fit the network alone", lambda: build_network(structure, answers, study.method), 3)
    return max(first, later)


if __name__ == "__main__":
    with scratch_site():
        if measure() >= LIMIT:
            sys.exit(f"Planning took {LIMIT:g} s or more.")
