"""Where a stored text's sentences end. Corrections are verified by this, so it changes only with `EDITION`."""

import re

SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bal\.)(?<!\b[A-Z]\.)\s+(?=[^a-z\s])")
