"""Measures whole commands on Linux, and prints Markdown tables.

    tools/bench/peer/env torch tools/bench/commands.py [PART...] [--workloads NAME,...]

  memory      peak resident memory in training, beside the peer form that fastest.yaml lists first
  growth      the same, and the time of a step, at ten times the batch, size and depth
  first-step  the first training step of a new process, with its compilation
  threads     on two cores: one, two and eight threads, and two beside a busy process
  predict     a cold `predict` on a small file, beside torch_predict.py
  train       a whole `train` command against what `bench` predicts

Set ARGAND to use another launcher than this checkout's.
"""

import argparse
import copy
import importlib
import json
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

sys.path.insert(0, str(Path(__file__).resolve().parent / "peer"))

import modelfile
import network
import race

HERE = Path(__file__).resolve().parent
WORKLOADS = HERE / "models" / "workloads"
NAMES = tuple(sorted(path.stem for path in WORKLOADS.glob("*.yaml")))
Rows = Iterator[list[str]]


class Finished(NamedTuple):
    output: str
    seconds: float
    mebibytes: float


def run(*command: object, given: str = "") -> Finished:
    """Runs a command to its end, and stops with its messages if it fails."""
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=messages, text=True)
        assert process.stdin and process.stdout
        with process.stdin, process.stdout:
            process.stdin.write(given)
            process.stdin.close()
            output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            sys.exit(f"{shlex.join(words)} failed:\n{messages.read()[-2000:]}")
    return Finished(output, seconds, usage.ru_maxrss / 1024)


@dataclass(frozen=True)
class Workload:
    path: Path
    scratch: Path
    options: argparse.Namespace

    @property
    def model(self) -> modelfile.Model:
        return modelfile.load(self.path)

    @property
    def batch(self) -> int:
        return self.model["train"]["batch"]

    def bench(self, *flags: object, share: float = 1) -> dict[str, float]:
        """The figures of `argand bench`, with the process's peak memory."""
        done = run(*race.ARGAND, "bench", self.path, "--json", "--seconds", self.options.seconds * share, *flags)
        return json.loads(done.output) | {"mebibytes": done.mebibytes}

    def write_data(self, samples: int) -> None:
        # Imported late: a child's peak memory starts from its parent's.
        ops = importlib.import_module("torch_peer").Torch()
        *_, x, y = network.example(ops, self.model, samples, seed=1)
        for name, values in ("x", x), ("y", y):
            kind = {"c": np.complex64, "f": np.float32, "i": np.int32}[values.dtype.kind]
            np.save(self.scratch / f"{name}.npy", values.astype(kind))

    @property
    def saved(self) -> Path:
        return self.scratch / f"{self.path.stem}.safetensors"

    def train(self, epochs: int) -> Finished:
        self.saved.unlink(missing_ok=True)
        data = "--input", self.scratch / "x.npy", "--target", self.scratch / "y.npy"
        return run(*race.ARGAND, "train", self.path, *data, "--out", self.saved, "--epochs", epochs)


def memory(workload: Workload) -> Rows:
    peer = modelfile.load(race.HERE / "fastest.yaml")[workload.path.stem][0]
    job = {"model": str(workload.path), "peer": peer, "mode": "train", "batch": workload.batch, "seconds": 0.1}
    theirs = run(race.HERE / "env", peer.split("+")[0], race.HERE / "timer.py", given=json.dumps(job))
    if fault := json.loads(theirs.output).get("fault"):
        sys.exit(f"{peer} cannot run {workload.path.stem}: {fault}")
    own = workload.bench(share=0.5)["mebibytes"]
    yield [f"{own:.0f}", peer, f"{theirs.mebibytes:.0f}", f"{own / theirs.mebibytes:.2f}"]


def tenfold(model: modelfile.Model) -> Iterator[tuple[str, modelfile.Model]]:
    """The model with ten times its batch, its last input axis and, if it has any, its repeats."""
    batch, size, depth = (copy.deepcopy(model) for _ in range(3))
    batch["train"]["batch"] *= 10
    size["input"]["shape"][-1] *= 10
    for name, options in map(modelfile.entry, depth["layers"]):
        if name == "repeat":
            options["times"] *= 10
    return ((name, grown) for name, grown in [("batch", batch), ("size", size), ("depth", depth)] if grown != model)


def growth(workload: Workload) -> Rows:
    usual = workload.bench()

    def row(name: str, found: dict[str, float]) -> list[str]:
        return [name, *(f"{found[key]:.1f} ({found[key] / usual[key]:.1f}x)" for key in ("mebibytes", "median_ms"))]

    yield row("nothing", usual)
    for name, model in tenfold(workload.model):
        path = workload.scratch / "tenfold.yaml"
        path.write_text(yaml.safe_dump(model), encoding="utf-8")
        yield row(name, Workload(path, workload.scratch, workload.options).bench())


