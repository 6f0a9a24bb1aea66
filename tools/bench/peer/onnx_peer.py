"""ONNX Runtime as a peer in prediction. It has no complex numbers, so it runs PyTorch's export of the planar form."""

import io
import os
import warnings
from collections.abc import Callable, Sequence

import numpy as np
import onnxruntime
import torch
from onnxruntime.capi import onnxruntime_pybind11_state as faults

import network
from modelfile import Model
from operations import Array, Pair
from torch_peer import Torch


def parts(value: Array) -> tuple[Array, ...]:
    return (value.real, value.imag) if isinstance(value, Pair) else (value,)


class Planar(torch.nn.Module):
    """A model on real planes, with random weights as constants and a batch of random `planes` to try it on."""

    def __init__(self, model: Model, forms: Sequence[str], batch: int, double: bool = False) -> None:
        super().__init__()
        self.model, self.ops = model, Torch([*forms, "planar"], double)
        weights, state, x, _ = network.example(self.ops, model, batch, seed=1).on(self.ops)
        self.values, self.planes = weights | state, dict(zip(["re", "im"], parts(x), strict=False))
        self.eval()

    def forward(self, *planes: Array) -> tuple[Array, ...]:
        return parts(network.predict(self.ops, self.model, self.values, Pair(*planes) if planes[1:] else planes[0]))

    def exported(self) -> bytes:
        file = io.BytesIO()
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(self, tuple(self.planes.values()), file, input_names=list(self.planes), dynamo=False)
        return file.getvalue()


def step_of(model: Model, forms: Sequence[str], mode: str, batch: int, double: bool) -> Callable[[], object]:
    """One prediction on random data, checked against PyTorch's."""
    if mode != "predict":
        raise ValueError("ONNX Runtime only predicts")
    module, options = Planar(model, forms, batch, double), onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    arrays = {name: plane.numpy() for name, plane in module.planes.items()}
    try:
        session = onnxruntime.InferenceSession(module.exported(), options, providers=["CPUExecutionProvider"])
        outputs = session.run(None, arrays)
    except (faults.Fail, faults.InvalidArgument, faults.InvalidGraph, faults.NotImplemented) as fault:
        raise RuntimeError(str(fault)) from fault
    for got, wanted in zip(outputs, module(*module.planes.values()), strict=True):
        if np.linalg.norm(got - wanted.numpy()) > 1e-3 * np.linalg.norm(wanted.numpy()):
            raise ValueError("the exported model gives other outputs")
    return lambda: session.run(None, arrays)
