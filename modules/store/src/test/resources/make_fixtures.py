"""Writes the PyTorch fixtures into the current directory."""

import torch
from safetensors.torch import save_file

torch.manual_seed(1)
conv = torch.nn.Conv1d(1, 2, 3, padding=1, dtype=torch.complex64)
head = torch.nn.Linear(2, 2)
threshold = torch.tensor([-0.1, -0.3])
state = torch.nn.ModuleDict({"conv": conv, "head": head}).state_dict()
save_file({**state, "threshold": threshold, "steps": torch.tensor(7)}, "pytorch.safetensors")

x = torch.randn(3, 1, 6, dtype=torch.complex64)
z = conv(x)
y = head((torch.relu(z.abs() + threshold[:, None]) * torch.sgn(z)).mean(-1).abs())
names = ("float16", "bfloat16", "int8", "int16", "int32", "int64")
narrow = {name: torch.tensor([-3, 0, 96], dtype=getattr(torch, name)) for name in names}
save_file({"x": x, "y": y.detach(), **narrow}, "reference.safetensors")
