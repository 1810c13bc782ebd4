from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from findings.checks.rule import Breach, rule
from findings.checks.statistics import methods
from findings.checks.statistics.reports import Reported, Reports, SignificanceClaim

_LOOSEST_CUSTOM = Decimal("0.1")


@rule(
    "false-significance",
    "error",
    "note",
    wrong="The effect of age was significant (*p* = [.24]{= run.test.p}).",
    right="The effect of age was not significant (*p* = [.24]{= run.test.p}).",
)
def check(reports: Reports) -> Iterator[Breach]:
    """A result is called significant beside a p above the level that the paper states. Where it states none, a p
    between 0.05 and 0.1 is a note. So is "not significant" beside a p below the level."""
    of_paper = cache(lambda: methods.levels_of_paper(reports.sentences))
    is_corrected = cache(lambda: methods.raising_correction(reports.words))
    for judgement in reports.judgements:
        p, own = judgement.p, methods.levels_of_sentence(judgement.context)
        levels = own or of_paper()
        if judgement.is_significant:
            # A strict level that is stated elsewhere, beside a correction, may be for other tests than this one.
            is_local = not own and max(levels, default=1) < methods.USUAL_LEVEL and is_corrected()
            yield from _called_significant(judgement, set() if is_local else levels)
        elif not is_corrected() and not methods.correction(judgement.context):
            level = min({*levels, methods.USUAL_LEVEL})
            if p.relation not in ">≥" and p.size + p.slack < level:
                message = f"this is called not significant, but p {p.stated} is below {level}"
                yield Breach(p, message, "Mend the word or the number, or state the level.", severity="note")


def _called_significant(judgement: SignificanceClaim, levels: set[Decimal]) -> Iterator[Breach]:
    p, level = judgement.p, max(levels, default=methods.USUAL_LEVEL)
    if not _exceeds(p, level):
        return
    message = f"this is called significant, but p {p.stated} is above {'the stated' if levels else 'the usual'} {level}"
    if named := methods.correction(judgement.context):
        yield Breach(p, message, f"The paper says “{named}”, which may explain it.", severity="note")
    elif p.relation == "=" and 1 - p.size < level:
        yield Breach(p, message, "If it is a one-sided p for the other direction, say so.", severity="note")
    else:
        is_plain = levels or p.relation == ">" or _exceeds(p, _LOOSEST_CUSTOM)
        hint = "Mend the word or the number, or state the level in this sentence."
        yield Breach(p, message, hint, severity=None if is_plain else "note")


def _exceeds(p: Reported, level: Decimal) -> bool:
    return p.size >= level if p.relation == ">" else p.relation in "=≥" and p.size - p.slack >= level
