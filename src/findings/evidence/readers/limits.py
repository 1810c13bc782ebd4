"""How large a result may be. Each limit is far above real use, and keeps a damaged file from hanging a command."""

from collections.abc import Iterator
from contextlib import contextmanager

from findings.base.problems import FindingsError, MistakeError, refusal

MAX_RESULT_BYTES = 1_000_000_000
LONG_BYTES = 10_000_000
"""A file larger than this is data and no summary, and is not held in memory as values."""
MAX_CELLS = 50_000_000
MAX_DEPTH = 100
MAX_DIGITS = 4_300  # Python's own limit on turning text into an int
MAX_EXPONENT = 99_999


def too_deep() -> MistakeError:
    return MistakeError(f"values are nested more than {MAX_DEPTH} deep", "Write the result in a flatter form.")


def number_too_large() -> MistakeError:
    return MistakeError(
        f"a number is past the limit of {MAX_DIGITS:,} digits or an exponent of ±{MAX_EXPONENT:,}",
        "Write its logarithm instead.",
    )


def check_size(*, cells: int = 0, unpacked_bytes: int = 0) -> None:
    if cells > MAX_CELLS:
        raise MistakeError(f"the table has more than the limit of {MAX_CELLS:,} cells", "Split or summarise it.")
    if unpacked_bytes > MAX_RESULT_BYTES:
        limit = f"{MAX_RESULT_BYTES // 10**6:,} MB"
        raise MistakeError(f"the file unpacks to more than the limit of {limit}", "Split or summarise it.")


@contextmanager
def refusing_damage(shown: str, kind: str) -> Iterator[None]:
    """Libraries for binary formats raise almost any exception on a damaged file."""
    try:
        yield
    except FindingsError:
        raise
    except MistakeError as mistake:
        raise refusal(shown, mistake.message, mistake.hint) from None
    except Exception as error:
        hint = "It may be damaged, protected by a password, or in another format than its name says. Save it again."
        raise refusal(shown, f"the file cannot be read as {kind}: {str(error)[:120]!r}", hint) from error
