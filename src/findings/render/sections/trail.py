"""What happened to a finding, and when: versions, corrections, runs and later findings."""

from findings.archive.catalogue import Remark
from findings.archive.dossier import Dossier, Filing
from findings.record.document import Run
from findings.record.history import History
from findings.record.names import part_name
from findings.record.nodes import (
    Badge,
    Blocks,
    Break,
    Fact,
    Facts,
    Heading,
    Inlines,
    Link,
    Paragraph,
    Styled,
    Table,
    plain,
)
from findings.record.words import counted, listed
from findings.render.sections.corrections import changes
from findings.render.sections.pieces import Section, bullets, finding_link, hashed, moment, muted, sentence


def witness(dossier: Dossier, entry: str) -> str:
    """Whose word a date rests on."""
    stamp = dossier.stamps.get(entry)
    return f"stamped by {stamp.authority} as no later than {moment(stamp.time)}" if stamp else "the author’s word"


def trail(dossier: Dossier) -> Section:
    blocks: Blocks = []
    for filing in reversed(dossier.filings):
        blocks += _filing(dossier, filing)
    if dossier.unfiled:
        nouns = {"lock": "plan locked", "start": "run begun", "adopt": "result adopted"}
        since = [counted(n, nouns[kind], nouns[kind].replace(" ", "s ")) for kind, n in dossier.unfiled.items()]
        blocks.insert(0, Paragraph([f"Since the latest version, and not yet filed: {listed(since)}."]))
    if dossier.withdrawals:
        gone = [
            Fact(time[:10], [f"{why} ", muted(hashed(digest))]) for digest, (time, why) in dossier.withdrawals.items()
        ]
        blocks += [Heading(3, ["Evidence withdrawn"]), Facts(gone)]
    for recorded, history in dossier.histories:
        blocks += _history(recorded, history)
    return Section("trail", "Trail", blocks)


def _kind_of_correction(kind: str, retracts: list[str]) -> str:
    if retracts:
        return f"retraction of {listed(list(map(part_name, retracts)))}"
    return "retraction" if kind == "retraction" else f"correction of {kind}"


def _filing(dossier: Dossier, filing: Filing) -> Blocks:
    folder, kind = f"{dossier.number}/v{filing.version}", filing.correction_type
    what = _kind_of_correction(kind, filing.retracts) if kind else "first filed here"
    links: Inlines = [" · ", Link(f"{folder}/index.html", ["Page"])]
    if filing.pdf not in dossier.withdrawals:
        links += [" · ", Link(f"{folder}/{dossier.number}.pdf", ["PDF as filed"])]
    when = muted(
        f"{moment(filing.time)}, {witness(dossier, filing.entry)}", Styled("online", links if dossier.version else [])
    )
    blocks: Blocks = [Heading(3, [f"Version {filing.version}: {what}"]), Paragraph([when])]
    if correction := filing.correction:
        finder: Inlines = [" ", muted(f"Found by {correction.found_by}.")] if correction.found_by else []
        blocks.append(Paragraph([correction.reason, *finder]))
        blocks += changes(dossier, filing)
    elif kind:
        blocks.append(Paragraph(["Reason and changes: evidence withdrawn."]))
    return blocks


def _history(recorded: str, history: History) -> Blocks:
    source: Inlines = [Link(history.url, [history.source])] if history.url else [history.source]
    said = muted(
        "As reported by ", *source, f", and recorded here on {recorded[:10]}. These dates are reported, not checked."
    )
    facts = [
        Fact(version.date, [Styled("strong", [f"Version {version.version}. "]), version.note])
        for version in history.versions
    ]
    for correction in history.corrections:
        what = _kind_of_correction(correction.type, correction.retracts)
        words: Inlines = [Styled("strong", [f"{what[0].upper()}{what[1:]}. "]), correction.reason]
        words += [" ", Styled("emphasis", ["Now: "]), correction.now] if correction.now else []
        words += [" ", muted(f"Found by {correction.found_by}.")] if correction.found_by else []
        facts.append(Fact(correction.date, words))
    facts.sort(key=lambda fact: fact.label, reverse=True)
    return [Heading(3, ["Adopted history"]), Paragraph([said]), *([Facts(facts)] if facts else [])]


