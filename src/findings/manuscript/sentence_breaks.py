"""Where one sentence ends and the next begins."""

import re

from findings.base.patterns import lazy

SENTENCE_BREAK = lazy(r"""[.!?](?<![A-Za-z]\.[a-z].)(?<!\b(?:vs|al|cf|[Ee]q|[Nn]o|pp).)
    (?<!\b(?:[Ff]ig|[Ss]ec|[Ee]qs|Tab).)(?<!\b[Ff]igs.)(?<!\bapprox.)["”’)]*\s+""", re.VERBOSE)  # fmt: skip
