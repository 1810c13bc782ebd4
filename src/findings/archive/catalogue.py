"""The filed findings side by side: what each says of the others, and so where each stands."""

from collections import Counter
from collections.abc import Collection
from dataclasses import field
from typing import Any

from findings.archive.striking import struck
from findings.base.deferred import dataclass
from findings.base.snapshot import observed, remembered
from findings.base.stored import from_data, to_data
from findings.ledger.store import Ledger
from findings.record import nodes
from findings.record.correction import Correction
from findings.record.document import Definition, Document, Verdict
from findings.record.history import History
from findings.record.meanings import SCALES
from findings.record.nodes import Inlines, find, plain
from findings.record.words import (
    Outcome,
    Rung,
    Standing,
    Tier,
)
from findings.study.retractions import histories, is_retracted, retracted_names
from findings.study.timeline import Timeline, read_object

UNCHALLENGED = "unchallenged"


@dataclass
class Remark:
    """What a finding says of another: it treats it, or only cites it."""

    study: str | None
    """The other finding; None for one that is known only from adopted history."""
    number: str
    standing: Standing | None = None
    scope: str = ""
    date: str = ""
    note: str = ""

    @property
    def leaves(self) -> str | None:
        """The standing that it gives."""
        return f"{self.standing} in part" if self.scope and self.standing in ("retracted", "refuted") else self.standing


@dataclass
class Release:
    version: int
    entry: str
    time: str
    correction: str
    """Its type and reason, or nothing for a first version."""
    retracts: list[str] = field(default_factory=list)


@dataclass
class Card:
    """What other pages need to know of a finding."""

    study: str
    number: str
    title: str
    summary: str = ""
    fields: list[str] = field(default_factory=list)
    tier: Tier | None = None
    outcome: Outcome | None = None
    verdicts: str = ""
    terms: list[Definition] = field(default_factory=list)
    mentions: list[Remark] = field(default_factory=list)
    quotes: dict[str, str] = field(default_factory=dict)
    """For each study whose numbers it quotes, the version's entry."""
    releases: list[Release] = field(default_factory=list)
    reported: list[Remark] = field(default_factory=list)
    corrections: int = 0
    retracted: str = ""
    """The day on which it was, as a whole."""
    retracted_in_part: bool = False
    watched: dict[str, str] = field(default_factory=dict)
    has_unfiled_entries: bool = False
    rung: Rung | None = None
    bound: str = ""
    results: dict[str, str] = field(default_factory=dict)
    """The hash of each, by its name."""
    typeset: dict[str, Inlines] = field(default_factory=dict)
    """Its title, summary and bound, with their maths and what is struck out."""


def _unmarked(inlines: Inlines) -> Inlines:
    """Without all that needs the finding's own page."""
    kept: Inlines = []
    for node in inlines:
        if isinstance(node, nodes.Maths):
            kept.append(nodes.Maths(node.tex))
        elif isinstance(node, nodes.Styled):
            kept.append(nodes.Styled(node.style, _unmarked(node.children)))
        else:
            kept += _unmarked(node.children) if hasattr(node, "children") else [plain([node])]
    return kept


def describe(document: Document, study: str, number: str) -> Card:
    card = Card(study, number, plain(document.title), plain(document.summary), document.fields, document.tier)
    card.outcome, card.verdicts, card.terms = document.outcome, tally(document.verdicts), document.terms
    card.rung, card.bound = document.rung, plain(document.statements.get("bound", []))
    said = {"title": document.title, "summary": document.summary, "bound": document.statements.get("bound", [])}
    card.typeset = {key: _unmarked(words) for key, words in said.items()}
    card.results = {name: output.sha256 for name, (output, _) in document.results.items()}
    card.quotes = {pin.study: pin.version for pin in document.pins.values()}
    card.mentions = [Remark(t.study, t.number, t.standing, plain(t.scope), note=plain(t.note)) for t in document.treats]
    cited = {link.study: link.number for link in find(document.prose, nodes.FindingLink)}
    cited |= {pin.study: name for name, pin in document.pins.items()}
    treated = {treatment.study for treatment in document.treats}
    card.mentions += [Remark(other, name) for other, name in cited.items() if other not in {*treated, study}]
    return card


