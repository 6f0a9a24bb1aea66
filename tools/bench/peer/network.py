"""Runs a model file in any of the frameworks: the containers, the loss, and random weights and data."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import activations
import fourier
import linear
import named
import normalization
import sampling
import sequences
import shapes
from modelfile import Model, Named, Scope, Setting, Table, Weight, entry, inputs
from operations import Array, Operations

Values = dict[str, Array]


def apply(scope: Scope, item: Setting, x: Array) -> Array:
    name, options = entry(item)
    if name not in LAYERS:
        raise ValueError(f"the peers do not know the layer {name}")
    function, known = LAYERS[name]
    return function(scope.given(name, known, options), x)


def run_naming(scope: Scope, layers: list[Setting], x: Array) -> tuple[Array, dict[str, Named]]:
    """The last value, and the names that the end of the list can see."""
    for index, item in enumerate(layers):
        words = item if isinstance(item, dict) else {}
        own = scope.at(index)
        x = apply(own, item, scope.names[words["from"]].value if "from" in words else x)
        if "as" in words:
            scope = replace(scope, names={**scope.names, words["as"]: Named(x, functools.partial(apply, own, item))})
    return x, scope.names


def run(scope: Scope, layers: list[Setting], x: Array) -> Array:
    return run_naming(scope, layers, x)[0]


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
        x = body(scope.at(0 if scope.get("tied", False) else copy), x)
    return x


def rollout(scope: Scope, x: Array) -> Array:
    states = []
    for _ in range(scope.get("steps")):
        x = body(scope, x)
        states.append(x.reshape((*x.shape[:2], 1, *x.shape[2:])))
    return scope.ops.concat(states, 2)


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
    "repeat": (repeat, "times layers tied"),
    "rollout": (rollout, "steps layers"),
    "residual": (residual, "layers scale"),
    "flow": (flow, "layers time steps method learn-time"),
    "parallel": (parallel, "branches join"),
    "polyphase": (polyphase, "layers stride"),
    **activations.LAYERS,
    **linear.LAYERS,
    **named.LAYERS,
    **sampling.LAYERS,
    **normalization.LAYERS,
    **fourier.LAYERS,
    **sequences.LAYERS,
    **shapes.LAYERS,
}


def by_name(arrays: Array | Values, name: str) -> Values:
    """A model with one input, or one target, takes a bare array."""
    return arrays if isinstance(arrays, dict) else {name: arrays}


def bare(arrays: Values) -> Array | Values:
    return arrays if len(arrays) != 1 else next(iter(arrays.values()))


def outputs(model: Model) -> list[str]:
    return model.get("outputs", ["y"])


def forward(
    ops: Operations, model: Model, supply: Callable[[Weight], Array], x: Array | Values, training: bool
) -> tuple[Values, Values]:
    """Every named value, and the next values of the state that is not changed in place."""
    first, spec = next(iter(inputs(model).items()))
    given = {name: Named(value, None) for name, value in by_name(x, first).items()}
    scope = Scope(ops, supply, spec.get("periodic", False), training, {}, "", {}, given)
    last, names = run_naming(scope, model["layers"], given[first].value)
    return {"y": last, **{name: each.value for name, each in names.items()}}, scope.updates


def predict(ops: Operations, model: Model, values: Values, x: Array | Values) -> Array | Values:
    found = forward(ops, model, lambda weight: values[weight.key], x, False)[0]
    return bare({name: found[name] for name in outputs(model)})


def terms(model: Model) -> list[tuple[str, str | None, float]]:
    """Each term of the loss: its value's name, its loss unless the value is the loss, and its weight."""
    stated = model.get("train", {}).get("loss", "mse")
    if not isinstance(stated, dict):
        return [(name, stated, 1) for name in outputs(model)]
    found: list[tuple[str, str | None, float]] = []
    for name, term in stated.items():
        if isinstance(term, dict):
            found += [(name, kind, weight) for kind, weight in term.items()]
        else:
            found.append((name, term, 1) if isinstance(term, str) else (name, None, term))
    return found


def loss(ops: Operations, model: Model, values: Values, x: Array | Values, y: Array | Values) -> tuple[Array, Values]:
    found, updates = forward(ops, model, lambda weight: values[weight.key], x, True)
    parts = []
    for name, kind, weight in terms(model):
        if kind is None:
            part = found[name].mean()
        elif kind == "cross-entropy":
            part = ops.cross_entropy(found[name], by_name(y, name)[name])
        else:
            part = ops.square_modulus(found[name] - by_name(y, name)[name]).mean()
        parts.append(part if weight == 1 else weight * part)
    return functools.reduce(operator.add, parts), updates


def each(convert: Callable[[Array], Array], arrays: Array | Values) -> Array:
    return {key: convert(value) for key, value in arrays.items()} if isinstance(arrays, dict) else convert(arrays)


class Example(NamedTuple):
    """Random weights, state, inputs and targets for a model, as NumPy arrays."""

    weights: Values
    state: Values
    x: Array
    y: Array

    def map(self, convert: Callable[[np.ndarray], Array]) -> "Example":
        return Example(*(each(convert, part) for part in self))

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

    def target(kind: str, out: Array) -> np.ndarray:
        if kind == "cross-entropy":
            return rng.integers(0, out.shape[1], batch)
        return random(rng, [batch, *out.shape[1:]], ops.is_complex(out))

    x = {name: random(rng, [batch, *spec["shape"]], spec["type"] == "complex") for name, spec in inputs(model).items()}
    found, _ = forward(ops, model, draw, {name: ops.array(value[:1]) for name, value in x.items()}, False)
    y = {name: target(kind, found[name]) for name, kind, _ in terms(model) if kind}
    return Example(weights, state, bare(x), bare(y))
