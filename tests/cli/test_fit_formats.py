"""Every format, type and order of a recording gives the fit that a plain file gives."""

import itertools
import struct
import subprocess
import sys
import zipfile
import zlib

import h5py
import hdf5storage
import numpy as np
import pytest
import scipy.io
import tifffile
from recording_tools import TINY, beats, long_form, save, save_big_endian_mat, save_igb

# More samples than are read in one piece. Every number here is exact in every type.
X, Y, T = (np.arange(70) + 0.5) / 4, (np.arange(33) + 0.5) / 4, np.arange(40) * 8.0
NOISE = np.random.default_rng(0).integers(0, 20, (70, 33, 40))
COUNTS = np.round(100 * beats(X, T))[:, None, :] + NOISE
PLAIN = {"x": X, "y": Y, "t": T, "V": COUNTS}
FILM = COUNTS.T.astype(np.uint16)
SCALE = ("--voltage-range", "10,110")
MS = ("--time-unit", "ms")
CAMERA = ("--pixel-size", 0.25, "--frame-rate", 125)


@pytest.fixture(scope="module")
def scores(auricle, tmp_path_factory):
    """They depend on the place and time of every sample."""

    def fit(source, *options):
        run = tmp_path_factory.mktemp("run")
        return auricle("ep", "fit", source, "-o", run, *TINY, *SCALE, *options)["scores"]

    return fit


@pytest.fixture(scope="module")
def plain(scores, tmp_path_factory):
    return scores(save(tmp_path_factory.mktemp("plain") / "plain.mat", **PLAIN), *MS)


@pytest.fixture
def refusal(auricle, tmp_path):
    def fit(source, *options):
        return auricle.refuses("ep", "fit", source, "-o", tmp_path / "run", *TINY, *options)

    return fit


def test_the_scores_notice_two_samples_changing_places(scores, plain, tmp_path):
    swapped = COUNTS.copy()
    swapped[3, 4, [0, 9]] = swapped[3, 4, [9, 0]]
    assert scores(save(tmp_path / "a.mat", **PLAIN | {"V": swapped}), *MS) != plain


@pytest.mark.parametrize(
    ("order", "dtype", "memory"),
    [
        *zip(
            [*itertools.permutations(range(3))] * 2,
            ["u1", "i1", ">u2", "<i2", ">i4", "<u4", ">u8", "<i8", ">f2", "<f4", ">f4", ">f8"],
            "CCCCCCFFFFFF",
            strict=True,
        )
    ],
)
def test_npz_of_any_order_and_type(scores, plain, tmp_path, order, dtype, memory):
    values = COUNTS.transpose(order).astype(dtype, order=memory)
    assert scores(save(tmp_path / "a.npz", **PLAIN | {"V": values}), *MS) == plain


def test_compressed_npz_with_units_and_other_things(scores, plain, tmp_path):
    other = {"notes": np.array({"rig": 1}), "spectrum": np.ones(3, complex), "t_unit": "s"}
    units = {"x": 1000 * X, "x_unit": "µm", "y": Y, "y_unit": b"mm", "t": T / 1000}
    np.savez_compressed(tmp_path / "a.npz", **PLAIN | other | units)
    found = scores(tmp_path / "a.npz")
    assert found["training_rmse"] == pytest.approx(plain["training_rmse"], rel=1e-6)


def test_npy_needs_its_axes_and_spacings(scores, plain, refusal, tmp_path):
    np.save(source := tmp_path / "a.npy", FILM)
    assert "--pixel-size in mm and --frame-rate" in refusal(source)
    assert "--axes t,y,x" in refusal(source, *CAMERA)
    assert scores(source, *CAMERA, "--axes", "t,y,x") == plain
    assert (
        scores(source, *MS, "--pixel-size", 0.25, "--frame-interval", 8, "--axes", "TYX") == plain
    )


