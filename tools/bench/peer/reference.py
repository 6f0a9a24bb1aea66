"""What PyTorch computes in double precision, for the agreement check and the tests' fixtures."""

from collections.abc import Callable

import numpy as np
import torch

import network
from modelfile import Model
from network import Example, Values
from operations import Array
from torch_peer import Torch


class Reference(Torch):
    def library(self, layer: str, x: Array) -> Callable[..., Array] | None:
        # PyTorch gives the gradient of a tie to the first winner, where Argand shares it.
        return None if layer.startswith("max-pool") else super().library(layer, x)

    def mask(self, rate: float, shape: object) -> Array:
        raise NotImplementedError("random draws differ")

    def attend(self, q: Array, k: Array, v: Array, causal: bool, rate: float, scale: float) -> Array:
        return self.mask(rate, ()) if rate else super().attend(q, k, v, causal, rate, scale)


OPS = Reference(double=True)


def example(model: Model, batch: int, seed: int) -> Example:
    """In single precision, so that both precisions start from the same numbers."""
    kinds = {"c": "c8", "f": "f4", "i": "i8"}
    return network.example(OPS, model, batch, seed).map(lambda array: array.astype(kinds[array.dtype.kind]))


def prediction(model: Model, given: Example) -> np.ndarray | Values:
    weights, state, x, _ = given.on(OPS)
    return network.each(lambda out: out.resolve_conj().numpy(), network.predict(OPS, model, weights | state, x))


def trained(model: Model, given: Example, optimizer: str, rate: float, steps: int) -> Values:
    """The weights after some steps on the whole example."""
    weights, state, x, y = given.on(OPS)
    leaves = [weight.requires_grad_() for weight in weights.values()]
    rule = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[optimizer](leaves, rate)
    for _ in range(steps):
        rule.zero_grad()
        loss, updates = network.loss(OPS, model, weights | state, x, y)
        loss.backward()
        rule.step()
        state.update(updates)
    return {key: value.detach().numpy() for key, value in weights.items()}
