"""PyTorch as a peer."""

from collections.abc import Callable, Sequence

import torch
import torch.nn.functional as F

import network
from modelfile import Model
from operations import Array, Geometry, Operations, Pair, State, Widths, each_part

LIBRARY: dict[str, Callable[..., Array]] = {
    "batch-norm": F.batch_norm,
    "layer-norm": F.layer_norm,
    "group-norm": F.group_norm,
    "rms-norm": F.rms_norm,
    "gru": torch.gru,
    "lstm": torch.lstm,
}
POOLS = {
    f"{name}-pool-{rank}": getattr(F, f"{kind}_pool{rank}d")
    for name, kind in (("max", "max"), ("mean", "avg"))
    for rank in (1, 2, 3)
}
LONGEST_EXPORTED_SCAN = 256


class Torch(Operations):
    def __init__(self, forms: Sequence[str] = (), double: bool = False) -> None:
        super().__init__(forms, double)
        self.nhwc, self.compiled = "nhwc" in forms, "compile" in forms
        self.xp, self.nn, self.complex, self.sigmoid, self.erf = torch, F, torch.complex, torch.sigmoid, torch.erf
        self.softmax, self.logsumexp, self.take = torch.softmax, torch.logsumexp, torch.take_along_dim
        self.detach = torch.Tensor.detach

    def library(self, layer: str, x: Array) -> Callable[..., Array] | None:
        return None if self.is_complex(x) else LIBRARY.get(layer, POOLS.get(layer))

    def dense(self, x: Array, w: Array, bias: Array | None) -> Array:
        return super().dense(x, w, bias) if isinstance(x, Pair) else F.linear(x, w, bias)

    def cross_entropy(self, logits: Array, labels: Array) -> Array:
        return F.cross_entropy(logits, labels)

    def mask(self, rate: float, shape: Sequence[int]) -> Array:
        kind = torch.float64 if self.double else torch.float32
        return torch.empty(shape, dtype=kind).bernoulli_(1 - rate).div_(1 - rate)

    def attend(self, q: Array, k: Array, v: Array, causal: bool, rate: float, scale: float) -> Array:
        return F.scaled_dot_product_attention(q, k, v, dropout_p=rate, is_causal=causal, scale=scale)

    def move(self, x: Array, source: int, target: int) -> Array:
        return super().move(x, source % len(x.shape), target % len(x.shape))  # the exporter takes no negative axes

    def pad(self, x: Array, axis: int, widths: tuple[int, int], mode: str) -> Array:
        all_widths = [0, 0] * (x.ndim - 1 - axis) + [*widths] + [0, 0] * (axis - 2)
        return F.pad(x, all_widths, "constant" if mode == "zeros" else mode)

    def indices(self, x: Array) -> Array:
        return x.long()

    def median(self, x: Array) -> Array:
        return torch.median(x, -1).values

    def largest(self, x: Array, count: int) -> Array:
        return torch.topk(x, count).values

    def pad_with_zeros(self, x: Array, widths: Widths) -> Array:
        return F.pad(x, [width for pair in reversed(widths) for width in pair])

    def conv_by_library(self, x: Array, w: Array, geometry: Geometry) -> Array:
        zeros, stride, dilation, groups = geometry
        if any(before != after for before, after in zeros):
            x, zeros = self.pad_with_zeros(x, zeros), [(0, 0)] * len(zeros)
        if self.nhwc and len(stride) == 2:
            x, w = (part.to(memory_format=torch.channels_last) for part in (x, w))
        padding = [before for before, _ in zeros]
        return getattr(F, f"conv{len(stride)}d")(x, w, None, stride, padding, dilation, groups)

    def conv_transposed(self, x: Array, w: Array, geometry: Geometry) -> Array:
        _, stride, dilation, groups = geometry
        return getattr(F, f"conv_transpose{len(stride)}d")(x, w, None, stride, 0, 0, groups, dilation)

    def resize(self, x: Array, factors: Sequence[int], mode: str) -> Array:
        size = [n * factor for n, factor in zip(x.shape[2:], factors, strict=True)]
        return F.interpolate(x, size, mode=mode if mode == "nearest" else ["", "bi", "tri"][len(size) - 1] + mode)

    def scan(self, step: Callable[[State, Array], State], state: State, inputs: Array) -> Array:
        if self.compiled:
            raise NotImplementedError("an unrolled recurrence takes minutes to compile")
        if torch.onnx.is_in_onnx_export() and inputs.shape[0] > LONGEST_EXPORTED_SCAN:
            raise NotImplementedError("a long unrolled recurrence takes many minutes to export")
        outputs = []
        for entry in map(Pair, inputs.real, inputs.imag) if isinstance(inputs, Pair) else inputs:
            state = step(state, entry)
            outputs.append(each_part(lambda part: part[None], state[0]))
        return self.concat(outputs, 0)


def step_of(model: Model, forms: Sequence[str], mode: str, batch: int, double: bool) -> Callable[[], object]:
    """One prediction, or one step of Adam, on random data."""
    ops = Torch(forms, double)
    example = network.example(ops, model, batch, seed=1)
    weights, state, x, y = example.on(ops)
    torch.compiler.reset()
    tuned = torch.compile if ops.compiled else lambda function: function
    torch.set_grad_enabled(mode == "train")
    if mode == "predict":
        return tuned(lambda: network.predict(ops, model, weights | state, x))

    leaves = [part for w in weights.values() for part in ([w.real, w.imag] if isinstance(w, Pair) else [w])]
    for leaf in leaves:
        leaf.requires_grad_()
    has_complex = any(leaf.is_complex() for leaf in leaves)
    optimizer = torch.optim.Adam(leaves, 1e-5, foreach=has_complex, fused=not has_complex)
    forward = tuned(lambda: network.loss(ops, model, weights | state, x, y))

    def step() -> None:
        optimizer.zero_grad()
        loss, updates = forward()
        loss.backward()
        optimizer.step()
        state.update(updates)

    return step
