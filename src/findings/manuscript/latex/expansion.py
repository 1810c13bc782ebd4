"""A project's tokens in reading order, with its files, its own macros and its conditionals resolved."""

import posixpath
from dataclasses import dataclass, replace

from findings.base.problems import FindingsError, MistakeError, Problem
from findings.manuscript.latex.conditions import TexConditions
from findings.manuscript.latex.files import TexFiles
from findings.manuscript.latex.macros import DEFINERS, Macro, Macros
from findings.manuscript.latex.tokens import TexToken, Tokens, TokenStream, never_closed, spelled
from findings.manuscript.latex.vocabulary import SKIPPED, is_understood

MAX_TOKENS = 2_000_000
MAX_TOKENS_OF_A_MACRO = 100_000
MAX_NESTED = 30
_COST_OF_A_CALL = 10
_CHARACTERS_IN_A_TOKEN = 5
_INPUTS = ("input", "include", "subfile", "subfileinclude", "import", "subimport", "@@input", "expandableinput")


@dataclass
class _MacroUse:
    """A macro that stands in the file, and all that it has set off."""

    call: TexToken
    unread: int
    """How many of the file's own tokens wait below what it has put in the stream."""
    written: int
    spent: int = 0


class Expansion:
    def __init__(self, files: TexFiles, problems: list[Problem]) -> None:
        self.files = files
        self.problems = problems
        self.macros = Macros(self._expanded)
        self.conditions = TexConditions(self.macros, problems)
        self._is_preamble = self._has_begun = False
        self._open: list[str] = []
        self._depth = self._spent = 0

    def of_main(self, path: str) -> Tokens:
        self._open.append(path)
        tokens = self._expanded(self.files.tokens(path))
        for test in self.conditions.undecided:
            message = f"only TeX can tell whether \\{test.value} holds, so it was taken to be false"
            self.problems.append(test.problem(message, "What it guards is not checked.", level="note"))
        return tokens

    def _expanded(self, tokens: Tokens) -> Tokens:
        if not tokens:
            return ()
        self._spend(tokens[0], _size(tokens))
        if self._depth > MAX_NESTED:
            message = f"files and definitions are nested more than {MAX_NESTED} deep here"
            raise FindingsError(tokens[0].problem(message, "Look for a macro that uses itself."))
        self._depth += 1
        shown = self._run(TokenStream(tokens), _MacroUse(tokens[0], len(tokens), 0))
        self._depth -= 1
        return shown

    def _spend(self, token: TexToken, count: int) -> None:
        self._spent += count
        if self._spent > MAX_TOKENS:
            message = f"with its files and macros the paper is longer than the limit of {MAX_TOKENS:,} tokens"
            raise FindingsError(token.problem(message, "Check its parts one at a time."))

    def _run(self, stream: TokenStream, use: _MacroUse) -> list[TexToken]:
        shown: list[TexToken] = []
        while stream.waiting:
            if (token := stream.waiting.pop()).kind not in ("command", "primitive", "begin", "end"):
                shown.append(token)
                continue
            if len(stream.waiting) < use.unread:
                use = _MacroUse(token, len(stream.waiting), len(shown))
            if (replacement := self._replacement(token, stream, shown)) is None:
                continue
            use.unread = min(use.unread, len(stream.waiting))
            use.spent += (cost := _size(replacement) + _COST_OF_A_CALL)
            self._spend(use.call, cost)
            stream.push(replacement)
            if use.spent > MAX_TOKENS_OF_A_MACRO:
                del stream.waiting[use.unread :], shown[use.written :]
                self._give_up(use.call)
        return shown

    def _give_up(self, call: TexToken) -> None:
        message = f"\\{call.value} never stops expanding, so it was left out"
        self.problems.append(call.problem(message, "Look for a macro that uses itself."))
        self.macros.commands[call.value] = Macro(())
        self.macros.environments.pop(call.value, None)

    def _replacement(self, token: TexToken, stream: TokenStream, shown: list[TexToken]) -> Tokens | None:
        """What a macro stands for, which is yet to be expanded. Anything else is obeyed or shown."""
        name = token.value
        if token.kind in ("begin", "end"):
            return self._environment(token, stream, shown)
        if token.kind == "primitive":
            token = token.turned("command", name)
        elif macro := self.macros.commands.get(name):
            return macro.applied(token, stream)
        if name in DEFINERS:
            self.macros.define(token, stream)
        elif name in _INPUTS:
            shown += self._input(token, stream)
        elif name in ("csname", "csuse", "@nameuse"):
            words = stream.until("command", "endcsname") if name == "csname" else stream.argument()
            return [token.turned("command", spelled(self._expanded(words)))]
        elif name in ("IfFileExists", "InputIfFileExists"):
            return self._if_file_exists(token, stream)
        elif name in ("usepackage", "RequirePackage"):
            stream.optional()
            for package in spelled(stream.argument()).split(","):
                self._package(package.strip())
        elif name == "endinput":
            stream.waiting.clear()
        elif name in ("newcolumntype", "tikzset", "pgfplotsset", "lstset", "AtBeginEnvironment"):
            # Their arguments are code, which need not be balanced and must not be run.
            stream.skip(SKIPPED[name])
        elif name != "expandafter" and not self._is_conditional(token, stream):
            self._is_preamble |= name == "documentclass" and not self._has_begun
            shown.append(token)
        return None

    def _is_conditional(self, token: TexToken, stream: TokenStream) -> bool:
        is_conditional = self.conditions.follow(token, stream)
        if is_conditional and self._is_preamble:
            self.conditions.undecided.clear()
        return is_conditional

    def _environment(self, token: TexToken, stream: TokenStream, shown: list[TexToken]) -> Tokens | None:
        if token.kind == "begin" and token.value.rstrip("*") in self.macros.hidden:
            self._skip_environment(token, stream)
        elif ends := self.macros.environments.get(token.value):
            if token.kind == "begin":
                return [token.turned("command", "begingroup"), *ends[0].applied(token, stream)]
            return [*ends[1].body, token.turned("command", "endgroup")]
        else:
            shown.append(token)
            if token.value == "document":
                self._is_preamble, self._has_begun = False, True
                if token.kind == "end":
                    stream.waiting.clear()
        return None

    def _skip_environment(self, opening: TexToken, stream: TokenStream) -> None:
        depth = 1
        while depth and stream.waiting:
            if (token := stream.waiting.pop()).value == opening.value:
                depth += (token.kind == "begin") - (token.kind == "end")
        if depth:
            self.problems.append(never_closed(opening))

    def _input(self, command: TexToken, stream: TokenStream) -> Tokens:
        stream.star()
        name = stream.take_text(r"\S+") or spelled(self._expanded(stream.argument()))
        if command.value.endswith("import"):
            name = posixpath.join(name, spelled(self._expanded(stream.argument())))
        name = name.strip('"')
        try:
            path, tokens = self._file(name)
        except MistakeError as mistake:
            self.problems.append(command.problem(mistake.message, mistake.hint, mistake.code))
            return ()
        except FindingsError as error:
            self.problems += error.problems
            return ()
        if path is None:
            problem = command.problem(f"there is no file {name}", "Check the name and its case.", "unreadable-file")
            # A preamble may read files that come with TeX.
            self.problems.append(replace(problem, severity="note") if self._is_preamble else problem)
            return ()
        self._open.append(path)
        shown = self._expanded(_without_preamble(tokens) if self._has_begun else tokens)
        self._open.pop()
        return shown

    def _file(self, name: str) -> tuple[str | None, Tokens]:
        path = self.files.find(name, self._open[::-1])
        if path in self._open:
            circle = " → ".join([*self._open[self._open.index(path) :], path])
            raise MistakeError(f"{name} includes itself: {circle}", "Remove one of these.", "unreadable-file")
        return path, self.files.tokens(path) if path else ()

    def _find(self, name: str) -> str | None:
        try:
            return self.files.find(name, self._open[::-1])
        except MistakeError:
            return None

    def _if_file_exists(self, command: TexToken, stream: TokenStream) -> Tokens:
        name, present, absent = stream.argument(), stream.argument(), stream.argument()
        if not self._find(spelled(self._expanded(name))):
            return absent
        reading = [command.turned("command", "input"), command.turned("{", "{"), *name, command.turned("}", "}")]
        return [*present, *reading] if command.value.startswith("Input") else present

    def _package(self, name: str) -> None:
        """Of a package that lies with the paper, take the plain macros and nothing that reaches into TeX."""
        path = self._find(f"{name}.sty")
        if not path or any(source.shown == path for source in self.files.sources):
            return
        try:
            stream = TokenStream(self.files.tokens(path))
        except FindingsError as error:
            self.problems += [replace(problem, severity="note") for problem in error.problems]
            return
        defined = Macros(lambda tokens: tokens)
        while token := stream.take():
            if token.kind == "{":
                stream.until("}")
            elif token.is_command("iffalse"):
                stream.until("command", "fi")
            elif token.kind == "command" and token.value in DEFINERS:
                defined.define(token, stream)
        self.macros.hidden |= defined.hidden
        for command, macro in defined.commands.items():
            if not is_understood(command) and not any(map(_is_internal, macro.body)):
                self.macros.commands[command] = macro


def _size(tokens: Tokens) -> int:
    """A run of words is one token here, but must count for its length."""
    return len(tokens) + sum(len(token.value) for token in tokens) // _CHARACTERS_IN_A_TOKEN


def _is_internal(token: TexToken) -> bool:
    return token.kind == "primitive" or (token.kind == "command" and ("@" in token.value or token.value in DEFINERS))


def _without_preamble(tokens: Tokens) -> Tokens:
    """The body of a part that can also be compiled alone."""
    ends = [at for at, token in enumerate(tokens) if token.value == "document" and token.kind in ("begin", "end")]
    return tokens[ends[0] + 1 : ends[1]] if len(ends) > 1 else tokens
