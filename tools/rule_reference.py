"""Write docs/rules.md from the rules. The tests run its examples, and fail if it is out of date."""

import json
from pathlib import Path

from findings.checks.catalogue import GROUPS
from findings.checks.rule import Coded

PAGE = Path(__file__).parents[1] / "docs" / "rules.md"
RESULT = {
    "auc": 0.96627,
    "ceiling": 0.91215,
    "share": 0.2988,
    "p": 0.0004,
    "mean": 12.14,
    "scores": [0.5, 0.6],
    "best": "S2",
    "curve": {"100": 0.21, "400": 0.48},
    "test": {"t": 1.2, "df": 28, "p": 0.2402},
    "interval": {"low": 0.9412, "high": 0.9836},
    "cured": 12,
    "treated": 40,
}
VERDICTS = "verdicts:\n  room: run.ceiling > 0.9\n  perfect: {role: kill, rule: run.auc > 0.99}"
_OPENING = f"""# Rules

<!-- Written by tools/rule_reference.py from src/findings/checks/. -->

Every problem has a code, which is printed in brackets after its hint. An error stops `file`; a note fails only
`check --strict`. The rules that read words read English only.

## Silencing a note

| where | write |
|---|---|
| on one line of a paper | `<!-- findings: silence rounds-to-bar -->` on that line |
| in one paragraph, table or block | the same comment, alone on the line above it |
| everywhere | `silence = ["rounds-to-bar"]` in `findings.toml` |

Several codes are parted by commas. An error cannot be silenced.

## The examples

Each is the text of a paper, after any front matter and a line of `---`. Its result `run` and its plan's rules are:

```json
{json.dumps(RESULT)}
```

```yaml
{VERDICTS}
```
"""


def _entry(code: Coded) -> str:
    examples = "".join(
        f"\n{word}:\n\n````markdown\n{text}\n````\n"
        for word, text in (("Wrong", code.wrong), ("Right", code.right))
        if text
    )
    return f"\n### {code.name}\n\n{' or '.join(code.severities).capitalize()}. {code.reason}\n{examples}"


def reference() -> str:
    return _OPENING + "".join(f"\n## {title}\n{''.join(map(_entry, codes))}" for title, codes in GROUPS.items())


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
