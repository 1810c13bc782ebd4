"""Working out a revision from the two filed documents, so that it reads alike whichever release recorded it."""

from collections import Counter
from collections.abc import Iterator

from findings.archive.changes import Pair, differing, line_of, texts_of
from findings.archive.exhibits import data_files, moved_exhibits, name_of, paired_exhibits, what_differs
from findings.archive.minor import as_rows, keeps_its_digits, unimplied, without_hidden_sources, without_new_keys
from findings.archive.redlines import as_it_reads, redline, swapped
from findings.archive.references import renumbering, with_later_numbers
from findings.archive.renumbered import changed_numbers
from findings.archive.revision import Revised, Reworded
from findings.kernel.account import Exhibit, Line, account, spelled_out
from findings.record.correction import Change
from findings.record.document import Document
from findings.record.names import claim_label
from findings.record.nodes import Break, Claim
from findings.record.statements import EDITION
from findings.record.words import listed

_MOST_NUMBERS = 12
_MOST_ROWS = 20
"""Of one table or chart; more are left to its data files."""
_OF_SUBSTANCE = ("Outcome", "Verdicts", "Title", "Summary", "Bound", "Tier", "Rung", "Treats", "Authors")


def revise(
    old: Document | None, new: Document, changes: list[Change], against: int, *, can_be_filed: bool = True
) -> Revised:
    """`changes` are those recorded, for the few that no document shows, such as a result that was opened."""
    revision = _compared(old, new, can_be_filed) if old else Revised()
    is_empty = not revision.substance and not revision.rest and (can_be_filed or not old)
    for change in changes:
        if is_empty or (change.kind == "evidence" and change.anchor not in ("top", "")):
            words = redline(*(Line(change.kind, text, "", "") for text in (change.before, change.after)))
            rows = revision.substance if change.kind == "evidence" or not old else revision.rest
            rows.append(Reworded(change.kind.capitalize(), words or [change.where], change.where * bool(words)))
    revision.against = against
    return revision


def _compared(old: Document, new: Document, can_be_filed: bool) -> Revised:
    claims_before = {claim.id: as_it_reads(_claim_line(claim)) for claim in old.claims}
    old, referred_to = with_later_numbers(old, new)
    (text, _, numbers, evidence), (new_text, _, new_numbers, new_evidence) = (account(d, EDITION) for d in (old, new))
    exhibits, within, renumbered = _exhibits(old, new, text, new_text)
    pairs = [*differing(*([line for line in lines if not line.exhibit] for lines in (text, new_text))), *within]
    head = [pair for pair in pairs if _is_of_substance(line_of(pair))]
    claims, claim_rows = _claims(old, new)
    moved, only_numbers = changed_numbers([p for p in pairs if not line_of(p).is_row], [*head, *claims], new_text)
    told = set(map(texts_of, [*head, *claims, *only_numbers]))
    rest = [p for p in unimplied(pairs, text + new_text) if line_of(p).kind != "sentence" or texts_of(p) not in told]
    rest += [*filter(keeps_its_digits, differing(numbers, new_numbers)), *differing(evidence, new_evidence)]
    rest = without_new_keys(rest, _replaced(old, new)) if can_be_filed else without_hidden_sources(rest)
    stated = _one_for_each([*claim_rows, *map(_of_head, head), *_verdicts(old, new)])
    more = moved[_MOST_NUMBERS:]
    counted_too = [Reworded("Numbers", [f"{len(more):,} more changed, among the other changes."])] * bool(more)
    return Revised(
        [*sorted(stated, key=_rank), *moved[:_MOST_NUMBERS], *counted_too, *exhibits, *_results(old, new)],
        more + as_rows(rest) + renumbering(renumbered | referred_to),
        claims_before,
    )


def _one_for_each(rows: list[Reworded]) -> list[Reworded]:
    """All that changed of one claim, or of one part of the head, is one row."""
    merged: dict[str, Reworded] = {}
    for row in rows:
        if (first := merged.setdefault(row.label, row)) is not row:
            first.words += [Break(), *row.words]
    return list(merged.values())


