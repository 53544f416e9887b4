"""Times the readers of tables beside pandas, on a synthetic biaxial table."""

import argparse
import importlib.util
import math
import sys
import tempfile
import time
from pathlib import Path

import openpyxl
import pandas as pd
import xlwt
from mech_common import run

HEADER = ["test", "mode", "stretch_1", "stretch_2", "P1_kPa", "P2_kPa"]
USUAL_ROWS = {".csv": 100_000, ".xlsx": 10_000, ".xls": 6_000}
ENGINES = {
    ".csv": ["c", "pyarrow"],
    ".xlsx": ["openpyxl", "calamine"],
    ".xls": ["xlrd", "calamine"],
}


def step(index: int, count: int) -> list[object]:
    test, along = divmod(5 * index / count, 1)
    x, y = 0.2 * along, 0.05 * test * along
    numbers = (1 + x, 1 + y, math.expm1(9 * x + y), math.expm1(x + 9 * y))
    return [f"ratio {test:.0f}", "biaxial", *(round(number, 8) for number in numbers)]


def write(path: Path, count: int) -> Path:
    rows = (step(index, count) if index >= 0 else HEADER for index in range(-1, count))
    if path.suffix == ".csv":
        with path.open("w") as file:
            file.writelines(",".join(map(str, row)) + "\n" for row in rows)
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(path)
    else:
        old_book = xlwt.Workbook()
        old_sheet = old_book.add_sheet("tests")
        for index, row in enumerate(rows):
            for column, cell in enumerate(row):
                old_sheet.write(index, column, cell)
        old_book.save(path)
    return path


def pandas_seconds(path: Path, engine: str) -> float:
    read = pd.read_csv if path.suffix == ".csv" else pd.read_excel
    start = time.process_time()
    read(path, engine=engine)
    return time.process_time() - start


def is_installed(engine: str) -> bool:
    module = {"c": "pandas", "calamine": "python_calamine"}.get(engine, engine)
    return importlib.util.find_spec(module) is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--auricle", type=Path, default=Path("build/auricle"))
    auricle = parser.parse_args().auricle
    print("CPU seconds: our whole process, and pandas' call alone.")
    print(f"Starting pandas takes {run(sys.executable, '-c', 'import pandas').cpu_seconds:.2f} s.")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, usual in USUAL_ROWS.items():
            engines = list(filter(is_installed, ENGINES[suffix]))
            for count in (usual, 10 * usual):
                path = write(Path(folder) / f"data{suffix}", count)
                ours = min(run(auricle, "inspect", path).cpu_seconds for _ in range(3))
                # The smaller file is read twice, so that the engine's import is not counted.
                repeats = range(2 if count == usual else 1)
                peers = (
                    f"{e} {min(pandas_seconds(path, e) for _ in repeats):.3f}" for e in engines
                )
                print(f"{suffix:6}{count:9} rows: auricle {ours:.3f}; {'; '.join(peers)}")


if __name__ == "__main__":
    main()
