"""Work that is split among threads gives one answer. The thread sanitizer runs these tests."""

import numpy as np
import pytest
from simulate_tools import ALIEV_PANFILOV, Simulator, excite, load

# Each has enough nodes for several tasks in a step.
SHEET = "[grid]\ncells = [140, 130]\nspacing = 0.2\n"
TISSUES = {
    "stencil": SHEET,
    "finite volumes": SHEET + "[diffusion]\nalong = 0.2\nacross = 0.1\nfibre = [1, 1]\n",
    "finite elements": "[shell]\nradii = [4, 5]\nsites = 5000\n",
}
STIMULUS = excite("box = { x = [0, 2] }")
FIT = ["--model", "aliev-panfilov", "--estimate", "D,k", "--steps", 40, "--width", 16]


@pytest.mark.parametrize("tissue", TISSUES)
def test_a_simulation_is_the_same_on_one_thread_and_two(auricle, tmp_path, tissue):
    simulate = Simulator(auricle, tmp_path)
    solver = f"[solver]\nrefine = {2 if tissue == 'finite elements' else 1}"
    case = [ALIEV_PANFILOV, TISSUES[tissue], STIMULUS, "[time]\nend = 2", solver]
    recordings = []
    for threads in (1, 2):
        result = simulate(*case, options=["--threads", threads])
        recordings.append(simulate.recording["V"])
    assert result["solver"]["nodes"] > 10_000
    assert result["maps"]["activated_sites"] > 0
    np.testing.assert_array_equal(*recordings)


@pytest.fixture(scope="module")
def recording(auricle, tmp_path_factory):
    simulate = Simulator(auricle, tmp_path_factory.mktemp("cable"))
    simulate(ALIEV_PANFILOV, "[grid]\ncells = [40]\nspacing = 0.2", STIMULUS, "[time]\nend = 12")
    return simulate.run / "recording.mat"


@pytest.mark.parametrize(
    "command",
    [["fit"], ["calibrate", "--max-iterations", 2], ["calibrate", "--max-iterations", 2, "--map"]],
    ids=["fit", "calibrate", "map"],
)
def test_two_threads_repeat_their_result(auricle, recording, tmp_path, command):
    results, predictions = [], []
    for run in (tmp_path / "first", tmp_path / "second"):
        results.append(auricle("ep", *command, recording, "-o", run, *FIT, "--threads", 2))
        auricle("ep", "predict", run, "--at", recording, "-o", run / "at.mat", "--threads", 2)
        predictions.append(load(run / "at.mat")["V"])
    assert results[0]["parameters"] == results[1]["parameters"]
    assert np.isfinite(predictions[0]).all()
    np.testing.assert_array_equal(*predictions)


def on_one_thread_and_two(auricle, output, *words):
    contents = []
    for threads in (1, 2):
        auricle(*words, "-o", output, "--threads", threads)
        contents.append(output.read_bytes())
    return contents


def test_threads_share_a_long_table_of_samples(auricle, tmp_path):
    t, x, y = np.meshgrid(np.arange(300.0), np.arange(32.0), np.arange(30.0), indexing="ij")
    counts = 1000 + 10 * y + 500 * np.exp(-((t - x) % 100) / 30)
    table = np.stack([t, x, y, counts], -1).reshape(-1, 4)
    np.savetxt(tmp_path / "film.csv", table, "%.6g", ",", header="t,x,y,V")
    fit = ["ep", "fit", tmp_path / "film.csv", "--model", "fenton-karma", "--normalise", "site"]
    result = auricle(*fit, "-o", tmp_path / "run", "--steps", 1, "--width", 4, "--depth", 1)
    assert result["scores"]["held_out"]["interpolation_rmse"] < 0.2
    one, two = on_one_thread_and_two(auricle, tmp_path / "V.csv", "ep", "predict", tmp_path / "run")
    assert one.count(b"\n") == len(table) + 1
    assert one == two


def test_threads_share_a_laws_rows(auricle, examples, tmp_path):
    rows = [f"biaxial,{1 + i / 2e4},1.1,,\n" for i in range(3000)]
    (tmp_path / "rows.csv").write_text("mode,stretch_1,stretch_2,P1_kPa,P2_kPa\n" + "".join(rows))
    predict = ["mech", "predict", examples / "atrium-left.json", "--data", tmp_path / "rows.csv"]
    one, two = on_one_thread_and_two(auricle, tmp_path / "stresses.csv", *predict)
    assert one.count(b"\n") == len(rows) + 1
    assert one == two
