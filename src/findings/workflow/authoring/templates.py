"""Copying built-in templates out for editing."""

from collections.abc import Sequence

from findings.base.files import replace
from findings.base.problems import refusal, suggest
from findings.render.theme import BUILT_IN
from findings.workspace.folder import Where, Workspace


def copy_templates(names: Sequence[str] = (), *, workspace: Where = None) -> dict[str, bool]:
    """Copy the named templates, or all but the fonts, and say of each whether it was new."""
    root, copied = Workspace(workspace).root, {}
    known = [path.relative_to(BUILT_IN).as_posix() for path in sorted(BUILT_IN.rglob("*.*"))]
    for name in set(names).difference(known):
        raise refusal(f"templates/{name}", "there is no such template", suggest(name, known))
    for name in names or [name for name in known if not name.startswith("assets/fonts/")]:
        copied[name] = not (root / "templates" / name).exists()
        if copied[name]:
            replace(root / "templates" / name, (BUILT_IN / name).read_bytes())
    return copied
