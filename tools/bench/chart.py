"""Draws the ratios that peer/race.py printed: python3 chart.py TRAIN.txt PREDICT.txt > speed.svg"""

import argparse
import math
import re
import statistics
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path

ROW = re.compile(r"^(\S+) +argand .* ms +(\d+\.\d+)x\s*$", re.MULTILINE)
MODE = re.compile(r"^(train|predict): geometric mean", re.MULTILINE)
# Mid tones, since an image cannot know the colour of the page behind it.
INK, COLOURS = "#767f89", {"train": "#2f81f7", "predict": "#d1730f"}
WIDTH, LEFT, RIGHT, TOP, BAR, GAP = 760, 150, 60, 76, 15, 12
Races = dict[str, dict[str, float]]  # ratios by mode and workload


def read(paths: list[Path]) -> Races:
    races: Races = {}
    for path in paths:
        table = path.read_text(encoding="utf-8")
        modes, ratios = MODE.findall(table), {name: float(ratio) for name, ratio in ROW.findall(table)}
        if len(modes) != 1 or modes[0] in races or not ratios or not min(ratios.values()):
            sys.exit(f"{path}: expected the output of one complete race, in a mode that no other file has")
        races[modes[0]] = ratios
    return races


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(words)}</text>'


def bar(x: float, y: float, width: float, mode: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{BAR - 2}" rx="2" fill="{COLOURS[mode]}"/>'


def draw(races: Races) -> Iterator[str]:
    names = list(dict.fromkeys(name for ratios in races.values() for name in ratios))
    names.sort(key=lambda name: -next(iter(races.values())).get(name, 0))
    unit = (WIDTH - LEFT - RIGHT) / math.ceil(max(max(ratios.values()) for ratios in races.values()))
    pitch = BAR * len(races) + GAP
    bottom = TOP + pitch * len(names)
    title = "Speed as a multiple of the fastest of PyTorch, JAX and ONNX Runtime"
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" viewBox="0 0 {WIDTH} {bottom + 24}" role="img"'
        f' font-family="system-ui, sans-serif" font-size="13" fill="{INK}">'
    )
    yield f"<title>{title}</title>"
    yield text(LEFT, 22, title, 'font-size="16" font-weight="600"')
    yield f'<path d="M{LEFT + unit:.1f} {TOP - 8}V{bottom}" stroke="{INK}" stroke-dasharray="3 3"/>'
    yield text(LEFT + unit, bottom + 16, "1×: the fastest peer", 'text-anchor="middle"')
    for row, name in enumerate(names):
        yield text(LEFT - 10, TOP + pitch * row + (pitch - GAP) / 2 + 3, name, 'text-anchor="end"')
    for place, (mode, ratios) in enumerate(races.items()):
        mean = statistics.geometric_mean(ratios.values())
        yield bar(LEFT + 270 * place, 38, BAR - 2, mode)
        yield text(LEFT + 270 * place + 20, 49, f"{mode}, geometric mean {mean:.1f}×")
        for name, ratio in ratios.items():
            y = TOP + pitch * names.index(name) + BAR * place
            yield bar(LEFT, y, unit * ratio, mode)
            # Two decimals near 1, so that a narrow loss is not rounded to a draw.
            yield text(LEFT + unit * max(ratio, 1) + 6, y + 11, f"{ratio:.{2 if ratio < 2 else 1}f}×")
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    sys.stdout.buffer.write("".join(f"{line}\n" for line in draw(read(parser.parse_args().tables))).encode())


if __name__ == "__main__":
    main()
