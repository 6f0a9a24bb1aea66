"""Times Argand beside its peers, in turns, on the same model files.

    tools/bench/peer/env torch tools/bench/peer/race.py MODEL.yaml... [--mode predict] [--batch 1] [--quick | --all]

The ratio is the fastest peer's best median over Argand's best median, so above 1 is ahead. A model named in
fastest.yaml meets only the peers listed there, unless --all is given. In prediction every model also meets ONNX
Runtime. A file named *-double.yaml runs in double precision. Set ARGAND to use another launcher than this checkout's.
"""

import argparse
import json
import math
import os
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

import modelfile

HERE = Path(__file__).resolve().parent
ARGAND = shlex.split(os.environ["ARGAND"]) if "ARGAND" in os.environ else [str(HERE.parents[1] / "argand")]
FORMS = {
    "complex": "torch torch+planar torch+planar+nhwc torch+planar+compile jax jax+planar jax+planar+taps",
    "real": "torch torch+nhwc torch+compile torch+taps+compile jax jax+taps",
}
QUICK_FORMS = {"complex": "torch torch+planar jax jax+planar", "real": "torch torch+nhwc jax"}
NO_TIME = math.inf


class Timers:
    """The peers' processes: one for each framework, kept until `close`."""

    def __init__(self) -> None:
        self.processes: dict[str, subprocess.Popen[str]] = {}

    def median_ms(self, peer: str, job: dict[str, object]) -> float:
        framework = peer.split("+")[0]
        if framework not in self.processes or self.processes[framework].poll() is not None:
            command = [str(HERE / "env"), framework, str(HERE / "timer.py")]
            self.processes[framework] = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
        process = self.processes[framework]
        assert process.stdin and process.stdout
        print(json.dumps({"peer": peer, **job}), file=process.stdin, flush=True)
        answer = json.loads(process.stdout.readline() or '{"fault": "the process ended"}')
        if "fault" in answer:
            print(f"no time from {peer} on {job['model']}: {answer['fault'][:200]}", file=sys.stderr)
        return answer.get("median_ms", NO_TIME)

    def close(self) -> None:
        while self.processes:
            self.processes.popitem()[1].communicate()


def argand_ms(path: Path, mode: str, batch: int, double: bool) -> float:
    """Always at full length: a shorter run would end its warm-up before the JIT compiler is done."""
    settings = ["--mode", mode, "--batch", batch, "--precision", "double" if double else "single"]
    done = subprocess.run(
        [*ARGAND, "bench", str(path), "--json", *map(str, settings)], capture_output=True, text=True, check=False
    )
    if done.returncode:
        print(f"no time from argand on {path}: {done.stderr.strip()[-300:]}", file=sys.stderr)
        return NO_TIME
    return json.loads(done.stdout)["median_ms"]


def peers_for(path: Path, model: modelfile.Model, options: argparse.Namespace) -> list[str]:
    if options.peers:
        return options.peers.split(",")
    predictors = ["onnx"] if options.mode == "predict" else []
    if options.all:
        return FORMS[model["input"]["type"]].split() + predictors
    usual = (QUICK_FORMS if options.quick else FORMS)[model["input"]["type"]].split()
    peers = modelfile.load(HERE / "fastest.yaml").get(path.stem, usual)
    return [peer for peer in peers if "nhwc" not in peer or len(model["input"]["shape"]) == 3] + predictors


def race(path: Path, options: argparse.Namespace, timers: Timers) -> float:
    model, double = modelfile.load(path), options.double or modelfile.is_double(path)
    batch = options.batch or model["train"]["batch"]
    seconds = options.seconds or (0.4 if options.quick else 2)
    job = {"model": str(path), "mode": options.mode, "batch": batch, "double": double, "seconds": seconds}
    best, own = dict.fromkeys(peers_for(path, model, options), NO_TIME), NO_TIME
    for _ in range(options.rounds or (1 if options.quick else 2)):
        for peer in best:
            best[peer] = min(best[peer], timers.median_ms(peer, job))
            if not options.quick:
                timers.close()
        own = min(own, argand_ms(path, options.mode, batch, double))
    rival = min(best, key=best.__getitem__)
    if best[rival] == NO_TIME:
        sys.exit(f"no peer ran {path.stem}")
    ratio = best[rival] / own
    print(f"{path.stem:32} argand {own:9.3f} ms   {rival:22} {best[rival]:9.3f} ms   {ratio:5.2f}x", flush=True)
    return ratio


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--mode", choices=["train", "predict"], default="train")
    parser.add_argument("--batch", type=int)
    parser.add_argument("--double", action="store_true", help="run every model in double precision")
    parser.add_argument("--rounds", type=int, help="default 2")
    parser.add_argument("--seconds", type=float, help="for each measurement of a peer; default 2")
    parser.add_argument("--all", action="store_true", help="try every form of every peer")
    parser.add_argument("--peers", help="only these forms, as in torch,torch+planar")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="one round, 0.4 s a peer, one process for each framework, and only the forms that are quick to start",
    )
    parser.add_argument("--least", type=float, default=0, help="fail if any ratio is below this")
    parser.add_argument("--mean", type=float, default=0, help="fail if the geometric mean is below this")
    options, timers = parser.parse_args(), Timers()
    try:
        ratios = [race(path, options, timers) for path in options.models]
    finally:
        timers.close()
    mean = statistics.geometric_mean(ratios) if min(ratios) else 0
    print(f"{options.mode}: geometric mean {mean:.2f}x, worst {min(ratios):.2f}x the fastest peer")
    return not min(ratios) or mean < options.mean or min(ratios) < options.least


if __name__ == "__main__":
    sys.exit(main())
