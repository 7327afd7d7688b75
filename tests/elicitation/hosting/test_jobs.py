import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from inspect import signature

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from elicitation import jobs
from elicitation.errors import InputError
from elicitation.jobs import enqueue, kind_named, run, run_waiting
from elicitation.models import Job
from elicitation.tasks import tick
from tests.probe.tasks import sign
from tests.site import delphinet, site_environment

pytestmark = pytest.mark.engine


@pytest.fixture
def row(study, tmp_path):
    return enqueue(study, sign.__name__, path=str(tmp_path / "signed"))


def stored(row, *fields):
    return Job.objects.values_list(*fields).get(pk=row.pk)


def let_the_lease_end(row):
    Job.objects.filter(pk=row.pk).update(lease_until=timezone.now() - timedelta(seconds=1))
    tick()


def raising(error):
    def work(progress, path):
        raise error

    return work


def test_asking_twice_makes_one_job_which_only_its_own_queue_runs(row, tmp_path):
    assert enqueue(row.study, row.kind, **row.arguments) == row
    assert (run_waiting("heavy"), run_waiting("quick")) == (0, 1)
    assert stored(row, "state", "result_url") == ("done", "/")
    assert (tmp_path / "signed").exists()


@pytest.mark.django_db(transaction=True)
def test_of_workers_that_claim_a_job_together_one_runs_it(row):
    together, runs = threading.Barrier(6), []

    def claim(_):
        together.wait()
        run(row.pk, lambda progress, path: runs.append(path) or "/")
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(claim, range(6)))
    assert len(runs) == 1
    assert stored(row, "state", "attempts") == ("done", 1)


def test_a_job_is_left_alone_until_its_lease_ends_and_then_runs_again(row):
    run(row.pk, raising(OperationalError()))
    tick()
    assert run_waiting() == 0
    let_the_lease_end(row)
    assert run_waiting() == 1
    assert stored(row, "state", "attempts") == ("done", 2)


def test_a_worker_that_lost_its_lease_cannot_overwrite_its_successor(row):
    def stalled(progress, path):
        let_the_lease_end(row)
        run(row.pk, lambda progress, path: "/successor/")
        progress(1, 9)
        return "/stale/"

    run(row.pk, stalled)
    assert stored(row, "result_url", "total") == ("/successor/", 0)


def test_a_job_that_stops_every_worker_fails_in_the_end(row):
    for _ in range(jobs.MAX_ATTEMPTS):
        assert stored(row, "state") == ("waiting",)
        run(row.pk, raising(OperationalError()))
        let_the_lease_end(row)
    state, [problem] = stored(row, "state", "problems")
    assert state == "failed" and "stopped each time" in problem


def test_bad_input_fails_a_job_with_its_own_words(row):
    run(row.pk, raising(InputError("Age has no answers.", "Sex has no answers.")))
    assert stored(row, "state", "problems") == (
        "failed",
        ["Age has no answers.", "Sex has no answers."],
    )


def test_a_fault_is_reported_without_the_data_that_it_quotes(row, caplog):
    run(row.pk, raising(KeyError("a private answer")))
    state, [problem] = stored(row, "state", "problems")
    assert state == "failed" and "KeyError" in problem and "KeyError" in caplog.text
    assert "private" not in problem + caplog.text


def test_only_a_failed_job_can_be_tried_again(row, researcher):
    with pytest.raises(InputError, match="Only a job that failed"):
        jobs.retry(job=row, by=researcher)
    run(row.pk, raising(InputError("Not yet.")))
    row.refresh_from_db()
    again = jobs.retry(job=row, by=researcher)
    run_waiting()
    assert stored(again, "state", "arguments") == ("done", row.arguments)


def test_a_waiting_job_is_announced_again_once_it_is_overdue(row, monkeypatch):
    announced = []
    monkeypatch.setattr("elicitation.jobs.announce", announced.append)
    tick()
    assert announced == []
    Job.objects.update(created_at=timezone.now() - jobs.PATIENCE)
    tick()
    assert announced == [row]


@pytest.mark.parametrize("frozen", [False, True], ids=["dead", "frozen"])
def test_a_broker_that_never_answers_neither_hangs_nor_loses_the_job(tmp_path, frozen):
    with site_environment(tmp_path, embedded=True) as env, socket.socket() as broker:
        broker.bind(("127.0.0.1", 0))
        if frozen:
            broker.listen()
        env["REDIS_URL"] = f"redis://127.0.0.1:{broker.getsockname()[1]}/0"
        done = delphinet(
            env,
            "shell",
            "--verbosity=0",
            "--command",
            "from django.core.management import call_command\n"
            "from elicitation.jobs import enqueue\n"
            "from elicitation.models import Job, Study\n"
            "call_command('migrate', verbosity=0)\n"
            "enqueue(Study.objects.create(), 'summarise_round', round_id=1)\n"
            "print(Job.objects.get().state)",
        )
    assert "will be sent later" in done.stderr
    assert done.stdout == "waiting\n"


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        ("build_study_network", "study_id"),
        ("replan_round", "round_id"),
        ("rehearse_study", "rehearsal_id"),
        ("summarise_round", "round_id"),
        ("prepare_report", "study_id"),
        ("run_analysis", "analysis_id"),
        ("read_patients", "mapping_id user_id file_id"),
        ("run_baselines", "study_id"),
        ("read_letter_batch", "study_id user_id file_id"),
    ],
)
def test_a_job_that_the_first_release_queued_is_still_understood(kind, arguments):
    found = kind_named(kind)
    assert found.task.name == f"delphinet.{kind}"
    assert signature(found.work).bind(None, **dict.fromkeys(arguments.split(), 1))
