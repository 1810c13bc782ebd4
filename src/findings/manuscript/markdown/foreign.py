"""Markup of other dialects, which a native paper would print as it was typed. Each is refused, with what to write."""

import re
from collections.abc import Iterator
from functools import cache, partial

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from findings.base.patterns import lazy
from findings.base.problems import Problem
from findings.manuscript.markdown.tokens import line_of, refuse
from findings.manuscript.tex import ARGUMENTS
from findings.manuscript.text import Text

_ELEMENTS = (
    "a|abbr|aside|audio|b|big|blockquote|br|caption|center|cite|code|dd|del|details|div|dl|dt|em|embed|figcaption|figure"
    "|font|h[1-6]|hr|i|iframe|img|ins|kbd|li|mark|math|object|ol|p|pre|q|s|samp|script|section|small|span|strike|strong"
    "|style|sub|summary|sup|svg|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var|video"
)
_ATTRIBUTE = r"""\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)"""
_BACKSLASH = r"For a backslash, write \\."

# Each is the characters that it may start with, its pattern, what it is, and what to do.
_IN_A_LINE = [
    ("\\", rf"\\\w{{0,9}}cite\w{{0,9}}{ARGUMENTS}", "LaTeX", "Write [@key], or @key within the sentence."),
    ("\\", rf"\\\w{{0,9}}ref(?<!href){ARGUMENTS}|\\@ref\([^()]*\)", "LaTeX", "Write @fig-name or @eq-name."),
    ("\\", rf"\\label{ARGUMENTS}", "LaTeX", "Write {#sec-name} after a heading, or {#tbl-name} after a caption."),
    ("\\", rf"\\(?:sub)*section{ARGUMENTS}", "LaTeX", "Write a heading as ## Its words."),
    ("\\", rf"\\footnote{ARGUMENTS}?", "LaTeX", "Write ^[Its words]."),
    ("\\", rf"\\(?:url|href){ARGUMENTS}", "LaTeX", "Write [its words](https://…)."),
    ("\\", rf"\\includegraphics{ARGUMENTS}", "LaTeX", "Write ![Its caption](plot.png)."),
    ("\\", rf"\\(?:begin|end){ARGUMENTS}", "LaTeX", "Write it in Markdown. Maths needs both of its ends."),
    ("\\", r"\\[a-zA-Z]+", "LaTeX", f"Put maths between dollars, as $\\alpha$, and the rest in Markdown. {_BACKSLASH}"),
    ("\\", r"\\\\(?=\n)", "LaTeX", "One backslash at the end of a line breaks it."),
    ("\\{", r"""\\["'`^~=.]\{\\?\w\}|\{\\["'`^~=.]\w\}""", "LaTeX", "Type the letter with its accent."),
    ("$", r"\$\$", "a formula that is never closed", r"Close it before the next empty line. For a dollar, write \$."),
    ("$", r"\$ [^$]{0,200}[\\^_][^$]{0,200}\$|\$[a-zA-Z\\][^$]{0,200} \$", "maths with a space beside its dollar",
     r"Delete the space. For a dollar, write \$."),
    ("<", rf"(?i:</?(?:{_ELEMENTS})(?:{_ATTRIBUTE})*\s*/?>)", "HTML",
     r"Write it in Markdown. To show it as text, put it in backticks or write \<."),
    ("{", r"\{(?:\+\+|--|>>|==|~~).{0,2000}?(?:\+\+|--|<<|==|~~)\}", "CriticMarkup",
     "Accept or reject it. A private remark goes in <!-- -->."),
    ("{", r"(?<=`)\{=\w+\}", "for one format alone", "Write it in Markdown."),
    ("{", r"""\{\s*(?:\#[a-zA-Z]|\.[a-zA-Z]|[\w-]+=["'])[^{}]{0,500}\}|(?<=\))\{[\w-]+=[^{}]{0,500}\}""",
     "an attribute", "Delete it. An id goes after a heading, a figure, an equation or a table's caption."),
    ("[", r"\[![A-Z]+\]", "a callout of GitHub's", "Write **Note.** instead."),
    ("[", r"(?<![\w\]])\[[^][]{0,200}[a-zA-Z]{3}[^][]{0,200}\]\[[a-zA-Z][^][]{0,200}\]", "a link with no address",
     r"Define its label, as [label]: https://…, or write \[ for a bracket."),
    ("![", r"!?\[[^][]{0,2000}\]\([^()]{0,200}(?:://|\.[a-z]{3,4}\b)[^()]{0,200}\)", "an address with a space in it",
     "Write the space as %20."),
]  # fmt: skip
_MARKER = r"(?:\(?(?:[a-z]|[ivx]{1,4})[.)]|\([A-Z\d]\)|[A-Z]\)|[A-Z]\. )"
_SHORTCODE = lazy(r"\{\{<.*")
# Each is tried at the start of each line.
_OF_LINES = [
    (r"^(?:\|(?= |.*\|\s*$)(?![^|\n]{1,20}\| ?[=<>≤≥]).*|\+[-=:]{2}.*)", "this line is not part of a table",
     "A table has |---|---| under its first row, and no empty line. To break a line of text, end it with \\."),
    (r"^[:~] +\S.*", "this caption has no table beside it, and definition lists are not read",
     "Put a caption straight before or after its table. Write a definition as **Term.** Its meaning."),
    (rf"\A{_MARKER} .*(?=\n(?:.*\n)*?{_MARKER} )|^(?:#\.|\(@[\w-]*\)) .*", "a list is marked with - or with 1.",
     "Use one of those, or put an empty line between the items."),
    (r"\A%.*|(?<=[^\d}]\n)%.*", "% starts no comment here, so this would be published",
     r"Put it in <!-- -->. For the sign, write \%."),
    (r"\A#{2,6}[^\W\d].*", "a heading needs a space after its #", "Add one."),
]  # fmt: skip
_CODE_OR_MATHS = lazy(r"(?s)`.*?`|\$\$.*?\$\$|\\begin\{(?:(?!\\begin\{).)*?\\end\{")
_WINDOWS_PATH = lazy(r"\b[A-Z]:(?:\\\S*)?\Z")


