"""How far a finding can be relied on: its verdicts, forecasts, rung, and what was and was not checked."""

from collections.abc import Iterator
from typing import Literal

from findings.archive.dossier import Dossier
from findings.record import nodes
from findings.record.document import Topic
from findings.record.meanings import SCALES
from findings.record.names import part_name
from findings.record.nodes import Break, CrossReference, Fact, Facts, Inlines, Paragraph, Styled, find
from findings.record.words import RUNGS, Rung, counted, listed
from findings.render.sections.pieces import Section, bullets, joined, muted
from findings.render.sections.status import words_of

_NEXT_RUNG: dict[Rung, str] = {
    "lead": "The next rung needs a locked plan with a rule that can fail.",
    "hypothesis": "The next rung needs a named rival reading, beaten by a decisive observation.",
    "thesis": "The next rung needs a general statement that reaches past the cases tested.",
    "conjecture": "The next rung needs a proof.",
    "theorem": "The next rung needs confirmation by independent studies.",
    "law candidate": "There is no higher rung.",
    "killed": "The claim did not survive its test.",
}
_MOST_LISTED = 12
_NOT_READ = "Names, dates, a formula’s own constants, numbers in figures and number words up to twenty are not read."
_NEVER_CHECKED = "No program checks that the analysis is sound, or that the words follow from the numbers."


def verdicts(dossier: Dossier) -> Section:
    document = dossier.document
    if not document.verdicts:
        return Section("verdicts", "Verdicts", [])
    said = ["A verdict is a rule of a locked plan, read off against the results by the program."]
    if any(verdict.state == "not triggered" for verdict in document.verdicts):
        said.append("A kill that was not triggered did not apply to these results, as its plan had foreseen.")
    if any(verdict.state == "untestable" for verdict in document.verdicts):
        said.append("An untestable rule could not be decided either way.")
    if any(map(dossier.is_retracted, document.verdicts)):
        said.append("A retracted pass no longer counts for the finding; a retracted failure still counts against it.")
    for run in document.runs:
        if run.void and not run.superseded:
            repair = (
                f"; the plan “{run.repaired_by}” repaired it" if run.repaired_by else ", and nothing has repaired it"
            )
            said.append(f"The run of “{run.plan}” is void, because a planted check failed{repair}.")
    return Section("verdicts", "Verdicts", _with_table(dossier, "verdicts", said))


def _with_table(dossier: Dossier, kind: Literal["verdicts", "forecasts"], said: list[str]) -> nodes.Blocks:
    """The sentences, and the plans' table or the way to where the body has it."""
    words: Inlines = [" ".join(said)]
    if table := dossier.document.tables.get(kind):
        return [Paragraph(words), table] if said else [table]
    placed = [table for table in find(dossier.document.body, nodes.Table) if table.of_plans == kind and table.number]
    links: list[Inlines] = [[CrossReference(table.id, [f"Table\xa0{table.number}"])] for table in placed]
    return [Paragraph([*words, " See ", *joined(links), "."])] if links else []


def forecasts(dossier: Dossier) -> Section:
    scores, said = dossier.scores, []
    if scores.points:
        many = f"The {scores.points} point forecasts missed by a median of"
        subject = many if scores.points > 1 else "The point forecast missed by"
        said.append(f"{subject} {scores.median_miss:.1%} of the larger of forecast and outcome.")
    if scores.ranges:
        said.append(f"{scores.ranges_held} of {counted(scores.ranges, 'range')} held the outcome.")
    if scores.limits:
        said.append(f"{scores.limits_held} of {counted(scores.limits, 'one-sided forecast')} came true.")
    if scores.probabilities:
        odds = counted(scores.probabilities, "probability", "probabilities")
        said.append(
            f"The Brier score of {odds} is {scores.brier:.2f} (0 is perfect; always saying one half scores 0.25)."
        )
    return Section("forecasts", "Forecasts against outcomes", _with_table(dossier, "forecasts", said))


