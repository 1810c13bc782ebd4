"""A tree of tokens to the words of a passage. Maths becomes plain text, so its numbers read like any others."""

import re

from findings.manuscript.latex import vocabulary
from findings.manuscript.latex.formulas import RELATIONS
from findings.manuscript.latex.settings import skip_length, skip_settings, worded_arguments
from findings.manuscript.latex.siunitx import QUANTITIES, quantity
from findings.manuscript.latex.symbols import ACCENTS, DINGBATS, LIGATURES, SPACES, SYMBOLS, accented
from findings.manuscript.latex.tokens import TexToken, Tokens, TokenStream, spelled
from findings.manuscript.latex.words import Look, TexWords
from findings.manuscript.model import Mark, Passage

PLAIN: Look = frozenset()
MATHS: Look = frozenset(("maths", "formula"))
_SPELLED_IN_TEXT = re.compile("|".join(LIGATURES))
_SPELLED_IN_MATHS = re.compile(rf" ?[{RELATIONS}-] ?")
_BETWEEN_ITEMS = re.compile(r"(?<=\d,)(?=\d)")
_SCRIPTS = {"textsuperscript": "^", "tnote": "^", "inst": "^", "textsubscript": "_"}
_AFTER_TEN = re.compile(r"(?<![\d.])10\Z")
_EXPONENT = re.compile(r"(?:[-−+]|\$-\$|--|\\textminus)?\s*\d{1,4}")
_BARE_SCRIPT = re.compile(r"st|nd|rd|th|(?:[^\w\\]|\\(?:d?dag(?:ger)?|ast|star|circ|prime|S|\W))*")
_MEASURED = re.compile(r"\d*\.\d|\\pm|±|\\%")


