"""Where one sentence ends and the next begins."""

import re

SENTENCE_BREAK = re.compile(r"""(?<![A-Za-z]\.[a-z])(?<!\b(?:vs|al|cf|[Ee]q|[Nn]o|pp))
    (?<!\b(?:[Ff]ig|[Ss]ec|[Ee]qs|Tab))(?<!\b[Ff]igs)(?<!\bapprox)[.!?]["”’)]*\s+""", re.VERBOSE)  # fmt: skip
