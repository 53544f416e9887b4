"""Millivolts and fluorescence are brought to the model's scale, and predictions back from it."""

import numpy as np
import pytest
import tifffile
from recording_tools import TINY, beats, save, save_igb

X, T = np.arange(0.25, 12, 0.5), np.arange(1000.0)
TRUTH = beats(X, T)
CABLE = {"x": X, "t": T, "t_unit": "ms"}


@pytest.fixture
def fit(auricle, tmp_path):
    def run(source, *options):
        done = auricle.run("ep", "fit", source, "-o", tmp_path / "run", "--force", *TINY, *options)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return run


@pytest.fixture
def refusal(auricle, tmp_path):
    def run(values, *options, **arrays):
        source = save(tmp_path / "a.npz", **CABLE | arrays, V=values)
        return auricle.refuses("ep", "fit", source, "-o", tmp_path / "no", *TINY, *options)

    return run


@pytest.fixture
def predict(auricle, tmp_path):
    def run(query, *options):
        output = tmp_path / "out.npz"
        auricle("ep", "predict", tmp_path / "run", "--at", query, "-o", output, *options)
        return dict(np.load(output))

    return run


@pytest.fixture
def scale(predict):
    """Rest and height, from predictions in both units. The network need not be any good."""

    def find(query):
        given, bare = (predict(query, *more)["V"].ravel() for more in ((), ("--model-units",)))
        return np.polynomial.polynomial.polyfit(bare.astype(float), given.astype(float), 1)

    return find


@pytest.mark.parametrize(("unit", "size"), [("mV", 1), ("V", 1e-3), ("uV", 1e3)])
def test_a_voltage_needs_its_unit(fit, refusal, scale, predict, tmp_path, unit, size):
    values = size * (105 * TRUTH - 83)
    assert f"--voltage-unit {unit}," in refusal(values)
    for options, arrays in ((("--voltage-unit", unit), {}), ((), {"V_unit": unit})):
        fit(source := save(tmp_path / "a.npz", **CABLE, V=values, **arrays), *options)
        assert scale(source) == pytest.approx([-80 * size, 100 * size], rel=1e-4)
        assert predict(source)["V_unit"] == unit


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ((100 * TRUTH - 80) / 1000, ("--voltage-unit", "mV"), "--voltage-unit V,"),
        ((100 * TRUTH - 80) / 1000, ("--voltage-range=-80,20",), "--voltage-unit V,"),
        (100 * TRUTH - 80, ("--voltage-unit", "V"), "--voltage-unit mV,"),
        (TRUTH, ("--voltage-unit", "mV"), "runs from"),
        (80 * TRUTH - 58, ("--voltage-unit", "mV"), "but the model at -80 mV"),
        (0.6 + TRUTH / 10, (), "--normalise site"),
        (3000 - 100 * TRUTH, (), "--normalise site"),
        (-TRUTH, (), "runs from"),
        (1 - TRUTH, (), "looks inverted"),
        (20 - 100 * TRUTH, ("--voltage-unit", "mV"), "looks inverted"),
        (3000 - 100 * TRUTH, ("--normalise", "site"), "looks inverted"),
        (3000 - 100 * TRUTH, ("--normalise", "global"), "looks inverted"),
        (1 - TRUTH, ("--time-range", "20,80"), "looks inverted"),
        (TRUTH + X[:, None], ("--normalise", "global"), "--normalise site"),
        (np.random.default_rng(0).random(TRUTH.shape), ("--normalise", "site"), "no site has"),
        (TRUTH, ("--drift", 1), "--normalise site"),
        (TRUTH, ("--normalise", "site", "--drift", 2, "--time-range", "0,500"), "needs 3 beats"),
    ],
)
def test_values_that_are_not_what_they_are_said_to_be(refusal, values, options, cause):
    assert cause in refusal(values, *options)


@pytest.mark.parametrize("frames", [slice(20, 80), slice(100, 220), slice(0, None, 60)])
def test_an_upright_upstroke_recovery_or_coarse_recording_passes(fit, tmp_path, frames):
    arrays = CABLE | {"t": T[frames], "V": TRUTH[:, frames]}
    assert "inverted" not in fit(save(tmp_path / "a.npz", **arrays))


@pytest.mark.parametrize(("interval", "noise"), [(5, 0.2), (20, 0.2), (40, 0), (40, 0.1)])
def test_inversion_is_seen_in_sparse_and_noisy_frames(auricle, tmp_path, interval, noise):
    x, t = np.arange(0.25, 30, 0.5), T[::interval]
    values = beats(x, t) + np.random.default_rng(0).normal(0, noise, (len(x), len(t)))

    def needed(values):
        return auricle("inspect", save(tmp_path / "a.npz", x=x, t=t, t_unit="ms", V=values))[
            "needed"
        ]

    assert needed(values) == []
    assert "looks inverted" in needed(1 - values)[0]


