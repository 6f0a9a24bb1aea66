"""The layers that read named values."""

import re

import numpy as np

import formulas
from modelfile import Scope, Table
from operations import Array


def operands(scope: Scope, names: list[str], x: Array) -> list[Array]:
    """The values with equally many axes, so that one without spatial axes applies at every position."""
    values = [x if name == "z" else scope.names[name].value for name in names]
    rank = max(len(value.shape) for value in values)
    return [value.reshape(tuple(value.shape) + (1,) * (rank - len(value.shape))) for value in values]


def compute(scope: Scope, x: Array) -> Array:
    text = scope.get("formula")
    names = [name for name in ("z", *scope.names) if name in re.findall(r"\w+", text)]
    return formulas.evaluate(scope.ops, text, dict(zip(names, operands(scope, names, x), strict=True)))


def concat(scope: Scope, x: Array) -> Array:
    values = operands(scope, scope.get("values"), x)
    space = np.broadcast_shapes(*(tuple(value.shape[2:]) for value in values))
    return scope.ops.concat([scope.ops.xp.broadcast_to(value, (*value.shape[:2], *space)) for value in values])


def reuse(scope: Scope, x: Array) -> Array:
    again = scope.names[scope.get("name")].again
    if again is None:
        raise ValueError("an input is no layer")
    return again(x)


LAYERS: Table = {"compute": (compute, "formula"), "concat": (concat, "values"), "reuse": (reuse, "name")}