def lowers(dossier: Dossier) -> Section:
    items = dossier.document.enumerations.get("lowers", []) + [[text] for text in _weaknesses(dossier)]
    return Section("lowers", "What weakens this finding", bullets(items))


def _weaknesses(dossier: Dossier) -> Iterator[str]:
    document = dossier.document
    current = [run for run in document.runs if run.outputs and not run.superseded]
    if current and not document.plans:
        yield "No plan was locked: the analysis was not preregistered here."
    if adopted := [output.name for run in current if run.state == "adopted" for output in run.outputs]:
        yield f"Made elsewhere and adopted, not made by a recorded run: {listed(adopted)}."
    if late := sorted({run.plan for run in current if run.plan and not run.after_lock}):
        yield f"The results of {listed([f'“{plan}”' for plan in late])} were recorded before the plan was locked."
    for verdict in document.verdicts:
        if verdict.state in ("failed", "untestable") and verdict.role != "test":
            how = "failed" if verdict.state == "failed" else "could not be tested"
            when = " in an earlier run" if verdict.earlier else ""
            yield f"The {verdict.role} rule {verdict.plan}.{verdict.name} {how}{when}."
    if parts := sorted(dossier.retracted_parts):
        yield f"Retracted: {listed(list(map(part_name, parts)))}."
    if replaced := sum(run.superseded for run in document.runs):
        yield f"{counted(replaced, 'earlier result was', 'earlier results were')} replaced by a later one."
    if any(again.numbers_different or again.verdicts_different for _, again in dossier.reproductions):
        yield "A recorded reproduction did not give the same numbers."


def supports(dossier: Dossier) -> Section:
    items = dossier.document.enumerations.get("supports", []) + [[text] for text in _strengths(dossier)]
    return Section("supports", "What supports this finding", bullets(items))


def _strengths(dossier: Dossier) -> Iterator[str]:
    document = dossier.document
    for plan in document.plans:
        runs = [run for run in document.runs if run.plan == plan.name]
        if runs and all(run.after_lock and run.state != "adopted" for run in runs):
            stamp = dossier.stamps.get(plan.entry)
            witness = f", and {stamp.authority} stamped it" if stamp and stamp.time <= runs[0].started else ""
            yield f"The plan “{plan.name}” was locked before its first run began{witness}."
    void = {run.entry for run in document.runs if run.void and not run.repaired_by}
    for role, noun in (("planted", "planted check"), ("control", "control"), ("kill", "kill rule")):
        states = ["retracted" if dossier.is_retracted(v) else v.state for v in document.verdicts if v.role == role]
        if set(states) == {"passed"} and not any(v.run in void for v in document.verdicts if v.role == role):
            subject = {1: f"Its {noun}", 2: f"Both {noun}s"}.get(len(states), f"All {len(states)} {noun}s")
            yield f"{subject} passed."
    own = [again for _, again in dossier.reproductions if dossier.filing and again.version == dossier.filing.entry]
    for again in own[-1:]:
        if again.numbers_same and not (again.numbers_different or again.verdicts_different):
            yield f"Running {listed([f'“{plan}”' for plan in again.plans])} again gave the same numbers and verdicts."


def rung(dossier: Dossier) -> Section:
    document = dossier.document
    blocks: nodes.Blocks = []
    if current := document.rung:
        steps = {r: Styled("strong", [nodes.Badge(r)]) if r == current else muted(r) for r in RUNGS}
        ladder = joined([[step] for r, step in steps.items() if r != "killed"], " → ")
        blocks.append(Paragraph([*ladder, Break(), muted("A branch from any rung: "), steps["killed"]]))
        blocks.append(Paragraph([_NEXT_RUNG[current]]))
    if document.outcome or document.tier or document.rung:
        own = [(label, word) for label, word in words_of(dossier).items() if word]
        meant = [Fact(label, [Styled("strong", [f"{word}."]), f" {SCALES[label].words[word]}"]) for label, word in own]
        blocks.append(Facts(meant))
    labels: dict[Topic, str] = {"rival": "Rival", "tier_reason": f"Tier {document.tier or ''}".strip()}
    for key, label in labels.items():
        if said := document.statements.get(key):
            blocks.append(Paragraph([Styled("strong", [f"{label}. "]), *said], key))
    return Section("rung", "Where the claim stands", blocks)


