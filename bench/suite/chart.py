"""Cycles against flash, on logarithmic axes: a panel for each job on each core, as SVG."""
import math
from dataclasses import dataclass
from html import escape
from typing import Iterator, Sequence

from . import peers
from .figures import Results
from .system import CORES

VARIANTS = ("small", "compact", "fast", "prepared")
WIDTH, HEIGHT, TOP = 300, 220, 56  # of a panel with its margins, and of the legend
LEFT_MARGIN, RIGHT_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 46, 10, 26, 26
OURS, THEIRS, GRID, INK = "#0b62c4", "#8c8c8c", "#e6e6e6", "#222222"


@dataclass(frozen=True)
class Point:
    label: str
    flash: int
    cycles: int


class Axis:
    """Maps the values, and a margin around them, to the pixels from `start` to `end`."""

    def __init__(self, values: Sequence[int], start: int, end: int):
        self.low, self.high = min(values) / 1.7, max(values) * 1.7
        self.start, self.end = start, end

    def __call__(self, value: float) -> float:
        share = math.log(value / self.low) / math.log(self.high / self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, candidates: Sequence[int]) -> list[int]:
        return [value for value in candidates if self.low <= value <= self.high]


def primitive(name: str) -> dict[str, str]:
    return {variant: f"{name}-{variant}" for variant in VARIANTS}


def boot(scheme: str) -> dict[str, str]:
    return {variant: f"boot-{variant}-{scheme}-1004".replace("prepared-", "")
            for variant in VARIANTS}


JOBS = {
    "Ed25519 boot": boot("ed25519"),
    "Ed25519": primitive("ed25519"),
    "P-256": primitive("p256"),
    "RSA-2048": primitive("rsa2048"),
    "ML-DSA-87": primitive("mldsa87"),
    "SHA-256 of 64 KiB": primitive("sha256"),
}


def text(x: float, y: float, words: str, anchor: str, colour: str = INK, more: str = "") -> str:
    return (f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{colour}"{more}>'
            f'{escape(words)}</text>')


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{4 if colour == OURS else 2.2}" fill="{colour}"/>'


def grid(x: Axis, y: Axis) -> Iterator[str]:
    for size in x.ticks([512 << power for power in range(10)]):
        yield f'<path d="M{x(size)} {y.start}V{y.end}" stroke="{GRID}"/>'
        yield text(x(size), y.start + 13, f"{size / 1024:g}K", "middle")
    for cycles in y.ticks([digit * 10**power for power in range(4, 10) for digit in (1, 3)]):
        yield f'<path d="M{x.start} {y(cycles)}H{x.end}" stroke="{GRID}"/>'
        yield text(x.start - 4, y(cycles) + 3, f"{cycles / 1e6:g}M", "end")
    yield f'<path d="M{x.start} {y.end}V{y.start}H{x.end}" stroke="{THEIRS}" fill="none"/>'


def labels(points: Sequence[tuple[Point, str]], x: Axis, y: Axis) -> Iterator[str]:
    """Each goes below or above its point, wherever it covers the fewest labels and points."""
    taken = [(x(point.flash), y(point.cycles) + 3, 8.0) for point, _ in points]
    for point, colour in points:
        width = 6.0 * len(point.label)
        middle = min(max(x(point.flash), x.start + width / 2 + 2), x.end - width / 2)
        height = min((y(point.cycles) + offset for offset in (15, -8, 26, -19)),
                     key=lambda height: (not y.end <= height < y.start) + sum(
                         abs(middle - left) < (width + other) / 2 and abs(height - level) < 10.5
                         for left, level, other in taken))
        taken.append((middle, height, width))
        yield text(middle, height, point.label, "middle", colour)


def panel(title: str, ours: Sequence[Point], theirs: Sequence[Point]) -> Iterator[str]:
    x = Axis([point.flash for point in (*ours, *theirs)], LEFT_MARGIN, WIDTH - RIGHT_MARGIN)
    y = Axis([point.cycles for point in (*ours, *theirs)], HEIGHT - BOTTOM_MARGIN, TOP_MARGIN)
    yield text(LEFT_MARGIN, TOP_MARGIN - 9, title, "start", more=' font-size="12"')
    yield from grid(x, y)
    for points, colour in (theirs, THEIRS), (ours, OURS):
        yield "".join(dot(x(point.flash), y(point.cycles), colour) for point in points)
    extremes = dict.fromkeys([min(theirs, key=lambda point: point.cycles),
                              min(theirs, key=lambda point: point.flash)] if theirs else [])
    yield from labels([(point, OURS) for point in ours] + [(point, INK) for point in extremes],
                      x, y)


def panels(results: Results) -> Iterator[str]:
    for line, (job, names) in enumerate(JOBS.items()):
        for column, core in enumerate(CORES):
            ours = [Point(variant, results[name, core]["flash"], results[name, core]["cycles"])
                    for variant, name in names.items() if (name, core) in results]
            theirs = [Point(peer.title, peer.flash, peer.cycles)
                      for peer in peers.rivals((names["fast"], core))]
            if ours:
                yield f'<g transform="translate({column * WIDTH} {TOP + line * HEIGHT})">'
                yield from panel(f"{job} on {core}", ours, theirs)
                yield "</g>"


def draw(results: Results) -> str:
    width, height = len(CORES) * WIDTH, TOP + len(JOBS) * HEIGHT
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" font-family="sans-serif" font-size="10">',
        "<!-- Generated by scripts/bench. -->",
        f'<rect width="{width}" height="{height}" fill="white"/>',
        text(LEFT_MARGIN, 24, "Modelled cycles (up) against bytes of flash (right); "
             "lower left is better", "start", more=' font-size="16"'),
        dot(LEFT_MARGIN + 4, 41, OURS), text(LEFT_MARGIN + 14, 45, "keelboot", "start"),
        dot(LEFT_MARGIN + 84, 41, THEIRS),
        text(LEFT_MARGIN + 92, 45, "a peer's build; the fastest and the smallest are named. A boot "
             "has a payload of 1,004 bytes.", "start"),
        *panels(results),
        "</svg>\n"])