@pytest.mark.parametrize("version", ["5", "7", "7.3"])
def test_a_matlab_workspace_with_a_struct(scores, plain, tmp_path, version):
    inside = {"film": FILM, "xx": X, "yy": Y, "tt": T, "tt_unit": "ms", "dark": FILM[0]}
    workspace = {"data": inside, "Wsav": np.zeros((0, 0)), "log": np.array(["a", 1], object)}
    if version == "7.3":
        hdf5storage.savemat(str(tmp_path / "a.mat"), workspace, store_python_metadata=False)
    else:
        scipy.io.savemat(tmp_path / "a.mat", workspace, do_compression=version == "7")
    assert scores(tmp_path / "a.mat", "--variables", "V=data.film") == plain


def test_a_structs_fields_are_not_taken_for_axes(scores, plain, tmp_path):
    source = save(tmp_path / "a.mat", **PLAIN, rig={"z": 4, "t": 37, "mask": 1}, Z=COUNTS[..., 0])
    assert scores(source, *MS) == plain


def test_a_big_endian_matlab_file(scores, plain, tmp_path):
    assert scores(save_big_endian_mat(tmp_path / "a.mat", **PLAIN), *MS) == plain


@pytest.mark.parametrize(
    "storage",
    [
        {"dtype": ">i2"},
        {"dtype": "f2", "chunks": (40, 3, 5), "compression": "gzip", "shuffle": True},
        {"dtype": "u1", "chunks": (1, 33, 70), "maxshape": (None, 33, 70)},
    ],
)
def test_hdf5_in_groups_with_units(scores, plain, refusal, tmp_path, storage):
    source = save(tmp_path / "a.h5", **{"x": X, "y": Y, "a/V": FILM, "a/t": T + 1, "b/time": T})
    with h5py.File(source, "a") as file:
        file.create_dataset("b/V", data=FILM, **storage)
        file["b/time"].attrs["units"] = "milliseconds"
        file["x"].attrs["units"] = file["y"].attrs["units"] = np.bytes_("mm")
    assert "could be 'a/V' or 'b/V'" in refusal(source)
    assert scores(source, "--variables", "V=/b/V") == plain


def test_a_unit_beside_its_array_is_never_passed_over(scores, plain, refusal, tmp_path):
    assert scores(save(tmp_path / "a.h5", **PLAIN, t_units="ms")) == plain
    in_cell = save(tmp_path / "a.mat", **PLAIN, t_unit=np.array(["ms"], object))
    assert "not plain text" in refusal(in_cell, *SCALE)
    assert scores(in_cell, *MS) == plain


def test_hdf5_labels_tell_x_from_y(scores, tmp_path):
    square = {"x": Y, "y": Y, "t": T, "V": COUNTS[:33]}
    source = save(tmp_path / "a.h5", **square | {"V": COUNTS[:33].T})
    with h5py.File(source, "a") as file:
        for axis, label in zip(file["V"].dims, ("time", "y", "x"), strict=True):
            axis.label = label
    assert scores(source, *MS) == scores(save(tmp_path / "a.mat", **square), *MS)


@pytest.mark.parametrize("way", ["link", "soft link", "storage", "virtual"])
def test_hdf5_never_opens_another_file(refusal, tmp_path, way):
    other = str(save(tmp_path / "other.h5", V=FILM))
    with h5py.File(source := save(tmp_path / "a.h5", x=X, y=Y, t=T), "a") as file:
        if way == "link":
            file["V"] = h5py.ExternalLink(other, "V")
        elif way == "soft link":
            file["out"], file["V"] = h5py.ExternalLink(other, "/"), h5py.SoftLink("/out/V")
        elif way == "storage":
            file.create_dataset("V", FILM.shape, "u2", external=[(other, 0, FILM.nbytes)])
        else:
            layout = h5py.VirtualLayout(FILM.shape, "u2")
            layout[:] = h5py.VirtualSource(other, "V", FILM.shape)
            file.create_virtual_dataset("V", layout)
    assert "V: this is " in refusal(source, *SCALE)


