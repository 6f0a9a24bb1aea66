"""Runs a model file in any of the frameworks: the containers, the loss, and random weights and data."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

import activations
import fourier
import linear
import normalization
import sampling
import sequences
import shapes
from modelfile import Model, Scope, Setting, Table, Weight, entry
from operations import Array, Operations

Values = dict[str, Array]


def run(scope: Scope, layers: list[Setting], x: Array) -> Array:
    for index, item in enumerate(layers):
        name, options = entry(item)
        if name not in LAYERS:
            raise ValueError(f"the peers do not know the layer {name}")
        function, known = LAYERS[name]
        x = function(scope.at(index).given(name, known, options), x)
    return x


def body(scope: Scope, x: Array) -> Array:
    return run(scope, scope.get("layers"), x)


def fcnn(scope: Scope, x: Array) -> Array:
    taps = {"kernel": scope.get("kernel"), "anchor": scope.get("anchor", "first"), "padding": "circular"}
    activation = scope.get("activation", "relu")
    layers = [
        {"conv": {"channels": scope.get("channels"), **taps}},
        {"activation": activation} if isinstance(activation, str) else activation,
        {"conv": {"channels": 1, "kernel": 1, "bias": False}},
    ]
    return run(scope, layers, x)


def repeat(scope: Scope, x: Array) -> Array:
    for copy in range(scope.get("times")):
        x = body(scope.at(copy), x)
    return x


def residual(scope: Scope, x: Array) -> Array:
    change = body(scope, x) * float(scope.get("scale")) if "scale" in scope.options else body(scope, x)
    return operator.add(*scope.ops.alike([x, change]))


def flow(scope: Scope, x: Array) -> Array:
    steps, time = scope.get("steps", 8), float(scope.get("time", 1))
    h = (scope.weight("time", [1], False, time) if scope.get("learn-time", False) else time) / steps
    for _ in range(steps):
        k1 = body(scope, x)
        if scope.get("method", "rk4") == "euler":
            x = x + k1 * h
        else:
            k2 = body(scope, x + k1 * (h / 2))
            k3 = body(scope, x + k2 * (h / 2))
            k4 = body(scope, x + k3 * h)
            x = x + (k1 + k2 * 2 + k3 * 2 + k4) * (h / 6)
    return x


def parallel(scope: Scope, x: Array) -> Array:
    parts = [run(scope.at(index), branch, x) for index, branch in enumerate(scope.get("branches"))]
    join = {"sum": operator.add, "product": operator.mul}.get(scope.get("join"))
    return functools.reduce(join, scope.ops.alike(parts)) if join else scope.ops.concat(parts)


def polyphase(scope: Scope, x: Array) -> Array:
    chosen = sampling.phases(scope, x)
    y = body(scope, sampling.down(x, chosen))
    for axis, phase in enumerate(chosen, start=2):
        y = sampling.spread(y, axis, phase)
    return y


LAYERS: Table = {
    "sequence": (body, "layers"),
    "fcnn": (fcnn, "channels kernel activation anchor"),
    "repeat": (repeat, "times layers"),
    "residual": (residual, "layers scale"),
    "flow": (flow, "layers time steps method learn-time"),
    "parallel": (parallel, "branches join"),
    "polyphase": (polyphase, "layers stride"),
    **activations.LAYERS,
    **linear.LAYERS,
    **sampling.LAYERS,
    **normalization.LAYERS,
    **fourier.LAYERS,
    **sequences.LAYERS,
    **shapes.LAYERS,
}


def forward(
    ops: Operations, model: Model, supply: Callable[[Weight], Array], x: Array, training: bool
) -> tuple[Array, Values]:
    """The output, and the next values of the state that is not changed in place."""
    scope = Scope(ops, supply, model["input"].get("periodic", False), training, {}, "", {})
    return run(scope, model["layers"], x), scope.updates


def predict(ops: Operations, model: Model, values: Values, x: Array) -> Array:
    return forward(ops, model, lambda weight: values[weight.key], x, False)[0]


def classifies(model: Model) -> bool:
    return model.get("train", {}).get("loss", "mse") == "cross-entropy"


def loss(ops: Operations, model: Model, values: Values, x: Array, y: Array) -> tuple[Array, Values]:
    out, updates = forward(ops, model, lambda weight: values[weight.key], x, True)
    return ops.cross_entropy(out, y) if classifies(model) else ops.square_modulus(out - y).mean(), updates


class Example(NamedTuple):
    """Random weights, state, inputs and targets for a model, as NumPy arrays."""

    weights: Values
    state: Values
    x: Array
    y: Array

    def map(self, convert: Callable[[np.ndarray], Array]) -> "Example":
        weights, state = ({key: convert(value) for key, value in table.items()} for table in (self.weights, self.state))
        return Example(weights, state, convert(self.x), convert(self.y))

    def on(self, ops: Operations) -> "Example":
        return self.map(ops.array)


def random(rng: np.random.Generator, shape: Sequence[int], is_complex: bool) -> np.ndarray:
    """Entries of unit variance."""
    if is_complex:
        return (rng.standard_normal(shape) + 1j * rng.standard_normal(shape)) / math.sqrt(2)
    return rng.standard_normal(shape)


def example(ops: Operations, model: Model, batch: int, seed: int) -> Example:
    rng = np.random.default_rng(seed)
    weights: Values = {}
    state: Values = {}

    def draw(weight: Weight) -> Array:
        table = weights if weight.learned else state
        if weight.key not in table:
            usual = 0.1 if len(weight.shape) == 1 else 1 / math.sqrt(math.prod(weight.shape[1:]))
            noise = random(rng, weight.shape, weight.is_complex) * (usual if weight.spread is None else weight.spread)
            table[weight.key] = np.asarray(weight.centre + noise)
        return ops.array(table[weight.key])

    x = random(rng, [batch, *model["input"]["shape"]], model["input"]["type"] == "complex")
    out, _ = forward(ops, model, draw, ops.array(x[:1]), False)
    if classifies(model):
        return Example(weights, state, x, rng.integers(0, out.shape[1], batch))
    return Example(weights, state, x, random(rng, [batch, *out.shape[1:]], ops.is_complex(out)))
