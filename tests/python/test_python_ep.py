import html
import pickle
import re
import shutil

import meshio
import numpy as np
import pytest
import pyvista

import auricle

MODEL = "aliev-panfilov"


def on_mesh(mesh, **more):
    return {
        "model": {"name": MODEL},
        "mesh": {"file": mesh, "unit": "mm"} | more,
        "time": {"start": -1, "end": 4},
        "stimulus": [{"kind": "reset", "value": 1, "box": {"x": [-3, -1]}, "start": -1}],
        "solver": {"refine": 1},
    }


@pytest.fixture(scope="module")
def sheet():
    return pyvista.Plane(i_size=4, j_size=2, i_resolution=16, j_resolution=6).triangulate()


@pytest.fixture(scope="module")
def calibrated(wave):
    return auricle.calibrate(wave, model=MODEL, set={"D": 0.13}, estimate=["D"], steps=600)


def test_a_case_as_a_dict_is_the_case_as_a_file(wave, command, tmp_path):
    (tmp_path / "case.toml").write_text(
        f'model.name = "{MODEL}"\n[grid]\ncells = [40]\nspacing = 0.25\n[time]\nstart = -3\n'
        'end = 12\n[[stimulus]]\nkind = "reset"\nvalue = 1\nbox.x = [0, 1.5]\nstart = -3\n'
    )
    command("ep", "simulate", tmp_path / "case.toml", "-o", tmp_path / "run")
    loaded = auricle.load(tmp_path / "run")
    assert wave.V.shape == (40, 13) and wave.V.max() > 0.9
    for name in ["V", "x", "t", "w0"]:
        np.testing.assert_array_equal(loaded[name], wave[name], strict=True)
    np.testing.assert_array_equal(loaded.maps["activation_time"], wave.maps["activation_time"])


def test_arrays_stand_in_a_case(cable):
    x = np.arange(40)
    start = {"stimulus": None, "time": {"end": 1}, "initial": {"V": x / 40, "w": 0.25}}
    simulated = auricle.simulate(cable | start | {"solver": {"refine": 1}})
    np.testing.assert_allclose(simulated.V[:, 0], x / 40, atol=1e-7)
    sheet = {"cells": np.array([40, 3]), "spacing": 0.25, "mask": np.tile(x[:, None] < 30, 3)}
    masked = auricle.simulate(cable | {"grid": sheet})
    np.testing.assert_array_equal(np.isfinite(masked.V[..., -1]), sheet["mask"])


def test_a_mistake_in_a_case_is_named(cable):
    with pytest.raises(auricle.InputError, match=r"^case\.toml.*spacng"):
        auricle.simulate(cable | {"grid": {"cells": [4], "spacng": 1}})


