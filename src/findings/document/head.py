"""A paper's front matter as the head of its document, and what it says of each claim."""

from functools import partial
from typing import get_args

from findings.base.problems import MistakeError, suggest
from findings.document.draft import Draft
from findings.document.front import FrontMatter
from findings.document.inlines import typeset
from findings.manuscript.yaml_text import Yaml
from findings.record import nodes
from findings.record.document import Assessment, Dataset, Document, Enumeration, Topic, Treatment
from findings.record.nodes import Inlines, find
from findings.record.words import listed
from findings.study.outcome import reasons_claim_not_held


def front_text(draft: Draft, yaml: Yaml, markdown: str, *path: str | int) -> Inlines:
    if not markdown:
        return []
    from findings.manuscript.markdown.passages import read_passage

    return typeset(draft, read_passage(yaml.text(markdown, *path).stripped()))


def front_to_document(draft: Draft, front: FrontMatter, yaml: Yaml) -> Document:
    text = partial(front_text, draft, yaml)
    document = Document(text(front.title, "title"), text(front.summary, "summary"), front.authors, fields=front.fields)
    document.tier, document.rung, document.outcome = front.tier, front.rung, front.outcome
    document.values, document.found = front.values, front.found
    for name, said in front.claims.items():
        document.assessments[name] = Assessment(said.outcome, text(said.bound, "claims", name, "bound"), said.verdicts)
    document.statements = {key: text(said, key) for key in get_args(Topic) if (said := getattr(front, key))}
    for key in get_args(Enumeration):
        if items := getattr(front, key):
            document.enumerations[key] = [text(item, key, at) for at, item in enumerate(items)]
    for at, data in enumerate(front.data):
        document.datasets.append(Dataset(text(data.name, "data", at, "name"), data.url, data.licence))
    for at, treats in enumerate(front.treats):
        with draft.at(yaml.range("treats", at), "bad-reference"):
            number = treats.finding.upper().removeprefix("@")
            if (study := draft.library.study(number)) == draft.verdicts.evidence.timeline.study:
                raise MistakeError("a finding cannot treat itself", "Record a change with `findings correct`.")
            scope, note = (text(getattr(treats, key), "treats", at, key) for key in ("scope", "note"))
            document.treats.append(Treatment(study, number, treats.standing, scope, note))
    return document


def sources_in(tree: object) -> set[str]:
    """The results and plans that its numbers and assertions read."""
    marks: list[nodes.Number | nodes.Assertion] = [*find(tree, nodes.Number), *find(tree, nodes.Assertion)]
    return {source for mark in marks for source in mark.sources}


def check_assessments(draft: Draft, yaml: Yaml, document: Document) -> None:
    """Once the claims and the verdicts are known."""
    for name, said in document.assessments.items():
        outcome = yaml.range("claims", name, "outcome")
        if not (claim := draft.claims.get(name)):
            hint = suggest(name, draft.claims, f"Write [its sentence]{{claim {name}}} in the paper.")
            draft.error(yaml.range("claims", name), "bad-reference", f"the paper makes no claim {name}", hint)
        elif unknown := [path for path in said.verdicts if path not in document.verdict_paths]:
            hint = suggest(unknown[0], document.verdict_paths, "Write it as plan.rule, once the plan has been run.")
            place = yaml.range("claims", name, "verdicts")
            draft.error(place, "bad-reference", f"there is no verdict {unknown[0]}", hint)
        elif said.outcome not in (None, "held", "pending") and not said.bound:
            message = f"the outcome {said.outcome} of the claim {name} needs a bound"
            draft.error(outcome, "missing-bound", message, "Add `bound:` what is ruled out.")
        elif said.outcome == "held":
            used = sources_in(claim)
            if reasons := reasons_claim_not_held(draft.verdicts, used, document.assessments, name):
                hint = "Give another outcome. If a rule tests another claim, list it under that claim's `verdicts`."
                draft.error(outcome, "outcome-not-held", f"the claim {name} cannot be held: {listed(reasons)}", hint)