def _on_closed_files(dossier: Dossier, numbers: list[nodes.Number]) -> Inlines:
    if not (resting := [number for number in numbers if dossier.is_closed(number.sources, number.expression)]):
        return []
    names = sorted({name for number in resting for name in number.sources if dossier.is_closed([name])})
    names = [f"closed files of {name}" if name in dossier.folders else name for name in names]
    texts = list(dict.fromkeys(number.text for number in resting))
    which = listed([*texts[:_MOST_LISTED], *["others"] * (len(texts) > _MOST_LISTED)])
    return [
        f"{counted(len(resting), 'number rests', 'numbers rest')} on {listed(names)}, "
        f"of which only the hash is published: {which}. "
        "They were checked at filing. Whoever has the files can check them again with ",
        nodes.Code("findings verify --inputs DIR"),
        ".",
    ]


def checked(dossier: Dossier) -> Section:
    document = dossier.document
    counted_kinds = (nodes.Assertion, nodes.Fault, nodes.Quoted, nodes.Image)
    kinds = {kind: len(dossier.every(kind)) for kind in counted_kinds}
    numbers = dossier.every(nodes.Number)
    lost = [number for number in numbers if dossier.is_withdrawn(number.sources, number.expression)]
    origins = [number.origin for number in numbers if not dossier.is_withdrawn(number.sources, number.expression)]
    unread = sum(reference.depth not in ("read", "run") for reference in document.references)
    out_of = f"of {counted(dossier.coverage[1], 'number')}"
    verified = {
        (f"{out_of} matches its result file", f"{out_of} match their result files"): origins.count("result"),
        (f"{out_of} matches its locked plan", f"{out_of} match their locked plans"): origins.count("plan"),
        ("assertion holds", "assertions hold"): kinds[nodes.Assertion],
        ("verdict was read off by the program", "verdicts were read off by the program"): len(document.verdicts),
    }
    unchecked = {
        ("span or block fails the check", "spans or blocks fail the check"): kinds[nodes.Fault],
        ("number rests on withdrawn evidence", "numbers rest on withdrawn evidence"): len(lost),
        ("number has no source", "numbers have no source"): origins.count("unsourced"),
        ("number is only declared by the author", "numbers are only declared by the author"): origins.count("given"),
        ("passage quotes numbers from elsewhere", "passages quote numbers from elsewhere"): kinds[nodes.Quoted],
        ("figure is a file, hashed but not read", "figures are files, hashed but not read"): kinds[nodes.Image],
        ("reference is not recorded as read in full", "references are not recorded as read in full"): unread,
    }
    caveat = [_NOT_READ, _NEVER_CHECKED] if numbers or document.manuscript else []
    facts = []
    for label, counts, rest, own in (
        ("Verified", verified, [], document.statements.get("verified")),
        ("Not checked", unchecked, caveat, document.statements.get("not_checked")),
    ):
        sentences: list[Inlines] = [[f"{counted(count, *words)}."] for words, count in counts.items() if count]
        sentences += [[sentence] for sentence in rest]
        if own:
            sentences.append(["The author adds: ", *own])
        if sentences:
            facts.append(Fact(label, joined(sentences, " ")))
    if closed := _on_closed_files(dossier, numbers):
        facts.insert(1, Fact("Closed files", closed))
    return Section("checked", "Verified and not checked", [Facts(facts)] if facts else [])
