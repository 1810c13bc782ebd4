"""Which branch of a conditional a reader sees."""

import operator
import re

from findings.base.problems import Problem
from findings.manuscript.latex.macros import Macros
from findings.manuscript.latex.tokens import TexToken, Tokens, TokenStream, spelled

# What suits maths reads as well in text, so \ifmmode need not know where it is.
_SETTLED = {"true": True, "false": False, "mmode": True, "pdf": True, "pdftex": True, "xetex": False, "luatex": False}
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_COMPARISON = re.compile(r"(-?\d{1,9})\s*([<=>])\s*(-?\d{1,9})")
_SWITCH = re.compile(r"(.+)(true|false)")
_SETTERS = {"toggletrue": True, "togglefalse": False, "booltrue": True, "boolfalse": False}
_SETTERS |= dict.fromkeys(("newtoggle", "newbool", "newboolean"), False)
_IN_BRACES = {"ifthenelse", "iftoggle", "ifbool", "ifdef", "ifundef", "ifcsdef", "@ifundefined", "ifstrequal"}
_IN_BRACES |= {"ifblank", "ifstrempty", "IfBooleanTF", "IfBooleanT", "IfValueTF", "IfValueT", "IfNoValueTF"}


class TexConditions:
    def __init__(self, macros: Macros, problems: list[Problem]) -> None:
        self.macros = macros
        self.problems = problems
        self.flags = dict(_SETTLED)
        self.undecided: list[TexToken] = []

    def follow(self, command: TexToken, stream: TokenStream) -> bool:
        """Whether the command belongs to a conditional. If so, the stream goes on with what is shown."""
        name = command.value
        if name in _IN_BRACES:
            holds = self._known(command, self._holds_in_braces(name, stream))
            first, second = stream.argument(), () if name.endswith("T") else stream.argument()
            stream.push(first if holds else second)
        elif self._opens(command, stream):
            if not self._known(command, self._holds(name[2:], stream)):
                self._skip(command, stream, "else", "fi")
        elif name == "else":
            self._skip(command, stream, "fi")
        elif name == "unless" and (test := stream.take()):
            if self._known(test, self._holds(test.value[2:], stream)):
                self._skip(test, stream, "else", "fi")
        else:
            return name == "fi" or self._set(name, stream)
        return True

    def _set(self, name: str, stream: TokenStream) -> bool:
        if name == "newif":
            self.flags[self.macros.name_at(stream)[2:]] = False
        elif name in _SETTERS:
            self.flags[spelled(stream.argument())] = _SETTERS[name]
        elif name in ("setboolean", "settoggle", "setbool"):
            flag = spelled(stream.argument())
            self.flags[flag] = self._words(stream.argument()) == "true"
        elif name.endswith(("true", "false")) and (switch := _SWITCH.fullmatch(name)):
            self.flags[switch[1]] = switch[2] == "true"
        else:
            return False
        return True

    def _opens(self, command: TexToken, stream: TokenStream) -> bool:
        """Whether it is closed by \\fi, as those of packages that take their branches in braces are not."""
        name = command.value
        if not name.startswith("if") or name == "iff" or name in _IN_BRACES:
            return False
        if macro := self.macros.commands.get(name):
            return len(macro.body) == 1 and macro.body[0].kind == "primitive"
        return name[2:] in self.flags or not stream.next_is("{")

    def _known(self, command: TexToken, holds: bool | None) -> bool:
        if holds is None:
            self.undecided.append(command)
        return bool(holds)

    def _words(self, tokens: Tokens) -> str:
        return spelled(self.macros.expanded(tokens))

    def _holds(self, test: str, stream: TokenStream) -> bool | None:
        if test in self.flags:
            return self.flags[test]
        if test == "defined":
            return self.macros.name_at(stream) in self.macros.commands
        if test == "csname":
            return self._words(stream.until("command", "endcsname")) in self.macros.commands
        if test == "x":
            return self._meaning(stream.argument()) == self._meaning(stream.argument())
        if test == "":
            return self._words(stream.argument())[:1] == self._words(stream.argument())[:1]
        if test == "num":
            left, sign = self._operand(stream), stream.take_text(r" ?[<=>] ?")
            return _compared(left + sign + self._operand(stream))
        return None

    def _operand(self, stream: TokenStream) -> str:
        return stream.take_text(r"-?\d+") or self._words(stream.argument())

    def _meaning(self, tokens: Tokens) -> str | None:
        if len(tokens) != 1 or tokens[0].kind != "command":
            return spelled(tokens)
        macro = self.macros.commands.get(tokens[0].value)
        return spelled(macro.body) if macro else "" if tokens[0].value in ("empty", "@empty") else None

    def _holds_in_braces(self, name: str, stream: TokenStream) -> bool | None:
        if name in ("ifdef", "ifcsdef", "ifundef", "@ifundefined"):
            return (self.macros.name_at(stream) in self.macros.commands) != ("undef" in name)
        test = self._words(stream.argument())
        if name == "ifthenelse":
            return self._holds_of(test)
        if name == "ifstrequal":
            return test == self._words(stream.argument())
        if name in ("iftoggle", "ifbool"):
            return self.flags.get(test)
        return bool(test) != (name in ("ifblank", "ifstrempty", "IfNoValueTF"))

    def _holds_of(self, test: str) -> bool | None:
        if flag := re.fullmatch(r"\\boolean\{([^{}]*)\}", test):
            return self.flags.get(flag[1])
        if sides := re.fullmatch(r"\\equal\{([^{}]*)\}\s*\{([^{}]*)\}", test):
            return sides[1] == sides[2]
        return _compared(test)

    def _skip(self, opening: TexToken, stream: TokenStream, *ends: str) -> None:
        depth = 0
        while stream.waiting:
            if (token := stream.waiting.pop()).kind != "command":
                continue
            if not depth and token.value in ends:
                return
            if token.value == "newif":
                stream.take()
            depth += self._opens(token, stream) - (token.value == "fi")
        self.problems.append(opening.problem(f"\\{opening.value} never ends", "Add \\fi where it ends."))


def _compared(test: str) -> bool | None:
    sides = _COMPARISON.fullmatch(test)
    return bool(_COMPARISONS[sides[2]](int(sides[1]), int(sides[3]))) if sides else None
