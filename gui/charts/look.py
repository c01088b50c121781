"""The colours, type and symbols that a style comes to, on paper or on a light or dark screen."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

import numpy as np

from misheard.core.figure import FigureStyle
from misheard.gui.charts.drawing import Colour, Colours
from misheard.gui.charts.lettering import Font

WHITE, BLACK = 0xFFFFFFFF, 0xFF000000
_OPAQUE = 0xFF000000
# Steps in a ramp, besides the one for zero.
SHADES = 100

Hue = Literal["warm", "cool"]

# Orange against blue holds for every common colour blindness; both run evenly in lightness.
_RAMPS_ON_LIGHT = {
    "warm": (0xFDEEDD, 0xFACB97, 0xF09A55, 0xD45D29, 0x942A12),
    "cool": (0xE6EEF6, 0xB9D1E6, 0x85AED2, 0x5185B6, 0x2A5A8C),
}
_RAMPS_ON_DARK = {
    "warm": (0x4A3A2E, 0x86502A, 0xC66F2B, 0xF0A050, 0xFFD9A3),
    "cool": (0x2F3B47, 0x31506D, 0x396A98, 0x5590C4, 0x8DBCE6),
}
_GREYS = (0xEAEAEA, 0x2B2B2B)
# The first six are Okabe and Ito's, for colour-blind readers. Symbols tell the later ones apart.
_SERIES = (0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9)
_MORE_SERIES = (0x6A4C9C, 0x8C8C8C, 0x8C510A, 0x999933, 0x882255)
_DASHES = ((), (4, 2), (1, 1.5), (5, 1.5, 1, 1.5), (8, 2.5))
_SYMBOLS = ("circle", "square", "triangle", "diamond", "wedge", "cross", "star")
# Bars in greyscale: how dark, and the strokes of the hatching.
_GREY_BARS = ((0.25, ""), (0, "/"), (0, ""), (0.25, "\\"), (0, "/\\"), (0.42, ""), (0, "-"))
_HATCHES = ("", "/", "\\", "/\\", "-")


class Pen(NamedTuple):
    """How one series is told from the others."""

    colour: Colour
    symbol: str
    # Inside the symbol.
    centre: Colour
    dashes: tuple[float, ...]
    bar: Colour
    hatch: str


@dataclass(frozen=True)
class Look:
    style: FigureStyle
    paper: Colour = WHITE
    ink: Colour = BLACK

    @cached_property
    def font(self) -> Font:
        return Font(self.style.font, self.style.font_size)

    @property
    def em(self) -> float:
        return self.style.font_size

    @property
    def grey(self) -> bool:
        return self.style.palette == "greyscale"

    @cached_property
    def dark(self) -> bool:
        return bool(_is_dark(np.array(self.paper, np.uint32)))

    def tone(self, strength: float) -> Colour:
        """From the paper (0) to the ink (1)."""
        return mix(self.paper, self.ink, strength)

    def ramp(self, hue: Hue) -> Colours:
        """The colour of zero, then `SHADES` ever stronger ones."""
        ramps = _RAMPS_ON_DARK if self.dark else _RAMPS_ON_LIGHT
        if self.grey:
            return _ramp(self.paper, _GREYS)
        return _ramp(self.tone(0.035), ramps[hue])

    def pen(self, index: int) -> Pen:
        """The cycles have lengths with no common factor, so that many series stay distinct."""
        symbol, dashes = _SYMBOLS[index % len(_SYMBOLS)], _DASHES[index % len(_DASHES)]
        if self.grey:
            strength, hatch = _GREY_BARS[index % len(_GREY_BARS)]
            centre = self.tone((0, 0.55, 0.2)[index % 3])
            bar = self.tone(strength + 0.1 * (index // len(_GREY_BARS) % 3))
            return Pen(self.ink, symbol, centre, dashes, bar, hatch)
        colours = _SERIES + _MORE_SERIES
        colour = mix(_OPAQUE | colours[index % len(colours)], WHITE, 0.25 * self.dark)
        hatch = _HATCHES[index // len(_SERIES) % len(_HATCHES)]
        return Pen(
            colour,
            symbol,
            mix(self.paper, colour, 0.5),
            dashes,
            mix(self.paper, colour, 0.75),
            hatch,
        )

    @property
    def emphasis(self) -> Pen:
        """For the series that sums up the others. Its bars still let a whisker show."""
        return Pen(self.ink, "circle", self.ink, (), self.tone(0.58), "")


def mix(start: Colour, end: Colour, share: float) -> Colour:
    channels = zip(start.to_bytes(4), end.to_bytes(4), strict=True)
    return int.from_bytes(bytes(round(a + (b - a) * share) for a, b in channels))


def translucent(colour: Colour, opacity: float) -> Colour:
    return round(255 * opacity) << 24 | colour & ~_OPAQUE


def ink_on(fills: Colours | np.uint32) -> np.ndarray:
    return np.asarray(np.where(_is_dark(fills), WHITE, BLACK))


def _is_dark(colours: Colours | np.uint32) -> np.ndarray:
    """Where white reads better than black."""
    red, green, blue = ((colours >> shift & 0xFF) / 255 for shift in (16, 8, 0))
    return np.asarray(0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2 < 0.2)


@cache
def _ramp(zero: Colour, anchors: tuple[int, ...]) -> Colours:
    shades = [zero]
    for place in np.linspace(0, len(anchors) - 1, SHADES).tolist():
        index = min(int(place), len(anchors) - 2)
        shades.append(_OPAQUE | mix(anchors[index], anchors[index + 1], place - index))
    return np.array(shades, np.uint32)
