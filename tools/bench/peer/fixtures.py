"""Writes what PyTorch computes for the cases in a YAML file, as a safetensors file beside it, for the Java tests.

    tools/bench/peer/env torch tools/bench/peer/fixtures.py tools/conformance/src/test/resources/pytorch-layers.yaml

Each case gives NAME/x, NAME/y, NAME/prediction, and NAME/given/KEY for each weight and state. For the mean squared
error in training it gives NAME/gradient/KEY, the key x among them, and NAME/updated/KEY for each state. Complex results
have a last axis of 2. With several inputs or outputs, NAME/x/, NAME/y/ and NAME/prediction/ are each followed by the
names, which are also the keys of the inputs' gradients. The metadata holds each case's model file.
"""

import json
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

import modelfile
import network
import reference
from modelfile import Model
from network import Values
from operations import Array

BATCH = 3


def paired(value: np.ndarray) -> np.ndarray:
    return np.stack([value.real, value.imag], -1) if np.iscomplexobj(value) else value


def under(prefix: str, arrays: np.ndarray | Values) -> Values:
    return {f"{prefix}/{key}": value for key, value in arrays.items()} if isinstance(arrays, dict) else {prefix: arrays}


def gradient(leaf: Array) -> np.ndarray:
    """Zeros for what the loss does not read."""
    return np.zeros_like(leaf.detach().numpy()) if leaf.grad is None else leaf.grad.resolve_conj().numpy()


def case(model: Model) -> Values:
    example = reference.example(model, BATCH, seed=1)
    weights, state, x, y = example.on(reference.OPS)
    leaves = {key: value.requires_grad_() for key, value in (weights | network.by_name(x, "x")).items()}
    loss, updates = network.loss(reference.OPS, model, weights | state, x, y)
    loss.backward()
    return {
        **under("x", example.x),
        **under("y", example.y),
        **under("prediction", network.each(paired, reference.prediction(model, example))),
        **{f"given/{key}": value for key, value in (example.weights | example.state).items()},
        **{f"gradient/{key}": paired(gradient(leaf)) for key, leaf in leaves.items()},
        **{f"updated/{key}": paired(value.numpy()) for key, value in (state | updates).items()},
    }


def main(path: Path) -> None:
    models = modelfile.load(path)
    arrays = {
        f"{name}/{key}": np.array(value, order="C") for name in models for key, value in case(models[name]).items()
    }
    save_file(arrays, path.with_suffix(".safetensors"), {name: json.dumps(model) for name, model in models.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
