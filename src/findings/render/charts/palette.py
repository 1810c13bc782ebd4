"""Every colour of a chart. Light values are all different, since a page finds a colour's name by its value."""

from enum import Enum


class Colour(Enum):
    INK = "#1d2024", "#e6e4df"
    MUTED = "#5b6169", "#a3a8b0"
    AXIS = "#969ba2", "#6c727b"
    GRID = "#e4e2dd", "#2e3238"
    PAPER = "#fdfcfa", "#16181c"
    # These stay apart under simulated protanopia and deuteranopia, and have the 4.5:1 contrast that text needs.
    BLUE = "#1f5c99", "#8dbdf0"
    ORANGE = "#bc580a", "#e48c40"
    TEAL = "#0f836a", "#41cb97"
    PLUM = "#6a305e", "#f3c7de"
    OLIVE = "#574109", "#e9e56d"
    SLATE = "#292025", "#8d949e"
    VIOLET = "#7960d7", "#9a86f0"
    RED = "#bf204e", "#f56f6d"
    # Ink stays legible on these at any opacity.
    HEAT = "#5397dc", "#2765a9"
    HEAT_BELOW_ZERO = "#e8873c", "#9b4e12"

    def __init__(self, light: str, dark: str) -> None:
        self.light = light
        self.dark = dark
