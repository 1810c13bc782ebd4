from collections.abc import Iterator
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from findings.base.problems import Fix
from findings.checks.bounds import claimed_bound
from findings.checks.causes import likely_cause
from findings.checks.evaluation import Bound, Evaluated
from findings.checks.phrases import gives_sign_in_words
from findings.checks.rule import Breach, rule
from findings.evidence.values import Inequality, Value, describe, is_missing, is_number
from findings.manuscript.tex import to_tex


@rule("wrong-number", "error", wrong="It scored [0.96]{= run.auc}.", right="It scored [0.97]{= run.auc}.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A number is not its value, rounded to the digits shown.

    `check --fix` fills a placeholder of zeros, and `--fix=all` rewrites any other in its own style. An inequality is
    left to the author, and so is a sign that the words give, as in "fell by".
    """
    for bound in passage.numbers:
        data, is_generated = bound.value.data, passage.row is not None
        if bound.value.sources and not (is_number(data) or is_missing(data) if is_generated else bound.agrees):
            breach = _breach(passage, bound)
            breach.hint += f" If that is not its source, change {bound.binding.entry}." * bool(bound.binding.entry)
            yield breach


def _breach(passage: Evaluated, bound: Bound) -> Breach:
    mention, printed, data = bound.mention, bound.mention.printed, bound.value.data
    name = bound.value.path or f"`{bound.expression}`"
    message = f"the paper says {printed.text}, but {name} is {describe(bound.shortened)}{_where(passage, bound.value)}"
    if is_missing(data):
        return Breach(mention, message, "Null and NaN match no number; say in words that it is missing.")
    if isinstance(data, Inequality):
        return Breach(mention, message, "The result gives only a bound; print that.")
    if not is_number(data):
        return Breach(mention, message, "If it spells a number, read it with float() or numbers().")
    if printed.relation or not Decimal(data).is_finite():
        return Breach(mention, message, "Say what the result shows.")
    if data < 0 and not printed.sign and gives_sign_in_words(mention):
        return Breach(mention, message, "Its sign is given in words here: mend those, the number and its source.")
    if relation := claimed_bound(passage, bound):
        if not printed.is_placeholder:
            hint = f"If it is a bound, put that inside the span: [{relation.sign} {printed.text}]{{= …}}."
            is_true = bound.binding.mark and replace(printed, relation=relation.sign).matches(data)
            return Breach(mention, message, hint if is_true else "It stands as a bound. Say what the result shows.")
        if relation.is_in_words and not relation.is_denied and not relation.follows:
            data = printed.rounded(data, ROUND_CEILING if relation.sign in "<≤" else ROUND_FLOOR).scaleb(printed.shift)
    right, command = printed.restyle(data), "findings check --fix" + ("" if printed.is_placeholder else "=all")
    if bound.binding.mark:
        fix = mention.range.fix(to_tex(right) if mention.is_within("maths") else right, is_safe=printed.is_placeholder)
    else:
        fix = Fix(right, printed.is_placeholder) if passage.grounds.can_rewrite(mention, right) else None
    advice = f"It rounds to {right}; `{command}` writes that." if fix else f"It rounds to {right}."
    return Breach(
        mention, message, f"{likely_cause(printed, bound.value, passage.grounds.sizes)} {advice}".strip(), fix
    )


def _where(passage: Evaluated, value: Value) -> str:
    evidence = passage.grounds.roots.verdicts.evidence
    files = [evidence.results[name].path for name in sorted(value.sources) if name in evidence.results]
    files += [evidence.plans[name].file for name in sorted(value.sources) if name in evidence.plans]
    return f" in {', '.join(files)}" if files else ""
