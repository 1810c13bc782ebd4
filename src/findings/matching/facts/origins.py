"""From results by name to the facts of each file, and of files that belong together."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from findings.evidence.readers import is_readable
from findings.evidence.values import step
from findings.matching.facts.columns import joint_codes
from findings.matching.facts.counts import mark_counts
from findings.matching.facts.frames import Frame
from findings.matching.facts.sheets import ANCHOR, Origin, Record
from findings.matching.facts.siblings import Sibling, across
from findings.matching.facts.statistics import work_out
from findings.matching.facts.walking import Walk, is_table

_MOST_ROWS = 8_000
"""Of all tables together, shortest first, so many rows are offered cell by cell."""
_ALLOWANCES = (60, 3_000)
_SEED = re.compile(r"(?i)(?<![a-z])(seed|run|fold|rep|repeat|replicate|trial|split|iter|s|r)[_=-]?(\d+)(?![\d.])")
_NUMBERED = re.compile(r"([_/-])(\d+)(?=/[^/]*$|$)")
_USUAL_SEED_COUNTS = {3: "three", 5: "five", 10: "ten"}
_MOST_POOLED_ROWS = 30_000


class _File(NamedTuple):
    shown: str
    name: str
    spelled: str
    data: Any


def origins_of(roots: Mapping[str, Any]) -> list[Origin]:
    files = sorted(_files(roots), key=lambda file: file.shown)
    lengths = sorted(len(file.data) if is_table(file.data) else 1 for file in files)
    left_out = [length for length, total in zip(lengths, accumulate(lengths), strict=True) if total > _MOST_ROWS]
    allowance = min(max(left_out[0] - 1 if left_out else _MOST_ROWS, _ALLOWANCES[0]), _ALLOWANCES[1])
    single = {
        file.shown: Origin([file.shown], file.name, Walk(allowance).sheets(file.data, file.spelled, Record(())))
        for file in files
    }
    work_out(sheet for origin in single.values() for sheet in origin.sheets)
    together = [*_over_seeds(files, single), *_pooled(files, allowance), *_runs(files, allowance)]
    work_out(sheet for origin in together for sheet in origin.sheets)
    mark_counts(origins := [origin for origin in (*single.values(), *together) if origin.sheets])
    return origins


def _is_folder(data: Any) -> bool:
    """Its keys are paths. A tracker's store among them has no suffix, and is a table of runs."""
    is_listing = isinstance(data, Mapping) and all(is_readable(key) or is_table(data[key]) for key in data)
    return is_listing and any(map(is_readable, data))


def _files(roots: Mapping[str, Any]) -> Iterator[_File]:
    for root, data in roots.items():
        if _is_folder(data):
            for path in data:
                name = str(PurePosixPath(path).with_suffix("")) if is_readable(path) else path
                yield _File(f"{root}/{path}", f"{root}/{name}", ANCHOR + root + step(path), data[path])
        else:
            yield _File(root, root, ANCHOR + root, data)


def _over_seeds(files: list[_File], single: dict[str, Origin]) -> Iterator[Origin]:
    """Files whose names differ only in a seed. Papers often use the first few, and leave later ones out."""
    families: dict[tuple[str, str], list[tuple[int, _File]]] = {}
    for file in files:
        if seeds := list(_SEED.finditer(file.name)) or list(_NUMBERED.finditer(file.name)):
            name = file.name[: seeds[-1].start()] + file.name[seeds[-1].end() :]
            families.setdefault((name, PurePosixPath(file.shown).suffix), []).append((int(seeds[-1][2][:18]), file))
    counts = {len(family) for family in families.values()}
    for (name, _), family in families.items():
        ordered = [file for _, file in sorted(family, key=lambda seeded: seeded[0])]
        siblings = [Sibling(file.spelled, 0, single[file.shown].sheets) for file in ordered]
        for count in sorted({len(ordered), *_USUAL_SEED_COUNTS}):
            if (1 if "/" in name else 2) < count <= len(ordered):
                shown, is_all = [file.shown for file in ordered[:count]], count == len(ordered)
                sheets = list(
                    across(
                        siblings[:count], Record((), weight=1 if is_all and count > 2 else 0.3), "", are_repeats=True
                    )
                )
                if is_all:
                    yield Origin(shown, f"{name}_all", sheets)
                # Under this name too, so that one table can hold the first three of three and the first three of five.
                if not is_all or (count in _USUAL_SEED_COUNTS and count < max(counts)):
                    yield Origin(shown, f"{name}_{_USUAL_SEED_COUNTS[count]}", sheets)


def _shared_name(files: list[_File]) -> str:
    first, *others = (re.split(r"(?<=[/_-])", file.name + "_") for file in files)
    return "".join(piece for piece in first if all(piece in other for other in others)) + "all"


def _pooled(files: list[_File], allowance: int) -> Iterator[Origin]:
    """The runs of one experiment, kept in several tables with the same columns."""
    alike: dict[tuple[str, frozenset[str]], list[_File]] = {}
    for file in files:
        if is_table(file.data):
            alike.setdefault((file.name.rpartition("/")[0], frozenset(file.data[0])), []).append(file)
    for tables in alike.values():
        if 1 < len(tables) <= 40 and sum(len(table.data) for table in tables) <= _MOST_POOLED_ROWS:
            for pool in _without_overlap(tables):
                rows = [row for table in pool for row in table.data]
                frame = Frame(rows, " + ".join(table.spelled for table in pool), Record(()))
                frame.row_holders = [table.spelled for table in pool for _ in table.data]
                yield Origin([table.shown for table in pool], _shared_name(pool), list(frame.summaries(allowance)))


def _without_overlap(tables: list[_File]) -> list[list[_File]]:
    """Sets of these in which no run comes twice."""
    frame = Frame([row for table in tables for row in table.data], "", Record(()))
    keys = [column for column in frame.columns if column.can_be_key and (column.is_repeat or not column.is_numeric)]
    if not any(key.is_repeat for key in keys):
        return []
    codes = iter(joint_codes(keys, frame.count).tolist())
    pools: list[tuple[list[_File], set[int]]] = []
    for table in tables:
        runs = {next(codes) for _ in table.data}
        for pool, taken in pools:
            if taken.isdisjoint(runs):
                pool.append(table)
                taken |= runs
                break
        else:
            pools.append(([table], runs))
    return [pool for pool, _ in pools if len(pool) > 1]


def _runs(files: list[_File], allowance: int) -> Iterator[Origin]:
    """One record for each run, in files whose names do not say which run it was."""
    alike: dict[tuple[str, tuple[str, ...]], list[_File]] = {}
    for file in files:
        if isinstance(file.data, dict) and "/" in file.name and not _SEED.search(file.name):
            alike.setdefault((file.name.partition("/")[0], tuple(sorted(file.data))), []).append(file)
    in_root = Counter(file.name.partition("/")[0] for file in files if "/" in file.name)
    for (root, fields), runs in alike.items():
        if len(runs) > 2:
            frame = Frame([run.data for run in runs], f"[{', '.join(run.spelled for run in runs)}]", Record(()))
            if len(runs) == in_root[root]:
                frame.spelled = f"{ANCHOR}{root}.values()"
            if fields and any(key.is_repeat for key in frame.keys):
                yield Origin([run.shown for run in runs], _shared_name(runs), list(frame.summaries(allowance)))
