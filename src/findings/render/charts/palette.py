"""Every colour of a chart. Light values are all different, since a page finds a colour's name by its value."""

from enum import Enum


class Colour(Enum):
    INK = "#1d2024", "#e6e4df"
    MUTED = "#5b6169", "#a3a8b0"
    AXIS = "#969ba2", "#6c727b"
    GRID = "#e4e2dd", "#2e3238"
    PAPER = "#fdfcfa", "#16181c"
    # Neighbours differ in lightness as well as hue, and each is strong enough to be used for text.
    BLUE = "#1f5c99", "#8dbdf0"
    ORANGE = "#bf5a0a", "#e8913f"
    TEAL = "#0b8072", "#3fb8a0"
    PLUM = "#762a66", "#f0b6e0"
    OLIVE = "#8a7400", "#e6dc6e"
    SLATE = "#3a4048", "#8d949e"
    VIOLET = "#7a62d0", "#9a86f0"
    RED = "#a8232f", "#f2787f"
    # Ink stays legible on these at any opacity.
    HEAT = "#5397dc", "#2765a9"
    HEAT_BELOW_ZERO = "#e8873c", "#9b4e12"

    def __init__(self, light: str, dark: str) -> None:
        self.light = light
        self.dark = dark
