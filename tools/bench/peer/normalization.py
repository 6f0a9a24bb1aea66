"""Normalisation and dropout. Real values go through the framework's own layers where it has them."""

import math

import numpy as np

from modelfile import Scope, Table
from operations import Array, each_part

IDENTITY = np.array([[1.0], [1.0], [0.0]])


def whitens(scope: Scope, x: Array, default: str = "whiten") -> bool:
    return scope.ops.is_complex(x) and scope.get("method", default) == "whiten"


def eps(scope: Scope) -> float:
    return float(scope.get("eps", 1e-5))


def spread_of(scope: Scope, z: Array, axes: tuple[int, ...], whiten: bool) -> list[Array]:
    products = [z.real * z.real, z.imag * z.imag, z.real * z.imag] if whiten else [scope.ops.square_modulus(z)]
    return [scope.ops.mean(product, axes) for product in products]


def standardized(scope: Scope, z: Array, spread: list[Array]) -> Array:
    if len(spread) == 1:
        return z * (spread[0] + eps(scope)) ** -0.5
    rr, ii, ri = spread[0] + eps(scope), spread[1] + eps(scope), spread[2]
    s = scope.ops.xp.sqrt(rr * ii - ri * ri)
    scale = 1 / (s * scope.ops.xp.sqrt(rr + ii + 2 * s))
    a, b, d = (ii + s) * scale, -ri * scale, (rr + s) * scale
    return scope.ops.join(a * z.real + b * z.imag, b * z.real + d * z.imag)


def gains(scope: Scope, x: Array, axis: int, biased: bool = True) -> list[Array | None]:
    """The weight and the bias."""
    if not scope.get("affine", True):
        return [None, None]
    shape, is_complex = [x.shape[axis]], scope.ops.is_complex(x)
    return [scope.weight("weight", shape, is_complex, 1), scope.weight("bias", shape, is_complex) if biased else None]


def affine(scope: Scope, z: Array, axis: int, whiten: bool, biased: bool = True) -> Array:
    weight, bias = gains(scope, z, axis, biased)
    if weight is None:
        return z
    column = (-1,) + (1,) * (len(z.shape) - 1 - axis)
    y = z * weight.reshape(column)
    if whiten:
        y = y + z.conj() * scope.weight("conj_weight", [z.shape[axis]], True).reshape(column)
    return y if bias is None else y + bias.reshape(column)


def normalized(scope: Scope, x: Array, axes: tuple[int, ...]) -> Array:
    z = x - scope.ops.mean(x, axes)
    return standardized(scope, z, spread_of(scope, z, axes, whitens(scope, x)))


def batch_norm(scope: Scope, x: Array) -> Array:
    ops, channels, whiten = scope.ops, x.shape[1], whitens(scope, x)
    name, shape, start = ("running_cov", [3, channels], IDENTITY) if whiten else ("running_var", [channels], 1)
    mean = scope.weight("running_mean", [channels], ops.is_complex(x), learned=False)
    spread = scope.weight(name, shape, False, start, 0.1, learned=False)
    steps = scope.weight("num_batches_tracked", [], False, 0, 0, learned=False)
    share = float(scope.get("momentum", 0.1))
    if scope.training:
        scope.updates[scope.key + "num_batches_tracked"] = steps + 1
    if own := ops.library("batch-norm", x):
        return own(x, mean, spread, *gains(scope, x, 1), scope.training, share, eps(scope))

    axes, column = (0, *range(2, len(x.shape))), (-1,) + (1,) * (len(x.shape) - 2)
    if not scope.training:
        saved = [row.reshape(column) for row in spread.reshape((-1, channels))]
        return affine(scope, standardized(scope, x - mean.reshape(column), saved), 1, whiten)
    centre = ops.mean(x, axes)
    z, count = x - centre, math.prod(x.shape) // channels
    measured = spread_of(scope, z, axes, whiten)
    unbiased = ops.concat(measured, 0).reshape(shape) * (count / (count - 1))
    for key, old, new in (("running_mean", mean, centre.reshape((-1,))), (name, spread, unbiased)):
        scope.updates[scope.key + key] = old * (1 - share) + each_part(ops.detach, new) * share
    return affine(scope, standardized(scope, z, measured), 1, whiten)


def layer_norm(scope: Scope, x: Array, axis: int = 1) -> Array:
    if own := scope.ops.library("layer-norm", x):
        return own(scope.ops.move(x, axis, -1), [x.shape[axis]], *gains(scope, x, axis), eps(scope)).movedim(
            x.ndim - 1, axis
        )
    return affine(scope, normalized(scope, x, (axis,)), axis, whitens(scope, x))


def rms_norm(scope: Scope, x: Array) -> Array:
    if own := scope.ops.library("rms-norm", x):
        return own(scope.ops.move(x, 1, -1), [x.shape[1]], gains(scope, x, 1, False)[0], eps(scope)).movedim(
            x.ndim - 1, 1
        )
    whiten = whitens(scope, x, "modulus")
    return affine(scope, standardized(scope, x, spread_of(scope, x, (1,), whiten)), 1, whiten, False)


def group_norm(scope: Scope, x: Array) -> Array:
    groups = scope.get("groups", 1)
    if own := scope.ops.library("group-norm", x):
        return own(x, groups, *gains(scope, x, 1), eps(scope))
    z = normalized(scope, x.reshape((x.shape[0], groups, -1)), (2,))
    return affine(scope, z.reshape(x.shape), 1, whitens(scope, x))


def dropout(scope: Scope, x: Array, rate: float, axes: int | None = None) -> Array:
    """With independent draws along the first `axes` axes."""
    draws = tuple(x.shape[:axes])
    if not scope.training or not rate:
        return x
    return scope.ops.dropout(x, rate, draws + (1,) * (len(x.shape) - len(draws)))


LAYERS: Table = {
    "batch-norm": (batch_norm, "method eps affine momentum"),
    "layer-norm": (layer_norm, "method eps affine"),
    "rms-norm": (rms_norm, "method eps affine"),
    "group-norm": (group_norm, "groups method eps affine"),
    "dropout": (lambda scope, x: dropout(scope, x, float(scope.get("rate", 0.5))), "rate"),
    "channel-dropout": (lambda scope, x: dropout(scope, x, float(scope.get("rate", 0.5)), 2), "rate"),
}
