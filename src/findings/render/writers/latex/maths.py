"""A formula as LaTeX. The page reads more than LaTeX does; what cannot be respelled is drawn as the PDF draws it."""

import re
from html import unescape

from findings.base.maths import portable, to_mathml
from findings.base.problems import MistakeError
from findings.render.typst_maths import to_typst
from findings.render.writers.latex.commands import COLOURS, ENVIRONMENTS, PACKAGES, STANDARD
from findings.render.writers.latex.text import Speller

# LaTeX has these alphabets in capitals alone, and prints other signs in place of the rest.
_LACKING = r"\\(?:mathbb|Bbb|mathscr|mathcal)(?: ?\{[A-Z ]*[a-z0-9][A-Za-z0-9 ]*\}| ?[0-9]| [a-z])"
_TOKEN = re.compile(
    _LACKING + r"|\\(?:begin|end) ?\{[^{}]*\}|\\[A-Za-z]+|\\.|[^\x00-\x7f][\u0300-\u036f]*|.", re.DOTALL
)
_COMMENT = re.compile(r"(\\.)|%.*")
_TO_TEXT = re.compile(r"\\(?:text(?:bf|it|rm|sc|sf|tt)?|emph|fbox)")
_FOREIGN = re.compile(
    rf"\^\^|\\(?:text)?color(?! ?\{{(?:{COLOURS})\}})|\\begin\{{array\}} ?\{{[^}}]*:"
    r"|\\begin\{cases\}(?:(?:(?!\\\\|\\end|\\begin)[^&])*&){2}"
)
_PLAIN = {r"\lt": "<", r"\gt": ">", r"\lparen": "(", r"\rparen": ")", r"\>": r"\:"}
_MOST_ARGUMENTS = 3


class _NotLatexError(Exception):
    pass


class Formulas:
    def __init__(self, speller: Speller) -> None:
        self.speller = speller
        self.packages: set[str] = set()

    def tex(self, tex: str, *, display: bool) -> str:
        written = " ".join(portable(_COMMENT.sub(lambda found: found[1] or "", tex), display=display).split())
        try:
            if _FOREIGN.search(written):
                raise _NotLatexError
            return (
                self._respelled(_with_scripts_braced(_TOKEN.findall(f"{written} "))).removesuffix(
                    " " * (written[-1:] != "\\")
                )
                or "{}"
            )
        except _NotLatexError:
            return self._drawn(tex, display=display)

    def _drawn(self, tex: str, *, display: bool = False) -> str:
        boxed = f"#box(inset: (y: 1pt))[{to_typst(tex, display=display)}]"
        number = self.speller.draw(f'#text(top-edge: "bounds", bottom-edge: "bounds")[{boxed}]')
        return f"{{\\drawnmaths{{{number}}}}}"

    def _respelled(self, tokens: list[str]) -> str:
        written, within, last = [], [""], ""
        for token in tokens:
            is_text = any(map(_TO_TEXT.fullmatch, within))
            if token == "{" or token.startswith("\\begin"):
                within.append(last if token == "{" else "rows")
            elif (token == "}" or token.startswith("\\end")) and within[1:]:
                within.pop()
            is_stray_break = token == "\\\\" and within[-1] not in ("rows", r"\substack")
            written.append(r"\quad " if is_stray_break else self._token(token, is_text=is_text))
            last = token if token != " " else last
        return "".join(written)

    def _token(self, token: str, *, is_text: bool) -> str:
        if re.fullmatch(_LACKING, token):
            return self._drawn(token)
        if not token.isascii():
            return self._characters(token, is_text=is_text)
        if not (command := re.fullmatch(r"\\(?:begin|end) ?\{(.*)\}|\\([A-Za-z]+)", token)) or token in _PLAIN:
            return _PLAIN.get(token, token)
        name = command[1] or command[2]
        if name in PACKAGES:
            self.packages.add(PACKAGES[name])
        elif name not in (ENVIRONMENTS if command[1] else STANDARD):
            return self._symbol(token)
        return token

    def _characters(self, characters: str, *, is_text: bool) -> str:
        spelled = self.speller.text(characters, only_ascii=True)
        spelled = {"×": r"\ensuremath{\times}", "±": r"\ensuremath{\pm}", "·": r"\ensuremath{\cdot}"}.get(
            characters, spelled
        )
        if is_text:
            return spelled
        symbol = re.fullmatch(r"\\ensuremath\{(\\?\w+|\W+|\\mathbb\{.\})\}", spelled)
        return f"{symbol[1]} " if symbol else f"{{\\text{{{spelled}}}}}"

    def _symbol(self, command: str) -> str:
        """Another name for a sign or an operator, as \\R and \\erf are."""
        mathml = _read(command)
        if not (signs := unescape(re.sub("<[^>]+>", "", mathml)).strip("\u2061")):
            raise _NotLatexError
        if re.fullmatch("[A-Za-z]{2,}", signs):
            return f"\\operatorname{{{signs}}}"
        spelled = "".join(sign if sign in "=()" else self._characters(sign, is_text=False) for sign in signs)
        if "drawntext" in spelled:  # It may be a delimiter, or take limits.
            raise _NotLatexError
        return spelled


def _read(tex: str) -> str:
    try:
        return to_mathml(tex, display=False)
    except MistakeError:
        return ""


def _with_scripts_braced(tokens: list[str]) -> list[str]:
    r"""TeX cannot read x_\max or x^\hat a."""
    for at in range(len(tokens) - 2, -1, -1):
        start = at + 1 + (tokens[at + 1] == " ")
        if tokens[at] in ("^", "_") and start < len(tokens) and re.match(r"\\\w|[^\x00-\x7f]", tokens[start]):
            end = start + 1
            for _ in range(_MOST_ARGUMENTS):
                end = end if _read("".join(tokens[start:end])) else _after_argument(tokens, end)
            if not _read("".join(tokens[start:end])):
                raise _NotLatexError
            tokens[start:end] = ["{", *tokens[start:end], "}"]
    return tokens


def _after_argument(tokens: list[str], start: int) -> int:
    depth = 0
    for at in range(start, len(tokens)):
        depth += {"{": 1, "}": -1}.get(tokens[at], 0)
        if not depth and tokens[at] != " ":
            return at + 1
    raise _NotLatexError
