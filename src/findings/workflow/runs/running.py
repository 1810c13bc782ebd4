"""Recording a run: its start, its work, its end. No lock on the ledger is held while the work goes on."""

from collections.abc import Callable

from findings.base.problems import FindingsError, Problem
from findings.workflow.runs.attempt import STILL_OPEN, Attempt, RunReport
from findings.workflow.runs.process import command_words, execute, parameters_json
from findings.workspace.folder import Where


class CommandFailedError(FindingsError):
    exit_code: int


def run_plan(number: str, plan: str, *, workspace: Where = None) -> RunReport:
    """Run a locked plan's command, record the run, and read off its verdicts."""
    attempt, words = Attempt(number, plan, workspace), []
    with attempt.problems.catching(attempt.shown):
        words = command_words(attempt.locked.plan, attempt.study.folder)
    with attempt.alone():
        attempt.start(words)
        with attempt.guarding_results():
            if exit_code := execute(words, attempt.locked.plan, attempt.study.folder):
                hint = "The run is recorded as failed, and earlier results are as they were."
                error = CommandFailedError(Problem(attempt.shown, None, f"the command exited with {exit_code}", hint))
                error.exit_code = exit_code
                raise error
            outputs = attempt.collect()
        return attempt.finish(outputs)


def start_run(
    number: str, plan: str, *, on_note: Callable[[str], None] = lambda note: None, workspace: Where = None
) -> str:
    """Record that work on a plan begins elsewhere, and return the plan's parameters as JSON."""
    attempt = Attempt(number, plan, workspace)
    with attempt.alone():
        attempt.start([])
    for note in attempt.study.workspace.unsilenced(attempt.problems):
        on_note(str(note))
    return parameters_json(attempt.locked.plan)


def finish_run(
    number: str,
    plan: str,
    *,
    failed: bool = False,
    on_note: Callable[[str], None] = lambda note: None,
    workspace: Where = None,
) -> RunReport | None:
    """Record the end of work begun with `start_run`. While an output is missing, the run stays open."""
    attempt = Attempt(number, plan, workspace)
    attempt.resume()
    if failed:
        attempt.restore_recorded()
        attempt.abandon("failed")
        if kept := attempt.what_was_kept():
            on_note(kept)
        return None
    collected = attempt.collect()
    # A job may still be writing, and a run that has ended cannot be given its output again.
    if attempt.problems.errors:
        raise FindingsError(
            *attempt.problems, Problem(attempt.shown, None, "the run was not ended", STILL_OPEN, "note")
        )
    return attempt.finish(collected)