@pytest.mark.parametrize(
    "storage",
    [
        {},
        {"byteorder": ">", "rowsperstrip": 5},
        {"bigtiff": True, "tile": (16, 32), "compression": "zlib"},
        {"imagej": True},
        {"imagej": True, "truncate": True, "byteorder": ">"},
    ],
)
def test_tiff_stacks(scores, plain, tmp_path, storage):
    tifffile.imwrite(tmp_path / "a.TIF", FILM, **storage)
    assert scores(tmp_path / "a.TIF", *CAMERA) == plain


IMAGEJ = {"axes": "TCYX", "unit": "mm", "finterval": 8, "tunit": "ms", "fps": 7}
OME = {"axes": "CTYX", "TimeIncrement": 8, "TimeIncrementUnit": "ms"}
OME |= {f"PhysicalSize{a}{b}": c for a in "XY" for b, c in (("", 0.25), ("Unit", "mm"))}


@pytest.mark.parametrize(
    ("axis", "storage", "options"),
    [
        (1, {"imagej": True, "resolution": (4, 4), "metadata": IMAGEJ}, ()),
        (1, {"imagej": True, "resolution": (4, 4), "metadata": IMAGEJ, "truncate": True}, ()),
        (0, {"ome": True, "metadata": OME}, ()),
        (3, {"photometric": "rgb"}, CAMERA),
        (1, {"photometric": "rgb", "planarconfig": "separate", "metadata": None}, CAMERA),
    ],
)
def test_tiff_channels_and_calibration(scores, plain, refusal, tmp_path, axis, storage, options):
    tifffile.imwrite(
        source := tmp_path / "a.tif", np.stack([0 * FILM, FILM, FILM + 1], axis), **storage
    )
    assert "[channel1, channel2, channel3]" in refusal(source, *options)
    assert scores(source, "--variables", "V=channel2", *options) == plain


def test_a_hyperstack_with_slices_is_a_volume(scores, tmp_path):
    volume = np.stack([FILM, FILM[::-1], FILM + 1], 1)[..., :9]
    metadata = IMAGEJ | {"axes": "TZYX", "spacing": 2}
    tifffile.imwrite(tmp_path / "a.tif", volume, imagej=True, resolution=(4, 4), metadata=metadata)
    same = save(tmp_path / "a.mat", x=X[:9], y=Y, z=[1, 3, 5], t=T, V=volume)
    upright = ("--polarity", "upright")
    assert scores(tmp_path / "a.tif", *upright) == scores(same, *MS, *upright)


def test_tiff_pages_that_are_not_one_film_are_refused(refusal, tmp_path):
    tifffile.imwrite(source := tmp_path / "a.tif", np.stack([FILM, FILM], 1))
    assert "which pages are frames" in refusal(source, *CAMERA)
    tifffile.imwrite(source, FILM)
    tifffile.imwrite(source, FILM[0, :9], append=True)
    assert "page 41 differs" in refusal(source, *CAMERA)


@pytest.mark.parametrize(
    ("header", "separator", "mark"),
    [
        ("# t_ms,x,y,V", ",", "."),
        ("t\uff08ms\uff09,x,y,V", ",", "."),
        ("Rabbit 3\r\nRate;125\r\n\r\nTime [ms];X (mm);Y (mm);Vm (a.u.)", ";", ","),
        ("t\tx\ty\tV\nms\tmm\tmm\t-\n# paced\tat 4 Hz", "\t", "."),
    ],
)
def test_a_table_with_a_row_for_each_sample(scores, plain, tmp_path, header, separator, mark):
    rows = (separator.join(map(str, row)) for row in long_form(X, Y, T, COUNTS).tolist())
    text = "\n".join([header, "\n".join(rows).replace(".", mark), "", "Exported by the rig"])
    (tmp_path / "a.csv").write_text(text)
    assert scores(tmp_path / "a.csv") == plain


