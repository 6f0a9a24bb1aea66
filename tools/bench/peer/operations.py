"""The array operations that the layers need, as far as they read the same in PyTorch and JAX.

Each peer runs in the forms that an expert would try:
planar: complex values as two real arrays, which is what the compilers handle best.
taps:   a convolution as a sum of shifted slices, which beats the library call on few channels.
nhwc:   PyTorch's channels-last memory format.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

Array = Any  # a torch.Tensor, a jax.Array or a Pair
Widths = Sequence[tuple[int, int]]
State = tuple[Array, ...]


class Geometry(NamedTuple):
    zeros: Widths
    stride: list[int]
    dilation: list[int]
    groups: int


class Pair:
    """A complex array held as its real and imaginary parts."""

    def __init__(self, real: Array, imag: Array) -> None:
        self.real, self.imag = real, imag

    @property
    def shape(self) -> tuple[int, ...]:
        return self.real.shape

    def map(self, function: Callable[[Array], Array]) -> Pair:
        return Pair(function(self.real), function(self.imag))

    def reshape(self, shape: Sequence[int]) -> Pair:
        return self.map(lambda part: part.reshape(shape))

    def sum(self, axes: int | tuple[int, ...]) -> Pair:
        return self.map(lambda part: part.sum(axes))

    def conj(self) -> Pair:
        return Pair(self.real, -self.imag)

    def __getitem__(self, index: object) -> Pair:
        return self.map(lambda part: part[index])

    def __add__(self, other: Pair) -> Pair:
        return Pair(self.real + other.real, self.imag + other.imag)

    def __sub__(self, other: Pair) -> Pair:
        return Pair(self.real - other.real, self.imag - other.imag)

    def __mul__(self, factor: Array) -> Pair:
        if not isinstance(factor, Pair):
            return Pair(self.real * factor, self.imag * factor)
        return Pair(
            self.real * factor.real - self.imag * factor.imag,
            self.real * factor.imag + self.imag * factor.real,
        )


def cut(x: Array, axis: int, start: int | None, stop: int | None, step: int | None = None) -> Array:
    return x[(slice(None),) * axis + (slice(start, stop, step),)]


def each_part(function: Callable[[Array], Array], x: Array) -> Array:
    """A linear function with real coefficients, applied to any array."""
    return x.map(function) if isinstance(x, Pair) else function(x)


class Operations:
    """`xp` is the array namespace, and `nn` has the real activations."""

    xp: Any
    nn: Any
    complex: Any
    sigmoid: Any
    softmax: Any
    logsumexp: Any
    erf: Any
    take: Any
    detach: Any

    def __init__(self, forms: Sequence[str], double: bool) -> None:
        self.planar, self.taps, self.double = "planar" in forms, "taps" in forms, double

    def array(self, value: np.ndarray) -> Array:
        if np.iscomplexobj(value) and self.planar:
            return Pair(self.array(value.real), self.array(value.imag))
        kinds = {"c": "c16", "f": "f8", "i": "i8"} if self.double else {"c": "c8", "f": "f4", "i": "i8"}
        return self.xp.asarray(np.array(value, kinds[value.dtype.kind], order="C"))

    def is_complex(self, x: Array) -> bool:
        return isinstance(x, Pair) or "complex" in str(x.dtype)

    def join(self, real: Array, imag: Array) -> Array:
        return Pair(real, imag) if self.planar else self.complex(real, imag)

    def split(self, function: Callable[[Array], Array], x: Array) -> Array:
        """A real function of each part."""
        return self.join(function(x.real), function(x.imag)) if self.is_complex(x) else function(x)

    def native(self, x: Array) -> Array:
        """For the operations that take only the framework's own complex type."""
        return self.complex(x.real, x.imag) if isinstance(x, Pair) else x

    def restored(self, x: Array) -> Array:
        return Pair(x.real, x.imag) if self.planar and self.is_complex(x) else x

    def alike(self, values: Sequence[Array]) -> Sequence[Array]:
        """The values, all as pairs if any is one."""
        if not any(isinstance(value, Pair) for value in values):
            return values
        return [z if isinstance(z, Pair) else Pair(z, self.xp.zeros_like(z)) for z in values]

    def concat(self, parts: Sequence[Array], axis: int = 1) -> Array:
        parts = self.alike(parts)
        if isinstance(parts[0], Pair):
            return Pair(self.concat([z.real for z in parts], axis), self.concat([z.imag for z in parts], axis))
        return self.xp.concatenate(parts, axis)

    def move(self, x: Array, source: int, target: int) -> Array:
        return each_part(lambda part: self.xp.moveaxis(part, source, target), x)

    def mean(self, x: Array, axes: tuple[int, ...]) -> Array:
        return each_part(lambda part: part.mean(axes, keepdims=True), x)

    def square_modulus(self, z: Array) -> Array:
        return z.real * z.real + z.imag * z.imag if self.is_complex(z) else z * z

    def modulus(self, z: Array) -> Array:
        return self.xp.sqrt(self.square_modulus(z) + 1e-30) if isinstance(z, Pair) else abs(z)

    def bilinear(self, product: Callable[[Array, Array], Array], x: Array, w: Array, axis: int) -> Array:
        """A complex product as one real product of twice the width."""
        if not isinstance(x, Pair):
            return product(x, w)
        cat, half = self.xp.concatenate, w.shape[0]
        block = cat([cat([w.real, -w.imag], 1), cat([w.imag, w.real], 1)], 0)
        y = product(cat([x.real, x.imag], axis), block)
        return Pair(cut(y, axis, 0, half), cut(y, axis, half, None))

    def dense(self, x: Array, w: Array, bias: Array | None) -> Array:
        """On the last axis."""
        y = self.bilinear(lambda a, b: a @ b.T, x, w, len(x.shape) - 1)
        return y if bias is None else y + bias

    def conv(self, x: Array, w: Array, geometry: Geometry) -> Array:
        def product(a: Array, b: Array) -> Array:
            return (self.conv_by_taps if self.taps else self.conv_by_library)(a, b, geometry)

        return self.four_products(product, x, w) if geometry.groups > 1 else self.bilinear(product, x, w, 1)

    def four_products(self, product: Callable[[Array, Array], Array], x: Array, w: Array) -> Array:
        if not isinstance(x, Pair):
            return product(x, w)
        return Pair(
            product(x.real, w.real) - product(x.imag, w.imag), product(x.real, w.imag) + product(x.imag, w.real)
        )

    def conv_by_taps(self, x: Array, w: Array, geometry: Geometry) -> Array:
        zeros, stride, dilation, groups = geometry
        if groups > 1 or math.prod(w.shape[2:]) > 32:
            raise NotImplementedError("the taps form is for small kernels without groups")
        x = self.pad_with_zeros(x, zeros) if any(map(any, zeros)) else x
        kernel, terms = w.shape[2:], []
        spans = [n - (k - 1) * d for n, k, d in zip(x.shape[2:], kernel, dilation, strict=True)]
        for tap in itertools.product(*map(range, kernel)):
            box = [slice(t * d, t * d + n, s) for t, d, n, s in zip(tap, dilation, spans, stride, strict=True)]
            view, matrix = x[(..., *box)], w[(..., *tap)]
            if w.shape[1] <= 4:
                column = (1, -1) + (1,) * len(kernel)
                terms += [view[:, c : c + 1] * matrix[:, c].reshape(column) for c in range(w.shape[1])]
            else:
                terms.append(self.xp.einsum("oc,bc...->bo...", matrix, view))
        return sum(terms[1:], terms[0])

    def wrap(self, x: Array, widths: Widths) -> Array:
        """Circular padding, any number of times around."""
        for axis, (before, after) in enumerate(widths, start=2):
            if before or after:
                n = x.shape[axis]
                whole = [x] * (before // n + 1 + after // n)
                x = self.concat([cut(x, axis, n - before % n, n), *whole, cut(x, axis, 0, after % n)], axis)
        return x

    def cross_entropy(self, logits: Array, labels: Array) -> Array:
        return (self.logsumexp(logits, -1) - self.take(logits, labels[:, None], -1)[:, 0]).mean()

    def dropout(self, x: Array, rate: float, shape: Sequence[int]) -> Array:
        """`shape` broadcasts over x, and has one entry for each independent draw."""
        return x * self.mask(rate, shape)

    def attend(self, q: Array, k: Array, v: Array, causal: bool, rate: float, scale: float) -> Array:
        """On real arrays [batch, heads, positions, width]."""
        scores = (q * scale) @ self.xp.swapaxes(k, -1, -2)
        if causal:
            places = self.xp.arange(q.shape[2])
            scores = self.xp.where(places[None, :] > places[:, None], -math.inf, scores)
        weights = self.softmax(scores, -1)
        return (self.dropout(weights, rate, weights.shape) if rate else weights) @ v

    def library(self, layer: str, x: Array) -> Callable[..., Array] | None:
        """The framework's own implementation of a whole layer on this input, if it has one."""
        return None

    def mask(self, rate: float, shape: Sequence[int]) -> Array:
        """0 with probability `rate`, else 1 / (1 - rate)."""
        raise NotImplementedError

    def pad(self, x: Array, axis: int, widths: tuple[int, int], mode: str) -> Array:
        """Along one axis, in a mode of the layer `pad`."""
        raise NotImplementedError

    def indices(self, x: Array) -> Array:
        """Whole numbers in the type that indexes an array."""
        raise NotImplementedError

    def median(self, x: Array) -> Array:
        """Of the last axis; the lower of two."""
        raise NotImplementedError

    def largest(self, x: Array, count: int) -> Array:
        """The largest entries of the last axis."""
        raise NotImplementedError

    def pad_with_zeros(self, x: Array, widths: Widths) -> Array:
        raise NotImplementedError

    def conv_by_library(self, x: Array, w: Array, geometry: Geometry) -> Array:
        raise NotImplementedError

    def conv_transposed(self, x: Array, w: Array, geometry: Geometry) -> Array:
        """With nothing cropped."""
        raise NotImplementedError

    def resize(self, x: Array, factors: Sequence[int], mode: str) -> Array:
        """A real array, by `nearest` or `linear` interpolation."""
        raise NotImplementedError

    def scan(self, step: Callable[[State, Array], State], state: State, inputs: Array) -> Array:
        """The first of the states after each entry of the first axis, stacked."""
        raise NotImplementedError
