import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import pytest
from distributed import Client, LocalCluster

import auricle


def statuses(batch):
    return [row["status"] for row in batch.rows]


def cohort(atrium, scales, **options):
    tables = {
        f"x{scale}": atrium.assign(P1_kPa=scale * atrium.P1_kPa, P2_kPa=scale * atrium.P2_kPa)
        for scale in scales
    }
    return {
        name: partial(auricle.discover, table, resamples=0, **options)
        for name, table in tables.items()
    }


def test_a_cohort_gives_one_table_and_survives_a_failure(atrium, tmp_path):
    batch = auricle.run_many(cohort(atrium, [1, 0, 3]), tmp_path)
    table = batch.table
    assert list(table["status"]) == ["done", "failed", "done"]
    assert table.loc["x3", "K2 amplitude"] == pytest.approx(3 * 1.37, rel=1e-3)
    assert table.loc["x0", "error"].startswith("InputError: data.csv")
    assert auricle.load(tmp_path / "x3").formula == batch["x3"].formula
    assert batch["x1"].info["threads"] == max(1, len(os.sched_getaffinity(0)) // 3)
    with pytest.raises(auricle.InputError):
        batch["x0"]


def test_processes_skip_what_has_finished(atrium, tmp_path):
    auricle.run_many(cohort(atrium, [1]), tmp_path)
    written = (tmp_path / "x1/result.json").read_bytes()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        batch = auricle.run_many(cohort(atrium, [1, 2]), tmp_path, executor=pool)
    assert statuses(batch) == ["reused", "done"]
    assert batch["x2"].info["threads"] == 1
    assert (tmp_path / "x1/result.json").read_bytes() == written


def test_a_run_of_other_inputs_or_options_is_neither_reused_nor_lost(atrium, tmp_path):
    first = auricle.run_many(cohort(atrium, [1]), tmp_path)["x1"]
    for jobs in [cohort(atrium, [1], terms=1), cohort(atrium[:-1], [1])]:
        assert "other inputs or options" in str(auricle.run_many(jobs, tmp_path).errors["x1"])
    assert auricle.load(tmp_path / "x1").info["law"] == first.info["law"]
    forced = auricle.run_many(cohort(atrium, [1], terms=1), tmp_path, force=True)
    assert len(forced["x1"].terms) == 1


def test_a_change_in_a_file_that_a_case_names_is_noticed(cable, tmp_path):
    def save_state(end):
        case = cable | {"time": {"start": -3, "end": end}, "output": {"state": True}}
        auricle.simulate(case, output=tmp_path / "before", force=True)

    onward = cable | {"initial": {"file": tmp_path / "before/state.mat"}, "time": {"end": 5}}
    jobs = {"onward": partial(auricle.simulate, onward | {"stimulus": None})}
    save_state(1)
    assert statuses(auricle.run_many(jobs, tmp_path)) == ["done"]
    assert statuses(auricle.run_many(jobs, tmp_path)) == ["reused"]
    save_state(2)
    assert statuses(auricle.run_many(jobs, tmp_path)) == ["failed"]


def test_a_simulation_that_blew_up_never_counts_as_finished(cable, tmp_path):
    shock = {"kind": "reset", "value": 1, "box": {"x": [5, 6]}, "gates": {"w": -20}, "start": 3.1}
    jobs = {"a": partial(auricle.simulate, cable | {"stimulus": [shock]})}
    for _ in range(2):
        assert "not finite" in str(auricle.run_many(jobs, tmp_path).errors["a"])


def test_ctrl_c_stops_the_jobs_in_other_threads(wave, brief, tmp_path):
    def job(progress, **options):
        sender = threading.Timer(0, signal.pthread_kill, [main, signal.SIGINT])

        def interrupt_once(done, detail):
            if sender.ident is None:
                sender.start()
            progress(done, detail)

        return auricle.fit(wave, progress=interrupt_once, **brief | options | {"steps": 10**6})

    main = threading.get_ident()
    with pytest.raises(KeyboardInterrupt):
        auricle.run_many({"a": job, "b": job}, tmp_path, threads=4096)
    assert (tmp_path / "a/checkpoint.cbor").exists() and not (tmp_path / "b").exists()


def test_an_interrupted_fit_resumes(wave, brief, tmp_path):
    def interrupt(done, detail):
        raise KeyboardInterrupt

    job = partial(auricle.fit, wave, **brief)
    with pytest.raises(KeyboardInterrupt):
        auricle.run_many({"a": partial(job, progress=interrupt)}, tmp_path)
    assert (tmp_path / "a/checkpoint.cbor").exists()
    assert (
        auricle.run_many({"a": job}, tmp_path)["a"].files["model.cbor"]
        == (job().files["model.cbor"])
    )


@pytest.mark.parametrize("name", ["", "..", "a/b", ".hidden"])
def test_a_job_stays_in_a_folder_of_its_own(name, atrium, tmp_path):
    with pytest.raises(auricle.InputError, match="cannot name a folder"):
        auricle.run_many({name: partial(auricle.discover, atrium)}, tmp_path)


def test_dask_finishes_after_a_worker_is_killed(wave, brief, tmp_path):
    marker = tmp_path / "pid"

    def wait_to_be_killed(done, detail):
        if not marker.exists():
            (tmp_path / "new").write_text(str(os.getpid()))
            (tmp_path / "new").rename(marker)
            time.sleep(120)

    jobs = {seed: partial(auricle.fit, wave, seed=seed, **brief) for seed in range(4)}
    jobs[1] = partial(jobs[1], progress=wait_to_be_killed)
    jobs["bad"] = partial(jobs[0], model="none")
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            env={"TMPDIR": str(tmp_path)},
            **loopback,
        ) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor(1) as background,
    ):
        workers = client.run(os.getpid).values()
        running = background.submit(auricle.run_many, jobs, tmp_path / "runs", executor=client)
        while not marker.exists() and not running.done():
            time.sleep(0.05)
        victim = int(marker.read_text())
        assert victim in workers
        os.kill(victim, signal.SIGKILL)
        batch = running.result(timeout=120)
    assert list(batch.results) == ["0", "1", "2", "3"]
    assert isinstance(batch.errors["bad"], auricle.InputError)
    assert batch[1].files["model.cbor"] == jobs[0](seed=1).files["model.cbor"]
    assert not list((tmp_path / "runs").rglob(".partial*"))