def test_a_table_of_scattered_sites_with_gaps(scores, tmp_path):
    x, y, values = X[[9, 2, 30, 60]], Y[[1, 20, 7, 3]], COUNTS[:4, 0].copy()
    values[2, 5] = values[1, 7] = np.nan
    lines = [f"e{s},{T[f]},{x[s]},{y[s]},{values[s, f]}" for f in range(40) for s in range(4)]
    lines[4 * 7 + 1] = lines[4 * 7 + 1].replace("nan", "NA")
    del lines[4 * 5 + 2]
    (tmp_path / "a.csv").write_text("\n".join(["electrode,t,x,y,V", *lines]))
    same = save(tmp_path / "a.mat", x=x, y=y, t=T, V=values)
    assert scores(tmp_path / "a.csv", *MS) == scores(same, *MS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t,x,V\n0,0,0\n0,1,1\n1,0,1\n0,1,0", "sample 4 repeats"),
        ("t,x,V\n0,0,0\n0,1,high\n1,0,1", "'high' in line 3"),
        ("t,x,V\n0,0,0\nsecond run\n1,0,1", "a.csv:3: this row"),
        ("t,x,V\n0,0,0\n0,1,0,5\n1,0,1", "a.csv:3: the row has 4 cells"),
        ("t,x,V,V\n0,0,0,1\n0,1,0,1", "several columns"),
        ("t (min),x,V\n0,0,0\n0,1,1", "'min' is unknown"),
        ("t,x,V\n#DIV/0!,0,0\n0,1,1", "'#DIV/0!' in line 2"),
        ("t (s),x,V\nms,mm,-\n0,0,0\n0,1,1", "two units"),
        ("0,0,0\n0,1,1", "no header"),
    ],
)
def test_a_doubtful_table_is_refused(refusal, tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    assert cause in refusal(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({70_000: "second run"}, "a.csv:70001: this row"),
        ({70_000: "0,0,0,high", 90_000: "0,0,0,low"}, "'high' in line 70001"),
        ({9: "0,0,0,0,0", 90_000: "0,0,0,0,0,0"}, "a.csv:10: the row has 5 cells"),
        (dict.fromkeys(range(9, 90_000), "the recording was paused"), "a.csv:10: this row"),
    ],
)
def test_the_first_fault_of_a_long_table_is_named(refusal, tmp_path, changes, cause):
    lines = ["t,x,y,V", *(",".join(map(str, row)) for row in long_form(X, Y, T, COUNTS).tolist())]
    (tmp_path / "a.csv").write_text("\r\n".join(changes.get(i, s) for i, s in enumerate(lines)))
    assert cause in refusal(tmp_path / "a.csv")


def test_a_table_with_a_column_for_each_site_is_told_what_to_do(auricle, refusal, tmp_path):
    (source := tmp_path / "a.csv").write_text("Time (ms),V1,V2,V3\n0,0,0,0\n1,1,0,0\n2,1,1,0")
    remedy = "give a row for each sample"
    assert remedy in refusal(source)
    assert remedy in refusal(source, "--variables", "V=V1")
    assert remedy in auricle("inspect", source)["needed"][0]


def test_igb_and_npy_take_their_sites_from_a_mesh(auricle, scores, refusal, tmp_path):
    (tmp_path / "m.pts").write_text("4\n0 0 0\n4000 0 0\n4000 4000 0\n0 4000 0\n")
    (tmp_path / "m.elem").write_text("1\nQd 0 1 2 3\n")
    mesh, values = ("--mesh", tmp_path / "m.pts"), COUNTS[:4, 0]
    header = "x:2 y:2 type:short systeme:big_endian\r\nfacteur:0.5 zero:-80 dim_t:312 unites_t:ms"
    igb = save_igb(tmp_path / "a.igb", header, (2 * (values.T + 80)).astype(">i2"))
    np.save(tmp_path / "a.npy", values)
    same = save(tmp_path / "a.mat", x=[0, 4, 4, 0], y=[0, 0, 4, 4], z=[0] * 4, t=T, V=values)
    assert "--mesh" in refusal(igb)
    assert auricle("inspect", igb, *mesh, *SCALE)["needed"] == []
    assert scores(igb, *mesh) == scores(same, *mesh, *MS)
    assert scores(tmp_path / "a.npy", *mesh, "--frame-rate", 125) == scores(igb, *mesh)


