"""Commands that record plans and results."""

from typing import TYPE_CHECKING, Any, Literal

import click

import findings
from findings.cli.app import main
from findings.cli.output import finish, next_step, safe, say, study_argument

if TYPE_CHECKING:
    from findings.workflow.runs.attempt import RunReport

_COLOURS = {"passed": "green", "failed": "red", "untestable": "yellow", "not triggered": "reset"}


@main.command()
@study_argument()
@click.argument("plan")
def lock(study: str, plan: str) -> None:
    """Record a plan before running it, for good.

    PLAN names a file in the study's plans/ folder, without its .md. Once locked, it cannot be edited.

    \b
    findings lock F1 main
    """
    report = findings.lock(study, plan)
    say(f"{'Already locked' if report.was_locked else 'Locked'}: {report.plan}, SHA-256 {report.sha256}")
    finish(report.notes)
    elsewhere = f' --start, or in Python `with findings.run("{study}", "{report.plan}")`'
    next_step(f"findings run {study} {report.plan}{'' if report.has_command else elsewhere}")


def _note(text: str) -> None:
    click.echo(safe(text), err=True)


def _brief(spelled: str | None) -> str:
    return f"{float(spelled):.10g}" if spelled else "null"


def _print_run(study: str, report: "RunReport") -> None:
    for output in report.run.outputs:
        files = "" if output.files is None else f", {output.files:,} file{'s' * (output.files != 1)}"
        say(f"Recorded {output.name}: {output.path}{files}, SHA-256 {output.sha256[:16]}")
    for verdict in report.verdicts:
        sides = "; ".join(f"{_brief(part.value)} {part.relation} {_brief(part.bar)}" for part in verdict.comparisons)
        say(
            f"{verdict.name} ({verdict.role}): {sides or verdict.rule}", f"{verdict.state:<10}", _COLOURS[verdict.state]
        )
    if report.run.void:
        say("A planted check failed, so this run is void: it says nothing for or against the claim.")
    finish(report.problems)
    next_step(f"findings check {study}")


@main.command()
@study_argument()
@click.argument("plan")
@click.option("--start", "step", flag_value="start", help="Record only the start, and print the parameters as JSON.")
@click.option("--finish", "step", flag_value="finish", help="Record the end of work begun with --start.")
@click.option("--failed", "step", flag_value="failed", help="Record that work begun with --start has failed.")
def run(study: str, plan: str, step: str | None) -> None:
    """Run a locked plan, and say which of its rules passed.

    \b
    findings run F1 main
    export FINDINGS_PARAMETERS="$(findings run F1 main --start)"
    findings run F1 main --finish
    """
    if step == "start":
        click.echo(findings.start_run(study, plan, on_note=_note))
        click.echo(f"Started. When the outputs are written: findings run {study} {plan} --finish", err=True)
    elif (
        report := findings.finish_run(study, plan, failed=step == "failed", on_note=_note)
        if step
        else findings.run_plan(study, plan)
    ):
        _print_run(study, report)
    else:
        say("The run is recorded as failed.")


@main.command()
@study_argument()
@click.argument("name", required=False)
@click.argument("file", metavar="[PATH]", required=False)
@click.option("--plan", help="The plan whose rules read this result.")
@click.option("--date", metavar="DAY", help="When it was made, as 2024-03-01; shown as your word.")
@click.option("--history", metavar="FILE", help="Adopt versions, corrections and treatments instead of a result.")
@click.option("--open", "access", flag_value="open", help="Publish its bytes once the study is filed.")
@click.option("--closed", "access", flag_value="closed", help="Publish only its hash, and what the paper prints.")
@click.option("--separator", help="What separates a table's cells.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="A table's decimal mark.")
@click.option("--header", type=click.IntRange(0), help="The line that names a table's columns; 0 for none.")
@click.option("--sheet", help="The sheet of a workbook.")
def adopt(
    study: str,
    name: str | None,
    file: str | None,
    plan: str | None,
    date: str | None,
    history: str | None,
    access: Literal["open", "closed"] | None,
    **read_as: Any,
) -> None:
    """Record result files that you already have.

    Numbers are checked against the recorded copy, and expressions call it NAME. When the files change, adopt them
    again. With --history, record instead what was published of this finding elsewhere.

    \b
    findings adopt F1 coef ~/project/coefficients.csv
    findings adopt F1 runs 'results/{model}_seed{seed}.json'
    findings adopt F1 runs    # again, from the same place
    findings adopt F1 --history history.yaml
    """
    if history and not name:
        say(f"Adopted. The next version of {study} is {findings.adopt_history(study, history)}.")
    elif name and not history:
        _print_run(
            study,
            findings.adopt(
                study, name, file, plan=plan, date=date, access=access or None, read_as=findings.ReadAs(**read_as)
            ),
        )
    else:
        raise click.UsageError("Give either NAME and PATH, or --history FILE.")


@main.command()
@study_argument()
@click.argument("expression", default="")
def show(study: str, expression: str) -> None:
    """Print a value, or the paths in a study's results.

    \b
    findings show F1
    findings show F1 'run.mean.plain - run.mean.cached'
    """
    for line in findings.show(study, expression) or ["There is no recorded result yet."]:
        say(line)
