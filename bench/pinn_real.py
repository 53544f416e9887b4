"""Fits published data: a left atrium's mesh, openCARP's own output, and optical recordings."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from scipy.interpolate import RBFInterpolator, interp1d
from tools import Array, Arrays, Bench, Word, header, load, rms, row

ATRIAL_CASE = """
model = {{ name = "aliev-panfilov" }}
mesh = {{ file = "{mesh}", unit = "mm" }}
diffusion = {{ along = 15.6, across = 3.9 }}
time = {{ end = 45 }}
output = {{ start = 1, interval = 0.5 }}

[[stimulus]]
kind = "reset"
value = 1
ball = {{ centre = [-21.2, -28.2, -13.2], radius = 6 }}
start = 0
"""


def interpolate(given: Arrays, truth: Arrays) -> Array:
    """Thin-plate splines in space, smoothed as suits the truth best, and linear in time."""
    known, wanted = (np.stack([arrays[axis] for axis in "xyz"], 1) for arrays in (given, truth))
    candidates: list[Array] = [
        interp1d(given["t"], RBFInterpolator(known, given["V"], smoothing=s)(wanted))(truth["t"])
        for s in (0, 10, 100, 1000)
    ]
    return min(candidates, key=lambda candidate: rms(candidate - truth["V"]))


def atrium(bench: Bench, data: Path) -> None:
    mesh = (data / "meshes/LA_model.vtk").resolve()
    case = bench.scratch / "atrium.toml"
    case.write_text(ATRIAL_CASE.format(mesh=mesh))
    truth = bench.simulate(case)
    random = np.random.default_rng(0)
    nodes = random.choice(len(truth["x"]), 500, replace=False)
    header("Frames given, at 500 nodes with noise 0.05", "Interpolation", "Fit", "Seconds")
    for every in (1, 4):
        values = truth["V"][nodes, ::every]
        given = {axis: truth[axis][nodes] for axis in "xyz"}
        given |= {"t": truth["t"][::every], "V": values + random.normal(0, 0.05, values.shape)}
        tissue: list[Word] = ["--mesh", mesh, "--set", "D=15.6", "--across", 0.25]
        fit = bench.fit_and_predict(given, truth, "--model", "aliev-panfilov", *tissue)
        errors = (rms(v - truth["V"]) for v in (interpolate(given, truth), fit.predicted["V"]))
        row(len(given["t"]), *errors, round(fit.result["seconds"]))


def opencarp(bench: Bench, data: Path) -> None:
    header("Estimated", "Held-out RMSE", "Interpolation", "Estimates", "Warnings")
    words: list[Word] = ["--mesh", data / "opencarp/Square_i.pts", "--model", "aliev-panfilov"]
    words += ["--voltage-range=-80,20", "--train-every", 2]
    words += ["--time-range", "75,1000"]  # After the stimulus, whose strength is not known.
    for names in ("", "D,a,b"):
        estimate = ["--estimate", names] if names else []
        result = bench.fit(data / "opencarp/square_planar_vm.igb", *words, *estimate)
        scores = result["scores"]["held_out"]
        found = {k: f"{v['value']:.3g}" for k, v in result["parameters"].items() if v["estimated"]}
        row(names, scores["rmse"], scores["interpolation_rmse"], found, result["warnings"])


def optical(bench: Bench, data: Path) -> None:
    """Fits each baseline, then tau_si alone before and after the drug, from several starts."""
    header("Drug", "Seed", "Baseline fit", "tau_si before", "tau_si after", "RMSE", "Warnings")

    def fit(name: str, seed: int, settings: dict[str, float], estimate: str) -> Arrays:
        arrays = load(data / f"optical/data_{name}.mat")
        # The files count time in Aliev-Panfilov units, and span 0.1 to 0.9 for one drug.
        given = {"x": arrays["x"], "t": 12.9 * arrays["t"], "V": arrays["Vsav"]}
        words: list[Word] = ["--model", "fenton-karma", "--seed", seed, "--estimate", estimate]
        words += [f"--voltage-range={arrays['Vsav'].min()},{arrays['Vsav'].max()}"]
        words += ["--set", ",".join(f"{key}={value}" for key, value in settings.items())]
        # Each trace starts at rest. Left free, w can undo any change in tau_si.
        words += ["--initial-state", bench.save("rest.mat", {"v0": np.ones(2), "w0": np.ones(2)})]
        return bench.fit(bench.save("optical.mat", given), *words, "--steps", 8000)

    for drug in ("nifedipine", "e4031"):
        for seed, guess in enumerate((114.0, 80.0, 170.0)):
            free = "tau_d,tau_r,tau_si,tau_0"
            baseline = fit(f"{drug}_base", seed, {"tau_si": guess}, free)["parameters"]
            held = {name: baseline[name]["value"] for name in free.split(",")}
            pair = [fit(f"{drug}_{when}", seed, held, "tau_si") for when in ("base", "exp")]
            row(
                drug,
                seed,
                ", ".join(f"{name} {value:.3g}" for name, value in held.items()),
                *(f"{result['parameters']['tau_si']['value']:.3g}" for result in pair),
                " / ".join(f"{result['scores']['training_rmse']:.2g}" for result in pair),
                " / ".join(str(len(result["warnings"])) for result in pair),
            )


def main() -> None:
    parts = {"atrium": atrium, "opencarp": opencarp, "optical": optical}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("auricle", type=Path)
    parser.add_argument("data", type=Path, help="the folder with meshes/, opencarp/ and optical/")
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in [args.only] if args.only else parts:
            parts[part](Bench(args.auricle, Path(scratch)), args.data)


if __name__ == "__main__":
    main()
