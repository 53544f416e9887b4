import csv
import json

import mech_reference as reference
import numpy as np
import pytest
from mech_reference import assert_same_law, biaxial_rows, curve, law_of, read_rows, write_rows

SHEET = {"exp(I1)": [2.0, 3.0], "I4_1^2": [8.0], "exp(I4_2^2)": [0.5, 6.0]}


@pytest.fixture
def discover(auricle, tmp_path):
    def run(data, *options):
        if isinstance(data, list):
            data = write_rows(tmp_path / "data.csv", data)
        return auricle("mech", "discover", data, "-o", tmp_path / "run", "--force", *options)

    return run


def with_noise(rows, random, share=0.02, floor=0.0):
    def noisy(value):
        return value * (1 + share * random.normal()) + floor * random.normal()

    return [{k: noisy(v) if k.startswith("P") else v for k, v in row.items()} for row in rows]


@pytest.mark.parametrize(
    ("side", "law"), [("left", reference.LEFT_ATRIUM), ("right", reference.RIGHT_ATRIUM)]
)
def test_the_papers_laws_come_back(discover, examples, tmp_path, side, law):
    result = discover(examples / f"atrium-{side}-synthetic.csv", "--fibres", "both")
    assert_same_law(json.loads((tmp_path / "run/law.json").read_text())["terms"], law, 1e-3)
    assert result["chosen"]["mse"] < 1e-12
    assert result["chosen"]["stable"]
    assert result["determined"]
    assert result["warnings"] == []


def test_the_summary_gives_each_size_each_curve_and_the_criterion(auricle, examples, tmp_path):
    data = examples / "atrium-left-synthetic.csv"
    text = auricle.run("mech", "discover", data, "-o", tmp_path / "run").stdout
    for part in ("Best of each size", "t2_1_t1_0.75 P2", "Holzapfel-Ogden", "Recommended (the"):
        assert part in text
    assert text.startswith(
        "Recommended: 1.37 K2 + 0.0622 [exp(0.0988 K2^2) - 1] + 0.957 I5_1^2 + 0.394 I5_2^2\n"
        "Mean R2 1.0000, stable, 0 rivals, 0 warnings."
    )


@pytest.mark.parametrize("fibres", ["tension", "both"])
def test_all_modes_are_fitted_together(discover, fibres):
    law = {"exp(I1)": [3.0, 2.0], "exp(I4_1^2)": [0.4, 5.0], "I4_3^2": [1.5], "I8_12^2": [1.0]}
    tests = [(mode, [0.4]) for mode in reference.SHEARS]
    tests += [(mode, [1.2, 1.1]) for mode in ("biaxial", "biaxial_13", "biaxial_23")]
    tests += [(mode, [end]) for mode in ("uniaxial", "uniaxial_2") for end in (0.8, 1.25)]
    tests += [("equibiaxial", [1.15]), ("pure_shear", [1.2]), ("uniaxial_3", [0.8])]
    rows = [row for mode, ends in tests for row in curve(law, mode, ends, fibres, 5)]
    result = discover(rows, "--fibres", fibres, "--terms", 4, "--resamples", 0)
    assert result["settings"]["library"] == "orthotropic"
    assert_same_law(result["law"]["terms"], law, 1e-4)


def test_swaps_find_a_law_of_six_terms(discover):
    law = SHEET | {"K2": [1.0], "exp(K2^2)": [0.05, 1.0], "exp(I5_1^2)": [0.01, 2.5]}
    rows = biaxial_rows(law) + curve(law, "shear_12", [0.5]) + curve(law, "shear_21", [0.5])
    assert_same_law(discover(rows, "--terms", 6, "--resamples", 0)["law"]["terms"], law, 1e-3)


def test_isotropic_tests_get_the_isotropic_library_and_the_classics_are_fitted(discover):
    law = {"I1": [100.0], "I2": [10.0]}
    result = discover(curve(law, "uniaxial", [3]) + curve(law, "equibiaxial", [2]))
    assert result["settings"]["library"] == "isotropic"
    classics = {classic["label"]: classic for classic in result["classics"]}
    assert list(classics) == ["neo-Hooke", "Mooney-Rivlin", "Demiray", "Holzapfel-Ogden"]
    assert_same_law(classics["Mooney-Rivlin"]["parameters"][0], law, 1e-6)
    assert classics["neo-Hooke"]["mse"] > 1


def test_terms_can_be_included_and_left_out(discover):
    result = discover(biaxial_rows(SHEET), "--include", "I2", "--exclude", "*I4*,exp(I1)")
    for law in result["by_size"]:
        assert "I2" in law["terms"]
        assert not any("I4" in name or name == "exp(I1)" for name in law["terms"])


