"""The reports, in headless Chromium and against the other files of their runs."""

import re
import resource
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import pyvista
import scipy.io
from playwright.sync_api import expect, sync_playwright
from report_tools import Report, array, movie, number, page_data
from simulate_tools import ALIEV_PANFILOV, Simulator, excite, load

MARKUP = "</script><b>"
LEVEL = 1.2 / 254  # One step of a movie whose values span 1.2.
CABLE = "[grid]\ncells = [60]\nspacing = 0.25\n"
MODEL = ["--model", "aliev-panfilov"]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path="/usr/bin/chromium", args=["--enable-unsafe-swiftshader"]
        )


@pytest.fixture
def view(browser):
    """Opens a run's report, and checks at the end of the test that nothing went wrong in it."""
    opened = []
    yield lambda run: opened.append(Report(browser, run)) or opened[-1]
    for report in opened:
        report.check()
        report.page.close()


@pytest.fixture
def simulate(auricle, tmp_path):
    return Simulator(auricle, tmp_path)


@pytest.fixture(scope="module")
def spiral(auricle, examples, tmp_path_factory):
    run = tmp_path_factory.mktemp("spiral") / "run"
    auricle("ep", "simulate", examples / "spiral.toml", "-o", run, "--gates")
    return run


def by_frame(potential):
    """From a recording's [x, y, t] to the page's [t, point]."""
    return potential.T.reshape(potential.shape[-1], -1)


def write_table(path, samples, tests, steps):
    stretch = np.linspace(1, 1.5, steps)
    noise = np.random.default_rng(1)
    lines = ["sample,test,mode,stretch_1,P1_kPa"]
    for modulus, sample in enumerate(samples, start=5):
        for test in tests:
            stress = modulus * (stretch - stretch**-2) + noise.normal(0, 0.05, steps)
            lines += [
                f"{sample},{test},uniaxial,{x},{y}" for x, y in zip(stretch, stress, strict=True)
            ]
    path.write_text("\n".join(lines))
    return path


def test_a_law_is_drawn_as_its_result_has_it(auricle, examples, tmp_path, view):
    data = examples / "atrium-left-synthetic.csv"
    done = auricle.run("mech", "discover", data, "-o", tmp_path, "--method", "network")
    assert str(tmp_path / "report.html") in done.stdout
    report = view(tmp_path)
    result = report.result
    assert "report.html" in result["files"]
    terms = report.page.locator(".headline .term mn:first-child").all_text_contents()
    for term in result["law"]["terms"]:
        assert f"{term['amplitude']:.4g}" in terms
    assert report.score("Mean R² of the curves") == round(result["chosen"]["mean_r2"], 4)
    assert report.texts("stress", ".r2") == [f"R² = {c['r2']:.3f}" for c in result["curves"]]
    assert "The network's penalty path" in report.texts("selection", ".title")

    marks = report.figure("stress").locator(".panel .measured").first.locator("path")
    places = marks.evaluate_all("all => all.map(mark => mark.getAttribute('transform'))")
    x, y = np.array([re.findall(r"[\d.]+", place) for place in places], float).T
    curve = result["curves"][0]
    assert np.corrcoef(x, curve["stretch_1"])[0, 1] > 1 - 1e-6
    assert np.corrcoef(y, curve["measured"])[0, 1] < -1 + 1e-6


def test_names_stay_text_on_the_page_and_in_saved_figures(auricle, tmp_path, view):
    data = write_table(tmp_path / "<b>.csv", ["<!--<script>", "two"], [MARKUP], 20)
    auricle("mech", "discover", data, "-o", tmp_path / "run")
    report = view(tmp_path / "run")
    assert report.page.locator("b").count() == 0
    assert report.texts("stress", ".title") == [MARKUP]
    assert report.page.locator("option").first.text_content() == "Sample <!--<script>"
    report.page.select_option("select", index=1)
    assert report.texts("stress", ".r2") == [f"R² = {report.result['curves'][1]['r2']:.3f}"]
    labels = list(ElementTree.parse(report.save("stress", "SVG")).getroot().itertext())
    assert {MARKUP, "Stretch λ₁ (\N{EN DASH})", "Stress P₁ (kPa)"} <= set(labels)


