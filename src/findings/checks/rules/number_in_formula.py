import re
from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule
from findings.evidence.printed import in_digits

_REPORTS_A_RESULT = re.compile(r"[^=<>]{1,30}(?:[=<>]|\\approx|\\[lg]eq?)\s*-?\d*\.\d+\s*|\s*[nN]\s*=\s*\d+\s*")


@rule("number-in-formula", "note", wrong="It gave $a = 0.97$.", right="It gave $a = [0.97]{= run.auc}$.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A formula does nothing but state a decimal or a count, and numbers in maths are checked only in spans."""
    for mark, within in passage.passage.walk():
        if mark.kind != "maths" or mark.children or any(outer.kind == "from" for outer in within):
            continue
        tex = passage.passage.text.value[mark.start : mark.end]
        for typed in in_digits(tex)[-1:] if _REPORTS_A_RESULT.fullmatch(tex) else ():
            if not passage.grounds.given.has(typed.value):
                hint = "If it is a result, write [ ]{= path} around it; if it is a constant, list it under `given`."
                yield Breach(mark, f"{typed.text} in this formula is not checked", hint)
