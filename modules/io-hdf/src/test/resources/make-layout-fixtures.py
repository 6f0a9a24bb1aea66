"""Writes data sets in every layout of HDF5 with h5py, each file beside an .npz of what h5py reads from it.

The names carry the library's major version, so run it once with HDF5 1.14 and hdf5plugin, and once with HDF5 2.
"""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
from h5py import h5d, h5p, h5s, h5t

HERE = Path(__file__).parent
MAJOR = h5py.version.hdf5_version_tuple[0]
X = np.arange(12.0).reshape(2, 6)
Z = (X * (1 - 0.5j)).astype("c8")


def with_holes(file: h5py.File, name: str, shape: tuple[int, ...], written: list[int], **options: object) -> None:
    """A data set of one-entry chunks, of which only some along the last axis are written."""
    data = file.create_dataset(name, shape, "i4", chunks=(1,) * len(shape), fillvalue=-1, **options)
    for index in written:
        data[..., index] = index


def layouts(file: h5py.File) -> None:
    file.create_dataset("time-unlimited", data=X, maxshape=(2, None), chunks=(1, 2))
    file.create_dataset("bound-above-size", data=X, maxshape=(None, 8), chunks=(1, 2))
    file.create_dataset("fixed-bound-above-size", data=Z, maxshape=(3, 9), chunks=(1, 4), compression="gzip")
    file.create_dataset("single-chunk", data=Z, chunks=Z.shape, compression="gzip")
    file.create_dataset("never-written", (2,), "f4", fillvalue=np.nan)
    with_holes(file, "fixed-with-holes", (4,), [0, 3])
    with_holes(file, "fixed-paged", (2100,), [1, 2099])
    with_holes(file, "growable-with-holes", (6,), [0, 5], maxshape=(None,))
    with_holes(file, "growable-paged", (2, 70_000), [3, 150, 66_200], maxshape=(2, None))
    with_holes(file, "two-unlimited", (6, 30), list(range(1, 20)), maxshape=(None, None), fletcher32=True)
    early = h5p.create(h5p.DATASET_CREATE)
    early.set_chunk((1, 4))
    early.set_alloc_time(h5d.ALLOC_TIME_EARLY)
    h5py.Dataset(h5d.create(file.id, b"implicit", h5t.IEEE_F32LE, h5s.create_simple((2, 6), (2, 9)), early))[...] = X


def filters(file: h5py.File) -> None:
    ramp = np.arange(2405, dtype="f4")
    file.create_dataset("fletcher32", data=np.full(3, 1.5625), fletcher32=True)
    file.create_dataset("lzf-fletcher32", data=ramp // 64, compression="lzf", fletcher32=True)
    file.create_dataset("refused/scale-offset", data=np.arange(9), scaleoffset=0)
    if MAJOR == 1:
        import hdf5plugin

        file.create_dataset("bitshuffle", data=ramp, chunks=ramp.shape, **hdf5plugin.Bitshuffle())
        file.create_dataset("bitshuffle-alone", data=ramp[:21], **hdf5plugin.Bitshuffle(cname="none"))
        file.create_dataset("lz4", data=ramp // 64, **hdf5plugin.LZ4())


def types(file: h5py.File) -> None:
    file["group/complex"] = Z
    file["group/complex"].attrs["gain"] = 1j
    file["flags"] = np.array([True, False])
    file["type"] = Z.dtype
    file.create_dataset("of-named-type", data=Z, dtype=file["type"])
    file.create_dataset("of-arrays", (6,), np.dtype(("f4", 2)))[...] = X.reshape(6, 2)
    file.create_dataset("negative-enum", data=[-1, 1], dtype=h5py.enum_dtype({"low": -1, "high": 1}, basetype="i1"))
    file["long-names"] = np.array([(1, 0.1)], [("Real", "i2"), ("Imaginary", "f8")])
    h5py.Dataset(h5d.create(file.id, b"bit-field", h5t.STD_B16LE, h5s.create_simple((2,))))[...] = [1, 65535]
    if MAJOR >= 2:
        native = h5d.create(file.id, b"native-complex", h5t.COMPLEX_IEEE_F32LE, h5s.create_simple(Z.shape))
        native.write(h5s.ALL, h5s.ALL, Z, h5t.COMPLEX_IEEE_F32LE)


def links(file: h5py.File) -> None:
    file["second-name"] = file["group"]
    file["group/circle"] = file["group"]
    virtual = h5py.VirtualLayout(Z.shape, Z.dtype)
    virtual[...] = h5py.VirtualSource(file["group/complex"])
    file.create_virtual_dataset("refused/virtual", virtual)


def as_h5py_reads(file: h5py.File) -> dict[str, Any]:
    names = [name for name in file if isinstance(file[name], h5py.Dataset)]
    arrays = {name: file[name][()] for name in [*names, "group/complex", "second-name/complex"]}
    arrays["long-names"] = arrays["long-names"]["Real"] + 1j * arrays["long-names"]["Imaginary"]
    return arrays


for libver in ["earliest", "latest"] if MAJOR == 1 else ["latest"]:
    path = HERE / f"hdf5-{MAJOR}-{libver}.h5"
    with h5py.File(path, "w", libver=libver) as written_file:
        for add in (layouts, filters, types, links):
            add(written_file)
    with h5py.File(path) as read_file:
        np.savez_compressed(path.with_suffix(".npz"), **as_h5py_reads(read_file))
