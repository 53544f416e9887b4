"""Meshes in, recordings out, and what bad input is told."""

import shutil

import meshio
import numpy as np
import pytest
import pyvista as pv
import scipy.spatial
from simulate_tools import ALIEV_PANFILOV, BISTABLE, Simulator, exact_speed, excite

LEFT = excite("box = { x = [-1, 2] }")
SHORT = "[time]\nend = 4\n" + LEFT
SHEET = "[grid]\ncells = [12, 7]\nspacing = 0.5\n"
ONE_FRONT = "[diffusion]\nalong = 1.6\nacross = 0.4\n[time]\nend = 24\n" + LEFT


@pytest.fixture
def simulate(auricle, tmp_path):
    return Simulator(auricle, tmp_path)


def strip(height=1):
    """20 mm long, of quadrilaterals or hexahedra."""
    image = pv.ImageData(dimensions=(21, 3, height))
    return image.cast_to_structured_grid().cast_to_unstructured_grid()


def mesh_table(name, unit="mm"):
    return f'[mesh]\nfile = "{name}"\nunit = "{unit}"\n'


def strip_speed(maps):
    x, times = maps["x"], maps["activation_time"]
    return 8 / (times[np.isclose(x, 16)].mean() - times[np.isclose(x, 8)].mean())


def write_opencarp(stem, mesh, fibre):
    points = "".join(f"{x:g} {y:g} {z:g}\r\n" for x, y, z in 1000 * mesh.points)
    cells = mesh.cells.reshape(mesh.n_cells, -1)[:, 1:]
    code, order = ("Qd", range(4)) if cells.shape[1] == 4 else ("Hx", [0, 1, 2, 3, 4, 7, 6, 5])
    rows = "".join(f"{code} {' '.join(map(str, cell[order]))} 1\n" for cell in cells)
    stem.with_suffix(".pts").write_text(f"{mesh.n_points}\n{points}")
    stem.with_suffix(".elem").write_text(f"{mesh.n_cells}\n{rows}")
    stem.with_suffix(".lon").write_text("1\n" + f"{fibre}\n" * mesh.n_cells)


@pytest.mark.parametrize("height", [1, 2])
@pytest.mark.parametrize(("fibre", "diffusion"), [("1 0 0", 1.6), ("0 1 0", 0.4)])
def test_speed_on_meshes_follows_their_fibres(simulate, height, fibre, diffusion):
    write_opencarp(simulate.folder / "m", strip(height), fibre)
    simulate(BISTABLE, '[mesh]\nfile = "m.pts"', ONE_FRONT)
    assert strip_speed(simulate.maps) == pytest.approx(exact_speed(diffusion), rel=0.01)
    assert np.nanmedian(simulate.maps["conduction_velocity"]) == pytest.approx(
        exact_speed(diffusion), rel=0.02
    )


@pytest.mark.parametrize("extension", ["vtk", "vtu", "vtp", "stl", "obj", "ply"])
def test_each_vtk_format(simulate, extension):
    mesh = strip() if extension == "vtu" else strip().extract_surface(algorithm=None).triangulate()
    mesh.scale(0.1).save(simulate.folder / f"m.{extension}")
    case = mesh_table(f"m.{extension}", "cm"), "[diffusion]\nD = 0.4\n[time]\nend = 24", LEFT
    assert simulate(BISTABLE, *case)["maps"]["activated_sites"] == 63
    assert strip_speed(simulate.maps) == pytest.approx(exact_speed(0.4), rel=0.01)


def test_fibres_and_regions_of_a_vtk_file(simulate):
    mesh = strip()
    mesh.cell_data["Fibers"] = np.tile([0.0, 2, 0], (mesh.n_cells, 1))
    mesh.cell_data["tag"] = 7 * (mesh.cell_centers().points[:, 0] > 4)
    mesh.save(simulate.folder / "m.vtu")
    fast = "regions = 'tag'\n[[region]]\nlabel = 7\nalong = 3\nacross = 0.9"
    simulate(BISTABLE, mesh_table("m.vtu"), fast, ONE_FRONT)
    assert strip_speed(simulate.maps) == pytest.approx(exact_speed(0.9), rel=0.01)


