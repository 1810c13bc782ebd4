"""Templates and assets: the built-in ones, overridden file by file from a workspace."""

import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from findings.base.files import decode, inside, sha256
from findings.base.problems import MistakeError, refusal
from findings.base.snapshot import Snapshot
from findings.render.own_fonts import OwnFont, own_fonts

if TYPE_CHECKING:
    from jinja2.sandbox import SandboxedEnvironment

MAX_ASSET_BYTES = 500_000_000
_SCRIPT, _COMMON_SCRIPT = "assets/site.js", "scripts/common.js"
_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the templates inside the package; a checkout keeps them at its top.
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"


class Theme:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.root = snapshot.root

    @cached_property
    def paths(self) -> dict[str, Path]:
        paths = {}
        for folder in (BUILT_IN, self.root / "templates"):
            for path in sorted(folder.rglob("[!.]*")):
                if path.is_file():
                    name = path.relative_to(folder).as_posix()
                    try:
                        paths[name] = path if folder == BUILT_IN else inside(self.root, folder, name)
                    except MistakeError as mistake:
                        raise refusal(f"templates/{name}", mistake.message, "Copy the file in.") from None
        return paths | {font.asset: font.path for font in self.own_fonts}

    @cached_property
    def own_fonts(self) -> list[OwnFont]:
        return own_fonts(self.root)

    @property
    def fonts(self) -> list[Path]:
        return [font.path for font in self.own_fonts]

    @cached_property
    def hashes(self) -> dict[str, str]:
        return {name: sha256(self.read(name)) for name in self.paths}

    def assets(self) -> list[str]:
        """The files that a site carries as they are, and its script."""
        names = sorted({_SCRIPT, *(name for name in self.paths if name.startswith("assets/"))})
        for name in names:
            if not re.fullmatch(r"(\w[\w.-]*/)*\w[\w.-]*", name, re.ASCII):
                hint = "Use letters, digits, _, - and dots."
                raise refusal(f"templates/{name}", "a site cannot carry this name", hint)
        return names

    def read(self, name: str) -> bytes:
        if name == _SCRIPT and name not in self.paths:
            return self._joined_scripts()
        return self.snapshot.content(str(self.paths[name]), MAX_ASSET_BYTES)

    def _joined_scripts(self) -> bytes:
        """Each in a block of its own. Modules would do that, but a page opened from disk cannot load them."""
        names = sorted(name for name in self.paths if re.fullmatch(r"scripts/.*\.js", name) and name != _COMMON_SCRIPT)
        return self.read(_COMMON_SCRIPT) + b"".join(b"\n{\n%s\n}\n" % self.read(name) for name in names)

    @cached_property
    def _environment(self) -> "SandboxedEnvironment":
        from jinja2 import FunctionLoader, StrictUndefined
        from jinja2.sandbox import ImmutableSandboxedEnvironment

        def load(name: str) -> tuple[str, str, None] | None:
            shown = f"templates/{name}"
            return (decode(self.read(name), shown), shown, None) if name in self.paths else None

        return ImmutableSandboxedEnvironment(
            loader=FunctionLoader(load),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )

    def render(self, name: str, **context: Any) -> bytes:
        import traceback

        try:
            return self._environment.get_template(name).render(context).encode()
        except Exception as error:  # A user's template can raise anything.
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith("templates/")
            ]
            if not frames:
                raise
            hint = "Mend it, or delete it to use the built-in template."
            raise refusal(frames[-1].filename, f"this template failed: {error}", hint, frames[-1].lineno) from None
