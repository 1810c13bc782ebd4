"""A provenance ledger and paper builder. Each command is a function here; each is imported when first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from findings.base.version import __version__ as __version__

if TYPE_CHECKING:
    from findings.base.problems import FindingsError as FindingsError
    from findings.base.problems import Problem as Problem
    from findings.record.reading import ReadAs as ReadAs
    from findings.workflow.adopting import adopt as adopt
    from findings.workflow.adopting import adopt_history as adopt_history
    from findings.workflow.binding import bind as bind
    from findings.workflow.building import build as build
    from findings.workflow.checking import check as check
    from findings.workflow.editing import copy_templates as copy_templates
    from findings.workflow.editing import write_schemas as write_schemas
    from findings.workflow.exporting import export as export
    from findings.workflow.filing import correct as correct
    from findings.workflow.filing import diff as diff
    from findings.workflow.filing import file as file
    from findings.workflow.locking import lock as lock
    from findings.workflow.merging import merge as merge
    from findings.workflow.merging import renumber as renumber
    from findings.workflow.notebook import run as run
    from findings.workflow.reproducing import reproduce as reproduce
    from findings.workflow.running import finish_run as finish_run
    from findings.workflow.running import run_plan as run_plan
    from findings.workflow.running import start_run as start_run
    from findings.workflow.scaffold import init as init
    from findings.workflow.scaffold import new as new
    from findings.workflow.serving import serve as serve
    from findings.workflow.showing import show as show
    from findings.workflow.signing import sign as sign
    from findings.workflow.signing import stamp as stamp
    from findings.workflow.status import log as log
    from findings.workflow.status import status as status
    from findings.workflow.verifying import verify as verify
    from findings.workflow.withdrawing import withdraw as withdraw

_MODULES = {
    "base.problems": "FindingsError Problem",
    "record.reading": "ReadAs",
    "workflow.adopting": "adopt adopt_history",
    "workflow.binding": "bind",
    "workflow.building": "build",
    "workflow.checking": "check",
    "workflow.editing": "copy_templates write_schemas",
    "workflow.exporting": "export",
    "workflow.filing": "correct diff file",
    "workflow.locking": "lock",
    "workflow.merging": "merge renumber",
    "workflow.notebook": "run",
    "workflow.reproducing": "reproduce",
    "workflow.running": "finish_run run_plan start_run",
    "workflow.scaffold": "init new",
    "workflow.serving": "serve",
    "workflow.showing": "show",
    "workflow.signing": "sign stamp",
    "workflow.status": "log status",
    "workflow.verifying": "verify",
    "workflow.withdrawing": "withdraw",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'findings' has no attribute {name!r}")
        return getattr(import_module(f"findings.{_HOMES[name]}"), name)