def test_fibres_from_another_file_are_matched_by_position(simulate):
    mesh = strip()
    mesh.save(simulate.folder / "m.vtk")
    cloud = pv.PolyData(mesh.points[::-1])
    sign = (-1) ** np.arange(cloud.n_points)
    cloud["f0"] = sign[:, None] * np.where(cloud.points[:, :1] > 4, [1, 0, 0], [0, 1, 0])
    cloud.save(simulate.folder / "f.vtk")
    simulate(BISTABLE, mesh_table("m.vtk"), "fibre_file = 'f.vtk'", ONE_FRONT)
    assert strip_speed(simulate.maps) == pytest.approx(exact_speed(1.6), rel=0.01)


def test_a_speck_of_tiny_elements_does_not_set_the_time_step(simulate):
    x, y = np.meshgrid(np.arange(41) / 2, np.arange(9) / 2)
    even = np.column_stack([x.ravel(), y.ravel(), 0 * x.ravel()])
    speck = [12, 2, 0] + 0.004 * np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])
    runs = []
    for points in (even, np.vstack([even, speck])):
        triangles = scipy.spatial.Delaunay(points[:, :2]).simplices
        pv.PolyData.from_regular_faces(points, triangles).save(simulate.folder / "m.vtp")
        case = mesh_table("m.vtp"), "[diffusion]\nD = 2\n[time]\nend = 9", LEFT
        result = simulate(BISTABLE, *case, "[solver]\ntime_step = 0.05")
        runs.append((result["solver"]["stages"], strip_speed(simulate.maps)))
    assert runs[1][0] < 10 * runs[0][0]  # The speck's own rate is 10,000 times the others'.
    assert runs[1][1] == pytest.approx(runs[0][1], rel=0.003)


GMSH = """$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n6\n10 0 0 0\n20 3 0 0\n30 0 3 0\n40 0 0 3
50 3 3 3\n60 9 9 9\n$EndNodes\n$Elements\n4\n1 15 2 1 1 10\n2 2 2 1 1 10 20 30
3 4 2 5 1 10 20 30 40\n4 4 2 6 1 20 30 40 50\n$EndElements\n"""


def as_gmsh_4(path):
    nodes = [[0, 0, 0], [3, 0, 0], [0, 3, 0], [0, 0, 3], [3, 3, 3], [9, 9, 9.0]]
    cells = [("triangle", [[0, 1, 2]]), ("tetra", [[0, 1, 2, 3]]), ("tetra", [[1, 2, 3, 4]])]
    entities = {"gmsh:dim_tags": np.array([[2, 1]] * 3 + [[3, 1], [3, 2], [3, 2]])}
    tags = {"gmsh:physical": [[1], [5], [6]], "gmsh:geometrical": [[1], [1], [2]]}
    meshio.Mesh(nodes, cells, entities, tags).write(path, "gmsh", binary=False)


@pytest.mark.parametrize(
    "write", [lambda path: path.write_text(GMSH, "utf-16", newline="\r\n"), as_gmsh_4]
)
def test_gmsh_keeps_the_volume_and_its_groups(simulate, write):
    write(simulate.folder / "m.msh")
    scar = "[[region]]\nlabel = 6\nD = 0\n[time]\nend = 9"
    simulate(BISTABLE, mesh_table("m.msh"), scar, excite("nodes = [0]"))
    last = simulate.recording["V"][:, -1]
    assert last == pytest.approx([1, 1, 1, 1, 0, np.nan], abs=0.01, nan_ok=True)


def test_a_gmsh_element_in_two_groups_counts_once(simulate):
    twice = GMSH.replace("\n4\n1 15", "\n5\n1 15").replace("\n4 4", "\n9 4 2 8 1 10 20 30 40\n4 4")
    runs = []
    for text in (GMSH, twice):
        (simulate.folder / "m.msh").write_text(text)
        simulate(BISTABLE, mesh_table("m.msh"), "[time]\nend = 4", excite("nodes = [0]"))
        runs.append(simulate.recording["V"])
    assert np.array_equal(*runs, equal_nan=True)
    assert simulate.auricle("inspect", simulate.folder / "m.msh", "--mesh-unit=mm")["regions"] == [
        5,
        6,
    ]


