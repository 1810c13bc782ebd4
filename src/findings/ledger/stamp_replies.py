"""Reading a time-stamp as authorities really send it."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from asn1crypto import cms, parser, tsp

from findings.base.problems import MistakeError

_GRANTED = ("granted", "granted_with_mods")
_FAILURES = {
    "bad_alg": "it does not take SHA-256",
    "bad_request": "it does not permit this request",
    "bad_data_format": "it could not read the request",
    "time_not_available": "its clock is not available",
    "unaccepted_policy": "it does not offer the policy",
    "unaccepted_extensions": "it does not offer an extension",
    "add_info_not_available": "it lacks some information",
    "system_failure": "its system has failed",
}
_SIGNED_DATA = (1, 1, 0)
"""The way down from a reply: its token, that token's content, and what that holds."""
_UNSIGNED_SETS = (0x31, 0xA0, 0xA1)
"""The tags of its digest algorithms and signers, its certificates, and its revocation lists."""


def require_granted(reply: bytes) -> None:
    """Raise with the authority's own reasons if it refused. What is no reply at all is left to the decoder."""
    with suppress(ValueError, IndexError, TypeError):
        status = tsp.PKIStatusInfo.load(_parts(reply)[0]).native
        if status["status"] not in _GRANTED:
            failures = [_FAILURES.get(name, f"failure {name}") for name in sorted(status["fail_info"] or (), key=str)]
            reasons = [*failures, *(f"“{text[:300]}”" for text in status["status_string"] or ())]
            said = "; ".join(reasons) or f"its status is {status['status']}"
            raise MistakeError(f"the authority refused: {said}", "Try later, or use another authority.")


def in_strict_form(reply: bytes) -> bytes:
    """The same stamp as the verifier needs it: sets in DER's order, and a grant with modifications as a plain one.

    Nothing that the authority signed is touched. Raises ValueError, IndexError or TypeError on what is no stamp.
    """
    status, *rest = _parts(_with_sorted_sets(reply, _SIGNED_DATA))
    if tsp.PKIStatusInfo.load(status)["status"].native in _GRANTED:
        status = tsp.PKIStatusInfo({"status": "granted"}).dump()
    return _holding(reply, [status, *rest])


def latest_time(token: bytes) -> datetime:
    """The stated time plus the stated accuracy, rounded up to a second."""
    stated = cms.ContentInfo.load(token)["content"]["encap_content_info"]["content"].parsed
    accuracy = stated["accuracy"].native or {}
    seconds, millis, micros = (abs(accuracy.get(unit) or 0) for unit in ("seconds", "millis", "micros"))
    try:
        latest: datetime = stated["gen_time"].native + timedelta(0, seconds, micros + 999_999, millis)
    except OverflowError:
        return datetime.max.replace(tzinfo=UTC)
    return latest.astimezone(UTC).replace(microsecond=0)


def _with_sorted_sets(element: bytes, way: tuple[int, ...]) -> bytes:
    parts = _parts(element)
    if way:
        parts[way[0]] = _with_sorted_sets(parts[way[0]], way[1:])
    else:
        parts = [_holding(part, sorted(set(_parts(part)))) if part[0] in _UNSIGNED_SETS else part for part in parts]
    return _holding(element, parts)


def _parts(element: bytes) -> list[bytes]:
    contents, parts = parser.parse(element, strict=True)[4], []
    while contents:
        parts.append(contents[: parser.peek(contents)])
        contents = contents[len(parts[-1]) :]
    return parts


def _holding(element: bytes, parts: list[bytes]) -> bytes:
    return bytes(parser.emit(*parser.parse(element)[:3], b"".join(parts)))
