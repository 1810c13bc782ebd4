"""`dataclass`, with each method compiled when first used.

A command imports hundreds of classes and uses few. This saves 8% of a `check` after one edit, under Python 3.11.
"""

import dataclasses
from typing import TYPE_CHECKING, Any

_METHODS = ("init", "repr", "eq")


class _Deferred:
    def __init__(self, kind: type, method: str) -> None:
        self.kind, self.method = kind, method

    def __get__(self, instance: object, owner: type) -> Any:
        # A subclass has the same fields, so what the standard library writes for it serves its parent.
        twin = type(self.kind.__name__, (self.kind,), {"__module__": self.kind.__module__})
        written = vars(_with_only(twin, self.method))[name := f"__{self.method}__"]
        setattr(self.kind, name, written)
        return written.__get__(instance, owner)


def _with_only(kind: type, method: str | None) -> type:
    # For a class with no docstring one would be made from its signature, which is slow too.
    written, kind.__doc__ = kind.__doc__, "none"
    dataclasses.dataclass(kind, **{name: name == method for name in _METHODS})
    kind.__doc__ = written
    return kind


if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
else:

    def dataclass(kind: type | None = None, /, **options: bool) -> Any:
        """With options, it is the standard library's."""
        if kind is None or options:
            return dataclasses.dataclass(kind, **options)
        own = set(vars(kind))
        _with_only(kind, None)
        for method in _METHODS:
            if f"__{method}__" not in own:
                setattr(kind, f"__{method}__", _Deferred(kind, method))
        if "__hash__" not in own:
            kind.__hash__ = None
        return kind
