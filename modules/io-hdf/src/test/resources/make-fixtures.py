"""Writes the fixtures beside it with h5py and SciPy, which the readers are held against."""

from pathlib import Path

import h5py
import numpy as np
from scipy.io import savemat
from scipy.sparse import csc_array

HERE = Path(__file__).parent
Z = (np.arange(24) * (1 - 0.5j)).reshape(2, 3, 4)

with h5py.File(HERE / "h5py.h5", "w") as file:
    file["run/z"] = Z
    file.create_dataset("chunked", data=Z.astype(">c8"), chunks=(1, 2, 3), compression="gzip", shuffle=True)
    file.create_dataset("lzf", data=Z, chunks=(2, 2, 2), compression="lzf")
    file["counts"] = np.array([1, 65535], dtype="u2")
    file["flags"] = np.array([True, False])
    file["names"] = ["sea", "town", "sea"]
    file["elsewhere"] = h5py.ExternalLink("other.h5", "/x")

savemat(HERE / "scipy-5.mat", {"z": Z, "s": {"z": Z}, "big": np.array([2**63], dtype="u8"), "counts": np.array([1, 65535], dtype="u2"),
                               "names": np.array(["sea", "town", "sea"], dtype=object)}, do_compression=True)
savemat(HERE / "scipy-4.mat", {"z": Z[0], "title": "text"}, format="4")
savemat(HERE / "scipy-odd.mat", {"note": "😀", "mask": csc_array(np.eye(2, dtype=bool)), "s": {"note": "😀", "z": Z},
                                 "labels": np.array(["sea", "Grün 😀", "sea"]), "z": Z})
