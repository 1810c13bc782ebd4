"""Commits and versions, which may be all digits and are still not numbers: Python 3.10 is not Python 3.1."""

import re
from collections.abc import Collection
from functools import lru_cache

from findings.base.patterns import lazy

_OF_HASHES = lazy(r"(?:^|_)(?:commit|sha|sha1|sha256|md5|hash|hexsha|revision|checksum)(?:_id|_short)?$")
_OF_VERSIONS = lazy(r"(?:^|_)(?:version|ver|release)$")
_OF_INTERPRETERS = lazy(r"^py(?:thon)?$")
_HASH = lazy(r"[0-9a-f]{6,64}")
_LETTERED_HASH = lazy(r"(?=.*[a-df])(?=.*[0-9])[0-9a-f]{7,64}")
_VERSION = lazy(r"[0-9]+\.[0-9]+")
_LONG_VERSION = lazy(r"[0-9]{1,3}\.[0-9]{1,3}\.(?:[0-9]{1,2}|x)")
_OF_PYTHON = lazy(r"2\.[67]|3\.1?[0-9](?:\.[0-9]+)?")


def _in_words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|\W+", "_", name).lower().strip("_")


@lru_cache(maxsize=1024)
def may_be_identifiers(name: str) -> bool:
    """By the name alone."""
    return any(pattern.search(_in_words(name)) for pattern in (_OF_HASHES, _OF_VERSIONS, _OF_INTERPRETERS))


def are_identifiers(name: str, spellings: Collection[str]) -> bool:
    """Of the cells of one column that are not missing, or of one key's value."""
    name = _in_words(name)
    if all(map(_HASH.fullmatch, spellings)):
        is_beside_hashes = len(set(map(len, spellings))) == 1 and any(map(_LETTERED_HASH.fullmatch, spellings))
        return is_beside_hashes or bool(_OF_HASHES.search(name))
    if _OF_VERSIONS.search(name):
        return any(map(_VERSION.fullmatch, spellings))
    if _OF_INTERPRETERS.search(name):
        return all(map(_OF_PYTHON.fullmatch, spellings))
    is_dotted = all(_VERSION.fullmatch(cell) or _LONG_VERSION.fullmatch(cell) for cell in spellings)
    return is_dotted and any(map(_LONG_VERSION.fullmatch, spellings))
