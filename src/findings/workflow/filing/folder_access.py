"""Which files of a folder a version opens. Each is judged as one result would be, and the folder as a table."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.problems import FindingsError, MistakeError, refusal, suggest
from findings.evidence.values import Lazy
from findings.kernel.evaluating import Evaluator
from findings.ledger.store import UnavailableError
from findings.record.events import Output
from findings.record.words import counted, listed
from findings.study.elsewhere import kept_closed_by_others
from findings.study.evidence import Evidence
from findings.study.folder import Folder
from findings.study.members import short_key
from findings.study.timeline import Timeline
from findings.study.verdicts import Verdicts
from findings.workflow.filing.closed_names import without_closed_names
from findings.workflow.filing.disclosures import (
    AS_BEFORE,
    OTHER_STUDY,
    REPLACED,
    SAID_CLOSED,
    SAID_OPEN,
    SUMMARY,
    UNREAD,
    Disclosure,
)
from findings.workflow.filing.summaries import Use, why_no_summary, why_tables
from findings.workflow.runs.ignored import ignored_keys
from findings.workspace.folder import Study

_TWIN = "it is the same as a file that stays closed"
_OF_A_RUN = lazy(r"(?i)(?<![a-z])(?:seed|fold|split|run|rep|epoch|step|iter|checkpoint)[_=. /-]?[0-9]")
_MOST_REASONS = 6
_MOST_NAMED = 4


@dataclass
class _Ruling:
    folder: Folder
    key: str
    reason: str

    @property
    def is_opened(self) -> bool:
        return self.reason in (SAID_OPEN, SUMMARY)

    @property
    def content(self) -> str:
        return member.sha256 if (member := self.folder.members.get(self.key)) else self.key

    @property
    def name(self) -> str:
        return member.path if (member := self.folder.members.get(self.key)) else short_key(self.key)


class FolderAccess:
    def __init__(self, study: Study, evidence: Evidence, use: Use) -> None:
        self.study = study
        self.evidence = evidence
        self.use = use
        self.rulings: list[_Ruling] = []

    def decide(self, filed: set[str], singles: dict[str, Disclosure]) -> None:
        """`filed` has the results that earlier versions cover. One of `singles` is closed if its twin here is."""
        withdrawn, seen = self.study.ledger.withdrawn, set[tuple[str, str]]()
        outputs = [o for o in reversed(self.use.document.outputs) if o.files is not None and o.sha256 not in withdrawn]
        before = {key for o in outputs if o.sha256 in filed for key in self.evidence.folder_of(o).listed}
        for output in outputs:
            folder = self.evidence.folder_of(output)
            keys = [key for key in folder.listed if not folder.is_public(key) and not folder.is_withdrawn(key)]
            # What a later adoption still holds is decided there.
            keys = [key for key in keys if (output.name, key) not in seen]
            seen.update((output.name, key) for key in keys)
            self.rulings += self._rule(output, folder, keys, before)
        opening = {ruling.content for ruling in self.rulings if ruling.reason == SUMMARY}
        opening |= {digest for digest, one in singles.items() if one.reason == SUMMARY}
        elsewhere = self._closed_elsewhere(opening) if opening else set()
        for ruling in self.rulings:
            if ruling.reason == SUMMARY and not elsewhere.isdisjoint((ruling.key, ruling.content)):
                ruling.reason = OTHER_STUDY
        for digest, one in singles.items():
            if one.reason == SUMMARY and digest in elsewhere - self._stored_already:
                singles[digest] = replace(one, is_opened=False, reason=OTHER_STUDY)
        self._reconcile_twins(singles)

    def _closed_elsewhere(self, hashes: set[str]) -> set[str]:
        """The hashes of such files, and the keys of those that are in folders."""
        ledger, found = self.study.ledger, set[str]()
        for owner, output in kept_closed_by_others(ledger, self.study.timeline.study or "", hashes):
            found.add(output.sha256)
            if output.files is not None and output.sha256 not in ledger.withdrawn:
                folder = Folder(Timeline(ledger, owner), f"studies/{ledger.number_of(owner)}", output)
                keys = {key for key in folder.listed if not folder.is_public(key)}
                found |= keys | {folder.members[key].sha256 for key in keys & folder.members.keys()}
        return found

    def _reconcile_twins(self, singles: dict[str, Disclosure]) -> None:
        """Whatever closes a file closes its copies, except that nothing reads it."""
        reasons = [(ruling.content, ruling.reason) for ruling in self.rulings if not ruling.is_opened]
        reasons += [(digest, one.reason) for digest, one in singles.items() if not one.is_opened]
        barred = {content for content, reason in reasons if reason not in (UNREAD, REPLACED, AS_BEFORE)}
        undecided = barred | {content for content, reason in reasons if reason == AS_BEFORE}
        for ruling in self.rulings:
            if ruling.is_opened and ruling.content in (barred if ruling.reason == SAID_OPEN else undecided):
                ruling.reason = _TWIN
        opening = {ruling.content for ruling in self.rulings if ruling.is_opened}
        for digest, one in singles.items():
            is_barred = digest in (barred if one.reason == SAID_OPEN else undecided)
            if one.is_opened and is_barred and digest not in self._stored_already:
                singles[digest] = replace(one, is_opened=False, reason=_TWIN)
            elif not one.is_opened and digest in opening:
                singles[digest] = replace(one, is_opened=True, reason="it is the same as a file that is opened")

    @cached_property
    def _stored_already(self) -> set[str]:
        return {output.sha256 for output in self.use.document.outputs if output.stored} | self.use.pictures

    def _rule(self, output: Output, folder: Folder, keys: list[str], before: set[str]) -> Iterator[_Ruling]:
        front, is_current = self.use.analysis.front, output is self.evidence.results[output.name]
        was_said = output.access == "open" or (is_current and output.name in front.open)
        named = self._named_open(folder) if is_current else set()
        said = set() if output.name in front.closed else set(keys) if was_said else named
        yield from (_Ruling(folder, k, self._why_not_as_said(folder, k) or SAID_OPEN) for k in keys if k in said)
        keys = [key for key in keys if key not in said]
        if was_said or output.name in front.closed or output.access == "closed":
            yield from (_Ruling(folder, key, SAID_CLOSED) for key in keys)
            return
        read = self._traced.folder_of(output).fetched if keys and self.use.reads(output, is_current) else set()
        ignored = ignored_keys(self.study.folder, folder, [key for key in keys if key in read and key not in before])
        of_table = why_tables(folder.value, self.use) if folder.pattern and read and folder.is_whole else ""
        for key in keys:
            if key in before or key not in read:
                reason = AS_BEFORE if key in before else UNREAD if is_current else REPLACED
            else:
                reason = "git ignores it" if key in ignored else of_table or self._why_closed(folder, key) or SUMMARY
            yield _Ruling(folder, key, reason)

    def _named_open(self, folder: Folder) -> set[str]:
        """The keys of the files that the front matter opens one by one, as `results/flow.json`."""
        start = f"{folder.output.name}/"
        paths = [said.removeprefix(start) for said in self.use.analysis.front.open if said.startswith(start)]
        if unknown := [path for path in paths if path not in folder.keys and folder.is_whole]:
            message = f"`open` names {unknown[0]}, which is not in {folder.output.name}"
            raise refusal(self.study.paper, message, suggest(unknown[0], folder.keys), code="invalid-key")
        return {folder.keys[path] for path in paths if path in folder.keys}

    @cached_property
    def _traced(self) -> Evidence:
        """Evidence from which only the version's statements and rules have read. A search for sources reads it all."""
        evidence = Evidence(self.study.timeline, self.study.number)
        evaluator = Evaluator(self.use.document, Verdicts(evidence))
        for stated in self.use.analysis.statements.statements:
            if stated.kind != "verdict":
                with suppress(FindingsError, MistakeError):
                    evaluator.value(stated)
        return evidence

    def _why_not_as_said(self, folder: Folder, key: str) -> str:
        """What the readers refused may not have been cleaned of absolute paths either."""
        if key not in folder.members:
            raise folder.lacking()
        return "it cannot be read" if folder.is_unreadable(key) else ""

    def _why_closed(self, folder: Folder, key: str) -> str:
        path = folder.members[key].path
        try:
            whole = folder.value
            if not folder.pattern and not (isinstance(whole, Lazy) and path in whole.makers):
                return "it is an experiment tracker's"
            data, value = folder.bytes_of(key), None if folder.pattern else folder.file_value(key)
        except UnavailableError:
            return "it is not here"
        except FindingsError:
            return "it cannot be read"
        if reason := why_no_summary(data, path, folder.listed[key].layout, value, self.use):
            return reason
        # A file for each person looks like a summary, one at a time.
        is_picked = not self.use.named.isdisjoint((path, short_key(key))) or (id(whole), path) in self.use.printed
        if not (folder.pattern or is_picked or _OF_A_RUN.search(path)):
            return "the paper neither names it nor prints from it, and it is not named for a seed or a fold"
        return ""

    def disclosures(self) -> list[Disclosure]:
        """A few lines for each folder, however many files it has."""
        groups: dict[tuple[Folder, bool], dict[str, list[_Ruling]]] = {}
        for ruling in self.rulings:
            reasons = groups.setdefault((ruling.folder, ruling.is_opened), {})
            is_room = ruling.reason in reasons or len(reasons) < _MOST_REASONS
            reasons.setdefault(ruling.reason if is_room else "it is no summary", []).append(ruling)
        found = []
        for (folder, is_opened), reasons in sorted(groups.items(), key=lambda group: not group[0][1]):
            output = folder.output
            is_current = self.evidence.results[output.name].sha256 == output.sha256
            for reason, rulings in reasons.items():
                said, keys = f"{_some([ruling.name for ruling in rulings])}: {reason}", [r.key for r in rulings]
                if reason == SAID_CLOSED and (public := sum(map(folder.is_public, folder.listed))):
                    said += f", but for {counted(public, 'file')} that an earlier version published"
                found.append(Disclosure(output.name, output.path, output.sha256, is_opened, said, is_current, keys))
        self._warn_of_names(found)
        return found

    def _warn_of_names(self, found: list[Disclosure]) -> None:
        """Those that the author wrote where a hash cannot stand in: in a sentence, or in a locked plan."""
        ledger, plans = self.study.ledger, [locked for locked in self.evidence.plans.values() if not locked.withdrawn]
        typed = [
            self.use.analysis.published,
            *(stated.expression for stated in self.use.analysis.statements.statements),
        ]
        values = self.use.document.values
        texts = [without_closed_names("\n".join(dict.fromkeys(typed)), self.evidence, found, values)] if found else []
        texts += [ledger.object(locked.record.sha256).decode(errors="replace") for locked in plans if found]
        quoted = {match[2] for text in texts for match in re.finditer(r"""(["'`])(?=([^"'`\n\\]+)\\?\1)""", text)}
        names = {(ruling.folder.output.sha256, ruling.key): ruling.name for ruling in self.rulings}
        for result in found:
            spelled = [name for key in result.keys if (name := names[result.sha256, key]) in quoted and name[0] != "#"]
            if spelled and not result.is_opened:
                result.reason += f". The paper or a plan spells out {_some(spelled)}, and is published so"


def _some(names: list[str]) -> str:
    if len(names) <= _MOST_NAMED:
        return listed(sorted(names))
    return f"{counted(len(names), 'file')}, such as {listed(sorted(names)[:_MOST_NAMED])}"