def test_a_face_that_comes_twice_counts_once(simulate):
    mesh = strip().extract_surface(algorithm=None).triangulate()
    faces = mesh.regular_faces
    runs = []
    for listed in (faces, np.concatenate([faces, faces[::3, ::-1]])):
        pv.PolyData.from_regular_faces(mesh.points, listed).save(simulate.folder / "m.ply")
        simulate(BISTABLE, mesh_table("m.ply"), "[time]\nend = 4", LEFT)
        runs.append(simulate.recording["V"])
    assert runs[0][..., -1].max() > 0.9
    assert np.array_equal(*runs)


def test_the_order_of_a_meshs_elements_does_not_matter(simulate):
    mesh = strip().extract_surface(algorithm=None).triangulate()
    runs = []
    for order in (np.arange(mesh.n_cells), np.random.default_rng(0).permutation(mesh.n_cells)):
        shuffled = pv.PolyData.from_regular_faces(mesh.points, mesh.regular_faces[order])
        far = shuffled.cell_centers().points[:, :1] > 4
        shuffled.cell_data["fibres"] = np.where(far, [0.0, 1, 0], [1.0, 0, 0])
        shuffled.save(simulate.folder / "m.vtp")
        simulate(BISTABLE, mesh_table("m.vtp"), ONE_FRONT)
        runs.append(simulate.recording["V"])
    assert np.array_equal(*runs)
    assert strip_speed(simulate.maps) == pytest.approx(exact_speed(0.4), rel=0.01)


@pytest.mark.parametrize(
    "domain",
    [
        "[grid]\ncells = [13]\nspacing = 0.5",
        SHEET,
        "[grid]\ncells = [8, 5, 3]\nspacing = [0.5, 0.4, 0.3]\norigin = [0, 1, 2]",
        mesh_table("m.vtu"),
        "[shell]\nradii = [2.5, 3]\nsites = 301",
    ],
)
def test_every_output_format_holds_the_same_recording(simulate, domain):
    strip().save(simulate.folder / "m.vtu")
    case = ALIEV_PANFILOV, domain, SHORT, "[solver]\nrefine = 2"
    simulate(*case)
    expected, maps = simulate.recording, simulate.maps
    frames = expected["V"].reshape(-1, 5, order="F").T
    axes = [expected.get(axis, 0) for axis in "xyz"]
    sites = np.meshgrid(*axes, indexing="ij") if "grid" in domain else axes

    simulate(*case, options=["--format", "npz"])
    with np.load(simulate.run / "recording.npz") as arrays:
        assert {"V", "w0", "x", "t", "parameters"} <= set(arrays)
        assert all(np.array_equal(arrays[name], expected[name]) for name in arrays)

    simulate(*case, options=["--format", "igb"])
    igb = (simulate.run / "recording.igb").read_bytes()
    header = dict(word.split(":") for word in igb[:1024].decode().split())
    assert igb[1023:1024] == b"\f"
    assert (header["t"], header["inc_t"], header["type"]) == ("5", "12.9", "float")
    assert np.prod([int(header[axis]) for axis in "xyz"]) == frames.shape[1]
    assert np.array_equal(np.frombuffer(igb[1024:], "<f4"), frames.ravel())

    simulate(*case, options=["--format", "xdmf"])
    reader = pv.get_reader(simulate.run / "recording.xdmf")
    assert reader.time_values == [0, 1, 2, 3, 4]
    reader.set_active_time_value(3)
    frame = reader.read()
    assert np.array_equal(frame["V"], frames[3])
    assert np.allclose(frame.points.T, [axis.ravel(order="F") for axis in sites])
    found = pv.read(simulate.run / "maps.xdmf")["activation_time"]
    assert np.array_equal(found, maps["activation_time"].ravel(order="F"), equal_nan=True)


