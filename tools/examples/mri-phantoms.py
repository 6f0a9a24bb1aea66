"""Simulates scans of random ellipses for mri.yaml and unet.yaml: mri-phantoms.py FILE.npz COUNT SEED.

Prints the error of the zero-filled reconstruction, which takes the lines that were not sampled to be 0.
"""

import sys
from collections.abc import Callable

import numpy as np

ROWS, COLUMNS, MARGIN, COILS = 40, 32, 4, 4
Y, X = np.meshgrid(np.linspace(-1.25, 1.25, ROWS), np.linspace(-1, 1, COLUMNS), indexing="ij")


def phantom(rng: np.random.Generator) -> np.ndarray:
    image = np.zeros((ROWS, COLUMNS))
    for x, y, width, height, level in rng.uniform([-0.5, -0.5, 0.1, 0.1, 0.2], [0.5, 0.5, 0.5, 0.5, 0.6], (6, 5)):
        image += level * (((X - x) / width) ** 2 + ((Y - y) / height) ** 2 < 1)
    return image * np.exp(1j * (rng.normal(0, 0.5) * X + rng.normal(0, 0.5) * Y))


def sensitivities() -> np.ndarray:
    places = np.exp(2j * np.pi * np.arange(COILS) / COILS)[:, None, None]
    coils = places * np.exp(-(np.abs(X + 1j * Y - places) ** 2) / 2)
    return coils / np.linalg.norm(coils, axis=0)


def centred(transform: Callable[..., np.ndarray], values: np.ndarray) -> np.ndarray:
    axes = (-2, -1)
    return np.fft.fftshift(transform(np.fft.ifftshift(values, axes), norm="ortho"), axes)


def main(path: str, count: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    images = np.stack([phantom(rng) for _ in range(count)])[:, None]
    coils = np.broadcast_to(sensitivities(), (count, COILS, ROWS, COLUMNS))
    lines = (rng.random((count, 1, 1, COLUMNS)) < 0.25) | (abs(np.arange(COLUMNS) - COLUMNS // 2) < 2)
    mask = np.broadcast_to(lines, images.shape).astype("f4")
    kspace = mask * centred(np.fft.fft2, coils * images)
    combined = (coils.conj() * centred(np.fft.ifft2, kspace)).sum(1, keepdims=True)
    image, zero_filled = (whole[:, :, MARGIN:-MARGIN].astype("c8") for whole in (images, combined))
    scan = {"kspace": kspace.astype("c8"), "coils": coils.astype("c8"), "mask": mask}
    np.savez(path, **scan, image=image, zero_filled=zero_filled)
    print(f"zero-filled NMSE {20 * np.log10(np.linalg.norm(zero_filled - image) / np.linalg.norm(image)):.2f} dB")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
