"""Recording results that were made elsewhere."""

import os
import re
import time
from pathlib import Path

from findings.base.days import past_day
from findings.base.files import as_text, from_here, read_limited, real, replace, sha256
from findings.base.problems import Problems, refusal, suggest
from findings.evidence.images import FIGURE_SUFFIXES
from findings.evidence.listing import files_of
from findings.evidence.patterns import has_wildcards
from findings.evidence.readers import MAX_RESULT_BYTES, is_readable, read_result
from findings.evidence.syntax import is_name
from findings.record.events import Access, Adoption, Output
from findings.record.reading import ReadAs
from findings.study.evidence import Evidence
from findings.study.folder import member_hash
from findings.study.listings import files_now, hash_now, holding_values, names_many, top_of
from findings.study.origins import ELSEWHERE, origin_of, remember_origin
from findings.study.plan import Plan, parse_plan
from findings.study.verdicts import Verdicts
from findings.workflow.runs.attempt import RunReport, report_run
from findings.workflow.runs.folders import folder_output, made_folder
from findings.workflow.runs.locking import locked_plan, plan_name
from findings.workflow.runs.outputs import Made, made, put_away
from findings.workspace.folder import Study, Where, Workspace
from findings.workspace.ignoring import hide_from_git, ignored_among, is_ignored, show_to_git


def name_for(file: str | Path) -> str:
    """From a file's name, or that of the folder in which a glob or a pattern starts."""
    if names_many(Path(), str(file)):
        stem = real(Path(file if Path(file).is_dir() else top_of(Path(file).as_posix()))).name
    else:
        stem = Path(file).stem
    name = re.sub(r"[^A-Za-z0-9]+", "_", stem).strip("_")[:60]
    return name if is_name(name) else f"r_{name}"


def read_output(
    name: str,
    file: Path,
    path: str,
    shown: str,
    read_as: ReadAs | None = None,
    access: Access | None = None,
    problems: Problems | None = None,
) -> Made:
    """A result's record and the copy to keep, provided that it can be read. `problems` is given the notes."""
    problems, read_as = problems or Problems(), read_as or ReadAs()
    if names_many(Path(), str(file)):
        files = files_of(Path(), str(file))
        # Git is asked again at filing about what lies in the study.
        ignored = ignored_among(files.folder, holding_values(files)) if path.startswith(ELSEWHERE) else ()
        result = made_folder(folder_output(name, path, read_as, access), files, shown, problems, ignored)
    else:
        data = read_limited(file, shown, MAX_RESULT_BYTES)
        if not shown.lower().endswith(FIGURE_SUFFIXES) and not is_readable(shown):
            read_result(data, shown)  # It refuses, and names the formats.
        result = made(name, data, path, shown, read_as, access, problems)
    problems.stop_on_errors()
    return result


def adopt(
    number: str,
    name: str,
    file: str | Path | None = None,
    *,
    plan: str | None = None,
    date: str | None = None,
    access: Access | None = None,
    read_as: ReadAs | None = None,
    workspace: Where = None,
) -> RunReport:
    """Record a file, a folder, a glob or a pattern under a name. One file is copied into the study if it lies outside.

    With no `file`, it is taken from where it came from before. With no `access`, filing decides what is published.
    """
    place, problems = Workspace(workspace), Problems()
    study = place.study(number)
    evidence = Evidence(study.timeline, study.number)
    source = _source(study, str(file)) if file else _earlier_source(study, evidence, name)
    shown = str(file) if file else from_here(source)
    if not file and read_as in (None, ReadAs()):
        read_as = evidence.results[name].read_as
    if not is_name(name) or name in evidence.plans:
        raise refusal(shown, f"a result cannot be called {name}", "Use a word that names no plan, such as run or coef.")
    try:
        day = date and past_day(date)
    except ValueError as error:
        raise refusal(shown, f"--date is not valid: {error}", "Give the day on which the result was made.") from None
    plan = plan and plan_name(study, plan)
    naming = [locked.plan for locked in evidence.plans.values() if name in locked.plan.outputs]
    reader = _plan_of(study, evidence, plan, name) if plan else next(reversed(naming), None)
    declared = reader.outputs[name] if reader else None
    if declared and read_as in (None, ReadAs()):
        read_as = declared.read_as
    is_folder, whole = names_many(Path(), str(source)), real(source)
    is_inside = whole.is_relative_to(real(study.folder))
    path = _recorded_path(study, source, shown, is_folder=is_folder)
    access_asked = access or (declared.access if declared else None)
    result = read_output(name, source, path, shown, read_as, access_asked, problems)
    output, files = result.output, [result.folder / member.path for member in result.members] or [source]
    if any(real(own).is_relative_to(real(study.ledger.folder)) for own in files if is_folder):
        raise refusal(shown, "this takes in the ledger itself", "Name the folder that holds the results.")
    written = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(min(own.stat().st_mtime for own in files)))
    output.ignored = not is_inside and not is_folder and is_ignored(source)
    is_copied = not is_inside and not is_folder
    with place.writing() as ledger:
        study = place.study(number)
        evidence = Evidence(study.timeline, study.number)
        if output.sha256 in ledger.withdrawn:
            raise refusal(shown, "these bytes were withdrawn", "Remove what had to go from the file first.")
        for member in result.members if ledger.withdrawn else ():
            if not ledger.withdrawn.isdisjoint((member.sha256, member_hash(member))):
                raise refusal(shown, f"{member.path} was withdrawn", "Take it out of the folder, or mend it, first.")
        _require_its_own_name(study, evidence, output, shown)
        if is_copied:
            output.path = _free_path(study, evidence, output)
        known = [earlier for run in evidence.runs for earlier in run.outputs if earlier.sha256 == output.sha256]
        if output.access == "closed" and any(map(evidence.is_public, known)):
            hint = f"To take it back, run `findings withdraw {output.sha256[:12]} --reason …`."
            raise refusal(shown, "this file cannot be closed: it is in the ledger already", hint)
        if not access and (said := next((earlier for earlier in reversed(known) if earlier.name == name), None)):
            output.access, output.stored = said.access, said.stored
        elif not access and name in evidence.results and evidence.results[name].access == "closed":
            output.access, output.stored = "closed", False  # A newer copy of what was closed is no less private.
        decided, objects = put_away(study, [result])
        repeats = [
            (run.plan, run.reported_date)
            for run in evidence.runs
            if any(output == earlier and output.edition == earlier.edition for earlier in run.outputs)
            and not run.superseded
        ]
        if not any(plan in (None, earlier) and day in (None, reported) for earlier, reported in repeats):
            study.record(Adoption(output, plan, day or None, written, decided), objects)
        if is_copied:
            (show_to_git if evidence.is_public(output) else hide_from_git)(study.folder / output.path)
            replace(
                study.folder / output.path, result.copy if output.sha256 == output.original else source.read_bytes()
            )
        timeline = place.study(number).timeline
        remember_origin(timeline, study.shown, output, None if is_inside else _origin(place, source))
        evidence = Evidence(timeline, study.number)
        run = next(run for run in reversed(evidence.runs) if output in run.outputs)
        return report_run(Verdicts(evidence), run.entry, Problems(place.unsilenced(problems)))


