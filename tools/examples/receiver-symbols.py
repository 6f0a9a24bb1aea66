"""Simulates QPSK symbols of OFDM for receiver.yaml: receiver-symbols.py FILE.npz COUNT SEED.

Each passes a new channel of 12 fading taps, at a signal-to-noise ratio between 0 and 25 dB. Every fourth subcarrier is
a pilot. Prints the channel's NMSE and the bit error rate of some classical receivers.
"""

import sys

import numpy as np

CARRIERS, SPACING, TAPS = 64, 4, 12
POWERS = np.exp(-np.arange(TAPS) / 3) / np.exp(-np.arange(TAPS) / 3).sum()
RESPONSES = np.exp(-2j * np.pi * np.outer(np.arange(CARRIERS), np.arange(TAPS)) / CARRIERS)
IS_PILOT = np.arange(CARRIERS) % SPACING == 0


def gaussian(rng: np.random.Generator, *shape: int) -> np.ndarray:
    return (rng.standard_normal(shape) + 1j * rng.standard_normal(shape)) / np.sqrt(2)


def estimates(at_pilots: np.ndarray, noise: np.ndarray, channel: np.ndarray) -> dict[str, np.ndarray]:
    share = np.arange(CARRIERS) % SPACING / SPACING
    before, after = (np.repeat(np.roll(at_pilots, -step, 1), SPACING, 1) for step in (0, 1))
    # Equally spaced pilots see the taps through orthogonal columns.
    taps = at_pilots @ RESPONSES[IS_PILOT].conj() / IS_PILOT.sum()
    return {
        "least squares at the pilots, interpolated": (1 - share) * before + share * after,
        "least squares of the 12 taps": taps @ RESPONSES.T,
        "linear MMSE, with the true statistics": (taps * POWERS / (POWERS + noise / IS_PILOT.sum())) @ RESPONSES.T,
        "the true channel": channel,
    }


def main(path: str, count: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    channel = (gaussian(rng, count, TAPS) * np.sqrt(POWERS)) @ RESPONSES.T
    bits = rng.integers(0, 2, (count, 2, CARRIERS))
    sent = ((2 * bits[:, 0] - 1) + 1j * (2 * bits[:, 1] - 1)) / np.sqrt(2)
    noise = 10 ** (-rng.uniform(0, 25, (count, 1)) / 10)
    received = channel * sent + np.sqrt(noise) * gaussian(rng, count, CARRIERS)
    signals = {"received": received, "pilots": sent * IS_PILOT, "channel": channel}
    arrays = {name: values[:, None].astype("c8") for name, values in signals.items()}
    np.savez(path, **arrays, noise=noise.astype("f4"), bits=bits.astype("u1"))

    for name, estimate in estimates((received * sent.conj())[:, IS_PILOT], noise, channel).items():
        matched = received * estimate.conj()
        wrong = (np.stack([matched.real, matched.imag], 1) > 0) != bits
        nmse = np.sum(abs(estimate - channel) ** 2) / np.sum(abs(channel) ** 2)
        figure = f"NMSE {10 * np.log10(nmse):.2f} dB, " if nmse else ""
        print(f"{name}: {figure}bit errors {wrong[:, :, ~IS_PILOT].mean():.2%}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
