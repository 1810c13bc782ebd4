"""The command line: arguments in, a result file and messages out."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import InputError
from ..output import check_destination, write_result
from ..parameters import PLAN_VARIABLE, under_plan
from ..running import DATA, default_jobs
from ..workers import Workers
from .datasets import Dataset, chosen_manifests, load_datasets
from .parameters import Parameters
from .report import describe, evaluate


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv)
    if arguments.jobs < 1:
        parser.error("--jobs must be 1 or more")
    try:
        _run(arguments)
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 0


def _run(arguments: argparse.Namespace) -> None:
    parameters = Parameters.from_plan()
    check_destination(arguments.out, overwrite=arguments.overwrite or under_plan())
    manifests = chosen_manifests(arguments.manifests, parameters)
    for name, model in parameters.chosen_models.items():
        model.build(name, parameters.seed)  # a wrong import path should not wait for the features
    workers = Workers(arguments.jobs, progress=not arguments.quiet)
    datasets = load_datasets(
        manifests, parameters, arguments.data, arguments.cache or arguments.data / ".cache", workers
    )
    if not arguments.quiet:
        print(_account(datasets), file=sys.stderr)
    result = describe(datasets, parameters) if arguments.describe else evaluate(datasets, parameters, workers)
    write_result(result, arguments.out)
    if not arguments.quiet:
        print(f"Wrote {arguments.out}")


def _account(datasets: Mapping[str, Dataset]) -> str:
    lines = []
    for name, dataset in datasets.items():
        account, left_out = dataset.account, dataset.account["left_out"]
        lines.append(
            f"{name}: {account['people']} people, {account['segments']} segments; left out {left_out['segments']}"
            f" damaged segments and {left_out['short_intervals'].total()} intervals shorter than a segment"
        )
        lines += [f"  left out {entry['recording']}: {entry['reason']}" for entry in left_out["recordings"]]
    return "\n".join(lines)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Score emotion recognition across wearable datasets, as FEEL's evaluation card describes.",
        epilog=f"Parameters are read as JSON from {PLAN_VARIABLE}; docs/feel.md lists them.",
    )
    add, jobs = parser.add_argument, default_jobs()
    add("--out", type=Path, required=True, metavar="FILE", help="the JSON result file to write")
    add("--overwrite", action="store_true", help="replace that file if it exists")
    add("--describe", action="store_true", help="extract features and count labels, but score nothing")
    add("--manifests", type=Path, default="datasets", metavar="DIR", help="the manifests (default %(default)s)")
    add("--data", type=Path, default=DATA, metavar="DIR", help="the datasets' folders (default %(default)s)")
    add("--cache", type=Path, metavar="DIR", help="where features are kept (default .cache in the data folder)")
    add("--jobs", type=int, default=jobs, metavar="N", help="processes (default %(default)s)")
    add("--quiet", action="store_true", help="no progress bars and no summary")
    return parser