def test_each_form_of_mesh_gives_the_same_wave(sheet, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet.save("sheet.vtp")
    flat = meshio.Mesh(sheet.points[:, :2].astype(float), {"triangle": sheet.regular_faces})
    meshio.Mesh(sheet.points.astype(float), flat.cells).write("sheet.off")
    expected = auricle.simulate(on_mesh("sheet.vtp")).V
    assert expected.max() > 0.9
    for mesh in [sheet, flat, "sheet.off"]:
        np.testing.assert_array_equal(auricle.simulate(on_mesh(mesh)).V, expected)
    assert flat.points.shape[1] == 2
    (tmp_path / "bad.off").write_text("no mesh")
    with pytest.raises(auricle.InputError, match=r"bad\.off: meshio cannot read"):
        auricle.simulate(on_mesh("bad.off"))


def test_a_fit_of_arrays_is_the_commands(wave, brief, command, tmp_path):
    missing = np.random.default_rng(0).random(wave.V.shape) < 0.1
    axes = {"x": wave["x"], "t": wave["t"]}
    np.savez(tmp_path / "wave.npz", V=np.where(missing, np.nan, wave.V), **axes)
    words = [f"--{name}={value}" for name, value in brief.items()]
    words += ["--set", "D=0.12,a=0.02", "--estimate", "D,a", "--box=-0.0,10"]
    command("ep", "fit", tmp_path / "wave.npz", "-o", tmp_path / "run", *words)
    fit = auricle.fit(
        axes | {"V": np.ma.masked_array(np.where(missing, 9, wave.V), missing).T},
        set={"D": np.float64(0.12), "a": 0.02},
        estimate=("D", "a"),
        box=np.array([[-0.0, 10]]),
        **brief,
    )
    assert fit.files["model.cbor"] == (tmp_path / "run/model.cbor").read_bytes()
    assert fit.estimates == auricle.load(tmp_path / "run").estimates
    assert fit.estimates.keys() == {"D", "a"}


def test_a_bare_stack_takes_its_sites_and_mask_from_options(cable, brief):
    sheet = auricle.simulate(cable | {"grid": {"cells": [40, 6], "spacing": 0.25}})
    tissue = np.tile(np.arange(40)[:, None] < 30, 6)
    sampling = {"axes": "x,y,t", "pixel_size": 0.25, "frame_interval": 1}
    fit = auricle.fit(sheet.V, mask=tissue, **sampling, **brief)
    field = auricle.predict(fit, sheet.V, **sampling)
    np.testing.assert_array_equal(np.isfinite(field.V[..., 0]), tissue)
    assert np.sqrt(np.nanmean((field.V - sheet.V) ** 2)) < 0.1


def test_a_result_outlives_its_folder(wave, brief, tmp_path, monkeypatch):
    monkeypatch.setattr("auricle._result.LARGEST_READ", 100)  # As if its files were large.
    fit = auricle.fit(wave, output=tmp_path / "run", **brief)
    expected = auricle.predict(tmp_path / "run", wave).V
    shutil.rmtree(tmp_path / "run")
    for copy in [fit, pickle.loads(pickle.dumps(fit))]:
        field = auricle.predict(copy, {"x": wave["x"], "t": wave["t"]}, gates=True)
        np.testing.assert_array_equal(field.V, expected)
    np.testing.assert_array_equal(np.load(field.save(tmp_path / "field.npz"))["w"], field["w"])
    with pytest.raises(auricle.InputError, match=r"is a \.npz file"):
        field.save(tmp_path / "field.mat")


def test_saving_over_a_run_keeps_the_recording_that_was_fitted(wave, brief, tmp_path):
    recording = wave.save(tmp_path) / "recording.npz"
    auricle.fit(recording, **brief).save(tmp_path, force=True)
    assert recording.read_bytes() == wave.files["recording.npz"]


def test_calibration_finds_the_diffusion(calibrated):
    low, high = calibrated.intervals["D"]
    assert calibrated.trusted and low < calibrated.estimates["D"] < high
    assert calibrated.estimates["D"] == pytest.approx(0.1, rel=0.05)


def test_a_calibration_is_a_case_that_goes_on_as_its_forecast(calibrated):
    onwards = auricle.simulate(calibrated)
    assert onwards.parameters["D"] == pytest.approx(calibrated.estimates["D"])
    forecast = auricle.predict(calibrated, times=onwards["t"])
    np.testing.assert_allclose(onwards.V, forecast.V, atol=0.02)


def test_a_slip_is_named(calibrated):
    with pytest.raises(auricle.InputError, match="give times="):
        auricle.predict(calibrated, [13, 14])
    with pytest.raises(auricle.InputError, match="map=True"):
        _ = calibrated.map


def test_a_matrix_with_its_axes_is_inspected_as_a_recording(wave):
    found = auricle.inspect(wave.V, axes="x,t", pixel_size=0.25, frame_interval=1)
    assert found.info["kind"] == "recording" and not found.info["needed"]


def test_a_calibration_that_cannot_be_trusted_warns(wave, fitted):
    with pytest.warns(auricle.TrustWarning, match="NOT TO BE TRUSTED"):
        auricle.calibrate(wave, model=MODEL, estimate="D", from_=fitted, max_iterations=1)


def test_inspect_tells_what_is_in_memory(atrium, law, cable, wave, fitted, sheet):
    given = [atrium, law, cable, wave, wave.arrays, fitted, sheet, cable["stimulus"]]
    kinds = [
        "tissue tests",
        "law",
        "case",
        "recording",
        "recording",
        "model",
        "mesh",
        "stimulus file",
    ]
    assert [auricle.inspect(value).info["kind"] for value in given] == kinds
    assert auricle.inspect(sheet).info["needed"]
    assert not auricle.inspect(sheet, mesh_unit="mm").info["needed"]
    with pytest.raises(TypeError, match="unexpected keyword argument 'unit'"):
        auricle.inspect(sheet, unit="mm")


def test_plots_show_the_field(cable, fitted, wave):
    simulated = auricle.simulate(cable | {"grid": {"cells": [40, 4], "spacing": 0.25}})
    image = simulated.plot(time=5 * 12.9).axes[0].images[0].get_array()
    np.testing.assert_allclose(image, simulated.V[:, :, 5].T, atol=0.01)
    recorded = fitted.plot().axes[0].collections[0].get_array()
    np.testing.assert_allclose(recorded, wave.V.T, atol=0.01)
    ball = pyvista.Sphere(radius=2, theta_resolution=12, phi_resolution=12)
    surface = auricle.simulate(on_mesh(ball))
    faces = surface.plot(time=0).axes[0].collections[0].get_array()
    np.testing.assert_allclose(faces, surface.V[ball.regular_faces, 0].mean(axis=1), atol=0.01)


def test_a_notebook_shows_the_report_in_a_sandbox(fitted):
    view = re.fullmatch(r'<iframe ([^<>]*) srcdoc="([^"<>]*)"></iframe>', fitted._repr_html_())
    assert 'sandbox="allow-scripts' in view[1] and "same-origin" not in view[1]
    assert html.unescape(view[2]).encode() == fitted.files["report.html"]


def test_a_prediction_needs_no_query(fitted, wave):
    whole = auricle.predict(fitted, wave).V
    np.testing.assert_array_equal(auricle.predict(fitted).V, whole)
    late = auricle.predict(fitted, times=wave["t"][5:]).V
    np.testing.assert_allclose(late, whole[:, 5:], atol=1e-6)
    with pytest.raises(auricle.InputError, match="there are none"):
        auricle.predict(fitted, times=[])


def test_a_recording_in_millivolts_is_told_the_keyword(wave, brief):
    recording = {"Vm": 100 * wave.V - 80, "x": wave["x"], "time": wave["t"]}
    assert "--voltage-unit" in auricle.inspect(recording).info["needed"][0]
    with pytest.raises(auricle.InputError) as refusal:
        auricle.fit(recording, **brief)
    assert "--voltage-unit is voltage_unit=" in refusal.value.__notes__[0]