def test_curve_weights_raise_the_mean_r2(discover):
    rows = biaxial_rows(SHEET)
    point, by_curve = (discover(rows, "--terms", 1, "--weight", w) for w in ("point", "curve"))
    assert point["chosen"]["mse"] < by_curve["chosen"]["mse"]
    assert point["chosen"]["mean_r2"] < by_curve["chosen"]["mean_r2"]
    assert by_curve["chosen"]["error"] == pytest.approx(1 - by_curve["chosen"]["mean_r2"])


def test_specimens_share_terms_but_not_parameters(auricle, discover, tmp_path):
    stiffness = [4.0, 8.0, 15.0]
    laws = {f"#{i}": SHEET | {"I4_1^2": [c]} for i, c in enumerate(stiffness)}
    rows = [{"sample": name} | row for name, law in laws.items() for row in biaxial_rows(law)]
    result = discover(rows)
    for sample, (name, law) in zip(result["law"]["samples"], laws.items(), strict=True):
        assert sample["name"] == name
        assert_same_law(sample["terms"], law, 1e-5)
    assert_same_law(result["law"]["terms"], SHEET | {"I4_1^2": [9.0]}, 1e-3)
    spread = result["spread"]["I4_1^2"]["amplitude"]
    assert [spread["mean"], spread["sd"]] == pytest.approx([9, np.std(stiffness, ddof=1)], 1e-5)
    out = tmp_path / "out.csv"
    auricle(
        "mech", "predict", tmp_path / "run/law.json", "--data", tmp_path / "data.csv", "-o", out
    )
    assert [r["P1_kPa"] for r in read_rows(out)] == pytest.approx([r["P1_kPa"] for r in rows], 1e-5)


def test_a_large_cohort_is_searched_on_a_panel_and_fitted_in_full(discover):
    base = biaxial_rows(SHEET)
    rows = [
        row | {"sample": i, "P1_kPa": i * row["P1_kPa"], "P2_kPa": i * row["P2_kPa"]}
        for i in range(1, 31)
        for row in base
    ]
    result = discover(rows, "--terms", 3, "--resamples", 0)
    assert result["determined"]
    for i, sample in enumerate(result["law"]["samples"], 1):
        assert_same_law(sample["terms"], {k: [i * v[0], *v[1:]] for k, v in SHEET.items()}, 1e-5)


def test_an_unstable_law_is_not_recommended(discover):
    law = {"I1": [0.2], "I4_1^2": [50.0]}
    rows = biaxial_rows(law)
    best = discover(rows, "--fibres", "both", "--terms", 2)
    assert_same_law(best["law"]["terms"], law, 1e-6)
    assert "stretch along axis" in best["chosen"]["unstable"]
    assert "not elliptic" in best["warnings"][0]
    assert discover(rows, "--fibres", "both")["chosen"]["stable"]
    assert_same_law(discover(rows)["law"]["terms"], law, 1e-6)


def test_stress_intervals_cover_the_truth(discover, examples):
    clean = read_rows(examples / "atrium-left-synthetic.csv")
    random, covered = np.random.default_rng(0), []
    for _ in range(20):
        for band in discover(with_noise(clean, random))["curves"]:
            truth = np.array(
                [r[f"{band['stress']}_kPa"] for r in clean if r["test"] == band["test"]]
            )
            covered += list(((band["lower"] <= truth) & (truth <= band["upper"]))[1:])
    assert 0.90 <= np.mean(covered) <= 0.99


def test_noisy_data_get_rivals_and_a_test_that_parts_them(discover):
    result = discover(with_noise(biaxial_rows(SHEET), np.random.default_rng(1), 0.05))
    uncertainty, chosen = result["uncertainty"], result["chosen"]
    assert result["rivals"]
    assert all(rival["error"] <= 1.05 * chosen["error"] for rival in result["rivals"])
    assert any(0 < share < 1 for share in uncertainty["term_frequency"].values())
    assert len(uncertainty["held_out"]) == 5
    for name, values in law_of(result["law"]["terms"]).items():
        low, high = uncertainty["parameter_intervals"][0][name]["amplitude"]
        assert low < values[0] < high
    test = uncertainty["next_test"]
    amounts = [test[key] for key in ("stretch_1", "stretch_2", "gamma") if key in test]
    row = reference.load_step(law_of(result["law"]["terms"]), test["mode"], amounts)
    low, high = test["spread"]
    assert low < high
    assert low - 1e-9 <= row[f"{test['stress']}_kPa"] <= high + 1e-9


