"""The attributes of a figure: {#fig-flow fig-alt="…" width=50%}."""

from findings.base.patterns import lazy
from findings.manuscript.text import Text

_ATTRIBUTE = lazy(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|(\S*))""")
_WIDTH = lazy(r"(\d*\.?\d+)(%|in|cm|mm|pt|px|\\(?:text|line|column)width|)")
# In a line of text, which is 156 mm long in the PDF.
_UNITS = {"%": 100, "in": 6.14, "cm": 15.6, "mm": 156, "pt": 442, "px": 590, "": 590}
_HAVE_WORDS = ("fig-cap", "fig-subcap", "fig-scap", "caption", "title", "short-caption")


def read_attributes(attributes: Text) -> tuple[Text | None, float | None, str]:
    """Its description, its width as a share of the text's, and the name of an attribute whose words would be lost."""
    alt, width, lost = None, None, ""
    for found in _ATTRIBUTE.finditer(attributes.value):
        name, value = found[1], attributes.slice(*found.span(found.lastindex or 0)).stripped()
        if name in ("alt", "fig-alt"):
            alt = value
        elif name in ("width", "out-width") and (size := _WIDTH.fullmatch(value.value)):
            width = round(min(max(float(size[1]) / _UNITS.get(size[2], 1), 0.05), 1), 3)
        elif name in _HAVE_WORDS:
            lost = name
    return alt, width, lost