def runs(dossier: Dossier) -> Section:
    document = dossier.document
    blocks: Blocks = []
    plans = []
    for plan in document.plans:
        ran = "" if any(run.plan == plan.name for run in document.runs) else " It has not been run."
        words: Inlines = [f"Locked {moment(plan.time)}, {witness(dossier, plan.entry)}.{ran} {plan.note} "]
        file = Styled("online", [Link(f"{dossier.number}/plans/{plan.name}.md", ["Read the plan"])])
        is_here = not dossier.is_old and plan.sha256 not in dossier.withdrawals
        words += [file] if is_here else ["Evidence withdrawn."] * (plan.sha256 in dossier.withdrawals)
        plans.append(Fact(f"Plan {plan.name}", [*words, Break(), muted(hashed(plan.sha256))]))
    if plans:
        blocks.append(Facts(plans))
    if document.runs:
        rows = [_run(dossier, run) for run in document.runs]
        blocks.append(Table([["Recorded"], ["Plan"], ["State"], ["Notes"]], rows, ["left"] * 4))
    return Section("runs", "Plans and runs" if plans else "Recorded results", blocks)


def _run(dossier: Dossier, run: Run) -> list[Inlines]:
    notes = [f"Result: {listed([output.name for output in run.outputs])}."] if run.outputs else ["Gave no result."]
    if run.state == "adopted" and run.plan:
        notes.append(f"Adopted {'after' if run.after_lock else 'before'} the plan was locked.")
    if run.reported_date:
        notes.append(f"Reported as made on {run.reported_date}.")
    if run.bracketed:
        notes.append("Run outside the program, between a recorded start and finish.")
    if run.void:
        notes.append(f"Void, and repaired by “{run.repaired_by}”." if run.repaired_by else "Void.")
    if run.superseded:
        notes.append("Superseded by a later result.")
    when: Inlines = [moment(run.started), Break(), muted(witness(dossier, run.entry))]
    return [when, [run.plan or "none"], [Badge(run.state)], [" ".join(notes)]]


def _about(dossier: Dossier, said: Remark) -> Styled:
    if not (other := dossier.neighbours.get(said.study or "")):
        return muted(f"{said.date}, as reported" if said.date else "")
    day = f" · {said.date}" if said.date else ""
    return muted(Styled("emphasis", [other.title]), f"{day} · Its own standing: ", Badge(other.standing))


def _in_part(standing: str) -> str:
    return ": " if standing.endswith(("narrowed", "in part")) else " in part: "


def cited_by(dossier: Dossier) -> Section:
    items = []
    for mention in dossier.mentions:
        how: Inlines = [" finds this one ", Badge(mention.leaves)] if mention.leaves else [" cites this one"]
        scope = f"{_in_part(mention.leaves)}{sentence(mention.scope)}" if mention.scope and mention.leaves else "."
        note = f" {sentence(mention.note)}" if mention.note and mention.standing else ""
        items.append([finding_link(dossier, mention), *how, scope, note, Break(), _about(dossier, mention)])
    for treatment in dossier.document.treats:
        other = Remark(treatment.study, treatment.number)
        words: Inlines = [finding_link(dossier, other), f" is treated here as {treatment.standing}"]
        words += [_in_part(treatment.standing), *treatment.scope] if treatment.scope else []
        words += [
            "" if sentence(plain(words)) == plain(words) else ".",
            *([" ", *treatment.note] if treatment.note else []),
        ]
        items.append([*words, Break(), _about(dossier, other)])
    return Section(
        "cited-by", "Related findings" if dossier.document.treats else "Cited by later findings", bullets(items)
    )
