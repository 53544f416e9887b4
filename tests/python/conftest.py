import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib
import pandas as pd
import pytest

import auricle

ROOT = Path(__file__).resolve().parents[2]
matplotlib.use("agg")
# A shell's background job starts with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def atrium_file():
    return ROOT / "examples/atrium-left-synthetic.csv"


@pytest.fixture(scope="session")
def atrium(atrium_file):
    return pd.read_csv(atrium_file, float_precision="round_trip")


@pytest.fixture(scope="session")
def law(atrium):
    return auricle.discover(atrium, resamples=50)


@pytest.fixture(scope="session")
def cable():
    """A case: a wave along a strand of Aliev-Panfilov cells."""
    return {
        "model": {"name": "aliev-panfilov"},
        "grid": {"cells": [40], "spacing": 0.25},
        "time": {"start": -3, "end": 12},
        "stimulus": [{"kind": "reset", "value": 1, "box": {"x": (0, 1.5)}, "start": -3}],
    }


@pytest.fixture(scope="session")
def wave(cable):
    return auricle.simulate(cable)


@pytest.fixture(scope="session")
def brief():
    """Options of a fit that takes a moment."""
    return {"model": "aliev-panfilov", "steps": 200, "batch": 64, "width": 16, "threads": 1}


@pytest.fixture(scope="session")
def fitted(wave, brief):
    return auricle.fit(wave, **brief)


@pytest.fixture(scope="session")
def command():
    """Runs the program, and returns its result, or else its message."""

    def run(*words):
        line = [ROOT / "build/auricle", *map(str, words), "--json", "--quiet"]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        return done.stderr if done.returncode else json.loads(done.stdout)

    return run


@pytest.fixture
def python(tmp_path):
    """Runs another interpreter, in an empty folder, and returns what it printed."""

    def run(*words):
        environment = os.environ | {"PYTHONPATH": str(ROOT / "build/python"), "MPLBACKEND": "agg"}
        done = subprocess.run(
            [sys.executable, *words], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(autouse=True)
def nothing_is_left_behind(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert not list(folder.glob("auricle*"))
