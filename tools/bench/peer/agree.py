"""Holds Argand against PyTorch in double precision, through its command line alone.

    tools/bench/peer/env torch tools/bench/peer/agree.py MODEL.yaml... [--backend scalar] [--double]

For each model file, with random weights and data: the prediction, the gradient (read off one step of plain SGD) and
the change made by three steps of Adam. With dropout, only the prediction. Exits 0 when all are within tolerance.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

import modelfile
import network
import reference
from network import Values
from race import ARGAND

# Relative L2 error. Adam divides by the gradient's size, which magnifies rounding in tiny gradients.
SINGLE = {"predict": 2e-5, "sgd": 1e-3, "adam": 2e-2}
DOUBLE = {"predict": 1e-11, "sgd": 1e-9, "adam": 1e-6}
RECIPES = {"sgd": (1.0, 1), "adam": (0.01, 3)}
SMALLEST_STEP = 0.01


def distance(found: np.ndarray, expected: np.ndarray) -> float:
    if found.shape != expected.shape or np.iscomplexobj(found) != np.iscomplexobj(expected):
        raise ValueError(f"got {found.dtype}{list(found.shape)}, expected {expected.dtype}{list(expected.shape)}")
    return float(np.linalg.norm(found - expected) / max(float(np.linalg.norm(expected)), 1e-30))


def change(after: Values, before: Values) -> np.ndarray:
    """The update of every weight, as one vector of real numbers."""

    def parts(value: np.ndarray) -> np.ndarray:
        flat = value.ravel()
        return flat.astype("c16").view("f8") if np.iscomplexobj(value) else flat.astype("f8")

    return np.concatenate([parts(after[key]) - parts(before[key]) for key in before])


def relative_step(after: Values, before: Values) -> float:
    size = np.linalg.norm([np.linalg.norm(value) for value in before.values()])
    return float(np.linalg.norm(change(after, before)) / size)


def errors(path: Path, options: argparse.Namespace, double: bool, folder: Path) -> Iterator[tuple[str, float]]:
    def argand(command: str, *arguments: object) -> None:
        given = [path, "--weights", folder / "w.safetensors", "--input", folder / "x.npz", *arguments]
        settings = ["--backend", options.backend, "--precision", "double" if double else "single"]
        done = subprocess.run(
            [*ARGAND, command, *map(str, given), *settings], capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise ValueError(f"{command} exited with {done.returncode}: {done.stderr.strip()[-300:]}")

    model = modelfile.load(path)
    example = reference.example(model, options.batch, options.seed)
    save_file(example.weights | example.state, folder / "w.safetensors")
    np.savez(folder / "x.npz", **network.by_name(example.x, "x"))
    np.savez(folder / "y.npz", **network.by_name(example.y, "y"))

    argand("predict", "--out", folder / "out.npz")
    predicted = network.by_name(reference.prediction(model, example), network.outputs(model)[0])
    yield "predict", max(distance(np.load(folder / "out.npz")[name], value) for name, value in predicted.items())
    for name, (rate, steps) in RECIPES.items() if example.weights else ():
        try:
            expected = reference.trained(model, example, name, rate, steps)
            # A tiny step would be lost in the rounding of the weights that it is read from.
            if name == "sgd" and 0 < (size := relative_step(expected, example.weights)) < SMALLEST_STEP:
                rate *= SMALLEST_STEP / size
                expected = reference.trained(model, example, name, rate, steps)
        except NotImplementedError:
            return
        out = folder / f"{name}.safetensors"
        recipe = ["--optimizer", name, "--learning-rate", rate, "--epochs", steps, "--batch", options.batch]
        argand("train", "--target", folder / "y.npz", "--out", out, *recipe)
        # Running statistics are left out: Argand measures them anew at the end, and PyTorch does not.
        found = load_file(out)
        if name == "sgd":
            slope = change(expected, example.weights)
            # A weight with no effect, such as a bias before a normalisation, has only rounding for Adam to follow.
            counted = np.abs(slope) > 1e-9 * np.abs(slope).max()
            yield name, distance(change(found, example.weights), slope)
        else:
            yield name, distance(change(found, example.weights)[counted], change(expected, example.weights)[counted])


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--backend", default="vector")
    parser.add_argument("--double", action="store_true", help="also the default for a file named *-double.yaml")
    parser.add_argument("--batch", type=int, default=19)
    parser.add_argument("--seed", type=int, default=1)
    options, failed = parser.parse_args(), []
    for path in options.models:
        double = options.double or modelfile.is_double(path)
        try:
            with tempfile.TemporaryDirectory() as folder:
                found = dict(errors(path, options, double, Path(folder)))
            good = all(error <= (DOUBLE if double else SINGLE)[name] for name, error in found.items())
            report = "  ".join(f"{name} {error:.1e}" for name, error in found.items())
        except (ValueError, KeyError, OSError) as fault:
            good, report = False, repr(fault)
        print(f"{'ok  ' if good else 'FAIL'} {path.stem:32} {report}", flush=True)
        if not good:
            failed.append(path.stem)
    print(f"{len(options.models) - len(failed)} of {len(options.models)} models agree with PyTorch", *failed)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
