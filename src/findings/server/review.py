"""The review page's requests. They write files, so each must come from that page."""

import json
import re
import secrets
import threading
import time
from email.message import Message
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from findings.base.problems import FindingsError, MistakeError
from findings.ledger.entry import NUMBER_PATTERN
from findings.render.theme import BUILT_IN
from findings.server.replies import Reply

if TYPE_CHECKING:
    from findings.workflow.authoring.review.reviewing import Review
    from findings.workflow.authoring.review.searching import Searcher

PREFIX = "review/"
TOKEN_HEADER = "X-Findings-Token"
_MAX_BODY_BYTES = 10_000_000
_WAIT_SECONDS = 20
_ROUTE = re.compile(rf"({NUMBER_PATTERN})(?:/(news|choices))?")
_FILE = re.compile(r"(?:review|assets|assets/fonts)/[\w-]+\.(?:css|js|woff2|svg)", re.ASCII)
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


class _Answering(BaseModel):
    action: Literal["answer"]
    reading: int
    answers: dict[str, str] = Field(min_length=1)


class _Rejecting(BaseModel):
    action: Literal["reject"]
    reading: int
    key: str
    expressions: list[str]


class _Undoing(BaseModel):
    action: Literal["undo"]


_REQUEST = TypeAdapter[_Answering | _Rejecting | _Undoing](
    Annotated[_Answering | _Rejecting | _Undoing, Field(discriminator="action")]
)


class ReviewDesk:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.last_choice = -float("inf")
        self._token = secrets.token_urlsafe(32)
        self._reviews: dict[str, Review] = {}
        self._searcher: Searcher | None = None
        self._opening = threading.Lock()

    def close(self) -> None:
        with self._opening:
            if self._searcher:
                self._searcher.close()

    def get(self, name: str, query: str, headers: Message) -> Reply | None:
        if _FILE.fullmatch(name) and (BUILT_IN / name).is_file():
            return Reply(200, (BUILT_IN / name).read_bytes(), name)
        if not (route := _ROUTE.fullmatch(name)) or route[2] == "choices":
            return None
        if not route[2]:
            return self._page(route[1]) if (self.root / "studies" / route[1] / "paper.md").is_file() else None
        if not self._has_token(headers):
            return Reply(403)
        try:
            return _json(200, {"news": self._review(route[1]).news(_version(query), _WAIT_SECONDS)})
        except FindingsError as error:
            return _json(404, {"refusal": _words(error)})

    def post(self, name: str, query: str, headers: Message, stream: BufferedIOBase) -> Reply:
        if not self._has_token(headers) or headers.get("Origin") != f"http://{headers.get('Host')}":
            return Reply(403)
        if not (route := _ROUTE.fullmatch(name)) or route[2] != "choices":
            return Reply(404)
        if not re.fullmatch("[0-9]{1,9}", length := headers.get("Content-Length", "")) or int(length) > _MAX_BODY_BYTES:
            return _json(413, {"refusal": "The request is too long, or does not say how long it is."})
        try:
            request, review = _REQUEST.validate_json(stream.read(int(length))), self._review(route[1])
        except ValidationError:
            return _json(400, {"refusal": "This is not a choice."})
        except FindingsError as error:
            return _json(404, {"refusal": _words(error)})
        self.last_choice = time.monotonic()
        try:
            match request:
                case _Answering():
                    keys = review.answer(request.reading, request.answers)
                case _Rejecting():
                    keys = review.reject(request.reading, request.key, request.expressions)
                case _Undoing():
                    keys = review.undo()
        except (FindingsError, MistakeError, OSError) as error:
            return _json(409, {"refusal": _words(error), "news": review.news(_version(query))})
        return _json(200, {"keys": keys, "news": review.news(_version(query))})

    def _has_token(self, headers: Message) -> bool:
        return secrets.compare_digest(str(headers.get(TOKEN_HEADER, "")).encode(errors="replace"), self._token.encode())

    def _page(self, number: str) -> Reply:
        page = (BUILT_IN / "review/review.html").read_text(encoding="utf-8")
        page = page.replace("{{ number }}", number).replace("{{ token }}", self._token)
        return Reply(200, page.encode(), "review.html", {"Content-Security-Policy": _POLICY})

    def _review(self, number: str) -> "Review":
        from findings.workflow.authoring.review.reviewing import Review
        from findings.workflow.authoring.review.searching import Searcher

        with self._opening:
            if number not in self._reviews:
                self._searcher = self._searcher or Searcher(self.root)
                self._reviews[number] = Review(self._searcher, number)
            return self._reviews[number]


def _version(query: str) -> int:
    return int(query) if re.fullmatch("[0-9]{1,9}", query) else -1


def _words(error: FindingsError | MistakeError | OSError) -> str:
    if isinstance(error, OSError):
        return f"The file could not be written: {str(error.strerror).lower()}."
    if isinstance(error, MistakeError):
        return f"{error.message[:1].upper()}{error.message[1:]}. {error.hint}".strip()
    return " ".join(f"{found.path}: {found.message}. {found.hint}".strip() for found in error.problems)


def _json(status: int, data: object) -> Reply:
    return Reply(status, json.dumps(data, default=vars).encode(), "reply.json")
