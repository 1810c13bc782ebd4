"""The commands and environments that a paper defines for itself."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from findings.manuscript.latex.tokens import LISTINGS, TexToken, Tokens, TokenStream, spelled
from findings.manuscript.latex.vocabulary import DRAWINGS, STRUCTURE
from findings.manuscript.text import Text

_HIDING = ("comment", "iffalse", "setbox", "verbatim", "VerbatimEnvironment")


@dataclass
class MacroParameter:
    kind: str
    """`m` must be there, `o` is optional, `s` is a star, and `u` runs until its one token."""
    tokens: Tokens = ()

    def read(self, call: TexToken, stream: TokenStream) -> Tokens:
        if self.kind == "o":
            return self.tokens if (given := stream.optional()) is None else given
        if self.kind == "s":
            return [call.turned("command", "BooleanTrue")] * stream.star()
        if self.kind == "u":
            return stream.until(self.tokens[0].kind, self.tokens[0].value)
        return stream.argument()


@dataclass
class Macro:
    body: Tokens
    parameters: list[MacroParameter] = field(default_factory=list)

    def applied(self, call: TexToken, stream: TokenStream) -> list[TexToken]:
        given = {str(at): parameter.read(call, stream) for at, parameter in enumerate(self.parameters, 1)}
        tokens: list[TexToken] = []
        for token in self.body:
            if token.kind == "parameter":
                tokens += given.get(token.value, ())
            else:
                tokens.append(token)
        return tokens


class Macros:
    def __init__(self, expanded: Callable[[Tokens], Tokens]) -> None:
        self.expanded = expanded
        self.commands: dict[str, Macro] = {}
        self.environments: dict[str, tuple[Macro, Macro]] = {}
        self.hidden = {*DRAWINGS, *LISTINGS}
        """The environments that hold no text."""

    def define(self, command: TexToken, stream: TokenStream) -> None:
        """`command` is one of `DEFINERS`."""
        DEFINERS[command.value](self, command.value, stream)

    def name_at(self, stream: TokenStream) -> str:
        tokens = [token for token in stream.argument() if token.kind != "space"]
        if tokens and tokens[0].is_command("csname"):
            return spelled(self.expanded(tokens[1:-1] or stream.until("command", "endcsname")))
        return tokens[0].value if len(tokens) == 1 else spelled(self.expanded(tokens))

    def _keep(self, name: str, macro: Macro) -> None:
        # A restyled \section is still a section; one that is made to print nothing is not.
        if name not in STRUCTURE or not macro.body:
            self.commands[name] = macro

    def _command(self, definer: str, stream: TokenStream) -> None:
        stream.star()
        name, parameters = self.name_at(stream), _parameters(definer, stream)
        macro = _macro(stream.argument(), parameters)
        if not definer.lower().startswith("provide") or name not in {*self.commands, *STRUCTURE}:
            self._keep(name, macro)

    def _operator(self, _: str, stream: TokenStream) -> None:
        stream.star()
        self._keep(self.name_at(stream), _macro(stream.argument(), []))

    def _def(self, definer: str, stream: TokenStream) -> None:
        name, parameters = self.name_at(stream), list[MacroParameter]()
        while not stream.next_is("{", "}", "par") and (token := stream.take()):
            if token.kind == "parameter":
                parameters.append(MacroParameter("m"))
            elif parameters and parameters[-1].kind == "m" and token.kind in ("command", "]"):
                parameters[-1] = MacroParameter("u", [token])
        body = stream.argument()
        self._keep(name, _macro(self.expanded(body) if definer in ("edef", "xdef") else body, parameters))

    def _let(self, _: str, stream: TokenStream) -> None:
        name = self.name_at(stream)
        stream.take_text("= ?")
        for token in stream.argument()[:1]:
            # What the other command means now, however it is defined later.
            alias = Macro([token.turned("primitive", token.value) if token.kind == "command" else token])
            self._keep(name, self.commands.get(token.value, alias) if token.kind == "command" else alias)

    def _environment(self, definer: str, stream: TokenStream) -> None:
        stream.star()
        name, parameters = self.name_at(stream), _parameters(definer, stream)
        opening = stream.argument()
        if definer.endswith("Environ"):
            if not any(token.is_command("BODY") for token in opening):
                self.hidden.add(name)
            return
        # A listing that begins in one argument and ends in the other has taken the braces between them with it.
        closing = stream.argument() if stream.next_is("{") else ()
        if any(token.is_command(*_HIDING) for token in opening):
            self.hidden.add(name)
        elif name not in STRUCTURE:
            self.environments[name] = _macro(opening, parameters), _macro(closing, [])

    def _hide(self, definer: str, stream: TokenStream) -> None:
        stream.optional()
        self.hidden.add(self.name_at(stream))
        stream.skip("" if definer.startswith("exclude") else "[[{" if definer == "newtcblisting" else "[[{{")

    def _show(self, _: str, stream: TokenStream) -> None:
        self.hidden.discard(self.name_at(stream))


def _parameters(definer: str, stream: TokenStream) -> list[MacroParameter]:
    if "Document" in definer:
        letters, parameters = TokenStream(stream.argument()), []
        while letter := letters.take_text(r"[ +!]*\w").lstrip(" +!"):
            kind = letter.lower() if letter in "osO" else "m"
            parameters.append(MacroParameter(kind, letters.argument() if letter == "O" else ()))
        return parameters
    count, default = re.fullmatch(r"[1-9]", spelled(stream.optional() or ())), stream.optional()
    parameters = [MacroParameter("m")] * (int(count[0]) if count else 0)
    return parameters if default is None else [MacroParameter("o", default), *parameters[1:]]


def _macro(body: Tokens, parameters: list[MacroParameter]) -> Macro:
    """Its body gets a view of the file to itself, so that its words are never taken for part of those around a use."""
    views: dict[Text, Text] = {}
    tokens = []
    source = TokenStream(body)
    while source.waiting:
        token = source.waiting.pop()
        if token.origin not in views:
            file = token.origin.parent or token.origin
            views[token.origin] = file.slice(0, len(file.value))
        tokens.append(TexToken(token.kind, token.value, views[token.origin], token.start, token.end))
        if token.kind == "parameter" and token.value == "#":
            # A parameter of a definition inside this one.
            tokens[-1].kind, tokens[-1].value = "inner", source.take_text("[1-9]")
        elif token.kind == "inner":
            tokens[-1].kind = "parameter"
    return Macro(tokens, parameters)


DEFINERS: dict[str, Callable[[Macros, str, TokenStream], None]] = {
    name: define
    for define, names in (
        (Macros._command, "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd"),
        (Macros._command, "NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand"),
        (Macros._operator, "DeclareMathOperator DeclareSIUnit"),
        (Macros._def, "def gdef edef xdef csdef csgdef @namedef"),
        (Macros._let, "let"),
        (Macros._environment, "newenvironment renewenvironment NewEnviron RenewEnviron"),
        (Macros._environment, "NewDocumentEnvironment RenewDocumentEnvironment"),
        (Macros._hide, "excludecomment excludeversion lstnewenvironment DefineVerbatimEnvironment newtcblisting"),
        (Macros._show, "includecomment includeversion"),
    )
    for name in names.split()
}
