"""Reads model files, and gives a layer what it may ask for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from operations import Array, Operations

Model = dict[str, Any]
Setting = Any  # a value as YAML has it


def load(path: Path) -> Model:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def is_double(path: Path) -> bool:
    """Whether a model is meant to run in double precision."""
    return path.stem.endswith("-double")


def entry(item: Setting) -> tuple[str, Setting]:
    """One item of a `layers` list as its name and its options, or its first option alone."""
    if isinstance(item, str):
        return item, {}
    return next((name, options) for name, options in item.items() if name not in ("as", "from"))


def inputs(model: Model) -> dict[str, Setting]:
    return model.get("inputs") or {"x": model["input"]}


class Named(NamedTuple):
    """A named value and, unless it is an input, the item that gave it as a function."""

    value: Array
    again: Callable[[Array], Array] | None


class Weight(NamedTuple):
    """How to draw a weight: around `centre`, with a `spread` that by default suits its shape."""

    key: str
    shape: tuple[int, ...]
    is_complex: bool
    centre: Setting
    spread: float | None
    learned: bool


@dataclass(frozen=True)
class Scope:
    """One layer's options, weights and place in a run."""

    ops: Operations
    supply: Callable[[Weight], Array]
    wraps: Setting
    training: bool
    updates: dict[str, Array]
    key: str
    options: dict[str, Setting]
    names: dict[str, Named]

    def at(self, name: object) -> Scope:
        return replace(self, key=f"{self.key}{name}.")

    def given(self, name: str, known: str, options: Setting) -> Scope:
        """With a layer's options, checked against the names in `known`."""
        if not isinstance(options, dict):
            options = {known.split()[0]: options}
        if unknown := set(options) - {*known.split(), "init"}:
            raise ValueError(f"the peers do not know {name}'s {sorted(unknown)}")
        return replace(self, options=options)

    def get(self, option: str, default: Setting = None) -> Setting:
        return self.options[option] if default is None else self.options.get(option, default)

    def per_axis(self, option: str, x: Array, default: Setting = None) -> list[Setting]:
        return per_axis(self.get(option, default), x)

    def periodic(self, x: Array) -> list[bool]:
        return per_axis(self.wraps, x)

    def weight(
        self,
        name: str,
        shape: list[int],
        is_complex: bool,
        centre: Setting = 0,
        spread: float | None = None,
        learned: bool = True,
    ) -> Array:
        return self.supply(Weight(self.key + name, tuple(shape), is_complex, centre, spread, learned))

    def bias(self, name: str, size: int, is_complex: bool) -> Array | None:
        return self.weight(name, [size], is_complex) if self.get("bias", True) else None


def per_axis(value: Setting, x: Array) -> list[Setting]:
    return list(value) if isinstance(value, list) else [value] * (len(x.shape) - 2)


def channelwise(value: Array, x: Array) -> Array:
    """One value for each channel, shaped to broadcast over x."""
    return value.reshape((1, -1) + (1,) * (len(x.shape) - 2))


Layer = Callable[[Scope, Array], Array]
Table = dict[str, tuple[Layer, str]]  # by name: the function and its options, the shorthand first
