"""A study's locked plans and recorded runs, as the ledger has them."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property, lru_cache, partial
from typing import Any

from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, refusal
from findings.evidence.readers import is_readable, read_with_layout
from findings.evidence.values import Lazy, Value
from findings.ledger.store import WithdrawnError, withdrawn_error
from findings.record.document import LockedPlan, Run
from findings.record.events import Adoption, Finish, Lock, Output, Start, Version
from findings.record.statements import EDITION
from findings.record.words import VerdictState
from findings.study.closed import is_public, result_bytes
from findings.study.folder import Folder
from findings.study.plan import Plan, parse_plan
from findings.study.timeline import Event, Timeline, read_event


@dataclass
class Locked:
    record: LockedPlan
    plan: Plan
    file: str
    withdrawn: bool = False

    def readable(self) -> Plan:
        if self.withdrawn:
            raise withdrawn_error(self.record.sha256)
        return self.plan

    @cached_property
    def needed(self) -> set[str]:
        """The outputs that its rules read."""
        return {name for rule in self.plan.verdicts.values() for name in rule.names} & self.plan.outputs.keys()


def parameters_root(name: str, plan: Plan, prefix: str = "") -> Value:
    return Value(plan.parameters, frozenset([prefix + name]), key=prefix + name)


@lru_cache(maxsize=1024)
def _locked_plan(data: bytes, shown: str) -> Plan:
    return parse_plan(data, shown)[0]


class Evidence:
    def __init__(self, timeline: Timeline, number: str, prefix: str = "", edition: int = EDITION) -> None:
        """`prefix` starts each path when another finding is quoting this one."""
        self.timeline = timeline
        self.number = number
        self.folder = f"studies/{number}"
        self.prefix = prefix
        self.edition = edition
        self.remade: dict[tuple[str, str], bytes] = {}
        """What a reproduction wrote in place of each result, by its path and recorded hash."""
        self.remade_folders: dict[tuple[str, str], dict[str, bytes]] = {}
        """The same for folders, with each file by its path."""
        self.unrecorded: dict[str, bytes] = {}
        """The bytes of results that are about to be recorded, by their hashes."""
        self._read: dict[str, object] = {}
        self._folders: dict[tuple[str, str, str], Folder] = {}

    @classmethod
    def of_version(cls, timeline: Timeline, version: Event[Version], number: str, prefix: str = "") -> "Evidence":
        """As that version had it, and by the rules of its edition. A retraction of an old text has that text's."""
        footing = read_event(timeline.ledger, version.data.evidence, Version) if version.data.evidence else version
        return cls(timeline.until(footing.hash), number, prefix, footing.data.rules)

    @cached_property
    def _locks(self) -> dict[str, Locked]:
        """By entry. Two branches may lock one plan twice, or two plans under one name."""
        locks: dict[str, Locked] = {}
        for event in self.timeline.events(Lock):
            name, digest, file = event.data.plan, event.data.sha256, f"plans/{event.data.plan}.md"
            namesakes = [locked for locked in locks.values() if locked.file == file]
            if same := [locked for locked in namesakes if locked.record.sha256 == digest]:
                locks[event.hash] = same[0]
                continue
            try:
                plan = _locked_plan(self.timeline.ledger.object(digest), f"{self.folder}/{file}")
            except WithdrawnError:
                plan = None
            name = f"{name[:55]}_{digest[:8]}" if namesakes else name
            record = LockedPlan(
                name, event.hash, event.time, digest, *((plan.command, plan.note) if plan else ("", ""))
            )
            locks[event.hash] = Locked(record, plan or Plan(), file, withdrawn=plan is None)
        return locks

    @cached_property
    def plans(self) -> dict[str, Locked]:
        return {locked.record.name: locked for locked in self._locks.values()}

    @cached_property
    def runs(self) -> list[Run]:
        # Two branches can each end one run. Both are kept, so that neither's verdicts are lost.
        ends: dict[str, list[Event[Finish]]] = {}
        for finish in self.timeline.events(Finish):
            ends.setdefault(finish.data.start, []).append(finish)
        runs = []
        for event in self.timeline.events(Start):
            start, locked = event.data, self._locks.get(event.data.lock)
            run = Run(event.hash, locked.record.name if locked else None, "unfinished", event.time)
            run.after_lock = locked is not None and self.timeline.follows(event.hash, start.lock)
            run.inputs, run.tools, run.bracketed = start.inputs, start.tools, start.bracketed
            run.commit, run.clean = start.commit, start.clean
            runs += [
                replace(run, entry=end.hash, state=end.data.state, ended=end.time, outputs=end.data.outputs)
                for end in ends.get(event.hash, [])
            ] or [run]
        ran = {run.plan for run in runs}
        for adopted in self.timeline.events(Adoption):
            plan = adopted.data.plan or self._plan_for(adopted.data.output.name, adopted.hash, ran)
            run = Run(adopted.hash, plan, "adopted", adopted.time, outputs=[adopted.data.output])
            run.after_lock = plan in self.plans and self.timeline.follows(adopted.hash, self.plans[plan].record.entry)
            run.reported_date = adopted.data.reported_date
            runs.append(run)
        runs.sort(key=lambda run: self.timeline.order[run.entry])
        latest = {output.name: run for run in runs for output in run.outputs}
        for run in runs:
            run.superseded = bool(run.outputs) and all(latest[output.name] is not run for output in run.outputs)
        return runs

    def _plan_for(self, name: str, adoption: str, ran: set[str | None]) -> str | None:
        """The plan whose rules read a result adopted without one, so that leaving out --plan dodges no verdict."""
        naming = [plan for plan, locked in self.plans.items() if name in locked.plan.outputs]
        before = [plan for plan in naming if self.timeline.follows(adoption, self.plans[plan].record.entry)]
        return before[-1] if before else next((plan for plan in naming if plan not in ran), None)

    @cached_property
    def results(self) -> dict[str, Output]:
        return {output.name: output for run in self.runs for output in run.outputs}

    def is_public(self, output: Output) -> bool:
        return is_public(self.timeline.ledger, self.timeline.study, output)

    @cached_property
    def decisions(self) -> dict[tuple[str, ...], VerdictState]:
        """Each recorded state by its plan's hash, its rule and its results' hashes."""
        recorded = [event.data.decisions for event in self.timeline.events(Lock)]
        recorded += [event.data.decisions for event in self.timeline.events(Finish)]
        recorded += [event.data.decisions for event in self.timeline.events(Adoption)]
        return {(made.plan, made.rule, *made.results): made.state for decisions in recorded for made in decisions}

    def was_in_hand(self, run: Run, read_by_rules: list[set[str]]) -> bool:
        """Whether all of a run's results, or all that one rule reads, were there to be seen at its plan's lock."""
        lock = read_event(self.timeline.ledger, self.plans[run.plan or ""].record.entry, Lock)
        before = (other for other in self.runs if self.timeline.follows(lock.hash, other.entry))
        seen = {*lock.data.in_hand, *(output.original for other in before for output in other.outputs)}
        if run.state == "adopted":
            adoption = read_event(self.timeline.ledger, run.entry, Adoption).data
            # A reported day is the author's own, which may be the one before it is in UTC.
            eve = (datetime.fromisoformat(lock.time) - timedelta(hours=12)).date().isoformat()
            if (adoption.written or lock.time) < lock.time or (adoption.reported_date or eve) < eve:
                return True
        groups = [run.outputs, *([o for o in run.outputs if o.name in names] for names in read_by_rules)]
        return not run.after_lock or any(group and all(o.original in seen for o in group) for group in groups)

    def bytes_of(self, output: Output) -> bytes:
        return self.unrecorded.get(output.sha256) or result_bytes(self.timeline, self.folder, output)

    def folder_of(self, output: Output) -> Folder:
        if (key := (output.name, output.path, output.sha256)) not in self._folders:
            self._folders[key] = Folder(self.timeline, self.folder, output, self.unrecorded.get(output.sha256))
        return self._folders[key]

    @property
    def with_values(self) -> dict[str, Output]:
        """The current results but for figures and the like."""
        return {name: o for name, o in self.results.items() if o.files is not None or is_readable(o.path)}

    def readable_part(self, output: Output) -> Any:
        """A result's data, without the files of a folder that cannot be read here. For search, not for checking."""
        data = self.value(output).data
        if not isinstance(data, Lazy):
            return data
        found = {}
        for name in data.makers:
            with suppress(FindingsError):
                found[name] = data[name]
        return found

    def value(self, output: Output) -> Value:
        key = f"{output.sha256} {output.path} {output.read_as} {output.files and output.name} {output.edition}"
        if key not in self._read and output.files is not None:
            folder, files = self.folder_of(output), self.remade_folders.get((output.path, output.sha256))
            self._read[key] = folder.value if files is None else folder.remade(files)
        elif key not in self._read:
            # What a reproduction wrote is another file, so how the first was read says nothing of it.
            remade, shown = self.remade.get((output.path, output.sha256)), f"{self.folder}/{output.path}"
            data, layout = (self.bytes_of(output), output.layout) if remade is None else (remade, None)
            value, layout = read_with_layout(data, shown, output.read_as, layout, output.edition)
            if self.edition == 1 and layout.edition > 1:
                # A rule that was filed as untestable must stay so, though its result can now be read.
                message = "the release that filed this version could not read this file"
                raise refusal(shown, message, "Adopt it again.", code="unreadable-result")
            self._read[key] = value
        return Value(self._read[key], frozenset([self.prefix + output.name]), key=self.prefix + output.name)

    def _parameters(self, name: str) -> Value:
        return parameters_root(name, self.plans[name].readable(), self.prefix)

    def makers(self, outputs: dict[str, Output]) -> dict[str, partial[Value]]:
        """The roots that a rule may use: these results, and each plan's parameters."""
        plans = {name: partial(self._parameters, name) for name in self.plans}
        return plans | {name: partial(self.value, output) for name, output in outputs.items()}
