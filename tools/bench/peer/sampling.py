"""Pooling, changes of resolution, and picking channels or a box."""

import itertools
import math

from modelfile import Scope, Setting, Table, entry
from operations import Array, Operations, cut, each_part


def reduce(ops: Operations, operator: Setting, x: Array) -> Array:
    """Pools the last axis."""
    name, options = entry(operator)
    if name in ("sum", "mean"):
        return each_part(lambda part: getattr(ops.xp, name)(part, -1), x)
    if name == "median":
        return ops.median(x)
    if name == "top-k":
        k = options.get("k", 2) if isinstance(options, dict) else options
        return ops.largest(x, min(k, x.shape[-1])).mean(-1)
    if name == "l2-norm":
        return ops.xp.sqrt(ops.square_modulus(x).sum(-1))
    if name == "softmax-modulus":
        beta = options.get("beta", 1) if isinstance(options, dict) else options
        return (x * ops.softmax(ops.modulus(x) * float(beta), -1)).sum(-1)
    if name == "max-modulus":
        size = ops.square_modulus(x)
        best = size == ops.xp.amax(size, -1)[..., None]
        for key in (x.real, x.imag) if ops.is_complex(x) else (x,):
            key = ops.xp.where(best, key, -math.inf)
            best = key == ops.xp.amax(key, -1)[..., None]
        return each_part(lambda part: (part * best).sum(-1) / best.sum(-1), x)
    return {"max": ops.xp.amax, "min": ops.xp.amin, "logsumexp": ops.logsumexp}[name](x, -1)


def pool(scope: Scope, x: Array) -> Array:
    ops, operator = scope.ops, scope.get("operator")
    if "window" not in scope.options:
        return reduce(ops, operator, x.reshape((*x.shape[:2], -1)))
    window = scope.per_axis("window", x)
    stride, padding = scope.per_axis("stride", x, window), scope.per_axis("padding", x, "none")
    x = ops.wrap(
        x, [((k - 1) // 2, k // 2) if p == "circular" else (0, 0) for k, p in zip(window, padding, strict=True)]
    )
    own = ops.library(f"{operator}-pool-{len(window)}", x.real if ops.is_complex(x) else x)
    if own and ops.planar == ops.is_complex(x):
        return each_part(lambda part: own(part, window, stride), x)
    boxes = [
        [slice(t, n - k + t + 1, s) for t, n, k, s in zip(tap, x.shape[2:], window, stride, strict=True)]
        for tap in itertools.product(*map(range, window))
    ]
    return reduce(ops, operator, each_part(lambda part: ops.xp.stack([part[(..., *box)] for box in boxes], -1), x))


def spread(x: Array, axis: int, pattern: Array) -> Array:
    """Each entry along an axis replaced by itself times a pattern, [1 or batch, factor]."""
    lead, rest = tuple(x.shape[: axis + 1]), tuple(x.shape[axis + 1 :])
    pattern = pattern.reshape((pattern.shape[0],) + (1,) * axis + (-1,) + (1,) * len(rest))
    return (x.reshape((*lead, 1, *rest)) * pattern).reshape((*lead[:-1], -1, *rest))


def upsample(scope: Scope, x: Array) -> Array:
    ops, factors, mode = scope.ops, scope.per_axis("factor", x, 2), scope.get("mode", "nearest")
    if mode == "zeros":
        for axis, factor in enumerate(factors, start=2):
            x = spread(x, axis, ops.xp.arange(factor)[None] == 0)
        return x
    margins = [int(wraps and mode == "linear") for wraps in scope.periodic(x)]
    y = ops.split(lambda part: ops.resize(part, factors, mode), ops.wrap(x, [(m, m) for m in margins]))
    for axis, (margin, factor) in enumerate(zip(margins, factors, strict=True), start=2):
        y = cut(y, axis, factor, -factor) if margin else y
    return y


def phases(scope: Scope, x: Array) -> list[Array]:
    """By axis, [batch, stride] and true on the grid through the largest modulus. Ties are not treated."""
    xp = scope.ops.xp
    peak = xp.argmax(xp.amax(scope.ops.square_modulus(x), 1).reshape((x.shape[0], -1)), 1)[:, None]
    return [
        peak // math.prod(x.shape[axis + 1 :]) % stride == xp.arange(stride)[None]
        for axis, stride in enumerate(scope.per_axis("stride", x, 2), start=2)
    ]


def down(x: Array, chosen: list[Array]) -> Array:
    for axis, phase in enumerate(chosen, start=2):
        lead, rest = tuple(x.shape[:axis]), tuple(x.shape[axis + 1 :])
        weights = phase.reshape((phase.shape[0],) + (1,) * axis + (-1,) + (1,) * len(rest))
        x = (x.reshape((*lead, -1, phase.shape[1], *rest)) * weights).sum(axis + 1)
    return x


def select(scope: Scope, x: Array) -> Array:
    if "channels" not in scope.options:
        return cut(x, 1, scope.get("from", 0), scope.get("to", x.shape[1]))
    channels = scope.get("channels")
    return x[:, channels] if isinstance(channels, list) else cut(x, 1, channels, channels + 1)


def channel_sum(scope: Scope, x: Array) -> Array:
    return x.reshape((x.shape[0], scope.get("groups", 1), -1, *x.shape[2:])).sum(2)


def crop(scope: Scope, x: Array) -> Array:
    lengths = x.shape[2:]
    inside = [n - 2 * margin for n, margin in zip(lengths, scope.per_axis("margin", x, 0), strict=True)]
    sizes = scope.per_axis("size", x, inside)
    starts = scope.per_axis("start", x, [(n - size) // 2 for n, size in zip(lengths, sizes, strict=True)])
    return x[(..., *[slice(start, start + size) for start, size in zip(starts, sizes, strict=True)])]


LAYERS: Table = {
    "pool": (pool, "operator window stride padding"),
    "flatten": (lambda _, x: x.reshape((x.shape[0], -1)), ""),
    "upsample": (upsample, "factor mode"),
    "polyphase-down": (lambda scope, x: down(x, phases(scope, x)), "stride"),
    "select": (select, "channels from to"),
    "channel-sum": (channel_sum, "groups"),
    "crop": (crop, "size start margin"),
}
