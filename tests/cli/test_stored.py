"""Files that earlier releases wrote still open, and give the numbers that they gave."""

import gzip
import json
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
import scipy.io

STORED = Path(__file__).parents[1] / "fixtures/v1"
MODELS = {"calibrated": "calibrated/model.cbor", "mesh": "mesh-model.cbor", "checkpoint": ""}


def answer(auricle, folder, kind):
    """A few numbers from the stored file of that kind."""
    query, out = folder / "query", folder / "out.mat"
    if kind == "law":
        query.write_text("mode,stretch_1,stretch_2,P1_kPa,P2_kPa\nbiaxial,1.1,1.2,,\n")
        auricle("mech", "predict", STORED / "law.json", "--data", query, "-o", folder / "out.csv")
        return np.loadtxt(folder / "out.csv", delimiter=",", skiprows=1, usecols=(3, 4))
    if kind == "case":
        auricle("ep", "simulate", STORED / "calibrated/case.toml", "-o", folder / "run")
        return scipy.io.loadmat(folder / "run/recording.mat")["V"][::5, -1]
    sites = {"x": [0.5, 2.0, 4.0]} | (
        {"y": [0.1, 0.5, 0.9], "z": [0] * 3} if kind == "mesh" else {}
    )
    scipy.io.savemat(folder / "query.mat", {**sites, "t": [1.0, 4.5], "V": np.zeros((3, 2))})
    auricle("ep", "predict", model(folder, kind), "--at", folder / "query.mat", "-o", out)
    return scipy.io.loadmat(out)["V"].ravel()


def model(folder, kind):
    if kind != "checkpoint":
        return STORED / MODELS[kind]
    path = folder / "checkpoint.cbor"
    path.write_bytes(gzip.decompress((STORED / "checkpoint.cbor.gz").read_bytes()))
    return path


@pytest.mark.parametrize("kind", ["law", "case", *MODELS])
def test_a_stored_file_gives_the_same_numbers(auricle, tmp_path, kind):
    expected = json.loads((STORED / "answers.json").read_text())[kind]
    assert answer(auricle, tmp_path, kind) == pytest.approx(expected, abs=1e-4)


def test_a_stored_run_is_known_as_ours(auricle, tmp_path):
    run = shutil.copytree(STORED / "calibrated", tmp_path / "run")
    auricle("ep", "simulate", STORED / "calibrated/case.toml", "-o", run, "--force")
    assert not {"model.cbor", "case.toml", "state.mat"} & {path.name for path in run.iterdir()}


@pytest.fixture(scope="module")
def law(auricle, examples, tmp_path_factory):
    run = tmp_path_factory.mktemp("law")
    auricle("mech", "discover", examples / "atrium-left-synthetic.csv", "--terms", 2, "-o", run)
    return (run / "law.json").read_text()


def export(folder, text):
    (folder / "law.json").write_text(text)
    return "mech", "export", folder / "law.json", "--to", "c", "-o", folder / "law.c"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "not valid JSON"),
        (lambda text: text.replace('"amplitude": ', '"amplitude": 1', 1), "has changed"),
        (lambda text: text.replace('"kPa"', "[" * 10**5 + "]" * 10**5), "nested too deeply"),
        (lambda text: text.replace("kPa", "MPa"), "has changed"),
        (lambda text: text.replace('"range"', '"rangd"'), "has changed"),
        (lambda text: text.replace('version": 1', 'version": 2'), "upgrade Auricle"),
    ],
)
def test_a_damaged_or_newer_law_is_refused(auricle, law, tmp_path, damage, cause):
    assert cause in auricle.refuses(*export(tmp_path, damage(law)))


def test_a_law_may_be_laid_out_anew_or_edited_without_its_checksum(auricle, law, tmp_path):
    content = json.loads(law)
    auricle(*export(tmp_path, json.dumps(content, sort_keys=True)))
    del content["crc32"]
    content["terms"][0]["amplitude"] = 4321
    auricle(*export(tmp_path, json.dumps(content)))
    assert "4321" in (tmp_path / "law.c").read_text()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:16] + b"\x81" * 10**6, "damaged"),
        (lambda data: data[:-1], "damaged or cut short"),
        (
            lambda data: data.replace(b"format_version\x01", b"format_version\x17"),
            "upgrade Auricle",
        ),
        (lambda data: resealed(data, b"corners\x03", b"corners\x00"), "damaged"),
        (lambda data: resealed(data, b"site_dimension\x03", b"site_dimension\x09"), "damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(auricle, tmp_path, damage, cause):
    (tmp_path / "model.cbor").write_bytes(damage((STORED / MODELS["mesh"]).read_bytes()))
    words = ("ep", "predict", tmp_path, "--at", "query.mat", "-o", tmp_path / "out.mat")
    assert cause in auricle.refuses(*words)


def resealed(data, old, new):
    """The model with a change that its checksum does not show."""
    start = data.index(b"model") + len("model") + 3
    before, after = (b"%08x" % zlib.crc32(d[start:]) for d in (data, data.replace(old, new)))
    assert before in data
    assert before != after
    return data.replace(old, new).replace(before, after)


def test_a_stored_run_resumes_in_the_coordinates_that_it_began_with(auricle, tmp_path):
    """Release 0.2.0 gave this mesh's eigenfunctions other signs."""
    stored = STORED.parent / "v2/unfinished"
    checkpoint = gzip.decompress((stored / "checkpoint.cbor.gz").read_bytes())
    (tmp_path / "checkpoint.cbor").write_bytes(checkpoint)
    fit = ("ep", "fit", stored / "wave.csv", "--mesh", stored / "strip.obj", "-o", tmp_path)
    options = ("--model", "aliev-panfilov", "--width", 4, "--depth", 1, "--steps", 200)
    assert auricle(*fit, *options, "--resume")["history"]["step"] == [200]
    harmonics = checkpoint[checkpoint.index(b"harmonics") : checkpoint.index(b"laplacians")]
    assert harmonics in (tmp_path / "model.cbor").read_bytes()
