"""Layers that rearrange, extend or look up, and spectrograms."""

import functools

from modelfile import Scope, Setting, Table
from operations import Array, each_part


def row_major(x: Array) -> Array:
    """PyTorch would give a view, and leave the moving of the numbers to whoever reads them."""
    return x.reshape((-1,)).reshape(x.shape)


def transpose(scope: Scope, x: Array) -> Array:
    rank = len(x.shape) - 1
    order = scope.get("order", [*range(rank - 2), rank - 1, rank - 2])
    sources = [axis + 1 for axis in order]
    return row_major(each_part(lambda part: scope.ops.xp.moveaxis(part, sources, [*range(1, rank + 1)]), x))


def pad(scope: Scope, x: Array) -> Array:
    margins, modes = scope.per_axis("margin", x, 0), scope.per_axis("mode", x, "zeros")
    ends = zip(scope.per_axis("before", x, margins), scope.per_axis("after", x, margins), modes, strict=True)
    for axis, (before, after, mode) in enumerate(ends, start=2):
        x = each_part(functools.partial(scope.ops.pad, axis=axis, widths=(before, after), mode=mode), x)
    return x


def coordinates(scope: Scope, x: Array) -> Array:
    xp, shorter = scope.ops.xp, int(scope.get("endpoint", False))
    ramps = [xp.arange(size, dtype=x.real.dtype) / max(1, size - shorter) for size in x.shape[2:]]
    grid = xp.stack(xp.meshgrid(*ramps, indexing="ij"))
    return scope.ops.concat([x, xp.broadcast_to(grid, (x.shape[0], *grid.shape))])


def embedding(scope: Scope, x: Array) -> Array:
    ops, shape = scope.ops, [scope.get("entries"), scope.get("channels")]
    table = scope.weight("weight", shape, scope.get("type", "real") == "complex", spread=1)
    vectors = ops.move(table[ops.indices(x)], -1, 2)
    if getattr(x, "requires_grad", False):  # gives the indices a gradient to compare
        vectors = vectors + 0 * x[:, :, None]
    return row_major(vectors).reshape((x.shape[0], -1, *x.shape[2:]))


def framing(scope: Scope, x: Array) -> dict[str, Setting]:
    torch, size = scope.ops.xp, scope.get("size")
    if not hasattr(torch, "stft"):
        raise NotImplementedError("spectrograms are PyTorch's own")
    hann = torch.hann_window(size, dtype=x.real.dtype)
    hamming = torch.hamming_window(size, dtype=hann.dtype)
    windows = {"hann": hann, "sqrt-hann": hann.sqrt(), "hamming": hamming, "rectangular": torch.ones_like(hann)}
    window = windows[scope.get("window", "hann")]
    hop = scope.get("hop", size // 4)
    return {"n_fft": size, "hop_length": hop, "window": window, "center": scope.get("center", True)}


def stft(scope: Scope, x: Array) -> Array:
    ops, mode, frames = scope.ops, scope.get("padding", "reflect").replace("zeros", "constant"), framing(scope, x)
    signals = ops.native(x).reshape(-1, x.shape[-1])
    spectra = ops.xp.stft(signals, **frames, pad_mode=mode, return_complex=True)
    channels = (x.shape[1], -1) if scope.get("frequency", "channels") == "axis" else (-1,)
    return ops.restored(spectra.reshape(x.shape[0], *channels, spectra.shape[-1]))


def istft(scope: Scope, x: Array) -> Array:
    ops, size, real = scope.ops, scope.get("size"), scope.get("type", "real") == "real"
    spectra = ops.native(x).reshape(-1, size // 2 + 1 if real else size, x.shape[-1])
    length, frames = scope.options.get("length"), framing(scope, x)
    signals = ops.xp.istft(spectra, **frames, onesided=real, length=length, return_complex=not real)
    return ops.restored(signals.reshape(x.shape[0], -1, signals.shape[-1]))


LAYERS: Table = {
    "reshape": (lambda scope, x: x.reshape((x.shape[0], *scope.get("shape"))), "shape"),
    "transpose": (transpose, "order"),
    "pad": (pad, "margin before after mode"),
    "coordinates": (coordinates, "endpoint"),
    "embedding": (embedding, "entries channels type"),
    "stft": (stft, "size hop window center padding frequency"),
    "istft": (istft, "size hop window center type length"),
}
