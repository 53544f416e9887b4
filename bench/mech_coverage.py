"""How often the 95% intervals on stress hold the truth, over repeated noisy synthetic tests."""

import argparse
import csv
import random
import tempfile
from pathlib import Path

from tools import Bench

Row = dict[str, str]

# The noise's standard deviation: a share of each stress, and a constant in kPa.
NOISES = [(0.02, 0.0), (0.05, 0.0), (0.0, 0.4)]


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: list[Row]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def with_noise(row: Row, noise: random.Random, share: float, constant: float) -> Row:
    return {
        name: str(float(cell) * noise.gauss(1, share) + noise.gauss(0, constant))
        if cell and name.endswith("_kPa")
        else cell
        for name, cell in row.items()
    }


def coverage(auricle: Path, clean: list[Row], trials: int, share: float, constant: float) -> float:
    noise = random.Random(1)
    covered: list[bool] = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(auricle, Path(folder))
        for _ in range(trials):
            rows = [with_noise(row, noise, share, constant) for row in clean]
            table = write_rows(bench.scratch / "noisy.csv", rows)
            result = bench.call("mech", "discover", table, "-o", bench.scratch / "run", "--force")
            for curve in result["curves"]:
                column = f"{curve['stress']}_kPa"
                truth = [float(row[column]) for row in clean if row["test"] == curve["test"]]
                bands = zip(curve["lower"], truth, curve["upper"], strict=True)
                # Every law is right about the state at rest.
                covered += [low <= true <= high for low, true, high in bands if true != 0]
    return sum(covered) / len(covered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+", help="clean, in first Piola kPa")
    parser.add_argument("--auricle", type=Path, default=Path("build/auricle"))
    parser.add_argument("--trials", type=int, default=50)
    arguments = parser.parse_args()
    for table in arguments.tables:
        for share, constant in NOISES:
            found = coverage(arguments.auricle, read_rows(table), arguments.trials, share, constant)
            print(f"{table.name}, noise {share:.0%} + {constant} kPa: {found:.1%}")


if __name__ == "__main__":
    main()
