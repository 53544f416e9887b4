"""Writers of recordings in each format, by other programs than ours wherever there is one."""

import struct

import h5py
import numpy as np
import scipy.io

TINY = ("--model", "aliev-panfilov", "--width", 4, "--depth", 1, "--steps", 1, "--batch", 16)


def save(path, **arrays):
    """In the format of the name's ending."""
    if path.suffix == ".mat":
        scipy.io.savemat(path, arrays)
    elif path.suffix == ".npz":
        np.savez(path, **arrays)
    else:
        with h5py.File(path, "w") as file:
            file.update(arrays)
    return path


def save_igb(path, header, values):
    path.write_bytes(header.encode().ljust(1023) + b"\f" + values.tobytes())
    return path


def save_big_endian_mat(path, **arrays):
    """SciPy writes only the machine's own byte order."""

    def element(kind, data):
        return struct.pack(">II", kind, len(data)) + data + bytes(-len(data) % 8)

    content = b"MATLAB 5.0 MAT-file".ljust(124) + b"\1\0MI"
    for name, values in arrays.items():
        matrix = np.atleast_2d(values).astype(">f8")
        content += element(
            14,
            element(6, struct.pack(">II", 6, 0))
            + element(5, np.array(matrix.shape, ">i4").tobytes())
            + element(1, name.encode())
            + element(9, matrix.tobytes("F")),
        )
    path.write_bytes(content)
    return path


def long_form(x, y, t, values):
    """Rows of t, x, y and the value, shuffled."""
    places = np.meshgrid(x, y, t, indexing="ij")
    rows = np.stack([a.ravel() for a in (places[2], places[0], places[1], values)], axis=1)
    return np.random.default_rng(0).permutation(rows)


def beats(x, t, period=250.0):
    """Synthetic action potentials from 0 to 1, as [x, t], that travel at 0.5 mm/ms. t is in ms."""
    age = (t - 30 - 2 * x[:, None]) % period
    return (1 - np.exp(-((age / 3) ** 2))) / (1 + np.exp((age - 120) / 10))
