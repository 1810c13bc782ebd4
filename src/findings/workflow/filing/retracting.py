"""What `correct` holds a retraction of claims or verdicts to. The kernel holds the filed version to its rules too."""

from findings.base.problems import refusal, suggest
from findings.document.analysis import Analysis
from findings.kernel.revival import revived_claim
from findings.kernel.standing import false_standing
from findings.record.document import Document
from findings.record.names import part_name
from findings.record.words import CorrectionType
from findings.study.retractions import retracted_names, why_it_stays
from findings.workspace.folder import Study


def require_retractable(
    study: Study, kind: CorrectionType, names: list[str], filed: Document | None, analysis: Analysis
) -> None:
    if kind != "retraction":
        raise refusal("--retract", f"this is a retraction, and not a correction of {kind}", "Use --type retraction.")
    if any(version.data.retracts_all for version in study.timeline.versions.values()):
        raise refusal("--retract", f"{study.number} is already retracted as a whole", "Leave out --retract.")
    document, earlier = analysis.document, retracted_names(study.timeline)
    known = (filed or document).retractable
    for name in names:
        if name not in known:
            hint = suggest(name, known, "Name a claim by its id, or a verdict as plan.rule.")
            raise refusal("--retract", f"the filed version has no claim or verdict {name}", hint)
        if name in earlier:
            raise refusal("--retract", f"{part_name(name)} is already retracted", "Leave it out.")
        if why := why_it_stays(name, document.verdicts):
            hint = "Lock and run a plan that `answers` or `repairs` this one, or retract the whole finding."
            raise refusal("--retract", why, hint)
    if false := next(false_standing(document, analysis.roots.verdicts, earlier.union(names)), ""):
        hint = "Give another outcome and a `bound` in the same correction."
        raise refusal(study.paper, f"after this retraction {false}", hint, code="outcome-not-held")


def require_none_revived(study: Study, names: list[str], filed: Document, working: Document) -> None:
    if name := revived_claim(study.timeline, names, filed, working):
        hint = f"Keep it marked as {{claim {name}}}, where it is struck out, or take it out."
        raise refusal(study.paper, f"this states the retracted {part_name(name)} as if it stood", hint)
