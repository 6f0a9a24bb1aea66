"""Times a peer. Reads jobs as JSON, one a line, and answers each with {"median_ms": ...} or {"fault": ...}.

    echo '{"model": "m.yaml", "peer": "torch+planar", "mode": "train", "batch": 32}' | ./env torch timer.py

A peer is torch, jax or (to predict) onnx, followed by any of +planar, +taps and (torch only) +nhwc, +compile.
A job may also give "double" and "seconds". A training step is forward, backward and an Adam update, on every core.
"""

import importlib
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import modelfile


def durations(step: Callable[[], object], seconds: float) -> list[float]:
    found: list[float] = []
    end = time.perf_counter() + seconds
    while len(found) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        step()
        found.append(time.perf_counter() - start)
    return found


def median_ms(model: str, peer: str, mode: str, batch: int, double: bool = False, seconds: float = 2) -> float:
    framework, *forms = peer.split("+")
    step = importlib.import_module(f"{framework}_peer").step_of(modelfile.load(Path(model)), forms, mode, batch, double)
    step()
    durations(step, seconds / 4)
    return statistics.median(durations(step, seconds)) * 1e3


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # the exporter prints a graph that it cannot export
    for line in sys.stdin:
        answer: dict[str, float | str]
        try:
            answer = {"median_ms": median_ms(**json.loads(line))}
        except (RuntimeError, TypeError, ValueError) as fault:  # a form that the framework cannot run
            answer = {"fault": f"{type(fault).__name__}: {fault}"}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
