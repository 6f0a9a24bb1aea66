"""Times whole `predict` commands, from process start to the written file, beside scripts for ONNX Runtime and PyTorch.

    tools/bench/peer/env onnx tools/bench/peer/cold.py MODEL.yaml... [--samples 16] [--most RATIO]

Each time is the best of five. The ratio is Argand's time over ONNX Runtime's, so below 1 is ahead. Set ARGAND to use
another launcher than this checkout's.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch

import modelfile
from onnx_peer import Planar
from race import ARGAND

# What a user would write: SCRIPT MODEL INPUT OUTPUT.
SCRIPT = """
import sys, numpy as np
x = np.load(sys.argv[2])
planes = [x.real.copy(), x.imag.copy()] if x.dtype.kind == "c" else [x]
{}
np.save(sys.argv[3], np.stack(y))
"""
ONNX = "import onnxruntime; y = onnxruntime.InferenceSession(sys.argv[1]).run(None, dict(zip(['re', 'im'], planes)))"
TORCH = "import torch; y = torch.jit.load(sys.argv[1])(*map(torch.from_numpy, planes))"


def best_seconds(*command: object, writes: Path) -> float:
    def once() -> float:
        writes.unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return time.perf_counter() - start

    return min(once() for _ in range(5))


def race(path: Path, samples: int, folder: Path) -> float:
    module = Planar(modelfile.load(path), [], samples)
    planes, x, y = tuple(module.planes.values()), folder / "x.npy", folder / "y.npy"
    np.save(x, (torch.complex(*planes) if planes[1:] else planes[0]).numpy())
    try:
        (folder / "m.onnx").write_bytes(module.exported())
    except RuntimeError as fault:
        sys.exit(f"PyTorch cannot export {path}: {fault}")
    torch.jit.trace(module, planes).save(folder / "m.pt")
    own = best_seconds(*ARGAND, "predict", path, "--input", x, "--out", y, writes=y)
    onnx = best_seconds(sys.executable, "-c", SCRIPT.format(ONNX), folder / "m.onnx", x, y, writes=y)
    pytorch = best_seconds(sys.executable, "-c", SCRIPT.format(TORCH), folder / "m.pt", x, y, writes=y)
    print(
        f"{path.stem:18} argand {own:.2f} s   onnx {onnx:.2f} s   torch {pytorch:.2f} s   {own / onnx:.1f}x", flush=True
    )
    return own / onnx


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--samples", type=int, default=16)
    parser.add_argument("--most", type=float, default=float("inf"), help="fail if the geometric mean is above this")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        mean = statistics.geometric_mean([race(path, options.samples, Path(folder)) for path in options.models])
    print(f"a cold predict takes {mean:.1f} times as long as ONNX Runtime's script, as a geometric mean")
    return mean > options.most


if __name__ == "__main__":
    sys.exit(main())
