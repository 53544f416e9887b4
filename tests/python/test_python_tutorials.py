import re

import pytest

import auricle


def test_the_mechanics_tutorial(python, tmp_path):
    printed = python(auricle.example(tmp_path / "examples") / "tutorial_mechanics.py")
    assert re.findall(r"^(\w+) +done", printed, re.MULTILINE) == ["soft", "usual", "stiff"]
    assert auricle.load(tmp_path / "runs/tutorial-mechanics/law").determined


def test_the_ep_tutorial(python, tmp_path):
    printed = python(auricle.example(tmp_path / "examples") / "tutorial_ep.py")
    calibration = auricle.load(tmp_path / "runs/tutorial-ep/calibration")
    assert calibration.trusted and calibration.estimates["D"] == pytest.approx(0.1, rel=0.05)
    forecast, held = map(float, re.findall(r"RMSE of .*: (.*)", printed))
    assert forecast < held / 10
