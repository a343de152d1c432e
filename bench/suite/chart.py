"""Cycles against flash, on logarithmic axes: a panel for each job on each core, as SVG."""
import math
from dataclasses import dataclass
from html import escape
from operator import attrgetter
from typing import Iterator, Sequence

from . import peers
from .figures import VARIANTS, Results
from .system import CORES

WIDTH, HEIGHT, TOP = 300, 220, 56  # of a panel with its margins, and of the legend
LEFT_MARGIN, RIGHT_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 46, 10, 26, 26
OURS, THEIRS, GRID, INK = "#0b62c4", "#aaaaaa", "#e6e6e6", "#222222"


@dataclass(frozen=True)
class Point:
    label: str
    flash: int
    cycles: int


class Axis:
    """Maps the values, and a margin around them, to the pixels from `start` to `end`."""

    def __init__(self, values: Sequence[int], start: int, end: int):
        self.low, self.high = min(values) / 2, max(values) * 2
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


def labels(named: Sequence[tuple[Point, str]], points: Sequence[Point], x: Axis,
           y: Axis) -> Iterator[str]:
    """Each goes on that side of its point where it covers least."""
    taken = [(x(point.flash), y(point.cycles) + 3, 5.0) for point in points]
    for point, colour in named:
        width = 5.8 * len(point.label)
        beside = width / 2 + 7

        def clutter(place: tuple[float, float]) -> float:
            middle, level = place
            inside = x.start <= middle - width / 2 and middle + width / 2 <= WIDTH
            return WIDTH * (not inside or not y.end + 5 <= level < y.start) + sum(
                other for left, height, other in taken
                if abs(middle - left) < (width + other) / 2 and abs(level - height) < 9)

        offsets = [(0, 15), (0, -8), (beside, 3), (-beside, 3), (beside - 9, -7),
                   (9 - beside, -7), (beside - 9, 14), (9 - beside, 14)]
        middle, level = min(((x(point.flash) + right, y(point.cycles) + down)
                             for right, down in offsets), key=clutter)
        taken.append((middle, level, width))
        yield text(middle, level, point.label, "middle", colour)


def panel(title: str, ours: Sequence[Point], theirs: Sequence[Point]) -> Iterator[str]:
    x = Axis([point.flash for point in (*ours, *theirs)], LEFT_MARGIN, WIDTH - RIGHT_MARGIN)
    y = Axis([point.cycles for point in (*ours, *theirs)], HEIGHT - BOTTOM_MARGIN, TOP_MARGIN)
    yield text(LEFT_MARGIN, TOP_MARGIN - 9, title, "start", more=' font-size="12"')
    yield from grid(x, y)
    extremes = [min(theirs, key=attrgetter(figure)) for figure in ("flash", "cycles") if theirs]
    named = [(point, OURS) for point in ours] + [
        (point, INK) for point in {point.label: point for point in extremes}.values()]
    yield "".join(dot(x(point.flash), y(point.cycles), colour)
                  for point, colour in [(point, THEIRS) for point in theirs] + named)
    yield from labels(named, [*ours, *theirs], x, y)


def short_title(title: str) -> str:
    return title if len(title) <= 16 else title.split()[0].rstrip(",")


def panels(results: Results) -> Iterator[str]:
    for line, (job, names) in enumerate(JOBS.items()):
        for column, core in enumerate(CORES):
            ours = [Point(variant, results[name, core]["flash"], results[name, core]["cycles"])
                    for variant, name in names.items() if (name, core) in results]
            theirs = [Point(short_title(peer.title), peer.flash, peer.cycles)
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
        text(LEFT_MARGIN + 92, 45, "a peer's build; the fastest and the smallest are dark. A boot "
             "has a payload of 1,004 bytes.", "start"),
        *panels(results),
        "</svg>\n"])
