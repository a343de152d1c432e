"""Speed-up against the number of cores, as SVG."""
from html import escape

MOST = 16
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 640, 420, 56, 590, 56, 370
COLOURS = ("#0072b2", "#d55e00", "#009e73")
LINE_HEIGHT = 18


def x_of(cores: float) -> float:
    return LEFT + (RIGHT - LEFT) * cores / MOST


def y_of(speedup: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * speedup / MOST


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def line(points: dict[int, float], style: str) -> str:
    path = " ".join(f"{x_of(cores):.1f},{y_of(value):.1f}" for cores, value in points.items())
    return f'<polyline points="{path}" fill="none" {style}/>'


def frame(title: str) -> list[str]:
    shapes = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
              text(LEFT, 22, title, 'font-size="15" font-weight="bold"'),
              text(LEFT, 41, "Speed-up over the best boot on one core. A model: not measured on "
                   "silicon.", 'fill="#555"'),
              text((LEFT + RIGHT) / 2, HEIGHT - 12, "cores", 'text-anchor="middle"')]
    for tick in range(0, MOST + 1, 2):
        shapes += [line({0: tick, MOST: tick}, 'stroke="#e4e4e4"'),
                   text(LEFT - 8, y_of(tick) + 4, f"{tick}x", 'text-anchor="end"'),
                   text(x_of(tick), BOTTOM + 18, str(tick), 'text-anchor="middle"')]
    return shapes + [line({1: 1, MOST: MOST}, 'stroke="#999" stroke-dasharray="4 4"'),
                     text(x_of(MOST) + 6, y_of(MOST) + 4, "linear", 'fill="#777"')]


def speedup_plot(title: str, curves: dict[str, dict[int, float]]) -> str:
    shapes = frame(title)
    for row, ((name, points), colour) in enumerate(zip(curves.items(), COLOURS)):
        shapes.append(line(points, f'stroke="{colour}" stroke-width="2"'))
        shapes += [f'<circle cx="{x_of(cores):.1f}" cy="{y_of(value):.1f}" r="3" fill="{colour}"/>'
                   for cores, value in points.items()]
        shapes.append(text(LEFT + 10, TOP + LINE_HEIGHT * (row + 1),
                           f"{name}: {points[MOST]:.1f}x on {MOST}", f'fill="{colour}"'))
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
                      f'width="{WIDTH}" font-family="sans-serif" font-size="13">',
                      *shapes, "</svg>\n"])
