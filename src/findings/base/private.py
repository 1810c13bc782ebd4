"""Signs of what must not be published: keys and tokens, and people's home folders."""

import re
from pathlib import Path

# Each issuer's own prefix. A search for random-looking text would also stop every hash.
_TOKEN = re.compile(
    rb"""(?x) -----BEGIN[ A-Z0-9]*\ PRIVATE\ KEY | PRIVATE\+KEY\+ | PuTTY-User-Key-File | AGE-SECRET-KEY-1
    | hooks\.slack\.com/services/\w+/\w+/\w+ | [a-z]://[^\s/:@"']{1,80}:(?![$<{%*])[^\s/@"']{3,200}@[\w.-]
    | (?<![\w-])(?: (?:sk|rk)[-_](?=[\w-]*[A-Z0-9])[\w-]{20,} | gh[pousr]_\w{30,} | github_pat_\w{30,}
        | glpat-[\w-]{20,} | eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}
        | (?:hf|npm|gsk|r8|dckr_pat)_[A-Za-z0-9]{30,} | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{35} | ya29\.[\w-]{20,}
        | xox[abeprs]-[\w-]{10,} | pypi-[\w-]{50,} | SG\.[\w-]{20,}\.[\w-]{20,}
        | key[ ]?=[ ]?["'][0-9a-f]{40}["'] | Bearer\ (?=[\w.~+/-]*\d)[\w.~+/-]{20,} )"""
)
# A name that says what it holds, given a literal: in quotes, or on a line of its own as in an .env or YAML file.
_ASSIGNED = re.compile(
    rb"""(?ix) (?:pass(?:word|wd|phrase)|(?<![a-z$])pwd|secret|(?:api|access|secret|private|account|licen[cs]e)[_.-]?key
                 |(?:(?<![a-z])|api|auth|access)token)
    (?:(?:["']?\]?[ \t]*(?::[ \t]*\w+[ \t]*=|=|:|<-|:=) | (?P<default>["'][ \t]*,))[ \t]*["'](?P<quoted>[^\s"']{6,})["']
      |(?:[ \t]*[=:][ \t]*(?=\S+[ \t]*(?:\#.*)?\r?$) | =)(?P<bare>[^\s"'.,;()\[\]]{6,})(?=[\s"';]|\Z))""",
    re.MULTILINE,
)
_STANDS_IN = re.compile(rb"(?i)^[$<{%\[]|^(.)\1+$|your|example|change[_-]?me|placeholder|^(?-i:[A-Z]+(?:_[A-Z]+)+)$")
_URL_OR_HOME = re.compile(
    rb"""(?x) \b(?:https?|s3|gs)://[^\s"'<>]*
    | (?P<home> (?<![\w.)}\]])(?:\\?/[\w-]+){0,4}\\?/(?:home\d*|Users)\\?/
                    (?!(?:Shared|jovyan|rstudio|ubuntu|vscode|runner|user)\b|\d+\b)\w
              | (?i:\b[a-z]:[\\/]+(?:users|documents\ and\ settings)[\\/]+(?!public\b))\w )"""
)


def secret_line(data: bytes) -> int | None:
    """The first line that holds a key, a token or a password."""
    if token := _TOKEN.search(data):
        return _line(data, token.start())
    for match in _ASSIGNED.finditer(data):
        value, is_of_words = match["quoted"] or match["bare"], b"token" in match[0][:12].lower()
        # An unquoted word is a variable, and a language model's "token" is a piece of text.
        is_word = not re.search(rb"\d", value) and (match["bare"] or match["default"] or is_of_words)
        if not is_word and not _STANDS_IN.search(value) and not value.isdigit() and len(value) >= 6 + 10 * is_of_words:
            return _line(data, match.start())
    return None


def home_line(data: bytes) -> int | None:
    """The first line that names anyone's home folder."""
    places = [match.start() for match in _URL_OR_HOME.finditer(data) if match["home"]][:1]
    if len(Path.home().parts) > 1 and (own := data.find(bytes(Path.home()) + b"/")) >= 0:
        places.append(own)
    return _line(data, min(places)) if places else None


def _line(data: bytes, offset: int) -> int:
    return data.count(b"\n", 0, offset) + 1
