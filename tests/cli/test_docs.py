"""The docs and --help say what the program does."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import tifffile
from recording_tools import beats

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# These build or install the program, or need a GPU.
NOT_RUN = re.compile(r"^(make|pip|tar) |--device cuda")
# Training is cut short, since other tests judge its answers.
BRIEF = """#!/bin/bash
case "$1 $2" in
  "ep fit") set -- "$@" --steps 20 ;;
  "ep calibrate") set -- "$@" --steps 20 --max-iterations 1 ;;
esac
exec "{}" "$@" --threads 1
"""


def name_of(page):
    return page.name


def commands_in(page):
    blocks = [text for language, text in BLOCK.findall(page.read_text()) if language == "sh"]
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [line for line in lines if not NOT_RUN.search(line)]


def write_stand_ins(folder):
    """The files that stand for the reader's own."""
    pd.read_csv(ROOT / "examples/atrium-left-synthetic.csv").to_excel(folder / "tests.xlsx")
    strain = np.linspace(0, 0.2, 12)
    rig = {"Strain (%)": 100 * strain, "Stress (kPa)": np.expm1(8 * strain)}
    pd.DataFrame(rig).to_excel(folder / "rig.xlsx", index=False)
    rheometer = {"Axial force (N)": np.expm1(strain), "Gap (mm)": 11 * (1 - strain)}
    pd.DataFrame(rheometer).to_excel(folder / "rheometer.xlsx", index=False)

    x, t = np.arange(0.25, 4, 0.5), np.arange(750.0)
    potential = beats(x, t)
    scipy.io.savemat(folder / "recording.mat", {"V": potential[:, :60], "x": x, "t": t[:60]})
    in_struct = {"data": {"Vm": 100 * potential - 85, "time": t / 1000}, "x": x}
    scipy.io.savemat(folder / "workspace.mat", in_struct)
    counts = np.repeat(2000 - 300 * potential.T[:, None, :], 6, axis=1)
    tifffile.imwrite(folder / "film.tif", counts.astype(np.uint16), photometric="minisblack")


@pytest.fixture
def shell(auricle, tmp_path):
    """Runs commands, one after another, in a folder that holds the examples."""
    program = tmp_path / "build/auricle"
    program.parent.mkdir()
    program.write_text(BRIEF.format(auricle.program))
    program.chmod(0o755)
    path = os.pathsep.join([str(program.parent), str(ROOT / ".venv/bin"), os.environ["PATH"]])

    def run(commands):
        for command in ["auricle example", *commands]:
            done = subprocess.run(
                ["bash", "-ec", command],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                capture_output=True,
                text=True,
                check=False,
            )
            assert done.returncode == 0, f"{command}\n{done.stderr}"

    return run


@pytest.fixture(scope="module")
def helps(auricle):
    """The --help of the program and of every command under it."""

    def walk(*words):
        text = auricle.run(*words, "--help").stdout
        yield " ".join(["auricle", *words]), text
        listed = text.partition("Subcommands:\n")[2].partition("\n\n")[0]
        for line in listed.splitlines():
            yield from walk(*words, line.split()[0])

    return dict(walk())


def examples_in(help_text):
    return [line.strip() for line in help_text.partition("\nExample:\n")[2].splitlines()]


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=name_of)
def test_a_pages_commands_run(shell, tmp_path, page):
    write_stand_ins(tmp_path)
    shell(commands_in(page))


def test_every_help_has_an_example_that_runs(helps, shell):
    assert "auricle ep calibrate" in helps
    for command, text in helps.items():
        assert any(example.startswith(command) for example in examples_in(text)), command
    shell([example for text in helps.values() for example in examples_in(text)])


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_block_names_its_language(page):
    """One that did not would escape being run."""
    languages = {language for language, _ in BLOCK.findall(page.read_text())}
    assert languages <= {"sh", "python", "cmake", "csv", "json", "text", "toml"}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_option_exists(helps, page):
    option = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
    known = set(option.findall(" ".join(helps.values())))
    spans = re.findall(r"`([^`]+)`", BLOCK.sub("", page.read_text()))
    ours = [span for span in spans if re.match(r"--|(auricle|ep|mech|export|inspect) ", span)]
    assert set(option.findall(" ".join(ours))) <= known


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", page.read_text())):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link
