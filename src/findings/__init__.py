"""A provenance ledger and paper builder. Each command is a function here; each is imported when first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from findings.base.version import __version__ as __version__

if TYPE_CHECKING:
    from findings.base.problems import FindingsError as FindingsError
    from findings.base.problems import Problem as Problem
    from findings.record.reading import ReadAs as ReadAs
    from findings.server.serving import serve as serve
    from findings.workflow.audit.auditing import audit as audit
    from findings.workflow.authoring.binding import bind as bind
    from findings.workflow.authoring.checking import check as check
    from findings.workflow.authoring.scaffold import example as example
    from findings.workflow.authoring.scaffold import init as init
    from findings.workflow.authoring.scaffold import new as new
    from findings.workflow.authoring.schemas import write_schemas as write_schemas
    from findings.workflow.authoring.showing import show as show
    from findings.workflow.authoring.templates import copy_templates as copy_templates
    from findings.workflow.filing.merging import merge as merge
    from findings.workflow.filing.renumbering import renumber as renumber
    from findings.workflow.filing.versions import correct as correct
    from findings.workflow.filing.versions import diff as diff
    from findings.workflow.filing.versions import file as file
    from findings.workflow.filing.withdrawing import withdraw as withdraw
    from findings.workflow.log import log as log
    from findings.workflow.publish.building import build as build
    from findings.workflow.publish.exporting import export as export
    from findings.workflow.publish.returned import check_copy as check_copy
    from findings.workflow.publish.signing import sign as sign
    from findings.workflow.publish.stamping import stamp as stamp
    from findings.workflow.runs.adopting import adopt as adopt
    from findings.workflow.runs.history import adopt_history as adopt_history
    from findings.workflow.runs.locking import lock as lock
    from findings.workflow.runs.notebook import run as run
    from findings.workflow.runs.running import finish_run as finish_run
    from findings.workflow.runs.running import run_plan as run_plan
    from findings.workflow.runs.running import start_run as start_run
    from findings.workflow.status import status as status
    from findings.workflow.verify.reproducing import reproduce as reproduce
    from findings.workflow.verify.verifying import verify as verify

_MODULES = {
    "base.problems": "FindingsError Problem",
    "record.reading": "ReadAs",
    "server.serving": "serve",
    "workflow.audit.auditing": "audit",
    "workflow.authoring.binding": "bind",
    "workflow.authoring.checking": "check",
    "workflow.authoring.scaffold": "example init new",
    "workflow.authoring.schemas": "write_schemas",
    "workflow.authoring.showing": "show",
    "workflow.authoring.templates": "copy_templates",
    "workflow.filing.merging": "merge",
    "workflow.filing.renumbering": "renumber",
    "workflow.filing.versions": "correct diff file",
    "workflow.filing.withdrawing": "withdraw",
    "workflow.log": "log",
    "workflow.publish.building": "build",
    "workflow.publish.exporting": "export",
    "workflow.publish.returned": "check_copy",
    "workflow.publish.signing": "sign",
    "workflow.publish.stamping": "stamp",
    "workflow.runs.adopting": "adopt",
    "workflow.runs.history": "adopt_history",
    "workflow.runs.locking": "lock",
    "workflow.runs.notebook": "run",
    "workflow.runs.running": "finish_run run_plan start_run",
    "workflow.status": "status",
    "workflow.verify.reproducing": "reproduce",
    "workflow.verify.verifying": "verify",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'findings' has no attribute {name!r}")
        return getattr(import_module(f"findings.{_HOMES[name]}"), name)
