"""Simulates scans of random ellipses for mri.yaml: mri-phantoms.py FILE.npz COUNT SEED."""

import sys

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


def main(path: str, count: int, seed: int) -> None:
    rng, axes = np.random.default_rng(seed), (-2, -1)
    images = np.stack([phantom(rng) for _ in range(count)])[:, None]
    coils = np.broadcast_to(sensitivities(), (count, COILS, ROWS, COLUMNS))
    lines = (rng.random((count, 1, 1, COLUMNS)) < 0.25) | (abs(np.arange(COLUMNS) - COLUMNS // 2) < 2)
    mask = np.broadcast_to(lines, images.shape).astype("f4")
    kspace = mask * np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(coils * images, axes), norm="ortho"), axes)
    inside = images[:, :, MARGIN:-MARGIN]
    np.savez(path, kspace=kspace.astype("c8"), coils=coils.astype("c8"), mask=mask, image=inside.astype("c8"))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