def test_a_mask_may_be_an_image_of_its_own(scores, tmp_path):
    mask = (X[:, None] < 3) & (Y < 2)
    tifffile.imwrite(tmp_path / "film.tif", FILM)
    tifffile.imwrite(tmp_path / "mask.tif", 255 * mask.T.astype(np.uint8))
    found = scores(tmp_path / "film.tif", *CAMERA, "--mask", tmp_path / "mask.tif")
    assert found == scores(save(tmp_path / "a.npz", **PLAIN, mask=mask), *MS)


# A child's peak counts its parent's memory, so it needs a small parent.
PRINT_PEAK_KB = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def lying_file(folder, kind):
    """Its header claims 40,000 x 100 x 400 values, which are within the limit."""
    shape, path = (40_000, 100, 400), folder / f"a.{kind.split()[-1]}"
    if kind in {"npy", "npz"}:
        with (folder / "a.npy").open("wb") as file:
            header = {"descr": "<f4", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(file, header)
        with zipfile.ZipFile(folder / "a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(folder / "a.npy", "V.npy")
    elif kind == "mat":
        content = save(path, V=FILM).read_bytes()
        path.write_bytes(content.replace(struct.pack("3i", *FILM.shape), struct.pack("3i", *shape)))
    elif kind == "packed mat":
        # Every length agrees with every other, and only the data are not there.
        count = int(np.prod(shape))
        head = struct.pack("12I", 14, 56 + count, 6, 8, 9, 0, 5, 12, *shape, 0)
        head += struct.pack("HH4sII", 1, 1, b"V", 2, count)
        packed = zlib.compress(head + np.random.default_rng(0).bytes(2_000_000))
        path.write_bytes(save(path).read_bytes() + struct.pack("II", 15, len(packed)) + packed)
    elif kind.endswith("h5"):
        with h5py.File(path, "w") as file:
            file.create_dataset("V", shape, "f4", chunks=(kind != "h5") or None)
    elif kind == "tif":
        description = "ImageJ=1.54\nimages=40000\n"
        tifffile.imwrite(path, np.zeros(shape[1:], "u2"), description=description, metadata=None)
    else:
        save_igb(path, "x:100 y:400 t:40000 type:float systeme:little_endian", FILM)
    return path


@pytest.mark.parametrize(
    "kind", ["npy", "npz", "mat", "packed mat", "h5", "chunked h5", "tif", "igb"]
)
def test_a_lying_header_is_refused_without_the_memory_it_claims(auricle, tmp_path, kind):
    words = ("ep", "fit", lying_file(tmp_path, kind), "-o", tmp_path / "run", *TINY, *CAMERA)
    command = [sys.executable, "-c", PRINT_PEAK_KB, auricle.program, *map(str, words)]
    done = subprocess.run(
        [*command, "--axes", "t,y,x"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 2
    assert "promises" in done.stderr or "cut short" in done.stderr
    assert int(done.stdout) < 200_000


def test_more_than_the_limit_is_refused(refusal, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("V", (10**6, 512, 512), "u2", chunks=True)
    assert "passes the limit" in refusal(tmp_path / "a.h5", *CAMERA, "--axes", "t,y,x")


@pytest.mark.parametrize("ending", ["npz", "h5", "tif"])
def test_a_cut_file_is_refused(refusal, tmp_path, ending):
    source = tmp_path / f"a.{ending}"
    tifffile.imwrite(source, FILM) if ending == "tif" else save(source, **PLAIN)
    source.write_bytes(source.read_bytes()[:100_000])
    assert "damaged" in refusal(source, *CAMERA)


@pytest.mark.parametrize("ending", ["npz", "mat"])
def test_a_changed_bit_is_found_where_there_is_a_checksum(refusal, tmp_path, ending):
    source, arrays = tmp_path / f"a.{ending}", PLAIN | {"V": COUNTS + NOISE * np.pi}
    save(source, **arrays) if ending == "npz" else scipy.io.savemat(
        source, arrays, do_compression=True
    )
    content = bytearray(source.read_bytes())
    content[-5000] ^= 1
    source.write_bytes(content)
    assert "damaged" in refusal(source, *MS, *SCALE)
