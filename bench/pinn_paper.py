"""Repeats the experiments of Chiu et al. (2024) on our presets, with their recipe and with ours.

Their recipe runs on mini-batches here: on the full batch, one fit takes hours.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from tools import ESTIMATED, SCENARIOS, Arrays, Bench, Fit, Word, axes_of, header, rms, row

RECIPES = ("paper", "default")


class Experiments:
    def __init__(self, bench: Bench, paper_batch: int) -> None:
        self.bench = bench
        self.paper_batch = paper_batch
        self.truths = {name: bench.simulate(name) for name in SCENARIOS}

    def fit(self, scenario: str, recipe: str, *options: Word, gates: bool = False) -> Fit:
        """The paper's recipe always gets the first gates, as in the paper."""
        truth = self.truths[scenario]
        model = "fenton-karma" if scenario.startswith("fk") else "aliev-panfilov"
        settings = ",".join(f"{k}={v}" for k, v in json.loads(truth["parameters"]).items())
        words: list[Word] = ["--model", model, "--set", settings, "--recipe", recipe]
        if scenario.startswith("shell"):
            words += ["--shell", "10,12"]
        if recipe == "paper":
            words += ["--batch", self.paper_batch]
            words += ["--width", 60, "--depth", 5] if scenario == "ap-breakup" else []
        if gates or recipe == "paper":
            first: Arrays = {name: truth[name] for name in ("v0", "w0") if name in truth}
            words += ["--initial-state", self.bench.save("gates.mat", first)]
        given = axes_of(truth) | {"V": truth["V"]}
        return self.bench.fit_and_predict(given, truth, *words, *options)

    def scenarios(self) -> None:
        header("Scenario", "Interpolation", "Paper's recipe", "Default", "Default's hidden gates")
        for name, truth in self.truths.items():
            fits = [self.fit(name, recipe, "--train-every", 5) for recipe in RECIPES]
            linear = fits[0].result["scores"]["held_out"]["interpolation_rmse"]
            row(name, linear, *map(held_out_error, fits), gate_errors(fits[-1], truth))

    def estimates(self) -> None:
        header("Scenario", "Parameter", "First guess", "Paper's recipe", "Default")
        random = np.random.default_rng(0)
        for scenario in SCENARIOS[:2]:
            for name in ESTIMATED:
                true = json.loads(self.truths[scenario]["parameters"])[name]
                guess = true * random.uniform(1.3, 1.7) ** random.choice([-1, 1])
                words = ("--train-every", "5", "--set", f"{name}={guess}", "--estimate", name)
                fits = [self.fit(scenario, recipe, *words, gates=True) for recipe in RECIPES]
                values = [guess, *(fit.result["parameters"][name]["value"] for fit in fits)]
                row(scenario, name, *(f"{value / true - 1:+.1%}" for value in values))

    def shares(self) -> None:
        header("Frames of fk-spiral given", "Paper's recipe", "Default")
        for label, words in {
            "the first, with its gates": ("--no-data",),
            "4%": ("--train-every", "25"),
            "10%": ("--train-every", "10"),
            "50%": ("--train-every", "2"),
        }.items():
            fits = [self.fit("fk-spiral", r, *words, gates="--no-data" in words) for r in RECIPES]
            row(label, *map(held_out_error, fits))


def held_out_error(fit: Fit) -> float:
    return float(fit.result["scores"]["held_out"]["rmse"])


def gate_errors(fit: Fit, truth: Arrays) -> str:
    """Each gate's RMSE over its standard deviation."""
    gates = [gate for gate in "vw" if gate in truth]
    return ", ".join(f"{g} {rms(fit.predicted[g] - truth[g]) / truth[g].std():.1%}" for g in gates)


def main() -> None:
    parts = ["scenarios", "estimates", "shares"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("auricle", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--paper-batch", type=int, default=128)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        experiments = Experiments(Bench(args.auricle, Path(scratch)), args.paper_batch)
        for part in [args.only] if args.only else parts:
            getattr(experiments, part)()


if __name__ == "__main__":
    main()
