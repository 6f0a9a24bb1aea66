"""Writes random model files with several inputs and outputs, branches, shared weights and loops.

graphs.py FOLDER COUNT      a file for each, for agree.py
graphs.py FILE.yaml COUNT   all in one file, for fixtures.py
"""

import random
import sys
from pathlib import Path
from typing import NamedTuple

import yaml

from modelfile import Model, Setting

FORMULAS = ["{a} * {b}", "{a} - 0.5 * {b}", "{a} * (1 + tanh(re({b})))", "conj({a}) * {b} / (1 + abs({a})^2)"]
MOVES = ["linear", "compute", "concat", "reuse", "reuse", "loop", "loop", "pool"]
SQUASH = {"activation": "z / (1 + abs(z))"}


class Kind(NamedTuple):
    channels: int
    space: tuple[int, ...]
    is_complex: bool


class Builder:
    """Adds items that fit the values so far, and names each."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.values: dict[str, Kind] = {}
        self.layers: list[Setting] = []
        self.reusable: list[tuple[str, Kind]] = []

    def inputs(self) -> Setting:
        space = self.random.choice([(7,), (6,), (37,), (3, 4)])
        for name, spaces in ("u", [space]), ("c", [()]), ("w", [space, space, (5,), ()]):
            self.values[name] = Kind(self.random.randint(1, 2), self.random.choice(spaces), self.random.random() < 0.6)
        order = self.random.sample(list(self.values), 3)
        return {name: self.spec(self.values[name]) for name in order}

    @staticmethod
    def spec(kind: Kind) -> Setting:
        return {"shape": [kind.channels, *kind.space], "type": "complex" if kind.is_complex else "real"}

    def add(self, item: Setting, kind: Kind) -> str:
        name = f"v{len(self.layers)}"
        self.layers.append({**item, "as": name})
        self.values[name] = kind
        return name

    def linear(self, channels: int, kind: Kind) -> Setting:
        return (
            {"conv": {"channels": channels, "kernel": self.random.randint(1, 3)}} if kind.space else {"dense": channels}
        )

    def partner(self, kind: Kind, any_channels: bool, keeps_kind: bool = False) -> str | None:
        """A value that can meet one of this kind, position by position."""
        fitting = [
            name
            for name, other in self.values.items()
            if other.space in (kind.space, ())
            and (any_channels or other.channels in (1, kind.channels))
            and not (keeps_kind and other.is_complex > kind.is_complex)
        ]
        return self.random.choice(fitting) if fitting else None

    def grow(self) -> None:
        source = self.random.choice([*self.values, *list(self.values)[-2:]])
        kind, move = self.values[source], self.random.choice(MOVES)
        other = self.partner(kind, move == "concat", move == "loop") or source
        either = kind.is_complex or self.values[other].is_complex
        again = [name for name, taken in self.reusable if taken == kind]
        if move == "compute":
            formula = self.random.choice(FORMULAS)
            is_complex = kind.is_complex if "re(" in formula else either
            self.add({"compute": formula.format(a=source, b=other)}, kind._replace(is_complex=is_complex))
        elif move == "concat":
            joined = Kind(kind.channels + self.values[other].channels, kind.space, either)
            self.add({"concat": [other, "z"], "from": source}, joined)
        elif move == "reuse" and again:
            name = self.random.choice(again)
            self.add({"reuse": name, "from": source}, self.values[name])
        elif move == "loop":
            self.reusable.append((self.add({**self.loop(kind, other), "from": source}, kind), kind))
        elif move == "pool" and kind.space:
            self.add({"pool": "mean", "from": source}, kind._replace(space=()))
        else:
            channels = self.random.choice([kind.channels, 2])
            name = self.add({**self.linear(channels, kind), "from": source}, kind._replace(channels=channels))
            self.reusable.append((name, kind))

    def loop(self, kind: Kind, outer: str) -> Setting:
        """A container that keeps the kind, and whose body reads a value from outside."""
        body = [{**self.linear(kind.channels, kind), "as": "inner"}, {"compute": f"inner + z * {outer}"}, dict(SQUASH)]
        loops: list[Setting] = [
            {"repeat": {"times": self.random.randint(2, 5), "tied": True, "layers": body}},
            {"repeat": {"times": 2, "layers": body}},
            {"flow": {"steps": 3, "method": self.random.choice(["euler", "rk4"]), "layers": body}},
            {"residual": {"layers": body}},
        ]
        return self.random.choice(loops + (self.recurrences(kind.channels) if len(kind.space) == 1 else []))

    def recurrences(self, channels: int) -> list[Setting]:
        cell = self.random.choice(["gru", "lstm"])
        both_ways = [{cell: {"units": 2, "bidirectional": True}}, {"conv": {"channels": channels, "kernel": 1}}]
        nested = {"times": 3, "tied": True, "layers": [{cell: {"units": channels}}]}
        return [
            {"gru": {"units": channels}},
            {"lstm": {"units": channels}},
            {"lru": {"units": 3}},
            {"sequence": {"layers": both_ways}},
            {"repeat": nested},
        ]

    def model(self) -> Model:
        inputs = self.inputs()
        for _ in range(self.random.randint(6, 10)):
            self.grow()
        *_, first, second = self.values
        last = self.add(self.linear(2, self.values[second]), self.values[second]._replace(channels=2))
        size = self.add({"compute": f"abs({self.random.choice(list(self.values))})^2"}, Kind(0, (), False))
        loss: Setting = {first: "mse", last: {"mse": 0.7}, size: 0.01}
        outputs = [last, first]
        if self.random.random() < 0.5:
            self.layers += [{"flatten": {}, "from": second}, {"compute": "abs(z)"}, {"dense": 3, "as": "kind"}]
            loss["kind"] = {"cross-entropy": 0.3}
            outputs.append("kind")
        return {"inputs": inputs, "layers": self.layers, "outputs": outputs, "train": {"loss": loss}}


def main(path: Path, count: int) -> None:
    models = {f"graph-{seed}": Builder(seed).model() for seed in range(count)}
    files = {path: models} if path.suffix else {path / f"{name}.yaml": model for name, model in models.items()}
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(yaml.safe_dump(content, sort_keys=False, default_flow_style=None), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
