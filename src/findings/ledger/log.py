"""log.txt: one line an entry, in the format of sha256sum."""

import re
from collections.abc import Iterable, Iterator

from findings.base.problems import FindingsError, Problems, refusal
from findings.base.stored import DAMAGE_HINT
from findings.ledger.entry import entry_path
from findings.ledger.merkle import leaf_hash

SHOWN = "ledger/log.txt"


def log_line(digest: str) -> bytes:
    return f"{digest}  {entry_path(digest)}\n".encode()


WIDTH = len(log_line("0" * 64))
_LINE = re.compile(rb"(([0-9a-f]{2})[0-9a-f]{62})  entries/\2/\1\.json")


def has_conflict(data: bytes) -> bool:
    return b"<<<<<<< " in data


def conflict(shown: str) -> FindingsError:
    return refusal(shown, "git left a merge conflict here", "Run `findings merge`; do not edit the file by hand.")


def hashes_in(data: bytes) -> list[str]:
    """The entries that any well-formed lines name, in order."""
    return [match[1].decode() for match in _LINE.finditer(data)]


class Log:
    """The complete lines of a log. A line without its newline was never committed."""

    def __init__(self, data: bytes) -> None:
        end = data.rfind(b"\n") + 1
        self.data = data[:end]
        self.torn = data[end:]

    @classmethod
    def of(cls, hashes: Iterable[str]) -> "Log":
        return cls(b"".join(map(log_line, hashes)))

    def __len__(self) -> int:
        return len(self.data) // WIDTH

    def __getitem__(self, position: int) -> str:
        return self.data[position * WIDTH : position * WIDTH + 64].decode()

    def __iter__(self) -> Iterator[str]:
        return self.hashes()

    def _starts(self, start: int, end: int | None) -> range:
        return range(0, len(self) * WIDTH, WIDTH)[start:end]

    def hashes(self, start: int = 0, end: int | None = None) -> Iterator[str]:
        return (self.data[at : at + 64].decode() for at in self._starts(start, end))

    def starts_with(self, hashes: Iterable[str]) -> bool:
        return self.data.startswith(Log.of(hashes).data)

    def leaves(self, start: int = 0, end: int | None = None) -> Iterator[bytes]:
        """Each line, with its newline, is a leaf of the Merkle tree."""
        return (leaf_hash(self.data[at : at + WIDTH]) for at in self._starts(start, end))

    def check_lines(self, start: int = 0) -> None:
        if has_conflict(self.data[start * WIDTH :]):
            raise conflict(SHOWN)
        problems = Problems()
        for number, line in enumerate(self.data[start * WIDTH :].split(b"\n")[:-1], start + 1):
            if line.endswith(b"\r"):
                hint = "Restore .gitattributes with `findings init`, then check the ledger out again."
                raise refusal(SHOWN, "the line ends were converted to CRLF", hint, number)
            if not _LINE.fullmatch(line):
                problems.error(SHOWN, "this line does not name an entry by its hash", DAMAGE_HINT, number)
        problems.stop_on_errors()
