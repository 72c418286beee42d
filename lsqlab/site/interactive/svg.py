"""Draw a panel as SVG. Matplotlib would triple the download, and is too slow to follow a slider."""

from html import escape

import numpy as np

from lsqlab.site.interactive.scene import Mark, Panel

WIDTH, HEIGHT = 340, 270
LEFT, RIGHT, TOP, BOTTOM = 48, 330, 8, 232
STROKES = {
    "line": 'stroke-width="2.2"',
    "thin": 'stroke-width="1" opacity="0.55"',
    "dashed": 'stroke-width="1.6" stroke-dasharray="5 4"',
    "dots": 'stroke-width="5.5" opacity="0.7"',
    "dot": 'stroke-width="11"',
}


def svg(panel: Panel, alt: str) -> str:
    """The panel as an inline image. Its colours are the page's, so it follows light and dark."""
    shapes = "".join(_shape(panel, mark) for mark in panel.marks)
    labels = "".join(_label(panel, mark) for mark in panel.marks if mark.label)
    box = LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP
    clipped = '<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">'.format(
        *box
    )
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(alt)}">'
        f"{_axes(panel) if panel.xlabel else ''}{clipped}{shapes}</svg>{labels}</svg>"
    )


def ticks(low: float, high: float) -> list[float]:
    """A few round numbers between two limits.

    >>> ticks(0, 26), ticks(-0.3, 1.1)
    ([0.0, 5.0, 10.0, 15.0, 20.0, 25.0], [0.0, 0.5, 1.0])
    """
    unit = 10 ** np.floor(np.log10((high - low) / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 6)
    multiples = range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)
    return [round(float(step * multiple), 10) for multiple in multiples]


def _pixels(values: object, limits: tuple[float, float], start: int, end: int) -> np.ndarray:
    share = (np.atleast_1d(np.asarray(values, float)) - limits[0]) / (limits[1] - limits[0])
    return start + share * (end - start)


def _points(panel: Panel, mark: Mark) -> list[tuple[float, float]]:
    across, up = _pixels(mark.x, panel.xlim, LEFT, RIGHT), _pixels(mark.y, panel.ylim, BOTTOM, TOP)
    return list(zip(across.tolist(), up.tolist(), strict=True))


def _shape(panel: Panel, mark: Mark) -> str:
    points = [f"{x:.1f} {y:.1f}" for x, y in _points(panel, mark)]
    colour = f"var(--lsq-{mark.colour})"
    if mark.shape == "area":
        return f'<path d="M{"L".join(points)}Z" fill="{colour}" opacity="0.2"/>'
    path = "h0M".join(points) + "h0" if mark.shape in ("dot", "dots") else "L".join(points)
    return (
        f'<path d="M{path}" fill="none" stroke="{colour}" stroke-linecap="round" '
        f"{STROKES[mark.shape]}/>"
    )


def _label(panel: Panel, mark: Mark) -> str:
    x, y = _points(panel, mark)[-1]
    inwards = x + 7 * len(mark.label) > RIGHT
    y = min(max(y - 7, TOP + 8), BOTTOM - 4)
    return _text(x - 7 if inwards else x + 7, y, mark.label, "end" if inwards else "start")


def _text(x: float, y: float, text: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{extra}>{escape(text)}</text>'


def _axes(panel: Panel) -> str:
    path, parts = f"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}", []
    for tick in ticks(*panel.xlim):
        (x,) = _pixels(tick, panel.xlim, LEFT, RIGHT)
        path += f"M{x:.1f} {BOTTOM}v4"
        parts.append(_text(x, BOTTOM + 16, f"{tick:g}".replace("-", "−")))
    for tick in ticks(*panel.ylim):
        (y,) = _pixels(tick, panel.ylim, BOTTOM, TOP)
        path += f"M{LEFT} {y:.1f}h-4"
        parts.append(_text(LEFT - 7, y + 4, f"{tick:g}".replace("-", "−"), "end"))
    parts.append(_text((LEFT + RIGHT) / 2, HEIGHT - 4, panel.xlabel))
    parts.append(_text(-(TOP + BOTTOM) / 2, 11, panel.ylabel, extra=' transform="rotate(-90)"'))
    return f'<path d="{path}" fill="none" stroke="var(--lsq-grey)"/>{"".join(parts)}'
