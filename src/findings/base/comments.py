"""Where the comments of a Markdown file with YAML in it are. They are the author's own, and are never stored."""

import re
from collections.abc import Iterator

from findings.base.patterns import lazy

# A listing shows its comments on purpose, and so does code that is nothing but one comment. Other backticks excuse
# nothing: a TeX-style quote or a stray one would make code of what lies between it and the next.
_SHOWN_OR_COMMENT = lazy(
    r"^[ >]*(`{3,}|~{3,})(?![ \t{.]*(?:chart|table)\b)[^`\n]*\n.*?^[ >]*\1[`~]*[ \t]*$"
    r"|(?<!`)(`{1,2}) ?<!--(?:(?!-->)[^\n`])*(?:-->)? ?\2(?!`)"
    r"|^[ >]*(?P<fence>`{3,}|~{3,})[ \t{.]*(?:chart|table)\b[^\n]*\n(?P<yaml>.*?)^[ >]*(?P=fence)"
    r"|(?P<comment><!--.*?(?:-->|\Z))",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_COMMENT = lazy(r"<!--.*?(?:-->|\Z)", re.DOTALL)
FRONT_MATTER = lazy(r"\A(\s*---[ \t]*\n)(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_YAML_BLOCK = lazy(r"(?ims)^([^\n`~]*)(`{3,}|~{3,})[ \t{.]*(?:chart|table)[ \t.}]*\n(.*?)(?:^[ \t>]*\2|\Z)")
_LINK_DEFINITION = lazy(
    r"""(?mx)^(?:[ ]{0,3}>)*[ ]{0,4}(?P<remark>\[[^\]^\n][^\]\n]*\]:[ \t]*(?:\#|<>|//)
    (?:[ \t]*(?:\((?:[^()\n]|\n(?![ \t>]*$))*\)|"(?:[^"\n]|\n(?![ \t>]*$))*")[ \t]*$|[ \t(].*))"""
)
DISPLAYED = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath)\*?"
"""The environments that LaTeX sets as maths without dollars."""
_DISPLAYED_MATHS = lazy(
    r"^[ >]*\$\$.*?\$\$|\$\$(?:(?!\$\$|\n\n).){1,10000}\$\$|\\\[\s(?:\\[^][]|\\\\\[|[^\\]){1,10000}\\\]"
    rf"|\\begin\{{({DISPLAYED})\}}(?:(?!\\begin\{{\1\}}).){{1,10000}}?\\end\{{\1\}}"
    r"|\\(?:(?:new|renew|provide)command|DeclareMathOperator|def)\b[^\n]*(?:(?<=[{%])\n(?:[^\n]+\n){0,20})?",
    re.DOTALL | re.MULTILINE,
)
TEX_COMMENT = lazy(r"(?m)(?:^|(?<!\d)[ \t]|(?<=\d)[ \t]+(?=% *[^\W\d]{2}))%(?:(?!\$\$|\]\{).)*(?=$|\$\$)")
_HASH = lazy(r"(?m)(?:^[ \t]*|[ \t]+)#.*")


def html_comments(text: str) -> Iterator[tuple[int, int]]:
    """One that is never closed runs to the end of the text."""
    at = 0
    while "<!--" in text and (match := _SHOWN_OR_COMMENT.search(text, at)):
        at = match.end()
        if match["comment"]:
            yield match.span()
        elif match["yaml"]:
            yield from (comment.span() for comment in _COMMENT.finditer(text, *match.span("yaml")))


def without_comments(text: str) -> str:
    """With as many lines as before."""
    text = _cut(text, html_comments(text))
    stretches = [(*front.span(2), 0)] if (front := FRONT_MATTER.match(text)) else []
    stretches += [(*block.span(3), len(block[1])) for block in _YAML_BLOCK.finditer(text)]
    text = _cut(text, (span for stretch in stretches for span in _yaml_comments(text, *stretch)))
    # A link definition that leads nowhere, as in [//]: # (a remark), is Markdown's other way to write a comment.
    text = _cut(text, (found.span("remark") for found in _LINK_DEFINITION.finditer(text)))
    formulas = _DISPLAYED_MATHS.finditer(text)
    return _cut(text, (found.span() for maths in formulas for found in TEX_COMMENT.finditer(text, *maths.span())))


def _yaml_comments(text: str, start: int, end: int, margin: int) -> Iterator[tuple[int, int]]:
    """A # starts a comment anywhere but inside a scalar."""
    if text.find("#", start, end) < 0:
        return
    import yaml

    bare = re.sub(rf"(?m)^[ \t>]{{0,{margin}}}", lambda match: " " * len(match[0]), text[start:end])
    done, gaps = 0, []
    try:
        for token in yaml.scan(bare, yaml.BaseLoader):
            if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
                first = token.start_mark.index
                gaps.append((done, bare.find("\n", first) if token.style in ("|", ">") else first))
                done = token.end_mark.index
    except yaml.YAMLError:
        return  # Such a file is refused, and a listing that only looks like a block stays as it is.
    for gap in (*gaps, (done, len(bare))):
        yield from (
            (start + max(found.start(), bare.rfind("\n", 0, found.start()) + 1 + margin), start + found.end())
            for found in _HASH.finditer(bare, *gap)
        )


def _cut(text: str, spans: Iterator[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        if start >= done:
            pieces += [text[done:start], "\n" * text.count("\n", start, end)]
            done = end
    return "".join([*pieces, text[done:]])
