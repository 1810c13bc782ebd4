"""Working out a revision from the two filed documents, so that it reads alike whichever release recorded it."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from findings.archive.changes import Pair, differing
from findings.archive.exhibits import data_files, name_of, paired_exhibits, what_differs
from findings.archive.redlines import as_it_reads, redline, swapped
from findings.archive.renumbered import changed_numbers
from findings.archive.revision import Revised, Reworded
from findings.kernel.account import Exhibit, Line, account, spelled_out
from findings.record.correction import Change
from findings.record.document import Document
from findings.record.names import claim_label
from findings.record.nodes import Claim
from findings.record.statements import EDITION
from findings.record.words import listed

_MOST_NUMBERS = 12
_MOST_ROWS = 20
"""Of one table or chart; more are left to its data files."""
_OF_SUBSTANCE = ("Outcome", "Title", "Bound", "Tier", "Rung", "Treats", "Authors")


def revise(old: Document | None, new: Document, changes: list[Change], against: int) -> Revised:
    """`changes` are those recorded, for the few that no document shows, such as a result that was opened."""
    unseen = [c for c in changes if old is None or (c.kind == "evidence" and c.anchor not in ("top", ""))]
    revision = Revised(
        [
            Reworded("Evidence", redline(*(Line(c.kind, said, "", "") for said in (c.before, c.after))) or [c.where])
            for c in unseen
        ],
        against=against,
    )
    if old is None:
        return revision
    (text, _, numbers, evidence), (new_text, _, new_numbers, new_evidence) = (account(d, EDITION) for d in (old, new))
    prose = list(differing(*([line for line in lines if not line.exhibit] for lines in (text, new_text))))
    head = [pair for pair in prose if _is_of_substance(_placed(pair))]
    claims = list(_claims(old, new))
    moved, only_numbers = changed_numbers(prose, text, new_text)
    counted = [Reworded("Number", words, line.where, anchor) for words, line, anchor in moved]
    exhibits, within = _exhibits(old, new, text, new_text)
    rows = [*sorted(map(_of_head, head), key=_rank), *_verdicts(old, new), *(row for row, _ in claims)]
    revision.substance[:0] = [*rows, *counted[:_MOST_NUMBERS], *exhibits, *_results(old, new)]
    told = {*map(_texts, head), *(texts for _, texts in claims), *map(_texts, only_numbers)}
    sources = [
        pair
        for pair in differing(*([n for n in own if not n.exhibit] for own in (numbers, new_numbers)))
        if _keeps_its_digits(pair)
    ]
    rest = [pair for pair in prose if _texts(pair) not in told or _placed(pair).kind != "sentence"]
    revision.rest = counted[_MOST_NUMBERS:] + _rest(
        [*_unimplied(rest, prose, text + new_text), *within, *sources, *differing(evidence, new_evidence)]
    )
    revision.claims_before = {claim.id: as_it_reads(_line_of(claim)) for claim in old.claims}
    return revision


def _placed(pair: Pair) -> Line:
    line = pair[1] or pair[0]
    assert line
    return line


def _texts(pair: Pair) -> tuple[str, str]:
    return (pair[0].text if pair[0] else "", pair[1].text if pair[1] else "")


def _is_of_substance(line: Line) -> bool:
    is_own = line.anchor == "bound" or (line.anchor == "top" and line.where.startswith((*_OF_SUBSTANCE, "Claim")))
    return line.kind == "sentence" and is_own


def _of_head(pair: Pair) -> Reworded:
    label = _placed(pair).where
    was, now = (line and _without(f"{label}: ", line) for line in pair)
    claim, _, side = label.removeprefix("Claim ").partition("’s ")
    if side:
        return Reworded(f"Claim {claim_label(claim)}", [f"Its {side}: ", *redline(was, now)])
    return Reworded(label, redline(was, now))


def _without(lead: str, line: Line) -> Line:
    cut = len(lead) * line.text.startswith(lead)
    placed = [(start - cut, end - cut, node) for start, end, node in line.placed]
    return Line(line.kind, line.text[cut:], line.where, line.anchor, placed=placed)


def _rank(row: Reworded) -> int:
    return _OF_SUBSTANCE.index(row.label) if row.label in _OF_SUBSTANCE else len(_OF_SUBSTANCE)


def _verdicts(old: Document, new: Document) -> Iterator[Reworded]:
    before, after = ({v.path: v.state for v in each.verdicts if not v.earlier} for each in (old, new))
    for path, state in before.items():
        if after.get(path) != state:
            yield Reworded("Verdict", [f"{path} ", *swapped(state, after.get(path, ""))])
    if added := Counter(state for path, state in after.items() if path not in before):
        yield Reworded("Verdicts", ["Added: ", listed([f"{count} {state}" for state, count in added.items()]), "."])


def _line_of(claim: Claim) -> Line:
    text, placed = spelled_out(claim.sentence)
    return Line("claim", text, "", f"claim-{claim.id}", placed=placed)


def _claims(old: Document, new: Document) -> Iterator[tuple[Reworded, tuple[str, str]]]:
    """Each with its words before and after."""
    before, after = ({claim.id: claim for claim in each.claims} for each in (old, new))
    for name in before | after:
        was, now = (_line_of(own[name]) if name in own else None for own in (before, after))
        label, anchor = f"Claim {claim_label(name)}", now.anchor if now else ""
        if was != now:
            yield Reworded(label, redline(was, now), "in the text" * bool(now), anchor), _texts((was, now))
        if was and now and before[name].basis != after[name].basis:
            yield Reworded(label, ["Its basis: ", *swapped(before[name].basis, after[name].basis)]), ("", "")


def _results(old: Document, new: Document) -> Iterator[Reworded]:
    before, after = ({name: output.sha256 for name, output in each.named_results.items()} for each in (old, new))
    groups = {
        "Replaced": [name for name in after if before.get(name, after[name]) != after[name]],
        "Added": [name for name in after if name not in before],
    }
    if said := [f"{how}: {listed(names)}." for how, names in groups.items() if names]:
        yield Reworded("Results", [" ".join(said)])


def _exhibits(
    old: Document, new: Document, text: list[Line], new_text: list[Line]
) -> tuple[list[Reworded], list[Pair]]:
    """A row for each whose data changed, one for all that came and one for all that went; and their other changes."""
    lines: dict[int, list[Line]] = {}
    found: tuple[list[Exhibit], list[Exhibit]] = ([], [])
    for side, line in ((side, line) for side, own in enumerate((text, new_text)) for line in own):
        if line.exhibit:
            found[side].extend([line.exhibit] * (id(line.exhibit) not in lines))
            lines.setdefault(id(line.exhibit), []).append(line)
    files, rows, within = data_files(old) | data_files(new), [], list[Pair]()
    alone: dict[str, list[str]] = {}
    for was, now in paired_exhibits(*found):
        if not (was and now):
            only = was or now
            assert only
            alone.setdefault("Added" if now else "Removed", []).append(name_of(only))
            continue
        if said := what_differs(was, now):
            anchor, own = lines[id(now)][0].anchor, [files.get(id(each), "") for each in (was, now)]
            rows.append(Reworded(name_of(now, capital=True), [said], "see it", anchor, own))
        pairs = [
            pair for pair in differing(lines[id(was)], lines[id(now)]) if not said or _placed(pair).kind != "number"
        ]
        others = [pair for pair in pairs if not ((part := _placed(pair).passage) and part.is_row)]
        within += pairs if len(pairs) - len(others) <= _MOST_ROWS else others
    return rows + [Reworded(how, [f"{listed(names)}."]) for how, names in alone.items()], within


def _keeps_its_digits(pair: Pair) -> bool:
    """A number that is printed as before, from another source."""
    return bool(pair[0] and pair[1] and pair[0].text.partition(" (")[0] == pair[1].text.partition(" (")[0])


def _unimplied(pairs: list[Pair], all_pairs: list[Pair], lines: list[Line]) -> list[Pair]:
    """Without the links and emphasis of passages that came or went whole."""
    sentences = Counter(id(line.passage) for line in lines if line.kind == "sentence")
    sentences -= Counter(
        id(line.passage) for pair in all_pairs if None in pair and (line := _placed(pair)).kind == "sentence"
    )
    return [
        p
        for p in pairs
        if None not in p or _placed(p).kind != "layout" or not _placed(p).passage or id(_placed(p).passage) in sentences
    ]


def _rest(pairs: list[Pair]) -> list[Reworded]:
    """Each once, with the sentences that came or went together as one."""
    once = {(_placed(pair).kind, *_texts(pair)): pair for pair in pairs[::-1]}
    kept = [pair for pair in pairs if once[_placed(pair).kind, *_texts(pair)] is pair]

    def run(pair: Pair) -> object:
        is_whole = None in pair and _placed(pair).kind == "sentence"
        return (pair[0] is None, id(_placed(pair).passage)) if is_whole else id(pair)

    rows = []
    for _, group in groupby(kept, run):
        together = list(group)
        words = [node for pair in together for node in (" ", *redline(*pair))][1:]
        line = _placed(together[0])
        rows.append(Reworded(line.kind.capitalize(), words, line.where, line.anchor if together[0][1] else ""))
    return rows
