"""Each claim with its own outcome, bound and evidence, set beside the abstract."""

from findings.archive.catalogue import tally
from findings.archive.dossier import Dossier
from findings.base.deferred import dataclass
from findings.record import nodes
from findings.record.document import coverage_of
from findings.record.names import claim_label
from findings.record.nodes import Badge, Blocks, Break, CrossReference, Fact, Facts, Heading, Inlines, find, plain
from findings.record.words import ABSTRACT_TITLES, Basis, counted, listed
from findings.render.sections.pieces import joined, muted
from findings.render.sections.status import preface

_BASES: dict[Basis, str] = {
    "observed": "Observed in this study",
    "reported": "Reported by others",
    "inferred": "Inferred, not observed",
    "proposed": "Proposed, not yet tested",
    "unknown": "Basis unknown",
}


@dataclass
class Front:
    """The author's text, parted where the claims' evidence stands."""

    before: Blocks
    abstract: Blocks
    evidence: Blocks
    after: Blocks
    is_brief: bool = False
    """The abstract words every claim, so the evidence does not, and fits in the margin."""


def abstract_heading(body: Blocks) -> tuple[int, int] | None:
    """Its place and its level. It is one of the first two headings."""
    for at, heading in [(at, block) for at, block in enumerate(body) if isinstance(block, Heading)][:2]:
        if plain(heading.children).strip(" .:").lower() in ABSTRACT_TITLES:
            return at, heading.level
    return None


def around_the_abstract(dossier: Dossier) -> Front:
    """A paper with no abstract has the evidence after its text."""
    body, made = [*preface(dossier), *dossier.document.body], dossier.claims
    if not made:
        return Front(body, [], [], [])
    start, level = abstract_heading(body) or (len(body), 2)
    ends = (at for at, block in enumerate(body) if at > start and isinstance(block, Heading) and block.level <= level)
    end = next(ends, len(body))
    worded = {claim.id for claim in find(body[start:end], nodes.Claim)}
    charts = list(find(dossier.document.body, nodes.Chart))
    facts = [_evidence(dossier, claim, charts, is_worded=claim.id in worded) for claim in made]
    heading = Heading(3 if start < end else 2, ["Claims and their evidence"], "claims")
    return Front(body[:start], body[start:end], [heading, Facts(facts)], body[end:], len(worded) == len(made))


def _evidence(dossier: Dossier, claim: nodes.Claim, charts: list[nodes.Chart], *, is_worded: bool) -> Fact:
    said, retracted = dossier.document.assessments.get(claim.id), dossier.retracted_parts
    outcome = "retracted" if claim.id in retracted else said and said.outcome
    first: list[Inlines] = [[] if is_worded else claim.sentence, [Badge(outcome)] if outcome else []]
    about: list[Inlines] = [[_BASES[claim.basis]], [_numbers_of(dossier, claim)], [_unchecked_in(claim)]]
    about.append(joined([[CrossReference(c.id, [f"Figure\xa0{c.number}"])] for c in charts if claim.id in c.claims]))
    if said and (own := [verdict for verdict in dossier.document.verdicts if verdict.path in said.verdicts]):
        about.append([CrossReference("verdicts", [f"Verdicts: {tally(own, retracted)} ({listed(said.verdicts)})"])])
    about.append([] if is_worded else [CrossReference(f"claim-{claim.id}", ["In the text"])])
    lines: list[Inlines] = [
        joined([words for words in first if words], " "),
        [muted(*joined(list(filter(any, about)), " · "))],
    ]
    if said and said.bound:
        lines.insert(1, [nodes.Styled("emphasis", ["Rules out:"]), " ", *said.bound])
    return Fact(f"Claim {claim_label(claim.id)}", joined([line for line in lines if line], Break()))


def _unchecked_in(claim: nodes.Claim) -> str:
    checked, total = coverage_of(claim)
    return f"{counted(total - checked, 'number is', 'numbers are')} not checked" * (checked < total)


def _numbers_of(dossier: Dossier, claim: nodes.Claim) -> str:
    numbers = [number for number in find(claim, nodes.Number) if number.origin == "result"]
    sources = sorted({source for number in numbers for source in number.sources})
    if any(dossier.is_withdrawn(number.sources, number.expression) for number in numbers):
        return "Evidence withdrawn"
    if next(find(claim, nodes.Fault), None):
        return "Fails the check"
    return f"{counted(len(numbers), 'number matches', 'numbers match')} {listed(sources)}" if numbers else ""