def reported_mentions(history: History) -> list[Remark]:
    return [Remark(None, t.finding, t.standing, t.scope, t.date, t.note) for t in history.treatments]


def _filed_card(timeline: Timeline) -> Card:
    assert timeline.study
    assert timeline.latest
    document = timeline.document(timeline.latest) or Document(["Evidence withdrawn"])
    names = retracted_names(timeline.filed)
    card = describe(struck(document, names), timeline.study, timeline.ledger.number_of(timeline.study))
    card.watched, card.has_unfiled_entries = timeline.latest.data.watched, bool(timeline.since_filed())
    for number, version in timeline.versions.items():
        kind, stored = version.data.correction_type, version.data.correction
        correction = read_object(timeline.ledger, stored, Correction) if stored else None
        said = f"{kind}: {correction.reason}" if correction else kind or ""
        card.releases.append(Release(number, version.hash, version.time, said, version.data.retracts))
        card.corrections += bool(kind)
        card.retracted = card.retracted or version.time[:10] * version.data.retracts_all
    for _, history in histories(timeline.filed):
        card.reported += reported_mentions(history)
        card.corrections += len(history.corrections)
        card.retracted = next((c.date for c in history.corrections if c.retracts_all), card.retracted)
    card.verdicts, card.retracted_in_part = tally(document.verdicts, names), bool(names)
    return card


@remembered
def _card_data(ledger: Ledger, study: str) -> dict[str, Any]:
    return to_data(_filed_card(Timeline(ledger, study)))


@observed
def card_of(ledger: Ledger, study: str) -> Card:
    return from_data(Card, _card_data(ledger, study), ".findings")


@observed
def cards(ledger: Ledger) -> dict[str, Card]:
    """Of the filed findings, by study, in the order of their numbers."""
    index = ledger.index
    versions = set(index.kinds.get("version", []))
    filed = [study for study in index.numbers if not versions.isdisjoint(index.studies[study])]
    return {study: card_of(ledger, study) for study in sorted(filed, key=lambda study: int(index.numbers[study][1:]))}


@observed
def _incoming(ledger: Ledger) -> dict[str | None, list[Remark]]:
    incoming: dict[str | None, list[Remark]] = {}
    for card in cards(ledger).values():
        for mention in card.mentions:
            # A retracted finding no longer speaks for or against another.
            standing = None if card.retracted else mention.standing
            day = card.releases[-1].time[:10]
            said = Remark(card.study, card.number, standing, mention.scope, day, mention.note)
            incoming.setdefault(mention.study, []).append(said)
    return incoming


@observed
def said_of(ledger: Ledger, study: str) -> list[Remark]:
    """By findings in this ledger."""
    return _incoming(ledger).get(study, [])


def standing_of(ledger: Ledger, study: str) -> str:
    card = card_of(ledger, study)
    return standing(bool(card.retracted), card.retracted_in_part, [*card.reported, *said_of(ledger, study)])


def standing(as_a_whole: bool, in_part: bool, mentions: list[Remark]) -> str:
    own = {"retracted": as_a_whole, "retracted in part": in_part}
    given = {mention.leaves for mention in mentions}
    return next((word for word in SCALES["Standing"].words if word in given or own.get(word)), UNCHALLENGED)


def tally(verdicts: list[Verdict], retracted: Collection[str] = ()) -> str:
    """A failure that was retracted still counts as one."""
    counts = Counter("retracted" if v.state != "failed" and is_retracted(v, retracted) else v.state for v in verdicts)
    states = ("passed", "failed", "untestable", "not triggered", "retracted")
    return ", ".join(f"{counts[state]} {state}" for state in states if counts[state])
