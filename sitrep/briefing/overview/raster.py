"""The overview's pictures as PNG, for a document. They hold only figures and Latin letters, since
a machine may have no Korean font: the document sets the names beside them as text."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import cycle, pairwise
from math import dist

from PIL import Image, ImageDraw, ImageFont

from sitrep.briefing.overview.contents import Map, Point
from sitrep.briefing.overview.pictures import LANE, PLOT_WIDTH, SYMBOLS, Bars, Pictures, Symbol

MARGIN = 48  # beside a lane, for the label of a tick at its end

_SCALE, _TALLER = 3, 1.5
_INK, _FAINT, _RULE, _PAPER = "#1b2330", "#5d6878", "#dfe3e9", "#ffffff"
_COLOURS = ("#1f62c4", "#c62f35", "#1a7f4b", "#8247b5", "#a85b00", _FAINT)
_DASHES = ((), (5, 2.5), (1.5, 2.5), (7, 2, 1.5, 2), (3, 5))


class _Canvas:
    def __init__(self, width: float, height: float, left: float = 0) -> None:
        self._image = Image.new("RGB", (round(width * _SCALE), round(height * _SCALE)), _PAPER)
        self._draw, self._left = ImageDraw.Draw(self._image, "RGBA"), left

    def _at(self, points: Sequence[Point]) -> list[Point]:
        return [((x + self._left) * _SCALE, y * _SCALE) for x, y in points]

    def line(self, points: Sequence[Point], colour: str, width: float = 1) -> None:
        self._draw.line(self._at(points), colour, round(width * _SCALE))

    def area(self, points: Sequence[Point], colour: str) -> None:
        self._draw.polygon(self._at(points), colour)

    def text(self, at: Point, text: str, anchor: str, colour: str = _FAINT, size: int = 13) -> None:
        font = ImageFont.load_default(size * _SCALE)
        halo = {"stroke_width": _SCALE, "stroke_fill": _PAPER}
        self._draw.text(self._at([at])[0], text, colour, font, anchor, **halo)  # type: ignore[arg-type]

    def symbol(self, at: Point, symbol: Symbol) -> None:
        def outline(look: int, radius: float) -> list[Point]:
            return [(at[0] + x * radius, at[1] + y * radius) for x, y in SYMBOLS[max(0, look)]]

        colour, look, radius = _COLOURS[symbol.look], symbol.look, symbol.radius
        if symbol.fill in ("hollow", "dotted"):
            self.area(outline(look, radius + 0.7), colour)
            self.area(outline(look, radius - 0.7), _PAPER)
        elif symbol.fill == "faint":
            self.area(outline(look, radius), f"{colour}99")
        else:
            self.area(outline(look, radius + 0.5), _PAPER)
            self.area(outline(look, radius), colour)
        if symbol.fill == "dotted":
            self.area(outline(0, 0.4 * radius), colour)
        for sign in (-1, 1) if symbol.fill == "solid" else ():
            arms = (-0.38 * radius, 0.38 * radius)
            self.line([(at[0] + arm, at[1] + sign * arm) for arm in arms], _PAPER, 1.3)

    def png(self) -> BytesIO:
        stream = BytesIO()
        self._image.save(stream, "PNG", compress_level=3)
        return stream


def icon(symbol: Symbol) -> BytesIO:
    canvas = _Canvas(16, 16)
    canvas.symbol((8, 8), symbol)
    return canvas.png()


def lane(bars: Bars, ticks: Sequence[tuple[float, str]]) -> BytesIO:
    height = _TALLER * LANE
    canvas = _Canvas(PLOT_WIDTH + 2 * MARGIN, height + 1, MARGIN)
    for x, _ in ticks:
        canvas.line([(x, 0), (x, height + 1)], _RULE)
    canvas.line([(0, height), (PLOT_WIDTH, height)], _RULE)
    for x, top, across, tall in bars.bars:
        y, down = _TALLER * top, _TALLER * tall
        corners = [(x, y), (x + across, y), (x + across, y + down), (x, y + down)]
        canvas.area(corners, _COLOURS[-1 if bars.look is None else bars.look])
    return canvas.png()


def axis(ticks: Sequence[tuple[float, str]]) -> BytesIO:
    canvas = _Canvas(PLOT_WIDTH + 2 * MARGIN, LANE + 1, MARGIN)
    for x, label in ticks:
        canvas.text((x, 4), label, "mt", size=17)
    return canvas.png()


def map_picture(drawn: Map, pictures: Pictures) -> BytesIO:
    width, height = drawn.width, drawn.height
    canvas = _Canvas(width, height)
    for x, _ in drawn.meridians:
        canvas.line([(x, 0), (x, height)], _RULE)
    for y, _ in drawn.parallels:
        canvas.line([(0, y), (width, y)], _RULE)
    tracks = [(mark.side, path) for mark in drawn.marks for path in mark.paths]
    for own, opacity, weight in ((drawn.trails, "38", 0.8), (tracks, "a0", 1.3)):
        for side, path in own:
            look = pictures.look(side)
            for dash in _dashed(path, _DASHES[look]):
                canvas.line(dash, _COLOURS[look] + opacity, weight)
    for _, mark, symbol in pictures.marks(drawn):
        canvas.symbol(mark.at, symbol)
    for (left, top), (right, bottom) in filter(
        None, (((0, 0), (width - 0.4, height - 0.4)), drawn.inset)
    ):
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        canvas.line(corners, *((_INK, 2) if left else (_FAINT, 1)))
    for x, label in drawn.meridians:
        if 30 < x < width - 30:
            canvas.text((x, height - 5), label, "ms")
    for y, label in drawn.parallels:
        if 20 < y < height - 20:
            canvas.text((4, y - 3), label, "ls")
    (length, label), x, y = drawn.scale, width - 14, height - 30
    canvas.line([(x, y), (x, y + 5), (x - length, y + 5), (x - length, y)], _INK, 1.2)
    canvas.text((x - length / 2, y), label, "ms", _INK)
    canvas.line([(x, 38), (x, 22), (x - 4, 27), (x, 22), (x + 4, 27)], _INK, 1.2)
    canvas.text((x, 17), "N", "ms", _INK)
    return canvas.png()


def _dashed(points: Sequence[Point], dashes: Sequence[float]) -> Iterator[Sequence[Point]]:
    if not dashes:
        yield points
        return
    lengths, is_down = cycle(dashes), True
    left = next(lengths)
    for start, end in pairwise(points):
        while (reach := dist(start, end)) > 1e-6:
            share = min(1, left / reach)
            stop = (start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))
            if is_down:
                yield start, stop
            start, left = stop, left - share * reach
            if left < 1e-6:
                left, is_down = next(lengths), not is_down
