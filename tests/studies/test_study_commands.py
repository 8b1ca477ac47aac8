import json
import os
import signal
import socket
import subprocess
import time

import psutil
import pytest
from study_helpers import STUDY, run_study

from amplia.probability.studies.entropy.settings import Settings
from amplia.probability.studies.entropy.study import EntropyStudy
from amplia.studies import (
    EntropyResult,
    calibrate,
    entropy_study,
    load_calibration,
    on_dask,
    value_study,
)

posix = pytest.mark.skipif(os.name != "posix", reason="needs process groups")


@pytest.mark.parametrize(
    "workers",
    [("--jobs", 2), pytest.param(("--dask", "local", "--jobs", 2), marks=pytest.mark.slow)],
    ids=str,
)
def test_workers_change_no_digit(workers, tmp_path):
    path = tmp_path / "out.csv"
    done = run_study(
        "entropy", "--entropy", "3,0.5", "--runs", 600, "--seed", 7, "--csv", path, *workers
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert path.read_bytes().decode() == entropy_study(entropies=[3, 0.5], runs=600, seed=7).csv()


def test_the_value_study_in_json():
    done = run_study("value", "--hypotheses", "11,51", "--runs", 600, "--jobs", 2, "--json")
    assert json.loads(done.stdout) == value_study(hypotheses=[11, 51], runs=600).json()


def test_a_stored_calibration_is_judged(tmp_path):
    path, options = tmp_path / "c.json", ("--atoms", 3, "--entropy", "1,any", "--runs", 50)
    assert run_study("calibrate", "-o", path, *options).returncode == 0
    settings = {"atoms": 3, "entropies": [1, None], "runs": 50}
    assert load_calibration(path) == calibrate(**settings)
    judged = json.loads(run_study("entropy", "--calibration", path, "--json", *options).stdout)
    assert judged == entropy_study(calibration=load_calibration(path), **settings).json()
    assert judged != entropy_study(**settings).json()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("entropy", "--entropy", "high"), "'high' is not an entropy level"),
        (("entropy", "--plot", "figure.bmp"), ".png, .svg or .pdf"),
        (("calibrate", "-o", "c.json", "--data", "t.csv", "--atoms", 5), "nothing is simulated"),
        (("value", "--csv", "no/such/folder.csv"), "no such folder"),
    ],
)
def test_bad_options(arguments, cause):
    done = run_study(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_a_study_that_is_cut_short_has_the_results_of_its_finished_batches():
    study = EntropyStudy(Settings(entropies=[2.0, 1.0]))

    def interrupt(runs):
        if study.finished_runs == 3 * runs:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study.run(advance=interrupt)
    shorter = entropy_study(entropies=[2.0, 1.0], runs=study.finished_runs // 3)
    assert EntropyResult(study).records() == shorter.records()
    assert "Stopped early" in str(EntropyResult(study))


def wait_for_workers(process, cpu_seconds):
    while process.poll() is None:
        workers = psutil.Process(process.pid).children(recursive=True)
        if any(worker.cpu_times().user >= cpu_seconds for worker in workers):
            return workers
        time.sleep(0.05)
    return []


def start_long_study(*options):
    return subprocess.Popen(
        [*STUDY, "entropy", "--runs", "10000000", "--jobs", "2", "--json", *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test run in the background would hand on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@posix
@pytest.mark.slow
@pytest.mark.parametrize(("options", "status"), [(["--timeout", "5"], 3), ([], 130)])
def test_stopping_keeps_results_and_leaves_no_worker(options, status):
    process = start_long_study(*options)
    workers = wait_for_workers(process, cpu_seconds=0 if options else 2)
    if not options:
        os.killpg(process.pid, signal.SIGINT)
    # The pipes close only when every process that holds them has ended, workers included.
    output, errors = process.communicate(timeout=60)
    assert process.returncode == status and "Traceback" not in errors
    result = json.loads(output)
    assert workers and result["figures"] and not result["complete"]


def test_a_fit_that_runs_out_of_time_writes_nothing(tmp_path):
    done = run_study("calibrate", "-o", tmp_path / "c.json", "--runs", 10**7, "--timeout", 0.3)
    assert (done.returncode, list(tmp_path.iterdir())) == (3, [])


@posix
@pytest.mark.parametrize("options", [(), ("--dask", "local")], ids=str)
def test_ctrl_c_while_workers_start_is_quiet(options):
    process = start_long_study(*options)
    wait_for_workers(process, cpu_seconds=0.1)
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, "")


def test_csv_on_stdout_replaces_the_tables(tmp_path):
    done = run_study("value", "--hypotheses", 5, "--runs", 20, "--csv", "-", cwd=tmp_path)
    assert done.stdout.splitlines() == value_study(hypotheses=[5], runs=20).csv().splitlines()
    assert not list(tmp_path.iterdir())


def test_a_local_cluster_runs_a_users_functions_and_listens_on_loopback_only():
    own = {
        "reasoners": {"bold": lambda kb, query: kb.ask(query, "qc").bound},
        "scores": {"gap": lambda bound, truth: truth - bound},
        "atoms": 3,
        "entropies": [1.0],
        "runs": 4,
    }
    with on_dask("local", 1):
        rows = entropy_study(jobs=-1, **own).runs()
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [c for p in processes for c in p.net_connections() if c.status == "LISTEN"]
    assert {listening.laddr.ip for listening in sockets} == {"127.0.0.1"}
    assert rows == entropy_study(**own).runs()


@posix
@pytest.mark.slow
def test_the_time_limit_covers_connecting_to_a_scheduler():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        done = run_study("entropy", "--dask", address, "--timeout", 3)
    assert (done.returncode, done.stderr) == (3, "error: the time limit ran out\n")