def test_a_long_recording_spans_blocks_and_xdmf_files(simulate):
    grid = "[grid]\ncells = [181, 91]\nspacing = 0.5\nhole = { box = { y = [40, 50] } }"
    output = "[output]\ninterval = 0.01\nmaps = false\ngates = true\n[solver]\nrefine = 1"
    case = ALIEV_PANFILOV, grid, "[time]\nend = 10.3", LEFT, output
    simulate(*case)
    expected = simulate.recording
    assert expected["V"].nbytes > 2**26
    simulate(*case, options=["--format", "xdmf"])
    assert len(list((simulate.run / "recording-data").iterdir())) < 10
    reader = pv.get_reader(simulate.run / "recording.xdmf")
    for frame in (0, 9, 1018, 1019, 1030):  # The second files begin at 1019.
        reader.set_active_time_point(frame)
        found = reader.read()
        for name in ("V", "w", "w0", "mask"):
            values = expected[name] if expected[name].ndim == 2 else expected[name][..., frame]
            assert np.array_equal(found[name], values.ravel(order="F"), equal_nan=True)


def test_the_mesh_beside_an_igb_file_reads_back(simulate):
    write_opencarp(simulate.folder / "m", strip(2), "0 1 0")
    simulate(BISTABLE, '[mesh]\nfile = "m.pts"', ONE_FRONT, options=["--format", "igb"])
    first = np.fromfile(simulate.run / "recording.igb", "<f4", offset=1024)
    simulate(BISTABLE, '[mesh]\nfile = "run/recording.elem"', ONE_FRONT)
    assert simulate.recording["V"].ravel(order="F") == pytest.approx(first, abs=1e-4)


def test_a_cut_wave_on_a_sphere_has_two_opposite_tips(simulate):
    pv.Icosphere(radius=8, nsub=4).save(simulate.folder / "m.ply")
    wipe = 'kind = "reset"\nvalue = 0\ngates = { w = 2 }\nstart = 12\nbox = { x = [0, 9] }'
    start = excite("ball = { centre = [0, 0, 8], radius = 2 }")
    simulate(ALIEV_PANFILOV, mesh_table("m.ply"), "[time]\nend = 30", start, "[[stimulus]]", wipe)
    tips = simulate.tips
    assert tips["t"].min() >= 12
    assert sorted(tips["chirality"][tips["t"] == 20]) == [-1, 1]


@pytest.mark.parametrize(
    ("mesh", "place"),
    [
        (mesh_table("{0}/LA_model.vtk"), "x = [-30, -20]"),
        (
            mesh_table("{0}/crtdemo_mesh_oriented.vtk")
            + 'fibre_file = "{0}/crtdemo_f0_oriented.vtk"\n[solver]\ntolerance = 0.025',
            "x = [-10, 15]",
        ),
    ],
)
def test_a_wave_crosses_a_real_heart(shared, simulate, mesh, place):
    result = simulate(
        ALIEV_PANFILOV,
        mesh.format(shared / "data/ep/meshes"),
        "[diffusion]\nalong = 15.6\nacross = 3.9\n[time]\nend = 20",
        excite(f"box = {{ {place} }}"),
    )
    assert result["maps"]["activated_sites"] == result["sites"]
    assert 0.3 < result["maps"]["median_velocity_m_per_s"] < 0.6  # Across and along the fibres.


