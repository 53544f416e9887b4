"""Unloading and hold phases, on synthetic curves."""

import numpy as np
import pytest
from mech_tables import PIOLA, STRETCH, Reader, assert_modes, assert_points, rows_of, save, warns

UP = rows_of(STRETCH, PIOLA["uniaxial"])
DOWN = rows_of(STRETCH, 0.7 * PIOLA["uniaxial"])[-2::-1]
DECAY = np.exp(-np.arange(1, 13) / 4)


@pytest.fixture
def read(auricle, tmp_path):
    def run(rows, *options):
        data = save(tmp_path / "uniaxial.csv", [["stretch", "P_kPa"], *rows])
        return Reader(auricle, tmp_path)(data, *options)

    return run


def is_elastic(result):
    return not warns(result, "not elastic")


def test_unloading_is_left_out(read):
    result = read(UP + DOWN)
    assert_modes(result, "uniaxial")
    assert warns(result, "unloading is not elastic data: 8 rows of it are left out")
    everything = read(UP + DOWN, "--keep", "all")
    assert_points(everything, [("uniaxial", "P1", UP + DOWN)])
    assert warns(everything, "kept as asked")


def test_one_of_several_cycles_can_be_chosen(read):
    softer = rows_of(STRETCH, 0.9 * PIOLA["uniaxial"])[1:]
    rows = UP + DOWN + softer + DOWN
    assert warns(read(rows), "--keep last")
    assert_points(read(rows, "--keep", "first"), [("uniaxial", "P1", UP)])
    assert_points(read(rows, "--keep", "last"), [("uniaxial", "P1", softer)])


@pytest.mark.parametrize(
    "hold",
    [
        rows_of(np.full(12, 1.4), UP[-1][1] * (0.6 + 0.4 * DECAY)),
        rows_of(1.45 - 0.05 * DECAY, np.full(12, UP[-1][1])),
    ],
)
def test_relaxation_and_creep_are_left_out(read, hold):
    result = read(UP + hold)
    assert_modes(result, "uniaxial")
    assert warns(result, "ramp-and-hold data, which are not elastic: 12 rows")


def test_a_noisy_ramp_hold_and_return_are_told_apart(read):
    random = np.random.default_rng(0)
    ramp = np.linspace(0, 1, 400)
    stretch = 1 + 0.3 * np.concatenate([ramp, np.ones(600), ramp[::-1]])
    stress = np.concatenate(
        [ramp**2, 0.6 + 0.4 * np.exp(-np.arange(600) / 80), ramp[::-1] ** 3 / 2]
    )
    result = read(rows_of(stretch + random.normal(0, 4e-4, 1400), random.normal(stress, 0.01)))
    assert 390 <= len(result["curves"][0]["measured"]) <= 405


def test_elastic_rows_in_any_order_are_all_kept(read):
    random = np.random.default_rng(1)
    stretch = np.linspace(0.7, 1.5, 60)
    rows = np.column_stack([stretch, (stretch - stretch**-2) * random.normal(1, 0.03, 60)])
    replicates = np.repeat(rows[::6], 3, axis=0) * random.normal(1, [0, 0.05], (30, 2))
    shuffled = [random.permutation(rows) for _ in range(5)]
    for order in (rows, rows[::-1], np.vstack([rows, rows]), replicates, *shuffled):
        result = read(order.tolist())
        assert is_elastic(result)
        assert sum(len(curve["measured"]) for curve in result["curves"]) == len(order)


def test_curves_that_start_afresh_are_separate_tests(read):
    result = read(UP + UP)
    assert_modes(result, "uniaxial", "uniaxial")
    assert is_elastic(result)
