"""Prints figures.json, the values that FiguresTest expects, from NumPy, SciPy and scikit-learn.

Usage: figures.py test.npz, with the file that `argand demo --data amplifier` writes.
"""

import json
import sys
from typing import Any

import numpy as np
from scipy import signal, special
from sklearn import metrics

Figures = dict[str, Any]


def scattered(seed: int, *shape: int) -> np.ndarray:
    """The test makes the same numbers."""
    return np.sin(0.37 * np.arange(np.prod(shape)) ** 2 + seed).reshape(shape)


def classes(logits: np.ndarray, labels: np.ndarray) -> Figures:
    decided = logits.argmax(1)
    every = range(logits.shape[1])
    columns = metrics.precision_recall_fscore_support(labels, decided, labels=every, zero_division=np.nan)
    names = ("precision", "recall", "f1", "support")
    return {
        "loss": metrics.log_loss(labels, special.softmax(logits, 1), labels=every),
        "accuracy": metrics.accuracy_score(labels, decided),
        "macro_f1": metrics.f1_score(labels, decided, average="macro"),
        "confusion": metrics.confusion_matrix(labels, decided, labels=every).tolist(),
        "by_class": {
            str(c): {n: float(v[c]) for n, v in zip(names, columns, strict=True) if not np.isnan(v[c])} for c in every
        },
    }


def classifier() -> Figures:
    logits = scattered(1, 90, 5) - [0, 0, 0, 9, 9]  # class 3 is never chosen, and class 4 never occurs
    labels = np.where(np.arange(90) % 2, logits.argmax(1), np.arange(90) // 2 % 4)
    snr = np.arange(90) % 3 * 2.5 - 2.5
    groups = {f"{value:g}": classes(logits[snr == value], labels[snr == value]) for value in np.unique(snr)}
    return classes(logits, labels) | {"groups": groups}


def bits() -> Figures:
    decided = scattered(1, 40, 16) > 0
    sent = scattered(1, 40, 16) + 0.2 * scattered(2, 40, 16) > 0
    return {"ber": metrics.hamming_loss(sent, decided), "bler": metrics.zero_one_loss(sent, decided)}


def audio(estimate: np.ndarray, source: np.ndarray) -> Figures:
    nmse = 10 * np.log10(np.sum((estimate - source) ** 2) / np.sum(source**2))
    estimate, source = (x - x.mean(-1, keepdims=True) for x in (estimate, source))
    wanted = source * np.sum(estimate * source, -1, keepdims=True) / np.sum(source**2, -1, keepdims=True)
    ratios = np.sum(wanted**2, -1) / np.sum((estimate - wanted) ** 2, -1)
    return {"nmse_db": nmse, "si_snr_db": np.mean(10 * np.log10(ratios))}


def aclr(y: np.ndarray) -> Figures:
    """Two carriers 1/8 apart, with guard bands of 1/64. The bins on a filter's edges count half."""
    _, power = signal.welch(y, nperseg=2048, detrend=False, return_onesided=False)
    below, low, high, above = (np.trapezoid(power[c + np.arange(-96, 97)]) for c in (-384, -128, 128, 384))
    lower, upper = 10 * np.log10([low / below, high / above])
    return {"aclr_lower_db": lower, "aclr_upper_db": upper, "aclr_db": min(lower, upper)}


def open_dpd(y: np.ndarray, x: np.ndarray) -> Figures:
    """Segments of 1,000, and a band of ±125 bins in 3 sub-channels of 83."""
    y, x = (np.pad(v, (0, -len(v) % 1000)).reshape(-1, 1000) for v in (y, x))
    inside = np.arange(-125, 124).reshape(3, 83)
    power = signal.welch(y, nperseg=1000, return_onesided=False)[1].mean(0)
    lower, upper = (10 * np.log10(power[s : s + 83].sum() / power[inside].sum(1).max()) for s in (-208, 125))
    error, wanted = (abs(np.fft.fft(v))[:, inside].sum(-1) for v in (y - x, x))
    return {
        "opendpd_aclr_lower_db": lower,
        "opendpd_aclr_upper_db": upper,
        "opendpd_aclr_db": (lower + upper) / 2,
        "opendpd_evm_db": 20 * np.log10(np.mean(error / wanted)),
    }


def main(path: str) -> None:
    amplifier = np.load(path)
    clean = scattered(1, 6, 2, 50)
    noisy = 2 * clean + 0.3 * scattered(2, 6, 2, 50) ** 3 + 1
    figures = {
        "classifier": classifier(),
        "bits": bits(),
        "audio": audio(noisy, clean),
        "audio after 7": audio(noisy[..., 7:], clean[..., 7:]),
        "aclr": aclr(amplifier["y"]),
        "opendpd": open_dpd(amplifier["y"], amplifier["x"]),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(sys.argv[1])
