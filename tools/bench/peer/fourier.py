"""The Fourier transform and the layers built on it."""

import math

from modelfile import Layer, Scope, Table
from operations import Array, Operations, cut


def transform(name: str) -> Layer:
    def apply(scope: Scope, x: Array) -> Array:
        ops, fft = scope.ops, scope.ops.xp.fft
        axes = tuple(axis for axis, chosen in enumerate(scope.per_axis("along", x, True), start=2) if chosen)
        centered, norm = scope.get("centered", False), "ortho" if scope.get("orthonormal", False) else "backward"
        y = getattr(fft, name)(fft.ifftshift(ops.native(x), axes) if centered else ops.native(x), None, axes, norm)
        return ops.restored(fft.fftshift(y, axes) if centered else y)

    return apply


def band(ops: Operations, spectrum: Array, axis: int, highest: int) -> Array:
    """The frequencies from -highest to highest, in that order."""
    n = spectrum.shape[axis]
    return ops.concat([cut(spectrum, axis, n - highest, n), cut(spectrum, axis, 0, highest + 1)], axis)


def unband(ops: Operations, low: Array, axis: int, size: int) -> Array:
    """The reverse of `band`, with zeros for the other frequencies."""
    shape, highest = list(low.shape), low.shape[axis] // 2
    shape[axis] = size - shape[axis]
    zeros = ops.xp.zeros(shape, dtype=low.dtype)
    return ops.concat([cut(low, axis, highest, None), zeros, cut(low, axis, 0, highest)], axis)


def spectral_conv(scope: Scope, x: Array) -> Array:
    ops, fft, sizes = scope.ops, scope.ops.xp.fft, tuple(x.shape[2:])
    axes, modes, real = tuple(range(2, len(x.shape))), scope.per_axis("modes", x), not ops.is_complex(x)
    counts = [m if real and axis == axes[-1] else 2 * m - 1 for axis, m in zip(axes, modes, strict=True)]
    shape = [scope.get("channels"), x.shape[1], *counts]
    weight = ops.native(scope.weight("weight", shape, True, spread=1 / math.sqrt(x.shape[1])))
    low = (fft.rfftn if real else fft.fftn)(ops.native(x), None, axes)
    for axis, m, n in zip(axes, modes, sizes, strict=True):
        top = min(m - 1, (n - 1) // 2)
        if real and axis == axes[-1]:
            low, weight = cut(low, axis, 0, top + 1), cut(weight, axis, 0, top + 1)
        else:
            low, weight = band(ops, low, axis, top), cut(weight, axis, m - 1 - top, m + top)
    y = ops.xp.einsum("bi...,oi...->bo...", low, weight)
    for axis in axes[:-1] if real else axes:
        y = unband(ops, y, axis, x.shape[axis])
    return ops.restored((fft.irfftn if real else fft.ifftn)(y, sizes, axes))


def spectral_pool(scope: Scope, x: Array) -> Array:
    ops, fft, lengths = scope.ops, scope.ops.xp.fft, x.shape[2:]
    coarse = [-(-n // factor) for n, factor in zip(lengths, scope.per_axis("factor", x, 2), strict=True)]
    sizes, axes, real = scope.per_axis("size", x, coarse), tuple(range(2, len(x.shape))), not ops.is_complex(x)
    y = fft.fftn(ops.native(x), None, axes, "forward")
    for axis, size, n in zip(axes, sizes, lengths, strict=True):
        top = size // 2
        if size < n:
            folded = [] if size % 2 else [cut(y, axis, top, top + 1) + cut(y, axis, n - top, n - top + 1)]
            y = ops.concat([cut(y, axis, 0, size - top), *folded, cut(y, axis, n - top + len(folded), n)], axis)
    y = fft.ifftn(y, None, axes, "forward")
    return y.real if real else ops.restored(y)


LAYERS: Table = {
    "fft": (transform("fftn"), "centered orthonormal along"),
    "ifft": (transform("ifftn"), "centered orthonormal along"),
    "spectral-conv": (spectral_conv, "channels modes"),
    "spectral-pool": (spectral_pool, "factor size"),
}
