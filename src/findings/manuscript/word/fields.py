"""Fields and content controls: which of their words show, which only name something, and which Word computes."""

import re
from dataclasses import dataclass

from findings.manuscript.word.archive import Element, W, setting

_NAMING = re.compile(
    r"\s*(?:ADDIN|CITATION|BIBLIOGRAPHY|TOC|SEQ|PAGEREF|NOTEREF|STYLEREF|PAGE|NUMPAGES|\w*DATE|TIME|LISTNUM|AUTONUM\w*"
    r"|MACROBUTTON\s+MT\w+)\b|\s*REF\s+_|\s*HYPERLINK\s.*_ENREF",
    re.IGNORECASE,
)
_MANY_PARAGRAPHS = re.compile(r"BIBL|REFLIST|\bTOC\b|\bLINK\b|INCLUDETEXT", re.IGNORECASE)
_NAMING_CONTROL = re.compile(r"citation|bibliograph|citavi|table of contents", re.IGNORECASE)
_MAX_NESTING = 20
_INSTRUCTION_READ = 200


def is_naming(instruction: str) -> bool:
    return bool(_NAMING.match(instruction))


def is_computed(instruction: str) -> bool:
    """Whether updating the field would overwrite a change to its result."""
    return not instruction.lstrip().upper().startswith("HYPERLINK")


def is_naming_control(control: Element) -> bool:
    if (properties := control.find(W + "sdtPr")) is None:
        return False
    said = [setting(properties, W + "tag"), setting(properties, f"{W}docPartObj/{W}docPartGallery")]
    return any(_NAMING_CONTROL.search(str(words)) for words in (*said, *(child.tag for child in properties)))


@dataclass
class _WordField:
    instruction: str = ""
    has_result: bool = False


class OpenFields:
    """The fields that have begun and not ended. Their ends are characters in runs, and need not nest with the XML."""

    def __init__(self) -> None:
        self._fields: list[_WordField] = []

    def meet(self, element: Element) -> None:
        """Take in a w:fldChar or a w:instrText."""
        kind = element.get(W + "fldCharType")
        if kind == "begin":
            self._fields = [*self._fields[-_MAX_NESTING:], _WordField()]
        elif not self._fields:
            return
        elif kind == "end":
            self._fields.pop()
        elif kind == "separate":
            self._fields[-1].has_result = True
        else:
            field = self._fields[-1]
            field.instruction = (field.instruction + (element.text or ""))[:_INSTRUCTION_READ]

    def end_paragraph(self) -> None:
        """A field whose end was lost in editing must not hide all that follows, or make names of it."""
        self._fields = [field for field in self._fields if _MANY_PARAGRAPHS.search(field.instruction)]

    @property
    def in_instruction(self) -> bool:
        return not all(field.has_result for field in self._fields)

    @property
    def are_naming(self) -> bool:
        return any(is_naming(field.instruction) for field in self._fields)

    @property
    def are_computed(self) -> bool:
        return any(is_computed(field.instruction) for field in self._fields)
