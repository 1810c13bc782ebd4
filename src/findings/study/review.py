"""What `lock` holds a plan to, since a locked plan can never be mended."""

import ast
from collections.abc import Callable
from contextlib import AbstractContextManager
from decimal import Decimal
from pathlib import Path

from findings.base.problems import MistakeError, Problems, suggest
from findings.base.yaml import Loaded
from findings.evidence.expressions import Roots, evaluate
from findings.evidence.functions import compare, number
from findings.evidence.printed import in_digits
from findings.evidence.syntax import free_names, parse
from findings.evidence.values import Value, spell
from findings.study.evidence import Evidence, parameters_root
from findings.study.forecasts import expected_numbers
from findings.study.plan import Plan, Rule
from findings.study.rules import sides

_LITTLE_ROOM = Decimal("0.05")


def review_plan(name: str, plan: Plan, loaded: Loaded, evidence: Evidence) -> Problems:
    problems = Problems()

    def at(*path: str | int) -> AbstractContextManager[None]:
        return problems.catching(loaded.shown, loaded.line(*path))

    fixed = {other: parameters_root(other, locked.plan) for other, locked in evidence.plans.items()}
    fixed[name] = parameters_root(name, plan)
    known = [*plan.outputs, *fixed, *evidence.results]
    _review_names(name, plan, evidence, at)
    for verdict, rule in plan.verdicts.items():
        with at("verdicts", verdict, "requires"):
            if rule.requires:
                _review_expression(rule.requires, plan, known, fixed)
        with at("verdicts", verdict, "when"):
            if rule.when:
                _review_expression(rule.when, plan, known, fixed)
                _review_shape(rule.when)
            if rule.when and rule.role != "kill":
                raise MistakeError("only a kill can have `when`", "Add `role: kill`, or use `requires`.")
        with at("verdicts", verdict, "rule"):
            _review_expression(rule.rule, plan, known, fixed)
            _review_shape(rule.rule)
            with at("verdicts", verdict, "label"):
                _review_label(rule, plan, fixed)
            with at("verdicts", verdict, "range"):
                if warning := _review_range(rule, plan, fixed):
                    hint = "Noise alone may decide it. If that is not meant, lock a new plan with another bar."
                    problems.note(loaded.shown, warning, hint, loaded.line("verdicts", verdict, "rule"))
    for expression, expectation in plan.forecasts.items():
        with at("forecasts", expression):
            _review_expression(expression, plan, known, fixed)
            expected_numbers(expectation)
    return problems


def _review_names(name: str, plan: Plan, evidence: Evidence, at: Callable[..., AbstractContextManager[None]]) -> None:
    with at("outputs"):
        if not plan.outputs:
            raise MistakeError("the plan names no output", "Add `outputs:` and, below it, `run: results/result.json`.")
        if clash := {name, *evidence.plans} & {*plan.outputs, *evidence.results}:
            raise MistakeError(f"{min(clash)} would name both a plan and a result", "Rename one of them.")
        paths = [output.path for output in plan.outputs.values()]
        if len(set(paths)) < len(paths) or any(".." in Path(path).parts or path == "paper.md" for path in paths):
            raise MistakeError("each output needs its own file inside the study", "Put them under results/.")
    with at("parameters"):
        if reserved := {"verdicts", "forecasts"} & plan.parameters.keys():
            raise MistakeError(f"a parameter cannot be called {min(reserved)}", "Rename it.")
    for key, earlier_plans, role in (("repairs", plan.repairs, "planted"), ("answers", plan.answers, "kill")):
        for earlier in earlier_plans:
            with at(key):
                if earlier not in evidence.plans:
                    raise MistakeError(f"no locked plan is called {earlier}", suggest(earlier, evidence.plans))
                if all(rule.role != role for rule in plan.verdicts.values()):
                    raise MistakeError(f"a plan that {key} another needs a {role} verdict", f"Add `role: {role}`.")


def _review_expression(text: str, plan: Plan, known: list[str], fixed: Roots) -> None:
    tree = parse(text)
    for unknown in sorted(free_names(tree).difference(known)):
        raise MistakeError(f"{unknown} is not an output of this plan", suggest(unknown, known))
    if free_names(tree).isdisjoint(plan.outputs):
        hint = f"Start a path with {' or '.join(plan.outputs) or 'the name of an output'}."
        raise MistakeError(f"`{text}` names no output of this plan, so no run can decide it", hint)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in fixed:
            evaluate(node, fixed)


def _review_shape(text: str) -> None:
    tree = parse(text)
    if isinstance(tree, ast.BinOp | ast.List | ast.Tuple | ast.ListComp | ast.GeneratorExp | ast.Dict):
        raise MistakeError(f"`{text}` is not true or false", "Compare it with a bar, as in run.gap >= 0.02.")


def _fixed_number(node: ast.expr, fixed: Roots) -> Decimal | None:
    """What a part of a rule comes to, if the plan alone says."""
    if not free_names(node) <= fixed.keys():
        return None
    value = evaluate(node, fixed)
    return None if isinstance(value.data, str) or (size := number(value)) is None else Decimal(size)


def _review_label(rule: Rule, plan: Plan, fixed: Roots) -> None:
    """A label is published beside its rule, so it must not give another bar."""
    bars = [_fixed_number(bar, fixed) for _, _, bar in sides(parse(rule.rule), plan.outputs)]
    known = [bar for bar in bars if bar is not None] + [printed.value for printed in in_digits(rule.rule)]
    for printed in in_digits(rule.label):
        said = rule.label[: printed.start].lower().rstrip()
        is_bar = printed.relation or said.endswith(
            ("least", "most", "above", "below", "over", "under", "than", "bar of")
        )
        if is_bar and printed.value not in known and printed.size not in known:
            raise MistakeError(f"the label says {printed.text}, which is not in the rule", "Leave the bar to the rule.")


def _review_range(rule: Rule, plan: Plan, fixed: Roots) -> str:
    if not rule.range:
        return ""
    low, high = (_fixed_number(parse(end), fixed) for end in rule.range)
    if low is None or high is None or not low < high:
        raise MistakeError("a range is [least, most]", "Give two numbers, or expressions of the plan's parameters.")
    comparisons = list(sides(parse(rule.rule), plan.outputs))
    if not comparisons or (bar := _fixed_number(comparisons[0][2], fixed)) is None:
        raise MistakeError("a range needs a rule that starts by comparing a value with a fixed bar", "Remove it.")
    relation, span = comparisons[0][1], f"{low:.4g} to {high:.4g}"
    # Every region that the bar cuts the range into is met at an end or at the bar itself.
    outcomes = {compare(relation, Value(x), Value(bar)) for x in (low, high, min(max(bar, low), high))}
    if len(outcomes) == 1:
        message = f"this rule cannot {'fail' if True in outcomes else 'pass'}: its value lies in {span}"
        raise MistakeError(f"{message}, and it asks for {relation} {spell(bar)}", "Move the bar, or change the design.")
    nearest = min((low, high), key=lambda end: abs(end - bar))
    if relation[0] in "<>" and abs(nearest - bar) < _LITTLE_ROOM * min(high - low, max(abs(bar), abs(nearest))):
        passes = (nearest == high) == (relation[0] == ">")
        return f"the bar of {spell(bar)} leaves almost no room to {'pass' if passes else 'fail'} in {span}"
    return ""
