"""Queries, predictions and initial states in each format, saved models, and published files."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io
import tifffile
from recording_tools import TINY, beats, long_form, save

X, Y, T = np.arange(0.25, 30, 0.5), np.arange(0.25, 16, 0.5), np.arange(0, 200, 5.0)
SHEET = beats(X, T)[:, None, :] * np.linspace(0.8, 1, len(Y))[:, None]
GRID = {"x": X, "y": Y, "t": T}
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def run(auricle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    source = save(folder / "a.npz", **GRID, V=SHEET)
    auricle("ep", "fit", source, "-o", folder / "run", *TINY, "--time-unit", "ms")
    return folder / "run"


@pytest.fixture
def predict(auricle, run, tmp_path):
    def at(query, *options, ending="npz"):
        output = tmp_path / f"out.{ending}"
        auricle("ep", "predict", run, "--at", query, "-o", output, *options)
        if ending == "csv":
            return np.loadtxt(output, delimiter=",", skiprows=1)
        return scipy.io.loadmat(output) if ending == "mat" else dict(np.load(output))

    return at


@pytest.fixture
def usual(predict, tmp_path):
    return predict(save(tmp_path / "usual.mat", **GRID, V=SHEET), "--gates", ending="mat")


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2), (2, 0, 1)])
def test_predictions_have_the_querys_layout(predict, usual, tmp_path, order):
    found = predict(save(tmp_path / "q.h5", **GRID, V=SHEET.transpose(order)), "--gates")
    for name in "Vw":
        np.testing.assert_array_equal(found[name], usual[name].transpose(order))
    for name, values in GRID.items():
        np.testing.assert_array_equal(found[name], values)


@pytest.mark.parametrize("ending", ["npz", "mat"])
def test_a_square_prediction_is_read_back_in_its_own_order(auricle, predict, tmp_path, ending):
    query = save(tmp_path / "q.npz", **GRID | {"x": Y})
    predict(query, "--axes", "t,y,x", ending=ending)
    assert auricle("inspect", tmp_path / f"out.{ending}")["layout"]["axes"] == "[t, y, x]"


def test_a_query_does_not_free_the_fitted_recording_to_be_replaced(auricle, run, tmp_path):
    words = ("--at", save(tmp_path / "q.npz", **GRID), "-o", run.parent / "a.npz")
    assert "would be lost" in auricle.refuses("ep", "predict", run, *words)


def test_a_table_has_every_sample_exactly(predict, usual, tmp_path):
    rows = predict(save(tmp_path / "q.npz", **GRID), "--gates", ending="csv")
    t, y, x = np.meshgrid(T, Y, X, indexing="ij")
    np.testing.assert_array_equal(rows[:, :3].T, [t.ravel(), x.ravel(), y.ravel()])
    fields = [usual[name].T.ravel() for name in "Vw"]
    np.testing.assert_array_equal(rows[:, 3:].T.astype(np.float32), fields)


def test_a_query_needs_no_values(auricle, run, predict, usual, tmp_path):
    np.testing.assert_array_equal(predict(save(tmp_path / "q.npz", **GRID))["V"], usual["V"])
    query = save(tmp_path / "q.npz", x=X[:5], y=Y[:5], t=T)
    assert "--axes" in auricle.refuses(
        "ep", "predict", run, "--at", query, "-o", tmp_path / "o.npz"
    )
    found = predict(query, "--axes", "t,site")["V"]
    np.testing.assert_allclose(found.T, usual["V"][range(5), range(5)], atol=1e-6)


def test_a_query_may_state_other_units(predict, usual, tmp_path):
    arrays = {"x": 1000 * X, "y": 1000 * Y, "x_unit": "µm", "y_unit": "µm", "t": T / 1000}
    found = predict(save(tmp_path / "q.npz", **arrays), "--time-unit", "s", ending="mat")
    np.testing.assert_allclose(found["V"], usual["V"], atol=1e-5)
    assert (found["x_unit"][0], found["t_unit"][0]) == ("µm", "s")


def test_rows_are_answered_in_their_order(predict, usual, tmp_path):
    rows = long_form(X, Y, T, usual["V"])[:2000]
    np.savetxt(tmp_path / "q.csv", rows[:, :3], delimiter=",", header="t,x,y")
    np.testing.assert_allclose(predict(tmp_path / "q.csv", ending="csv"), rows, atol=1e-6)
    np.testing.assert_allclose(predict(tmp_path / "q.csv")["V"], rows[:, 3], atol=1e-6)


def test_a_film_without_calibration_is_given_it(predict, usual, tmp_path):
    tifffile.imwrite(tmp_path / "q.tif", SHEET.T.astype(np.float32))
    found = predict(tmp_path / "q.tif", "--pixel-size", 0.5, "--frame-rate", 200)
    np.testing.assert_array_equal(found["V"], usual["V"].T)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:-1], "damaged or cut short"),
        (lambda content: b"", "damaged or cut short"),
        (lambda content: content.replace(b"version\2", b"version\3", 1), "upgrade Auricle"),
    ],
)
def test_a_cut_or_newer_model_is_refused(auricle, run, tmp_path, spoil, cause):
    (tmp_path / "model.cbor").write_bytes(spoil((run / "model.cbor").read_bytes()))
    query = save(tmp_path / "q.npz", **GRID)
    assert cause in auricle.refuses(
        "ep", "predict", tmp_path, "--at", query, "-o", tmp_path / "o.mat"
    )


def test_a_model_of_format_1_converts_a_querys_units(auricle, tmp_path):
    found = []
    for time in ({"t": [2, 5]}, {"t": [25.8, 64.5], "t_unit": "ms"}):
        query, output = save(tmp_path / "q.npz", x=[2, 3, 4], **time), tmp_path / "out.npz"
        auricle("ep", "predict", FIXTURES / "front-model-v1.cbor", "--at", query, "-o", output)
        found.append(np.load(output)["V"])
    np.testing.assert_allclose(*found, atol=1e-5)


def test_a_stored_model_of_format_2_gives_counts(auricle, tmp_path):
    """It was fitted to counts of (100 + 10 x) (20 - V) for the front below."""
    x, t = np.arange(1.9, 4.5, 0.2)[:, None], np.arange(9.0)
    front = 1 / (1 + np.exp(np.sqrt(40) * (x - 0.5 - np.sqrt(1.6) * 0.49 * t)))
    query, output = save(tmp_path / "q.npz", x=x, t=t), tmp_path / "out.npz"
    auricle("ep", "predict", FIXTURES / "front-model-v2.cbor", "--at", query, "-o", output)
    np.testing.assert_allclose(20 - np.load(output)["V"] / (100 + 10 * x), front, atol=0.03)


class TestInitialState:
    GATE = np.random.default_rng(0).random((len(Y), len(Y)))
    SQUARE = np.roll(SHEET[: len(Y)], -9, axis=2)

    @pytest.fixture
    def words(self, tmp_path):
        source = save(tmp_path / "a.npz", **GRID | {"x": Y}, V=self.SQUARE, t_unit="ms")
        run = ("-o", tmp_path / "run", "--force", *TINY[:6], "--steps", 20)
        return ("ep", "fit", source, *run, "--initial-state")

    def test_every_form_gives_the_same_fit(self, auricle, words, tmp_path):
        def fitted(state, *options):
            auricle(*words, state, *options)
            return (tmp_path / "run/model.cbor").read_bytes()

        plain = fitted(save(tmp_path / "s.mat", w0=self.GATE))
        assert fitted(save(tmp_path / "s.h5", w0=self.GATE.T)) != plain
        assert fitted(tmp_path / "s.h5", "--initial-axes", "y,x") == plain
        assert fitted(save(tmp_path / "s.npz", W=self.GATE), "--variables", "w0=W") == plain
        tifffile.imwrite(tmp_path / "s.tif", self.GATE.T)
        assert fitted(tmp_path / "s.tif") == plain
        rows = long_form(Y, Y, [0], self.GATE)[:, 1:]
        np.savetxt(tmp_path / "s.csv", rows, delimiter=",", header="x,y,w0")
        assert fitted(tmp_path / "s.csv") == plain
        published = {"v_init": self.SQUARE[..., 0].T, "w_init": self.GATE.T}
        assert fitted(save(tmp_path / "s.mat", **published)) == plain

    def test_a_state_of_something_else_is_refused(self, auricle, words, tmp_path):
        state = save(tmp_path / "s.mat", v_init=1 - self.SQUARE[..., 0], w_init=self.GATE)
        assert "first frame" in auricle.refuses(*words, state)
        for unit in (1e-3, 1e3):
            _, x, y, gate = long_form(unit * Y, unit * Y, [0], self.GATE).T
            assert "do not cover" in auricle.refuses(*words, save(state, x=x, y=y, w0=gate))


@pytest.mark.parametrize(
    ("name", "understood"),
    [
        ("cable/data_1d_left", "Vsav is [t, x] = 70 x 200"),
        ("cable/data_1d_left_low_d", "Vsav is [t, x] = 70 x 200"),
        ("cable/data_1d_canine_0_la", "Vsav is [t, x] = 70 x 200"),
        ("cable/synthetic_data_UVWsav_extended", "usav is [t, x] = 150 x 100"),
        ("optical/data_nifedipine_base", "Vsav is [t, x] = 200 x 2; x from 0 to 6"),
        ("optical/data_nifedipine_exp", "Vsav is [t, x] = 200 x 2; x from 0 to 6"),
        ("optical/data_e4031_base", "Vsav is [t, x] = 190 x 2; x from 0 to 6"),
        ("optical/data_e4031_exp", "Vsav is [t, x] = 250 x 2; x from 0 to 6"),
    ],
)
def test_published_recordings_open_and_their_inverses_do_not(
    auricle, shared, tmp_path, name, understood
):
    source = shared / f"data/ep/{name}.mat"
    model = ("--model", "fenton-karma") if "usav" in understood else TINY[:2]
    words = ("-o", tmp_path / "run", "--force", *model, *TINY[2:])
    done = auricle.run("ep", "fit", source, *words)
    assert done.returncode == 0, done.stderr
    assert understood in done.stderr
    arrays = {key: value for key, value in scipy.io.loadmat(source).items() if key[0] != "_"}
    potential = understood.split()[0]
    inverse = save(tmp_path / "a.mat", **arrays | {potential: 1 - arrays[potential]})
    assert "inverted" in auricle.refuses("ep", "fit", inverse, *words)


def test_opencarps_millivolts_are_converted(auricle, shared, tmp_path):
    folder = shared / "data/ep/opencarp"
    words = ("-o", tmp_path, *TINY, "--mesh", folder / "Square_i.pts")
    done = auricle.run("ep", "fit", folder / "square_planar_vm.igb", *words)
    assert done.returncode == 0, done.stderr
    assert "V from 0 to 1.74; t from 0 to 77 in" in done.stderr


def test_placeholder_fibres_are_refused(auricle, tmp_path):
    (tmp_path / "m.pts").write_text("4\n0 0 0\n4000 0 0\n0 4000 0\n4000 4000 0\n")
    (tmp_path / "m.elem").write_text("2\nTr 0 1 2\nTr 1 3 2\n")
    (tmp_path / "m.lon").write_text("1\n1 1 1\n1 1 1\n")
    source = save(tmp_path / "a.npz", t=T, V=SHEET[:4, -1])
    words = ("ep", "fit", source, "-o", tmp_path / "run", *TINY, "--mesh", tmp_path / "m.pts")
    assert "give real fibres" in auricle.refuses(*words, "--across", 0.5)
    auricle(*words)


def test_published_initial_states_open(auricle, shared, tmp_path):
    folder, words = shared / "data/ep/initial-states", ("-o", tmp_path / "run", "--force", *TINY)
    state = scipy.io.loadmat(sheet := folder / "IC_2D_AP_chaotic.mat")
    axis = np.arange(100) / 4
    source = save(
        tmp_path / "a.npz", x=axis, y=axis, t=[0, 1], V=np.stack([state["v_init"].T] * 2, 2)
    )
    assert (
        "first frame as [y, x]"
        in auricle.run("ep", "fit", source, *words, "--initial-state", sheet).stderr
    )

    state = scipy.io.loadmat(sphere := folder / "IC_spiral_sphere.mat", squeeze_me=True)
    sites = {axis: state[axis][::50] for axis in "xyz"}
    source = save(source, **sites, t=[0, 1], V=np.stack([state["v_init"][::50]] * 2, 1))
    auricle("ep", "fit", source, *words, "--shell", "9.9,12.1", "--initial-state", sphere)