class WordSetter:
    def __init__(self) -> None:
        self.words = TexWords()
        self.section = ""
        self.is_inline = False
        """In a cell, a caption or a note, where what would be blocks runs on."""

    def passage(self, nodes: Tokens, place: TexToken, look: Look = PLAIN) -> Passage:
        outer = self.words, self.is_inline
        self.words, self.is_inline = TexWords(), True
        self.run(nodes, look)
        passage = self.words.passage(place, self.section)
        self.words, self.is_inline = outer
        return passage

    def run(self, nodes: Tokens, look: Look) -> None:
        stream, outer = TokenStream(nodes), look
        while stream.waiting:
            token = stream.waiting.pop()
            if token.kind == "text":
                self._text(token, look)
            elif token.kind == "$" or token.is_command("(", ")"):
                look = self.dollar(token, stream, look, outer)
            elif token.kind == "command" and token.value in vocabulary.SWITCHES:
                kind = vocabulary.SWITCHES[token.value]
                look = look | {kind} if kind else look - {"strong", "emphasis"}
            elif token.kind == "command":
                if token.value in ("{", "}"):
                    look = look | {"set"} if token.value == "{" else look - {"set"}
                self.command(token, stream, look)
            elif token.kind == "par":
                self.paragraph(token, look := look - (MATHS - outer))
            else:
                self._other(token, stream, look)

    def dollar(self, token: TexToken, stream: TokenStream, look: Look, outer: Look) -> Look:
        """The look of what follows."""
        if "maths" not in look:
            return look | MATHS
        if "maths" in outer:
            return look
        self.words.drop_space(within="maths")
        return look - {"maths"} - (MATHS - outer)

    def paragraph(self, token: TexToken, look: Look) -> None:
        self.words.space(token, look)

    def environment(self, node: TexToken, look: Look) -> None:
        name, stream = node.value.rstrip("*"), TokenStream(node.children)
        if node.value in vocabulary.TABULARS:
            stream.skip(vocabulary.TABULARS[node.value] + "{")
        elif (signature := vocabulary.FRAMES.get(name, vocabulary.FLOATS.get(name))) is not None:
            stream.skip(signature)
        elif name in vocabulary.LISTS:
            stream.optional()
        elif name and "maths" not in look and name not in vocabulary.DISPLAYS:
            skip_settings(stream)
        self.run(stream.waiting[::-1], look | MATHS if name in vocabulary.DISPLAYS or name == "math" else look)

    def _other(self, token: TexToken, stream: TokenStream, look: Look) -> None:
        match token.kind:
            case "group":
                self.run(token.children, look)
            case "environment":
                self.environment(token, look)
            case "space" | "&" | "~":
                self.words.space(token, look, "\xa0" if token.kind == "~" else " ")
            case "^" | "_" if "maths" in look:
                self._script(token, token.kind, stream.argument(), look)
            case "printed" if token.value == "±":
                self._operator("±", token, look)
            case "printed":
                for word in re.split("( )", token.value):
                    self.words.space(token, look) if word == " " else self.words.put(word, token, look)
            case "code":
                self.words.put(token.value, token, look | {"name"})
            case "[" | "]" | "^" | "_":
                self.words.put(token.value, token, look)

    def _text(self, token: TexToken, look: Look) -> None:
        done, is_maths = 0, "maths" in look
        if "set" in look and len(items := _BETWEEN_ITEMS.split(token.value)) > 1:
            # {64,128} is two numbers.
            for item in items:
                if done:
                    self.words.space(token.part(done, done), look)
                self._text(token.part(done, done := done + len(item)), look)
            return
        for match in (_SPELLED_IN_MATHS if is_maths else _SPELLED_IN_TEXT).finditer(token.value):
            self.words.put(token.value[done : match.start()], token.part(done, match.start()), look)
            if is_maths:
                at = match.start() + match[0].startswith(" ")
                self._sign(token.part(at, at + 1), match[0], look)
            else:
                self.words.put(LIGATURES[match[0]], token.part(*match.span()), look)
            done = match.end()
        self.words.put(token.value[done:], token.part(done) if done else token, look)

    def _sign(self, token: TexToken, spaced: str, look: Look) -> None:
        if token.value != "-":
            self._operator(token.value, token, look)
        elif spaced.startswith(" ") and self.words.ends_in_operand("formula"):
            self._operator("−", token, look)
        else:
            if spaced.startswith(" "):
                self.words.space(token, look)
            self.words.put("-" if self.words.tail.endswith("^") else "−", token, look)

    def _operator(self, symbol: str, token: TexToken, look: Look) -> None:
        """With space around it, if its left side is in the same formula."""
        is_spaced = "script" not in look and self.words.ends_in_operand("formula" if "formula" in look else "number")
        if is_spaced:
            self.words.space(token, look)
        self.words.put(symbol, token, look)
        if is_spaced:
            self.words.space(token, look)

    def _script(self, token: TexToken, sign: str, nodes: Tokens, look: Look) -> None:
        written, look = spelled(nodes), look | {"script"}
        if sign == "^" and _AFTER_TEN.search(self.words.tail) and _EXPONENT.fullmatch(written):
            self.words.drop_space()
            self.words.put(sign, token, look)
            self.run([node for node in nodes if node.kind not in ("space", "$")], look | MATHS)
        elif _MEASURED.search(written) and not (self.words.tail[-1:].isalpha() or self.words.ends_in_operand("name")):
            # A spread that is set small beside its mean.
            self.words.space(token, look)
            self.run(nodes, look)
        elif _BARE_SCRIPT.fullmatch(re.sub(r"\\\w+\{|\}", "", written)):
            self.run(nodes, look)
        else:
            self.words.put(sign, token, look | {"name"})
            self.run(nodes, look | {"name"})

    def command(self, token: TexToken, stream: TokenStream, look: Look) -> None:
        name = token.value
        if name in ("hbox", "vbox"):
            skip_length(stream)
        if name in SYMBOLS:
            self._symbol(token, stream, look)
        elif name in SPACES or name == "xspace":
            self.words.space(token, look, SPACES.get(name, ""))
        elif name in vocabulary.STYLING:
            stream.star()
            stays_maths = name.startswith(("math", "op", "bold", "bm", "pmb", "under", "cancel"))
            self.run(stream.argument(), (look if stays_maths else look - {"maths"}) | {vocabulary.STYLING[name]})
        elif name == "ensuremath":
            self.run(stream.argument(), look | MATHS)
        elif name in vocabulary.SKIPPED:
            self._silent(token, stream, look)
        elif name in ("\\", "tabularnewline") or name in vocabulary.BREAKS:
            self._break(token, stream, look)
        elif name in QUANTITIES and stream.next_is("group", "["):
            self.run(list(quantity(token, stream)), look - {"maths"} | {"number"})
        elif name in vocabulary.NOTES:
            stream.optional()
            note, at = self.passage(stream.argument(), token), self.words.length
            self.words.marks.append(Mark("note", at, at, token.origin.range(token.start, token.end), aside=note))
        else:
            self._rarer(token, stream, look)

    def _silent(self, token: TexToken, stream: TokenStream, look: Look) -> None:
        stream.skip(vocabulary.SKIPPED[token.value])
        if token.value in ("left", "right"):
            stream.take_text(r"\.")
        elif token.value == "hspace":
            self.words.space(token, look)

    def _symbol(self, token: TexToken, stream: TokenStream, look: Look) -> None:
        symbol = SYMBOLS[token.value]
        if symbol in RELATIONS + "±·~∣∪∩" or (symbol == "×" and stream.next_is("text", "command", "group")):
            self._operator(symbol, token, look)
        elif len(symbol) > 1 and "maths" in look:
            if self.words.tail[-1:].isalnum():
                self.words.space(token, look)
            self.words.put(symbol, token, look | {"upright"})
            self.words.space(token, look, "")
        else:
            self.words.put(symbol, token, look)

    def _break(self, token: TexToken, stream: TokenStream, look: Look) -> None:
        if token.value in vocabulary.BREAKS:
            self.paragraph(token, look)
        if token.value == "item":
            label = stream.optional() or ()
            self.run(label, look | {"name"} if re.fullmatch(r"\W*\d\d?\W*", spelled(label)) else look)
        else:
            stream.skip({"bibitem": "[{", "\\": "*["}.get(token.value, ""))
        self.words.space(token, look)

    def _rarer(self, token: TexToken, stream: TokenStream, look: Look) -> None:
        name = token.value
        if name in _SCRIPTS:
            self._script(token, _SCRIPTS[name], stream.argument(), look)
        elif name in ACCENTS:
            self.words.put(accented(self.passage(stream.argument(), token).text.value, name), token, look)
        elif name.endswith("frac"):
            self._fraction(token, stream, look)
        elif name in vocabulary.FIRST_OF_TWO:
            stream.optional()
            self.run(stream.argument(), look)
            stream.argument()
        elif name == "ding":
            self.words.put(DINGBATS.get(spelled(stream.argument()), "•"), token, look)
        elif vocabulary.CITING.fullmatch(name) or vocabulary.REFERRING.fullmatch(name):
            self._pointer(token, stream, look)
        elif "maths" not in look:
            for argument in worded_arguments(token, stream):
                self.words.space(token, look, "")
                self.run(argument, look)
        elif name in ("kern", "mkern", "hskip"):
            skip_length(stream)

    def _fraction(self, token: TexToken, stream: TokenStream, look: Look) -> None:
        for at, side in enumerate((stream.argument(), stream.argument())):
            is_compound = bool(re.search(r"\w\s*[-+]", spelled(side)))
            self.words.put("/" * at + "(" * is_compound, token, look)
            self.run(side, look)
            self.words.put(")" * is_compound, token, look)

    def _pointer(self, token: TexToken, stream: TokenStream, look: Look) -> None:
        """Only TeX knows what number it prints. Its key is kept on the mark, and out of the text."""
        stream.skip("*[[")
        is_citation, key = "cite" in token.value.lower(), spelled(stream.argument())
        self.words.put(shown := "[cite]" if is_citation else "[ref]", token, look | {"upright"})
        place, end = token.origin.range(token.start, token.end), self.words.length
        self.words.marks.append(Mark("citation" if is_citation else "link", end - len(shown), end, place, key))
