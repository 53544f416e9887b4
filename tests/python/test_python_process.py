"""Auricle as a guest in a Python process: threads, signals, forks and other libraries."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import auricle


def test_progress_is_shown_unless_declined(cable, capsys):
    auricle.simulate(cable)
    assert "aliev-panfilov" in capsys.readouterr().err
    shares = []
    auricle.simulate(cable, progress=lambda done, detail: shares.append(done))
    auricle.simulate(cable, progress=False)
    assert capsys.readouterr() == ("", "")
    assert shares and all(0 <= share <= 1 for share in shares)


def test_ctrl_c_stops_a_fit_and_keeps_its_checkpoint(wave, brief, tmp_path):
    # The signal comes from another thread, which can run only if the GIL is released.
    started = threading.Event()
    sender = threading.Timer(0.3, lambda: started.wait() and os.kill(os.getpid(), signal.SIGINT))
    sender.daemon = True
    sender.start()
    with pytest.raises(KeyboardInterrupt) as raised:
        options = brief | {"steps": 10**6, "output": tmp_path}
        auricle.fit(wave, progress=lambda *_: started.set(), **options)
    assert "saved at step" in raised.value.__notes__[0]
    assert (tmp_path / "checkpoint.cbor").exists()


def test_an_exception_in_the_callback_stops_the_work(wave, brief):
    with pytest.raises(ZeroDivisionError):
        auricle.fit(wave, progress=lambda *_: 1 / 0, **brief | {"steps": 10**6})


def test_threads_do_not_disturb_each_other(wave, brief, fitted, atrium, law):
    def work(threads):
        found = auricle.discover(atrium, resamples=0, threads=threads)
        return found.info["threads"], found.formula, auricle.fit(wave, **brief).files["model.cbor"]

    limits = [1, min(2, len(os.sched_getaffinity(0)))] * 2
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, limits))
    assert results == [(limit, law.formula, fitted.files["model.cbor"]) for limit in limits]


def test_a_forked_child_works(law, atrium):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(auricle.discover, [atrium], {"resamples": 50}).get(timeout=60)
    assert found.info["uncertainty"] == law.info["uncertainty"]


def test_numpy_is_the_only_dependency(python, atrium_file):
    script = f"""
import sys, numpy
before = set(sys.modules)
import auricle
auricle.export(auricle.discover({str(atrium_file)!r}, resamples=0), "c")
added = {{name.split(".")[0] for name in set(sys.modules) - before}}
print(*added - sys.stdlib_module_names - {{"numpy"}})"""
    assert python("-c", script) == "auricle\n"