@pytest.mark.parametrize(
    ("mesh", "cause"),
    [
        ('file = "{}/opencarp/atria.pts"', "wrong length unit"),
        ('file = "{}/opencarp/atria.pts"\nunit = "mm"', "fibres leave its surface"),
        ('file = "{}/meshes/LA_MF_70PF_NH_40.vtu"\nunit = "mm"', "wrong length unit"),
        ('file = "{}/meshes/crtdemo_f0_oriented.vtk"\nunit = "mm"', "no surface or volume"),
        ('file = "{}/meshes/patient_lv.msh"\nunit = "mm"', "there are no fibres"),
    ],
)
def test_the_traps_in_published_meshes(shared, simulate, mesh, cause):
    assert cause in simulate.refuses(BISTABLE, "[mesh]", mesh.format(shared / "data/ep"), ONE_FRONT)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("spacing =", "spaceing =", "case.toml:5: grid.spaceing: this key is unknown"),
        ("[time]", "[times]", "case.toml:6: times: this key is unknown"),
        ("0.5", "0,5", "case.toml:5:12:"),
        ("0.5", '"0.5 mm"', "case.toml:5: grid.spacing: this must be a number"),
        ("end = 4", "end = 4\nEnd = 5", "this is also given as End"),
        ("[time]", '[initial]\nfile = "C:\\Users\\s.mat"\n[time]', "is on a Windows drive"),
        ("0.5", "nan", "must be finite"),
        ("0.5", "500", "raise solver.max_nodes"),
        ("[12, 7]", "[100000, 100000]", "1e+10 cells"),
        ("end = 4", "end = -4", "case.toml:7: time.end: this must be after the start"),
        ("end = 4", "end = 1e12", "more than 1e+07 frames"),
        ("end = 4", "end = 9e6", "choose another format"),
        ("aliev-panfilov", "aliev", "case.toml:2: model.name: there is no cell model"),
        ("[grid]", "parameters = { k = -1 }\n[grid]", "case.toml:3: model.parameters.k: k is -1"),
        ("[-1, 2]", "[50, 60]", "case.toml:8: stimulus: this stimulus touches no node"),
        ("box = { x = [-1, 2] }", "nodes = [84]", "node 84 is out of range"),
        ("box = { x = [-1, 2] }", "", "exactly one of box, ball, half_space, nodes"),
        ("value = 1", "value = 20", "is not in mV"),
        ("[time]", "[initial]\nV = -85\n[time]", "are not in mV"),
        ('"reset"', '"clamp"', "'duration' is missing"),
        ("[time]", "[[region]]\nlabel = 2\nD = 1\n[time]", "the domain has no regions"),
        ("[time]", "[diffusion]\nalong = 2\nacross = 1\n[time]", "there are no fibres"),
        ("[time]", "[solver]\nmax_nodes = 100\n[time]", "refine = 1 and accept an error"),
    ],
)
def test_a_bad_case_gets_its_line_and_cause(simulate, old, new, cause):
    assert cause in simulate.refuses((ALIEV_PANFILOV + SHEET + SHORT).replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "unit", "cause"),
    [
        ("50 3 3 3", "50 1 1 1", "mm", "element 3 (counting from 0) is degenerate"),
        ("40 50", "40 51", "mm", "m.msh:18: element 4 uses node 51, which is out of range"),
        ("20 3 0 0", "20 3,0 0 0", "mm", "m.msh:7: '3,0' is not a number"),
        ("2.2 0 8", "4.1 1 8", "mm", "this is Gmsh 4.1 binary"),
        ("$Nodes\n6", "$Nodes\n5", "mm", "m.msh:11: the nodes are not as many as their header"),
        ("\n$EndElements\n", "", "mm", "the file ends before all of its elements"),
        ("", "", "m", "9e+03 mm across, which suggests the wrong length unit"),
        ("", "", "", "does not state its length unit"),
    ],
)
def test_a_bad_mesh_is_named(simulate, old, new, unit, cause):
    (simulate.folder / "m.msh").write_text(GMSH.replace(old, new))
    assert cause in simulate.refuses(ALIEV_PANFILOV, mesh_table("m.msh", unit), SHORT)


@pytest.mark.parametrize("extension", ["vtk", "vtu", "vtp", "stl", "ply"])
@pytest.mark.parametrize("binary", [True, False])
def test_a_file_cut_short_is_refused(simulate, extension, binary):
    path = simulate.folder / f"m.{extension}"
    (strip() if extension == "vtu" else pv.Icosphere(radius=5, nsub=2)).save(path, binary=binary)
    simulate(ALIEV_PANFILOV, mesh_table(path.name), SHORT)
    shutil.rmtree(simulate.run)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert path.name in simulate.refuses(ALIEV_PANFILOV, mesh_table(path.name), SHORT)