def _is_of_substance(line: Line) -> bool:
    is_own = line.anchor == "bound" or (line.anchor == "top" and line.where.startswith((*_OF_SUBSTANCE, "Claim")))
    return line.kind == "sentence" and is_own


def _of_head(pair: Pair) -> Reworded:
    label = line_of(pair).where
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
            yield Reworded("Verdicts", [f"{path} ", *swapped(state, after.get(path, ""))])
    if added := Counter(state for path, state in after.items() if path not in before):
        yield Reworded("Verdicts", ["Added: ", listed([f"{count} {state}" for state, count in added.items()]), "."])
    known = {(v.run, v.path) for v in old.verdicts}
    for v in new.verdicts:
        if v.earlier and (v.run, v.path) not in known:
            yield Reworded("Verdicts", [f"In a run since replaced, {v.path} ", *swapped("", v.state), "."])


def _claim_line(claim: Claim) -> Line:
    text, placed = spelled_out(claim.sentence)
    return Line("claim", text, "", f"claim-{claim.id}", placed=placed)


def _claims(old: Document, new: Document) -> tuple[list[Pair], list[Reworded]]:
    before, after = ({claim.id: claim for claim in each.claims} for each in (old, new))
    pairs, rows = list[Pair](), []
    for name in before | after:
        was, now = (_claim_line(own[name]) if name in own else None for own in (before, after))
        label = f"Claim {claim_label(name)}"
        if was != now:
            pairs.append((was, now))
            rows.append(Reworded(label, redline(was, now), "in the text" * bool(now), now.anchor if now else ""))
        if was and now and before[name].basis != after[name].basis:
            rows.append(Reworded(label, ["Its basis: ", *swapped(before[name].basis, after[name].basis)]))
    return pairs, rows


def _replaced(old: Document, new: Document) -> list[str]:
    before = old.named_results
    return [name for name, output in new.named_results.items() if before.get(name, output).sha256 != output.sha256]


def _results(old: Document, new: Document) -> Iterator[Reworded]:
    before = old.named_results
    groups = {"Replaced": _replaced(old, new), "Added": [name for name in new.named_results if name not in before]}
    if said := [f"{how}: {listed(names)}." for how, names in groups.items() if names]:
        yield Reworded("Results", [" ".join(said)])


def _exhibits(
    old: Document, new: Document, text: list[Line], new_text: list[Line]
) -> tuple[list[Reworded], list[Pair], dict[str, str]]:
    """A row for each whose data changed, one for all that came and one for all that went; their other changes; and
    the new name of each that was renumbered.
    """
    lines: dict[int, list[Line]] = {}
    found: tuple[list[Exhibit], list[Exhibit]] = ([], [])
    for side, line in ((side, line) for side, own in enumerate((text, new_text)) for line in own):
        if line.exhibit:
            found[side].extend([line.exhibit] * (id(line.exhibit) not in lines))
            lines.setdefault(id(line.exhibit), []).append(line)
    files, rows, within = data_files(old) | data_files(new), [], list[Pair]()
    alone: dict[str, list[str]] = {}
    renumbered: dict[str, str] = {}
    paired = list(paired_exhibits(*found))
    within += moved_exhibits(paired, text, new_text)
    for was, now in paired:
        if not (was and now):
            only = was or now
            assert only
            alone.setdefault("Added" if now else "Removed", []).append(name_of(only))
            continue
        if was.number != now.number and was.number:
            renumbered[name_of(was)] = name_of(now)
        if said := what_differs(was, now):
            anchor, own = lines[id(now)][0].anchor, [files.get(id(each), "") for each in (was, now)]
            rows.append(Reworded(name_of(now, capital=True), [said], "see it", anchor, own))
        pairs = [
            pair for pair in differing(lines[id(was)], lines[id(now)]) if not said or line_of(pair).kind != "number"
        ]
        # Only the words of rows are in the data files, and only changed data have a line that links those.
        others = [pair for pair in pairs if not (said and line_of(pair).is_row and line_of(pair).kind == "sentence")]
        within += pairs if len(pairs) - len(others) <= _MOST_ROWS else others
    return rows + [Reworded(how, [f"{listed(names)}."]) for how, names in alone.items()], within, renumbered
