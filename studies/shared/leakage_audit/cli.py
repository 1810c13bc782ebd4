"""The command line: arguments in, a result file and messages out."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from .errors import InputError
from .output import check_destination, write_result
from .parameters import PLAN_VARIABLE, Parameters, under_plan
from .report import audit, require_auditable
from .running import default_jobs
from .summary import summarise
from .table import USUAL_FORMAT, TableFormat, match_columns, read_table
from .wesad.study import audit_wesad
from .workers import Workers


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    try:
        flags = {name: value for name in Parameters.model_fields if (value := getattr(arguments, name)) is not None}
        parameters = Parameters.from_plan(flags)
        check_destination(arguments.out, overwrite=arguments.overwrite or under_plan())
        workers = Workers(arguments.jobs, progress=not arguments.quiet)
        if arguments.command == "wesad":
            result = audit_wesad(arguments.path, parameters, workers)
        else:
            result = _audit_table(arguments, parameters, workers)
        write_result(result, arguments.out)
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    if not arguments.quiet:
        print(summarise(result), f"Wrote {arguments.out}", sep="\n")
    return 0


def _audit_table(arguments: argparse.Namespace, parameters: Parameters, workers: Workers) -> dict[str, Any]:
    path = arguments.path
    if path.resolve() == arguments.out.resolve():
        raise InputError(path, "is both the table and the output", "Choose another --out.")
    windows = read_table(
        path, TableFormat(**{item.name: getattr(arguments, item.name) for item in fields(TableFormat)})
    )
    require_auditable(windows, path)
    columns = list(windows.features)
    groups = {name: match_columns(patterns, columns, path) for name, patterns in _by_name(arguments.group).items()}
    return audit(windows, parameters, groups=groups, combinations=_by_name(arguments.combine), workers=workers)


def _by_name(named_lists: list[tuple[str, list[str]]]) -> dict[str, list[str]]:
    merged: dict[str, list[str]] = {}
    for name, members in named_lists:
        merged.setdefault(name, []).extend(members)
    return merged


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Measure how much a random split over windows inflates a score.")
    commands = parser.add_subparsers(dest="command", required=True)
    wesad = commands.add_parser("wesad", help="run F320's analysis on your WESAD download")
    wesad.add_argument("path", type=Path, help="the WESAD folder or WESAD.zip")
    table = commands.add_parser("table", help="audit your own table of windows")
    table.add_argument("path", type=Path, help="a CSV file with one row for each window")
    _add_table_options(table)
    for command in (wesad, table):
        _add_common_options(command)
    return parser


def _add_common_options(command: argparse.ArgumentParser) -> None:
    jobs = default_jobs()
    command.add_argument("--out", type=Path, required=True, metavar="FILE", help="the JSON result file to write")
    command.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    command.add_argument("--jobs", type=_positive, default=jobs, metavar="N", help=f"processes (default {jobs})")
    command.add_argument("--quiet", action="store_true", help="no progress bars and no summary")
    add = command.add_argument_group("parameters", f"also read, as JSON, from {PLAN_VARIABLE}").add_argument
    for name, field in Parameters.model_fields.items():
        several = isinstance(field.default, tuple)
        default = " ".join(map(str, field.default)) if several else field.default
        flag, text = f"--{name.replace('_', '-')}", f"{field.description} (default {default})"
        add(flag, nargs="*" if several else None, metavar="N", help=text)


def _add_table_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("the table", "lists are comma-separated and may hold patterns: eda_*").add_argument
    meanings = {
        "person": "whose window it is",
        "block": "its unbroken stretch of one condition",
        "time": "its start in seconds",
        "label": "what to detect",
    }
    for role, default in USUAL_FORMAT.roles.items():
        add(f"--{role}", default=default, metavar="COLUMN", help=f"{meanings[role]} (default: {default})")
    add("--features", type=_names, action="extend", default=[], metavar="LIST", help="default: all other columns")
    add("--ignore", type=_names, action="extend", default=[], metavar="LIST", help="columns that are no features")
    add("--positive", metavar="VALUE", help="the label to detect, unless labels are 0/1, true/false or yes/no")
    add("--baseline", metavar="BLOCK", help="the block in which people rest (default: baseline)")
    add("--decimal", choices=[".", ","], default=".", metavar="MARK", help="'.' (default) or ','")
    add("--group", type=_named_list, action="append", default=[], metavar="NAME=LIST", help="features to test alone")
    add("--combine", type=_named_list, action="append", default=[], metavar="NAME=LIST", help="groups to score as one")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _named_list(text: str) -> tuple[str, list[str]]:
    name, _, members = text.partition("=")
    if not name.strip() or not _names(members):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=first,second")
    return name.strip(), _names(members)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