def test_a_fast_rhythm_in_slow_frames_is_not_taken_for_inverted(auricle, tmp_path):
    x, t = np.arange(0.25, 30, 0.5), T[::61]
    age = (t - 2 * x[:, None]) % 100
    values = np.clip(age / 2, 0, 1) * np.clip(1 - (age / 60) ** 2, 0, 1)
    source = save(tmp_path / "a.npz", x=x, t=t, t_unit="ms", V=values)
    assert auricle("inspect", source)["needed"] == []


def test_opencarps_label_does_not_make_millivolts_of_0_to_1(fit, scale, tmp_path):
    (tmp_path / "m.pts").write_text("3\n0 0 0\n4000 0 0\n0 4000 0\n")
    (tmp_path / "m.elem").write_text("1\nTr 0 1 2\n")
    header = "x:3 type:double systeme:little_endian inc_t:1 unites_t:ms unites:mV"
    fit(source := save_igb(tmp_path / "a.igb", header, TRUTH[:3].T), "--mesh", tmp_path / "m.pts")
    assert scale(source) == pytest.approx([0, 1], abs=1e-4)


def test_a_stated_polarity_is_obeyed(fit, scale, tmp_path):
    source = save(tmp_path / "a.npz", **CABLE, V=1 - TRUTH)
    assert "looks inverted" in fit(source, "--polarity", "upright")
    assert "looks inverted" not in fit(source, "--polarity", "inverted")
    assert scale(source) == pytest.approx([1, -1], abs=1e-4)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_one_scale_is_found_despite_noise_and_artefacts(fit, scale, tmp_path, noise):
    values = 7 + 3 * (TRUTH + np.random.default_rng(0).normal(0, noise, TRUTH.shape))
    values[:, 301], values[:, 640], values[5, ::3] = 0, 50, np.nan
    fit(source := save(tmp_path / "a.npz", **CABLE, V=values), "--normalise", "global")
    assert scale(source) == pytest.approx([7, 3], abs=0.03 * 3)


@pytest.mark.parametrize("how", ["site", "global"])
def test_held_out_frames_have_no_say_in_the_levels(fit, scale, tmp_path, how):
    values = 500 + 40 * TRUTH
    options = ("--normalise", how, "--train-every", 2, "--polarity", "upright")
    fit(query := save(tmp_path / "a.npz", **CABLE, V=values), *options)
    clean = scale(query)
    fit(save(tmp_path / "b.npz", **CABLE, V=values + 4 * (T % 2)), *options)
    assert np.array_equal(scale(query), clean)


def test_a_camera_film_is_normalised_site_by_site(fit, predict, tmp_path):
    """Uneven light, bleaching as large as the signal, a dye that dims, noise and a dark margin."""
    random = np.random.default_rng(1)
    light = random.uniform(1000, 4000, (6, len(X)))
    rest = light * (1 + 0.06 * np.exp(-T / 1200))[:, None, None]
    height = -light * random.uniform(0.03, 0.06, light.shape)
    film = rest + height * TRUTH.T[:, None, :]
    film[:, 0] = 100
    film += random.normal(0, 5, film.shape)
    tifffile.imwrite(source := tmp_path / "film.tif", film.round().astype(np.uint16))
    camera = ("--pixel-size", 0.5, "--frame-rate", 1000)
    said = fit(source, *camera, "--normalise", "site", "--drift", 2, "--polarity", "inverted")
    assert "at 120 sites" in said
    assert "24 hold no signal" in said

    counts, bare = predict(source)["V"], predict(source, "--model-units")["V"]
    error = (counts - (rest + height * bare)) / height
    assert np.sqrt(np.mean(error[:, 1:] ** 2)) < 0.02
    # The dark row is given in the counts of the row beside it.
    error = (counts[:, 0] - (rest[:, 1] + height[1] * bare[:, 0])) / height[1]
    assert np.sqrt(np.mean(error**2)) < 0.02


def test_a_fit_of_counts_is_as_good_as_one_of_the_potential(auricle, predict, tmp_path):
    (tmp_path / "case.toml").write_text("""
        model = { name = "aliev-panfilov" }
        grid = { cells = [30], spacing = 0.2 }
        time = { end = 60 }
        output = { start = 1, interval = 0.25 }
        stimulus = [{ kind = "reset", value = 1, start = 0, box = { x = [0, 1] } }]
    """)
    auricle("ep", "simulate", tmp_path / "case.toml", "-o", tmp_path / "truth", "--format", "npz")
    truth = np.load(tmp_path / "truth/recording.npz")
    gain = np.random.default_rng(0).uniform(50, 200, (30, 1))
    counts = gain * (20 - truth["V"])
    source = save(tmp_path / "a.npz", x=truth["x"], t=truth["t"], V=counts)
    words = ("--model", "aliev-panfilov", "--width", 32, "--depth", 3, "--steps", 1500)
    optical = ("--normalise", "site", "--polarity", "inverted")
    auricle("ep", "fit", source, "-o", tmp_path / "run", *words, *optical)
    assert np.sqrt(np.mean(((predict(source)["V"] - counts) / gain) ** 2)) < 0.02
    assert np.sqrt(np.mean((predict(source, "--model-units")["V"] - truth["V"]) ** 2)) < 0.02