def test_a_test_left_out_has_no_say_in_its_prediction(discover):
    rows = biaxial_rows(SHEET)
    spoiled = rows[:8]
    for row in spoiled:
        row["P1_kPa"] += 1
    held_out = discover(rows, "--terms", 3)["uncertainty"]["held_out"][0]
    assert held_out["tests"] == [spoiled[0]["test"]]
    assert held_out["mse"] == pytest.approx(0.5, 1e-5)


def test_the_result_does_not_depend_on_threads(discover):
    rows = with_noise(biaxial_rows(SHEET), np.random.default_rng(2))
    one, two = (discover(rows, "--threads", count) for count in (1, 2))
    assert all(one[key] == two[key] for key in ("law", "rivals", "uncertainty", "curves"))


@pytest.mark.parametrize("penalty", [[], ["--p", 0.5]])
def test_the_network_is_sparse_and_the_search_no_worse(discover, examples, penalty):
    rows = with_noise(read_rows(examples / "atrium-left-synthetic.csv"), np.random.default_rng(3))
    result = discover(rows, "--method", "network", *penalty)
    assert result["chosen"]["size"] <= 5
    assert result["chosen"]["mean_r2"] >= 0.993
    assert len(result["network"]) == 4
    assert result["network"][0]["mse"] > result["network"][-1]["mse"]
    for trained in result["network"]:
        searched = min(law["mse"] for law in result["by_size"] if law["size"] <= trained["size"])
        assert searched <= trained["mse"]


def test_the_networks_loss_is_the_papers(discover):
    """With one term w2 w1 x and p = 1, Eq. 8 is least at w1 = w2, which leaves one equation."""
    rows, alpha = biaxial_rows({"I1": [4.0]}), 0.5
    options = ["--library", "isotropic", "--exclude", "*K2*,exp*,I1^2", "--alpha", alpha]
    found = discover(rows, "--method", "network", *options)["law"]["terms"][0]["amplitude"]
    unit_loss = np.mean([(row["P1_kPa"] ** 2 + row["P2_kPa"] ** 2) / 16 for row in rows])
    assert 2 * unit_loss * (4 - found) == pytest.approx(alpha / np.sqrt(found), 1e-3)


@pytest.mark.parametrize(
    ("tests", "options", "missing"),
    [
        ([("uniaxial", [1.3])], [], "missing test is"),
        ([("shear_12", [0.5]), ("pure_shear", [1.3])], [], "missing test is"),
        ([("biaxial", [1.2, 1.2])], [], "missing test is biaxial"),
        ([("uniaxial", [1.3]), ("pure_shear", [1.3])], ["--library", "atrial"], "along axis 2"),
    ],
)
def test_data_that_cannot_tell_terms_apart_name_the_missing_test(discover, tests, options, missing):
    rows = [row for mode, ends in tests for row in curve(SHEET, mode, ends, steps=20)]
    result = discover(rows, *options)
    assert not result["determined"]
    assert any(missing in warning for warning in result["warnings"])


def test_the_reference_fits_are_matched(discover, shared):
    folder = shared / "data/mechanics"
    with (folder / "reference-fits.csv").open() as file:
        references = [row for row in csv.DictReader(file) if row["library"] == "atrial16_cap10"]
    for name in {row["dataset"] for row in references}:
        sizes = discover(folder / name, "--modes", "biaxial")["by_size"]
        for row in (row for row in references if row["dataset"] == name):
            best = min(law["mse"] for law in sizes if law["size"] <= int(row["k"]))
            assert best <= max(1.002 * float(row["mse"]), 1e-12), row


def test_four_terms_fit_the_myocardium_in_cauchy_stress(auricle, discover, shared, tmp_path):
    data, out = shared / "data/mechanics/myocardium.csv", tmp_path / "out.csv"
    assert discover(data, "--terms", 4, "--weight", "curve")["chosen"]["stable"]
    auricle("mech", "predict", tmp_path / "run/law.json", "--data", data, "-o", out)
    curves = {}
    for measured, fitted in zip(read_rows(data), read_rows(out), strict=True):
        for name in (name for name in measured if name.endswith("kPa")):
            curves.setdefault((measured["test"], name), []).append([measured[name], fitted[name]])
    r2 = [1 - np.mean((y - f) ** 2) / np.var(y) for y, f in map(np.transpose, curves.values())]
    assert len(r2) == 16
    assert np.mean(r2) >= 0.905


def test_the_network_reaches_the_papers_figure(discover, shared):
    data = shared / "data/mechanics/atrium-left-synthetic-noisy.csv"
    result = discover(data, "--method", "network")
    assert result["chosen"]["size"] <= 5
    assert result["chosen"]["mean_r2"] >= 0.993
    assert min(test["mean_r2"] for test in result["uncertainty"]["held_out"]) >= 0.99
