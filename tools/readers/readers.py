"""Times each reader beside NumPy, SciPy, h5py or Python's csv module, on files of about 100 MB.

Usage: python tools/readers/readers.py [ENDING...]    (needs numpy, scipy and h5py)

Both sides read the file from the page cache into memory as floating-point numbers. Each figure is
the best of several reads in one process.
"""

import csv
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
from scipy.io import loadmat, savemat, wavfile

HERE = Path(__file__).resolve().parent
Reader = Callable[[Path], object]


def read_csv(path: Path) -> object:
    with path.open(newline="") as file:
        rows = csv.reader(file)
        next(rows)
        return [complex(float(i), float(q)) for i, q in rows]


def write_h5(path: Path, z: np.ndarray, **options: str) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("z", data=z, **options)


def read_h5(path: Path) -> object:
    with h5py.File(path) as file:
        return file["z"][()]


def write_sigmf(path: Path, pairs: np.ndarray) -> None:
    pairs.tofile(path)
    path.with_suffix(".sigmf-meta").write_text(json.dumps({"global": {"core:datatype": "ci16_le"}}))


def cases() -> list[tuple[str, Callable[[Path], object], dict[str, Reader]]]:
    pairs = np.random.default_rng(1).standard_normal((12_500_000, 2), dtype="f4")
    z = pairs.view("c8").reshape(-1, 1)
    integers = np.tile((pairs * 4000).astype("i2"), (2, 1))
    return [
        ("real.npy", lambda path: np.save(path, pairs), {"numpy.load": np.load}),
        ("complex.npy", lambda path: np.save(path, z), {"numpy.load": np.load}),
        ("stored.npz", lambda path: np.savez(path, z=z), {"numpy.load": lambda path: np.load(path)["z"]}),
        ("deflated.npz", lambda path: np.savez_compressed(path, z=z), {"numpy.load": lambda path: np.load(path)["z"]}),
        ("raw.cf32", z.tofile, {"numpy.fromfile": lambda path: np.fromfile(path, "c8")}),
        (
            "ci16.sigmf-data",
            lambda path: write_sigmf(path, integers),
            {"numpy.fromfile": lambda path: np.multiply(np.fromfile(path, "i2"), 2**-15, dtype="f4")},
        ),
        (
            "pcm16.wav",
            lambda path: wavfile.write(path, 48000, integers),
            {"scipy wavfile": lambda path: np.multiply(wavfile.read(path)[1], 2**-15, dtype="f4")},
        ),
        ("v6.mat", lambda path: savemat(path, {"z": z}), {"scipy loadmat": loadmat}),
        ("v7.mat", lambda path: savemat(path, {"z": z}, do_compression=True), {"scipy loadmat": loadmat}),
        ("plain.h5", lambda path: write_h5(path, z), {"h5py": read_h5}),
        ("gzip.h5", lambda path: write_h5(path, z, compression="gzip"), {"h5py": read_h5}),
        (
            "iq.csv",
            lambda path: np.savetxt(path, pairs[:4_000_000], "%.9f", ",", header="I,Q", comments=""),
            {"csv module": read_csv, "numpy.loadtxt": lambda path: np.loadtxt(path, delimiter=",", skiprows=1)},
        ),
    ]


def best_ms(read: Reader, path: Path) -> float:
    times: list[float] = []
    while len(times) < 2 or (len(times) < 10 and sum(times) < 1.5):
        start = time.perf_counter()
        read(path)
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, write, peers in cases():
            if len(sys.argv) > 1 and not name.endswith(tuple(sys.argv[1:])):
                continue
            path = Path(folder, name)
            write(path)
            ours = float(subprocess.check_output([HERE / "time", path]))
            theirs = "  ".join(f"{peer} {best_ms(read, path):.0f} ms" for peer, read in peers.items())
            print(f"{name:16} argand {ours:5.0f} ms   {theirs}", flush=True)
            path.unlink()


if __name__ == "__main__":
    main()
