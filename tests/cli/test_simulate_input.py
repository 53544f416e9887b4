"""Case files as people type and save them, and meshes that lie or are damaged."""

import random
import struct

import pytest
import pyvista as pv
from simulate_tools import ALIEV_PANFILOV, Simulator

CASE = """# Bob's 500 µm "strip"
[model]
name = "aliev-panfilov"
[mesh]
file = "meshes/tissue.pts"
unit = "mm"
[time]
end = 2.0
[[stimulus]]
kind = "reset"
value = 0.9
ball = { centre = [-0.5, 0], radius = 1.0 }
[output]
maps = false
"""


@pytest.fixture
def simulate(auricle, tmp_path):
    return Simulator(auricle, tmp_path)


def replacing(*pairs):
    def save(text):
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        return text.encode()

    return save


SAVED = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Notepad's Unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CR": replacing("\n", "\r"),
    "Windows path": replacing("meshes/", "meshes\\"),
    "escaped Windows path": replacing("meshes/", ".\\\\meshes\\\\"),
    "escaped letter": replacing("tissue", "ti\\u0073sue"),
    "curly quotes": replacing('= "', "= \u201c", '"\n', "\u201d\n"),
    "curly single quotes": replacing('= "', "= \u2018", '"\n', "\u2019\n"),
    "odd space and minus": replacing(" =", "\u00a0=", "-0.5", "\u22120.5"),
    "capitals": replacing("[model", "[Model", "end", "END", "reset", "Reset", "aliev", "Aliev"),
    "as in Python": replacing("false", "False", "0.9", ".9", "-0.5", "-.5", ".0", "."),
    "American": replacing("centre", "center"),
    "quoted number": replacing("0.9", '"0.9"'),
    "fenced": lambda text: f"```toml\n{text}```\n".encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_case_as_people_save_it_gives_the_same_recording(auricle, simulate, way):
    meshes = simulate.folder / "meshes"
    meshes.mkdir()
    (meshes / "tissue.pts").write_text("3\n0 0 0\n2 0 0\n0 2 0\n")
    (meshes / "tissue.elem").write_text("1\nTr 0 1 2\n")
    words = simulate.words()
    recordings = []
    for case in (CASE.encode(), SAVED[way](CASE)):
        words[2].write_bytes(case)
        auricle(*words)
        recordings.append((simulate.run / "recording.mat").read_bytes())
    assert recordings[0] == recordings[1]


def mesh_case(name):
    return ALIEV_PANFILOV, f'[mesh]\nfile = "{name}"\nunit = "mm"\n[time]\nend = 1'


LEGACY = "# vtk DataFile Version 4.2\nm\nASCII\nDATASET "
CUBE = LEGACY + "STRUCTURED_POINTS\nDIMENSIONS {0} {0} {0}\nSPACING 1 1 1\nORIGIN 0 0 0\n"
XML = '<VTKFile type="{0}" compressor="vtkZLibDataCompressor"><{0}><Piece {1}/></{0}></VTKFile>'
CLAIMS = {
    "m.pts": "{}\n0 0 0\n",
    "m.msh": "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n1 0 0 0\n",
    "points.vtk": LEGACY + "POLYDATA\nPOINTS {} float\n0 0 0\n",
    "cells.vtk": LEGACY + "UNSTRUCTURED_GRID\nPOINTS 1 float\n0 0 0\nCELLS 1 {}\n",
    "m.vtu": XML.format("UnstructuredGrid", 'NumberOfPoints="1" NumberOfCells="{}"'),
    "m.vtp": XML.format("PolyData", 'NumberOfPoints="{}"'),
}


@pytest.mark.parametrize("name", CLAIMS)
@pytest.mark.parametrize(("count", "cause"), [(90_000_000, "cannot hold"), (2**32, "the limit")])
def test_a_header_that_claims_too_much_is_refused(simulate, name, count, cause):
    (simulate.folder / name).write_text(CLAIMS[name].format(count))
    message = simulate.refuses(*mesh_case(name))
    assert f"the header claims {count}" in message
    assert cause in message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.stl", bytes(80) + struct.pack("<I", 2**31), "cut short"),
        ("m.vtk", CUBE.format(999).encode(), "the limit"),
        ("m.vtk", CUBE.format(450).encode(), "would unpack"),
    ],
)
def test_a_small_file_for_a_huge_mesh_is_refused(simulate, name, content, cause):
    (simulate.folder / name).write_bytes(content)
    assert cause in simulate.refuses(*mesh_case(name))


def test_a_file_that_crashes_vtk_is_refused(simulate):
    header = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
    faces = "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    (simulate.folder / "m.ply").write_text(header + faces + "0\n1 0 0\n0 1 0\n9 0\n")
    assert "probably damaged" in simulate.refuses(*mesh_case("m.ply"))


@pytest.mark.parametrize("extension", ["vtk", "vtp", "ply"])
def test_a_damaged_mesh_never_crashes_the_command(auricle, simulate, extension):
    path = simulate.folder / f"m.{extension}"
    pv.Icosphere(radius=2, nsub=1).save(path)
    whole, dice = path.read_bytes(), random.Random(1)
    for _ in range(4):
        damaged = bytearray(whole)
        for _ in range(9):
            damaged[dice.randrange(len(whole) // 4, len(whole))] = dice.randrange(256)
        path.write_bytes(damaged)
        assert auricle.run(*simulate.words(*mesh_case(path.name))).returncode in (0, 2)
