"""A native paper's file to its front matter and its blocks."""

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.yaml import front_matter
from findings.manuscript.markdown.comments import without_html_comments
from findings.manuscript.markdown.macros import without_definitions
from findings.manuscript.model import Manuscript
from findings.manuscript.text import Source
from findings.manuscript.yaml_text import Yaml

_CONTROL = lazy("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


@dataclass
class Native:
    manuscript: Manuscript
    front: Yaml


def read_native(source: Source) -> Native:
    bare = without_html_comments(source)
    text, problems = bare.text, bare.problems
    loaded, start, body = front_matter(text.value, source.shown, "title: …")
    for match in _CONTROL.finditer(text.value):
        message = f"there is a control character, U+{ord(match[0]):04X}"
        problems.append(text.range(*match.span()).problem("control-character", message, "Delete it."))
    text, of_macros = without_definitions(text, body)
    manuscript = Manuscript([source], [], problems + of_macros, bare.silences)
    # A paper that tracks a manuscript has no body, and so need not load the parser.
    if text.value[body:].strip("\n"):
        from findings.manuscript.markdown.blocks import BlockReader
        from findings.manuscript.markdown.syntax import parser

        reader = BlockReader(text.slice(body, len(text.value)), parser())
        manuscript.blocks = reader.blocks()
        manuscript.problems += reader.problems
    return Native(manuscript, Yaml(text.slice(start, body), loaded))