@pytest.mark.parametrize(
    ("tests", "steps", "note"), [(1, 100_000, "thinned"), (5000, 8, "of 5,000 curves")]
)
def test_a_large_table_is_thinned_and_says_so(auricle, tmp_path, view, tests, steps, note):
    data = write_table(tmp_path / "data.csv", ["one"], range(tests), steps)
    auricle("mech", "discover", data, "-o", tmp_path / "run", "--resamples", 0)
    assert (tmp_path / "run/report.html").stat().st_size < 10e6
    assert note in view(tmp_path / "run").page.locator("main").inner_text()


def test_a_report_that_cannot_be_written_does_not_lose_the_result(auricle, examples, tmp_path):
    data = examples / "atrium-left-synthetic.csv"
    done = subprocess.run(
        [auricle.program, "mech", "discover", data, "-o", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        restore_signals=False,  # A write past the limit then fails, as on a full disk.
        capture_output=True,
        text=True,
        check=True,
    )
    assert "has no report" in done.stdout
    assert sorted(file.name for file in tmp_path.iterdir()) == ["law.json", "result.json"]


def test_a_simulation_holds_its_frames_maps_and_tips(spiral):
    data, recording = page_data(spiral), load(spiral / "recording.mat")
    assert data["times"] == pytest.approx(recording["t"])
    assert movie(data["movies"]["potential"]) == pytest.approx(by_frame(recording["V"]), abs=LEVEL)
    assert movie(data["gates"]["w"]) == pytest.approx(by_frame(recording["w"]), abs=LEVEL)
    activation = load(spiral / "maps.mat")["activation_time"].T.ravel()
    np.testing.assert_array_equal(array(data["maps"]["activation"]), activation)
    tips = np.loadtxt(spiral / "tips.csv", delimiter=",", skiprows=1)
    assert array(data["tips"]) == pytest.approx(tips, abs=1e-3)

    # The phase makes one turn on a square about the tip, against the wave's own sense.
    phase = movie(data["movies"]["phase"])[50].reshape(64, 64)
    x, y = (tips[50, 1:3] / 0.4).astype(int)
    square = phase[y - 8 : y + 9, x - 8 : x + 9]
    ring = np.unwrap(np.r_[square[0], square[:, -1], square[-1, ::-1], square[::-1, 0]])
    assert ring[-1] - ring[0] == pytest.approx(-2 * np.pi * tips[50, 4])
    page = (spiral / "report.html").read_text()
    assert "Mike Bostock" in page
    assert "three.js authors" not in page


def test_the_controls_of_a_sheet(spiral, view):
    report = view(spiral)
    page, potential = report.page, load(spiral / "recording.mat")["V"]
    page.get_by_role("slider").first.fill("20")
    assert page.locator("output").all_text_contents() == ["t = 20 ms"] * 2
    canvas = report.figure("potential").locator("canvas").first
    green = canvas.evaluate("c => [...c.getContext('2d').getImageData(0, 0, 64, 64).data]")[1::4]
    assert np.corrcoef(green, potential[:, ::-1, 20].T.ravel())[0, 1] > 0.99

    before = report.pictures("potential")
    page.get_by_text("Play").first.click()
    expect(page.locator("output").first).not_to_have_text("t = 20 ms")
    page.get_by_text("Pause").first.click()
    paused = report.pictures("potential")
    page.wait_for_timeout(200)
    assert report.pictures("potential") == paused != before

    report.click(report.figure("potential").locator(".pickable").first, 0.25, 0.75)
    title, gates = report.texts("trace", ".title")
    place = np.array(re.findall(r"[\d.]+", title), float)
    assert place == pytest.approx([6.4, 19.2], abs=1)
    assert gates.startswith("Gates")
    path = report.figure("trace").locator("path.potential").get_attribute("d")
    heights = np.array(re.findall(r",([\d.]+)", path), float)
    assert np.corrcoef(heights, potential[*(place / 0.4).astype(int)])[0, 1] < -0.999

    images = ElementTree.parse(report.save("potential", "SVG")).findall("{*}image")
    assert len(images) == 2
    png = pyvista.get_reader(report.save("potential", "PNG"), force_ext=".png").read()
    assert png.dimensions[0] > 2000
    assert (png.active_scalars[:, :3] < 200).any(axis=1).mean() > 0.3


def test_a_volume_shows_its_outside_and_turns(simulate, view):
    grid = "[grid]\ncells = [12, 8, 6]\nspacing = 0.4\n[solver]\nrefine = 1\n"
    simulate(ALIEV_PANFILOV, grid, "[time]\nend = 8", excite("box = { x = [0, 1] }"))
    tissue = page_data(simulate.run)["tissue"]
    a, b, c = array(tissue["points"])[array(tissue["triangles"])].transpose(1, 0, 2)
    assert np.sum(a * np.cross(b, c)) / 6 == pytest.approx(12 * 8 * 6 * 0.4**3, rel=1e-5)

    assert "three.js authors" in (simulate.run / "report.html").read_text()
    report = view(simulate.run)
    handle = report.figure("potential").locator(".turnable").first
    report.click(handle, 0.5, 0.5)
    front, before = report.texts("trace", ".title"), report.pictures("potential")
    handle.drag_to(
        handle, source_position={"x": 20, "y": 200}, target_position={"x": 400, "y": 200}
    )
    assert not set(report.pictures("potential")) & set(before)
    report.click(handle, 0.5, 0.5)
    assert report.texts("trace", ".title") != front


@pytest.mark.parametrize("shape", ["tetrahedra", "fine sphere", "flat ring"])
def test_a_mesh_keeps_its_shape_and_its_values(simulate, shape):
    mesh = {
        "tetrahedra": lambda: pyvista.ImageData(dimensions=(7, 6, 5)).triangulate(),
        "fine sphere": lambda: pyvista.Icosphere(radius=10, nsub=6),
        "flat ring": lambda: pyvista.Disc(inner=4, outer=10, r_res=8, c_res=80).triangulate(),
    }[shape]()
    mesh.save(simulate.folder / "mesh.vtk")
    x, y, z = mesh.points.T[:, :, None]
    start = {"u": 0.5 + x / 25, "x": x, "y": y, "z": z}
    scipy.io.savemat(simulate.folder / "start.mat", start)
    simulate(
        ALIEV_PANFILOV,
        '[mesh]\nfile = "mesh.vtk"\nunit = "mm"\n[solver]\nrefine = 1\n[time]\nend = 1',
        '[initial]\nfile = "start.mat"\nV = "u"\nw = 0',
    )
    data = page_data(simulate.run)
    points, first = array(data["tissue"]["points"]), movie(data["movies"]["potential"])[0]
    drawn = np.isfinite(first)
    assert first[drawn] == pytest.approx(0.5 + points[drawn, 0] / 25, abs=LEVEL)
    if shape == "flat ring":
        assert 20**2 * drawn.mean() == pytest.approx(mesh.area, rel=0.01)
    else:
        a, b, c = points[array(data["tissue"]["triangles"])].transpose(1, 0, 2)
        assert np.sum(a * np.cross(b, c)) / 6 == pytest.approx(mesh.volume, rel=0.01)
        assert len(points) <= 12_000


def test_a_long_fine_simulation_stays_under_ten_megabytes(simulate):
    simulate(
        '[model]\nname = "bueno-orovio"\n[grid]\ncells = [128, 128]\nspacing = 0.3',
        "[solver]\nrefine = 1\n[time]\nend = 48\n[output]\ninterval = 0.2\ngates = true",
        excite("box = { x = [0, 2] }"),
    )
    assert 5e6 < (simulate.run / "report.html").stat().st_size < 10e6


def test_the_page_opens_on_a_frame_that_has_a_phase(simulate, view):
    sheet = "[grid]\ncells = [12, 12]\nspacing = 0.5\n[time]\nend = 12"
    simulate(ALIEV_PANFILOV, sheet, excite("box = { x = [0, 2] }"))
    phase = movie(page_data(simulate.run)["movies"]["phase"])
    assert np.isnan(phase[4]).all()
    assert np.isfinite(
        phase[int(view(simulate.run).page.get_by_role("slider").input_value())]
    ).all()


def test_a_diverged_simulation_says_so_first(auricle, simulate, view):
    shock = excite("box = { x = [5, 6] }\ngates = { w = -20 }", start=3.1)
    auricle.run(*simulate.words(ALIEV_PANFILOV, CABLE, "[time]\nend = 9", shock))
    report = view(simulate.run)
    assert "diverged" in report.page.locator(".verdict.doubtful").inner_text()
    assert report.page.get_by_role("slider").get_attribute("max") == "3"


def test_a_fit_to_scattered_sites(auricle, spiral, tmp_path, view):
    whole, random = load(spiral / "recording.mat"), np.random.default_rng(2)
    i, j = np.divmod(random.choice(64 * 64, 80, replace=False), 64)
    recorded = whole["V"][i, j, :21]
    recorded[random.random(recorded.shape) < 0.1] = np.nan
    sites = {"x": whole["x"][i], "y": whole["y"][j], "t": whole["t"][:21]}
    source, run, answer = tmp_path / "sparse.mat", tmp_path / "run", tmp_path / "answer.mat"
    scipy.io.savemat(source, sites | {"V": recorded})
    options = ["--box", "0,25.6,0,25.6", "--steps", 200, "--train-every", 4, "--estimate", "D"]
    auricle("ep", "fit", source, "-o", run, "--model", "fenton-karma", *options)
    auricle("ep", "predict", run, "--at", source, "-o", answer)

    data, fitted = page_data(run), load(answer)["V"]
    seen = np.arange(21) % 4 == 0
    assert data["held_out"] == list(~seen)
    assert array(data["sites"])[:, 0] == pytest.approx(sites["x"])
    np.testing.assert_allclose(movie(data["movies"]["recorded"]), recorded.T, atol=LEVEL)
    np.testing.assert_allclose(movie(data["movies"]["error"]), (fitted - recorded).T, atol=LEVEL)
    assert np.isfinite(movie(data["movies"]["potential"])).all()
    frames = np.isin(data["traces"]["times"], sites["t"])
    traces = {name: movie(data["traces"][name])[frames] for name in ("potential", "held_out")}
    np.testing.assert_allclose(traces["potential"], fitted.T, atol=LEVEL)
    np.testing.assert_allclose(traces["held_out"], np.where(seen, np.nan, recorded).T, atol=LEVEL)

    report = view(run)
    held_out = report.result["scores"]["held_out"]["rmse"]
    assert report.score("RMSE on held-out") == pytest.approx(held_out, rel=0.005)
    assert report.page.locator(".verdict li").count() == len(report.result["warnings"]) > 0
    for frame, label in [(8, "t = 8 ms"), (9, "t = 9 ms, held out")]:
        report.page.get_by_role("slider").first.fill(str(frame))
        assert report.page.locator("output").first.inner_text() == label
    assert [title.split(",")[0] for title in report.texts("history", ".title")] == ["Loss", "D"]


@pytest.mark.parametrize("options", [[], ["--map", "--max-iterations", 1]])
def test_a_calibration(auricle, simulate, tmp_path, view, options):
    simulate(ALIEV_PANFILOV, CABLE, "[time]\nend = 50", excite("box = { x = [0, 2] }"))
    source, run = simulate.run / "recording.mat", tmp_path / "calibrated"
    guess = ["--set", "D=0.12", "--estimate", "D,k,b", "--steps", 400, "--train-every", 2]
    result = auricle("ep", "calibrate", source, "-o", run, *MODEL, *guess, *options)
    report, data = view(run), page_data(run)
    assert report.page.locator(".verdict strong").inner_text().strip() == result["verdict"]
    assert report.page.locator(".verdict.doubtful").count() == (not result["converged"])
    k = result["parameters"]["k"]
    cells = report.page.locator("tr", has=report.page.get_by_text("k", exact=True)).locator("td")
    assert number(cells.nth(1).inner_text()) == pytest.approx(k["value"], rel=1e-4)
    ends = [number(end) for end in cells.nth(3).inner_text().split(" to ")]
    assert ends == pytest.approx(k["interval_95"], rel=1e-4)
    drawn = [number(text) for text in report.texts("correlations", "text") if "." in text]
    assert round(k["correlations"]["b"], 2) in drawn
    if options:
        shown = array(data["maps"]["diffusion"])
        assert [shown.min(), shown.max()] == pytest.approx(result["parameters"]["D"]["map_range"])
        assert report.figure("diffusion").count() == 1
    else:
        assert report.figure("history").locator(".panel .interval").count() == 3
        error = np.sqrt(np.mean(movie(data["movies"]["error"])[::2] ** 2))
        assert error == pytest.approx(result["scores"]["left_alone"]["rmse"], rel=0.05)
        x, recording = array(data["tissue"]["points"])[:, 0], simulate.recording
        truth = 12.9 * np.interp(x, recording["x"], simulate.maps["activation_time"])
        inner = (x > 3) & (x < 14)
        assert array(data["maps"]["activation"])[inner] == pytest.approx(truth[inner], abs=3)
