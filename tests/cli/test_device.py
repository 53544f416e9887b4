"""`--device`, with or without a GPU."""

import numpy as np
import pytest
import scipy.io

FIT = ["--model", "aliev-panfilov", "--steps", 400, "--width", 16, "--depth", 2]


@pytest.fixture
def front(tmp_path):
    x, t = np.linspace(0.05, 7.95, 80), np.arange(9.0)
    potential = 1 / (1 + np.exp(6.3 * (x[:, None] - 1.5 - 0.62 * t)))
    scipy.io.savemat(tmp_path / "front.mat", {"x": x, "t": t, "V": potential})
    return tmp_path / "front.mat", potential


def test_auto_is_the_cpu(auricle, front, tmp_path):
    result = auricle("ep", "fit", front[0], "-o", tmp_path / "run", *FIT, "--device", "auto")
    assert result["settings"]["device"] == "cpu"


def test_cuda_without_a_gpu_is_refused(auricle, front, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    cause = auricle.refuses("ep", "fit", front[0], "-o", tmp_path / "run", *FIT, "--device", "cuda")
    assert "--device cuda: " in cause
    assert "use --device cpu" in cause
    assert not (tmp_path / "run").exists()


def test_a_model_from_the_gpu_predicts_on_the_cpu(auricle, front, tmp_path):
    recording, potential = front
    done = auricle.run("ep", "fit", recording, "-o", tmp_path / "run", *FIT, "--device", "cuda")
    if "use --device cpu" in done.stderr:
        pytest.skip("there is no GPU")
    assert done.returncode == 0, done.stderr
    auricle("ep", "predict", tmp_path / "run", "--at", recording, "-o", tmp_path / "out.mat")
    assert np.sqrt(np.mean((scipy.io.loadmat(tmp_path / "out.mat")["V"] - potential) ** 2)) < 0.03