def first_step(workload: Workload) -> Rows:
    yield [f"{workload.bench(share=0.01)['first_step_ms']:.0f}"]


@contextmanager
def two_cores() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def busy_process() -> Iterator[None]:
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(100_000))"
    with subprocess.Popen([sys.executable, "-c", spin]) as process:
        try:
            yield
        finally:
            process.kill()


def threads(workload: Workload) -> Rows:
    with two_cores():
        one, *others = (workload.bench("--threads", count)["median_ms"] for count in (1, 2, 8))
        with busy_process():
            others.append(workload.bench("--threads", 2)["median_ms"])
    yield [f"{one:.2f}", *(f"{ms:.2f} ({one / ms:.2f}x)" for ms in others)]


def predict(workload: Workload) -> Rows:
    workload.write_data(16)
    workload.train(1)
    x, own_file, their_file = (workload.scratch / f"{name}.npy" for name in ("x", "argand", "torch"))
    times = []
    for _ in range(workload.options.rounds):
        own_file.unlink(missing_ok=True)
        commands = (
            [*race.ARGAND, "predict", workload.saved, "--input", x, "--out", own_file],
            [sys.executable, "-B", HERE / "torch_predict.py", workload.path, workload.saved, x, their_file],
        )
        times.append([run(*command).seconds for command in commands])
    np.testing.assert_allclose(np.load(own_file), np.load(their_file), rtol=1e-3, atol=1e-4)
    own, theirs = map(statistics.median, zip(*times, strict=True))
    yield [f"{own:.2f}", f"{theirs:.2f}", f"{own / theirs:.2f}"]


def train(workload: Workload) -> Rows:
    step = workload.bench(share=2)["median_ms"] / 1e3
    wanted = math.ceil(workload.options.train_seconds / step)
    # About four million input values: more than the caches hold, so that shuffling has its real cost.
    batches = min(wanted, math.ceil(4e6 / workload.batch / math.prod(workload.model["input"]["shape"])))
    epochs = math.ceil(wanted / batches)
    workload.write_data(batches * workload.batch)
    predicted, found = epochs * batches * step, workload.train(epochs).seconds
    yield [f"{epochs} x {batches}", f"{predicted:.1f}", f"{found:.1f}", f"{found / predicted - 1:+.0%}"]


class Part(NamedTuple):
    rows: Callable[[Workload], Rows]
    columns: Sequence[str]
    workloads: Sequence[str] = NAMES


# Those that measure memory come first, while this process is still small.
PARTS = {
    "memory": Part(memory, ["Argand, MiB", "Peer", "Peer, MiB", "Argand / peer"]),
    "growth": Part(growth, ["Ten times the", "Memory, MiB", "Step, ms"], ["conv1d-iq", "rescnn-narrow"]),
    "first-step": Part(first_step, ["First step, ms"]),
    "threads": Part(
        threads,
        ["1 thread, ms", "2 threads", "8 threads", "2 threads and a busy process"],
        ["cnn-real", "conv1d-iq", "conv2d-sar", "mlp-wide"],
    ),
    "predict": Part(predict, ["Argand, s", "PyTorch, s", "Argand / PyTorch"], ["mlp-small", "conv1d-iq"]),
    "train": Part(train, ["Epochs x steps", "Predicted, s", "Whole command, s", "Excess"], ["mlp-small", "conv1d-iq"]),
}


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--workloads", type=lambda names: names.split(","), help="in place of each part's own")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each timing of a step; default 0.5")
    parser.add_argument("--train-seconds", type=float, default=10, help="predicted length of `train`; default 10")
    parser.add_argument("--rounds", type=int, default=3, help="of `predict`, whose median is shown; default 3")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}")
    if unknown := set(options.workloads or ()) - set(NAMES):
        parser.error(f"{WORKLOADS} has no {min(unknown)}.yaml")
    run(*race.ARGAND, "plugins")  # builds, if it must, before anything is timed
    with tempfile.TemporaryDirectory() as scratch:
        for title in filter(lambda title: title in (options.parts or PARTS), PARTS):
            part = PARTS[title]
            print(f"### {title}\n")
            print_row("Workload", *part.columns)
            print_row("---", *["--:"] * len(part.columns))
            for name in options.workloads or part.workloads:
                for row in part.rows(Workload(WORKLOADS / f"{name}.yaml", Path(scratch), options)):
                    print_row(name, *row)
            print()


if __name__ == "__main__":
    main()
