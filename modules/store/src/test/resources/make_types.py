"""Writes types.safetensors: arrays of the rarer types, each beside PyTorch's reading of it."""

import torch
from safetensors.torch import save_file

every_byte = torch.arange(256, dtype=torch.uint8)
arrays = {
    name: every_byte.clone().view(getattr(torch, "float8_" + name))
    for name in ("e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz", "e8m0fnu")
}
for bits in (16, 32, 64):
    unsigned = getattr(torch, f"uint{bits}")
    arrays[f"uint{bits}"] = torch.tensor([0, 96, 2**bits - 1], dtype=unsigned)
read = {name + ".read": array.double() for name, array in arrays.items()}
save_file({**arrays, **read}, "types.safetensors")