@cache
def _starting(character: str) -> list[tuple[re.Pattern[str], str, str]]:
    return [(re.compile(pattern, re.DOTALL), *said) for first, pattern, *said in _IN_A_LINE if character in first]  # type: ignore[misc]


def _refusing(state: StateInline, silent: bool, characters: str) -> bool:
    if silent or state.src[state.pos] not in characters:
        return False
    for pattern, kind, hint in _starting(state.src[state.pos]):
        match = pattern.match(state.src, state.pos, state.posMax)
        if match and not _WINDOWS_PATH.search(state.src, max(0, state.pos - 200), state.pos):
            shown = " ".join(match[0].split())
            shown = shown if len(shown) <= 40 else f"{shown[:40]}…"
            return refuse(state, match.end(), f"{shown} is {kind}, and would be printed as it is", hint)
    return False


def before_markdown(state: StateInline, silent: bool) -> bool:
    """What Markdown's own rules would misread."""
    return _refusing(state, silent, "\\")


def after_markdown(state: StateInline, silent: bool) -> bool:
    """What they pass over."""
    return _refusing(state, silent, "$<{[!")


def in_lines(paragraph: Text) -> Iterator[Problem]:
    """The first line of each kind that is meant as a block."""
    masked = _CODE_OR_MATHS.sub(lambda found: "x" * len(found[0]), paragraph.value)
    if found := _SHORTCODE.search(masked):
        message, hint = "Quarto's {{< shortcodes >}} mean nothing here", "Paste in what it stands for."
        yield paragraph.range(*found.span()).problem("unsupported-markup", message, hint)
    starts = [0, *(end.end() for end in re.finditer("\n", masked))]
    for pattern, message, hint in _OF_LINES:
        if found := next(filter(None, map(partial(re.compile(pattern, re.MULTILINE).match, masked), starts)), None):
            yield paragraph.range(*found.span()).problem("unsupported-markup", message, hint)


def div(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A line of ::: is a block of its own, so that what it encloses is still read."""
    if state.is_code_block(first) or not line_of(state, first).startswith(":::"):
        return False
    if not silent:
        token, state.line = state.push("refused", "", 0), first + 1
        hint = "Delete the ::: lines and keep their text (> sets it apart)."
        token.map, token.meta["problem"] = [first, state.line], ("Quarto's ::: blocks mean nothing here", hint)
    return True


def of_fence(info: str) -> tuple[str, str] | None:
    """What is wrong with a fenced block that is more than a listing, and what to do."""
    if re.match(r"\{(?:r|python|julia|ojs|bash|sql|stata)\b", info):
        hint = "Move it to analysis/ and adopt its results; to show it as text, drop the braces."
        return "a code chunk does not run here, and would be published as it is", hint
    if re.match(r"\{?\.?(?:mermaid|plantuml)\b|\{(?:dot|tikz)\b", info):
        return "a diagram is not drawn from its code here", "Export it as SVG or PNG, or use a flow chart."
    if re.match(r"\{\s*=", info):
        return "a block for one format alone would be published as code", "Write it in Markdown."
    if re.search(r"(?:caption|cap|filename|title|include)=", info):
        return "a listing has no caption or file here", "Put those words in a sentence, and paste in the code."
    return None
