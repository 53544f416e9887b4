"""`auricle inspect` on each kind of file."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import pyvista as pv
import scipy.io
from simulate_tools import ALIEV_PANFILOV, excite

STORED = Path(__file__).parents[1] / "fixtures/v1"


def test_a_mesh_needs_its_unit(auricle, tmp_path):
    mesh = pv.Icosphere(radius=20, nsub=1)
    mesh["LAT"] = np.r_[np.nan, np.arange(41.0)]
    mesh.save(path := tmp_path / "m.vtp")
    found = auricle("inspect", path)
    assert (found["kind"], found["nodes"], found["elements"]) == ("mesh", 42, {"triangles": 80})
    assert found["arrays"] == [
        {"name": "LAT", "on": "nodes", "components": 1, "range": [0, 40], "missing": 1}
    ]
    assert (found["unit"], found["plausible_units"]) == (None, ["mm"])
    assert "Needed: the length unit" in auricle.run("inspect", path).stdout
    assert auricle("inspect", path, "--mesh-unit", "mm")["needed"] == []
    assert "another length unit" in auricle("inspect", path, "--mesh-unit", "m")["needed"][0]


@pytest.mark.parametrize(
    ("elements", "fibre", "field", "finding"),
    [
        ("1\nTr 0 1 2", "1 1 1", "warnings", "leave its surface"),
        ("1\nTt 0 1 2 3", "1 1 1", "warnings", "may be a placeholder"),
        ("1\nTr 0 1 1", "1 0 0", "needed", "degenerate"),
        ("0", "", "needed", "--fibre-file"),
    ],
)
def test_what_is_wrong_with_a_mesh(auricle, tmp_path, elements, fibre, field, finding):
    (tmp_path / "m.pts").write_text("4\n0 0 0\n9000 0 0\n0 9000 0\n0 0 9000")
    (tmp_path / "m.elem").write_text(elements)
    (tmp_path / "m.lon").write_text("1\n" + fibre)
    assert finding in auricle("inspect", tmp_path / "m.elem")[field][0]


def test_a_case_and_its_stimuli(auricle, tmp_path):
    path = tmp_path / "case.toml"
    stimulus = excite("box = { x = [5, 6] }\nperiod = 2\ncount = 3", start=1)
    path.write_text(stimulus)
    found = auricle("inspect", path)
    assert (found["kind"], found["stimuli"][0]["last"]) == ("stimulus file", 5)

    case = ALIEV_PANFILOV + "[grid]\ncells = [{}]\nspacing = 0.5\n[time]\nend = 4\n"
    path.write_text(case.format(20) + stimulus)
    found = auricle("inspect", path)
    assert (found["kind"], found["sites"], found["frames"], found["needed"]) == ("case", 20, 5, [])
    path.write_text(case.format(4) + stimulus)
    assert "touches no node" in auricle("inspect", path)["needed"][0]
    path.write_text(case.format(0))
    assert "case.toml:4: grid.cells" in auricle.refuses("inspect", path)


@pytest.mark.parametrize("options", [(), ("--axes", "x,y,t", "--pixel-size", 1, "--frame-rate", 1)])
def test_a_films_range_is_given_whether_or_not_it_can_be_loaded(auricle, tmp_path, options):
    film = np.random.default_rng(0).random((50, 41, 70), np.float32)
    film[0, 0, 0], film[20, 3, 9], film[-1, -1, -1] = np.nan, -3, 7
    np.save(tmp_path / "a.npy", film)
    assert auricle("inspect", tmp_path / "a.npy", *options)["arrays"][0]["range"] == [-3, 7]


def test_each_other_kind_is_known(auricle, examples, tmp_path):
    scipy.io.savemat(tmp_path / "r.mat", {"x": [0, 1, 2], "t": [0, 1], "V": np.eye(3, 2)})
    (tmp_path / "r.csv").write_text("x,t,V\n0,0,0\n0,1,1\n1,0,0\n1,1,1\n")
    data = examples / "atrium-left-synthetic.csv"
    (tmp_path / "m.toml").write_text(f"[[table]]\nfile = '{data}'")
    kinds = {
        data: "tissue tests",
        tmp_path / "m.toml": "tissue tests",
        tmp_path / "r.mat": "recording",
        tmp_path / "r.csv": "recording",
        "fk-planar": "case",
        STORED / "law.json": "law",
        STORED / "mesh-model.cbor": "model",
        STORED / "calibrated/model.cbor": "calibrated model",
        STORED / "calibrated/result.json": "run",
    }
    for path, kind in kinds.items():
        found = auricle("inspect", path)
        assert (found["kind"], found["needed"]) == (kind, []), path
    assert "cannot open" in auricle.refuses("inspect", tmp_path / "absent.vtk")
    assert "no finished run" in auricle.refuses("inspect", tmp_path)


def test_a_run_that_is_no_longer_whole(auricle, tmp_path):
    run = shutil.copytree(STORED / "calibrated", tmp_path / "run")
    (run / "state.mat").unlink()
    (run / "model.cbor").write_bytes((run / "model.cbor").read_bytes()[:-1])
    damaged, missing = auricle("inspect", run)["needed"]
    assert "model.cbor: the model is damaged" in damaged
    assert "state.mat: this file of the run is missing" in missing


def test_a_run_whose_input_has_changed(auricle, tmp_path):
    case = tmp_path / "case.toml"
    case.write_text(ALIEV_PANFILOV + "[grid]\ncells = [4]\nspacing = 0.5\n[time]\nend = 1")
    auricle("ep", "simulate", case, "-o", tmp_path / "run")
    assert "changed" not in auricle.run("inspect", tmp_path / "run").stdout
    case.write_text("")
    assert "case.toml has changed" in auricle.run("inspect", tmp_path / "run").stdout


@pytest.mark.parametrize(
    ("name", "findings"),
    [
        ("opencarp/atria.pts", ["another length unit than um", "mm suits", "leave its surface"]),
        ("meshes/LA_MF_70PF_NH_40.vtu", ["3298 nodes, 6335 triangles", "no unit suits a heart"]),
        ("meshes/crtdemo_f0_oriented.vtk", ["fiber: vectors on nodes", "--fibre-file"]),
        ("meshes/openep_mesh_2_dense.vtk", ["LAT: scalars on nodes, from 20 to 175, 62 NaN"]),
    ],
)
def test_the_traps_in_published_meshes_are_named(auricle, shared, name, findings):
    text = auricle.run("inspect", shared / "data/ep" / name).stdout
    assert all(finding in text for finding in findings), text


def test_every_published_input_opens(auricle, shared):
    files = [path for path in (shared / "data").rglob("*.*") if path.suffix != ".md"]
    assert len(files) > 30
    for path in files:
        assert auricle("inspect", path)["kind"]


def test_what_many_tests_lack_is_asked_for_once(auricle, examples, tmp_path):
    table = tmp_path / "data.csv"
    header = "Stretch X,Stretch Y,Stress X (kPa),Stress Y (kPa)\n"
    table.write_text(3 * (header + "1,1,0,0\n1.1,1.1,2,2\n1.2,1.2,5,5\n"))
    (needed,) = auricle("inspect", table)["needed"]
    assert "and 2 other blocks" in needed and "add --stress" in needed
    sizes = ("--length", "10mm", "--width", "10mm", "--thickness", "1.2mm")
    found = auricle("inspect", examples / "lab-biaxial.csv", *sizes)
    assert found["needed"] == found["notes"] == []
