"""Simulates an amplifier at several power levels: amplifier-levels.py FOLDER SEED LEVEL...

A level is the drive in dB, from about -6 to 0. For each, FOLDER gets a recording in_N.npy of a signal that fills a fifth
of the band, the output out_N.npy over the small-signal gain, and a row of levels.csv.
"""

import sys
from pathlib import Path

import numpy as np

INSTANTS, BANDWIDTH, RMS = 8192, 0.2, 0.25


def signal(rng: np.random.Generator) -> np.ndarray:
    spectrum = rng.standard_normal(INSTANTS) + 1j * rng.standard_normal(INSTANTS)
    values = np.fft.ifft(spectrum * (abs(np.fft.fftfreq(INSTANTS)) < BANDWIDTH / 2))
    return RMS * values / values.std()


def amplify(x: np.ndarray, level: float) -> np.ndarray:
    """A filter, Rapp's compression with a turn of phase, and another filter."""
    drive = 10 ** (level / 20)
    driven = drive * np.convolve(x, [0.06j, 1, -0.08], "same")
    power = abs(driven) ** 2
    compressed = driven / (1 + power**1.5) ** (1 / 3) * np.exp(0.9j * power / (1 + power))
    return np.convolve(compressed, [0.03, 1, 0.05j], "same") / drive


def main(folder: Path, seed: int, levels: list[float]) -> None:
    rng = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for number, level in enumerate(levels):
        x = signal(rng)
        noise = 2e-4 * (rng.standard_normal(INSTANTS) + 1j * rng.standard_normal(INSTANTS))
        np.save(folder / f"in_{number}.npy", x.astype("c8"))
        np.save(folder / f"out_{number}.npy", (amplify(x, level) + noise).astype("c8"))
    np.savetxt(folder / "levels.csv", levels, "%g")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), [float(level) for level in sys.argv[3:]])
