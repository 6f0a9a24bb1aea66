"""What `argand predict` does, in PyTorch: torch_predict.py MODEL.yaml WEIGHTS.safetensors INPUT.npy OUTPUT.npy"""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

sys.path.insert(0, str(Path(__file__).resolve().parent / "peer"))

import modelfile
import network
from torch_peer import Torch


def main(model: str, weights: str, inputs: str, outputs: str) -> None:
    with torch.inference_mode():
        x = torch.from_numpy(np.load(inputs))
        y = network.predict(Torch(), modelfile.load(Path(model)), load_file(weights), x)
        np.save(outputs, np.asarray(y))


if __name__ == "__main__":
    main(*sys.argv[1:])
