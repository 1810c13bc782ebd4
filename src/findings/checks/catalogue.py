"""Every rule, in the order in which they are applied and listed."""

from findings.checks.codes import OF_EVIDENCE, OF_FORM, OF_THE_RECORD
from findings.checks.rules import (
    declared_p_value,
    false_assertion,
    false_bound,
    false_comparison,
    missing_bound,
    no_evidence,
    number_in_formula,
    outcome_not_held,
    parts_do_not_add,
    percent_outside_span,
    prints_as_limit,
    result_as_name,
    rounds_to_bar,
    scale_outside_span,
    sign_outside_span,
    unasserted_claim,
    unsourced_number,
    unsupported_rung,
    wrong_coordinate,
    wrong_number,
    wrong_text,
    zero_p_value,
)
from findings.checks.statistics.catalogue import OF_STATISTICS

OF_PASSAGES = [
    unsourced_number.check,
    wrong_number.check,
    wrong_text.check,
    no_evidence.check,
    false_assertion.check,
    sign_outside_span.check,
    percent_outside_span.check,
    scale_outside_span.check,
    false_bound.check,
    wrong_coordinate.check,
    zero_p_value.check,
    false_comparison.check,
    prints_as_limit.check,
    rounds_to_bar.check,
    parts_do_not_add.check,
    unasserted_claim.check,
    declared_p_value.check,
    result_as_name.check,
    number_in_formula.check,
]
_OF_MARKUP = (unsourced_number, wrong_text, false_assertion, unasserted_claim, result_as_name, number_in_formula)
OF_TRACKED_PASSAGES = [check for check in OF_PASSAGES if all(check is not rule.check for rule in _OF_MARKUP)]
OF_PAPERS = [outcome_not_held.check, missing_bound.check, unsupported_rung.check]
GROUPS = {
    "Numbers and words": [check.code for check in OF_PASSAGES],
    "Statistics": [check.code for check in OF_STATISTICS],
    "Outcome and rung": [check.code for check in OF_PAPERS],
    "Form": OF_FORM,
    "Evidence": OF_EVIDENCE,
    "The record": OF_THE_RECORD,
}
CODES = {code.name: code for codes in GROUPS.values() for code in codes}