def _source(study: Study, given: str) -> Path:
    """From the current folder or, failing that, from the study's."""
    is_here = Path(given).exists() or (has_wildcards(given) and files_now(Path(), given).paths)
    is_there = (study.folder / given).exists() or files_now(study.folder, given).paths
    return study.folder / given if is_there and not is_here else Path(given)


def _earlier_source(study: Study, evidence: Evidence, name: str) -> Path:
    hint = f"Give its file or folder: `findings adopt {study.number} {name} PATH`."
    if not (output := evidence.results.get(name)):
        raise refusal(study.shown, f"no result is called {name} yet", hint)
    if origin := origin_of(study.timeline, study.shown, output):
        return study.workspace.root / origin
    if output.path.startswith(ELSEWHERE):
        raise refusal(study.shown, f"{name} was adopted on another machine", hint)
    return study.folder / output.path


def _recorded_path(study: Study, source: Path, shown: str, *, is_folder: bool) -> str:
    """Of what lies outside the study, only the last name is published."""
    whole, slash = real(source), "/" * source.is_dir()
    if whole.is_relative_to(real(study.folder)):
        return as_text(whole.relative_to(real(study.folder)).as_posix(), shown) + slash
    if is_folder:
        top = whole if slash else Path(top_of(whole.as_posix()))
        return ELSEWHERE + as_text(whole.relative_to(top.parent).as_posix(), shown) + slash
    return f"results/{os.fsencode(source.name).decode(errors='replace').replace(chr(0xFFFD), '_')}"


def _origin(place: Workspace, source: Path) -> str:
    """A link is not followed, since one such as `latest` is meant to be pointed elsewhere."""
    spelled = Path(os.path.abspath(source))  # noqa: PTH100 - `resolve` would follow links
    whole = spelled if real(spelled) == real(source) else real(source)
    return (whole.relative_to(place.root) if whole.is_relative_to(place.root) else whole).as_posix()


def _require_its_own_name(study: Study, evidence: Evidence, output: Output, shown: str) -> None:
    """A plan's rules read its output only under the name that it gives, so another name would dodge a kill."""
    recorded = {(known.name, known.original) for run in evidence.runs for known in run.outputs}
    for plan, locked in evidence.plans.items():
        for name, declared in locked.plan.outputs.items() if locked.plan.verdicts else ():
            is_that_file = hash_now(study.snapshot, study.shown, declared.path) == output.original
            is_named = output.name in locked.plan.outputs or any(
                other.plan.outputs[output.name].path != declared.path
                for other in evidence.plans.values()
                if output.name in other.plan.outputs
            )
            if is_that_file and not is_named and (name, output.original) not in recorded:
                hint = f"Record it as that first: `findings adopt {study.number} {name} {declared.path}`."
                raise refusal(shown, f"this is the output {name} of the plan {plan}, whose rules must read it", hint)


def _plan_of(study: Study, evidence: Evidence, name: str, result: str) -> Plan:
    shown = f"{study.shown}/plans/{name}.md"
    if name in evidence.plans:
        plan = locked_plan(study, evidence, name).plan
    else:
        plan = parse_plan(read_limited(study.workspace.root / shown, shown), shown)[0]
    if result not in plan.outputs:
        raise refusal(shown, f"this plan has no output called {result}", suggest(result, plan.outputs))
    return plan


def _free_path(study: Study, evidence: Evidence, output: Output) -> str:
    """Where the copy can go without overwriting a file that the ledger does not hold under this name."""
    own = {
        hashed
        for run in evidence.runs
        for o in run.outputs
        if o.name == output.name
        for hashed in (o.original, o.sha256)
    }
    others = {other.path for other in evidence.results.values() if other.name != output.name}
    for path in (output.path, output.path.replace("/", f"/{output.name}-")):
        file = study.folder / path
        if path not in others and (not file.exists() or sha256(file.read_bytes()) in {*own, output.original}):
            return path
    raise refusal(f"{study.shown}/{output.path}", "another file is in the way of the copy", "Move it, or adopt it.")
