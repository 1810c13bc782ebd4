"""Asking a web host for files, with the patience that real ones need."""

import gzip
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError, SSLError

from findings.base.version import __version__

CONNECTIONS = 8
MAX_DOWNLOAD_BYTES = 2_000_000_000
MAX_WAIT_SECONDS = 60
RETRY = urllib3.Retry(
    total=4, backoff_factor=0.5, status_forcelist=(408, 425, 429, 500, 502, 503, 504, *range(520, 525))
)

_BLOCK = 2**16


class NotFetchedError(Exception):
    """This says nothing for or against the file."""


class FalteredError(NotFetchedError):
    """Asking again may help."""


class AbsentError(NotFetchedError):
    """The host says that it has no such file."""


class _Redirects(urllib3.Retry):
    def increment(self, method: Any = None, url: Any = None, response: Any = None, *rest: Any, **named: Any) -> Self:
        target = response is not None and response.get_redirect_location()
        if target and url.lower().startswith("https:") and target.lstrip().lower().startswith("http:"):
            raise NotFetchedError("the host redirects from https to http, where anyone on the way could alter it")
        return super().increment(method, url, response, *rest, **named)


_ONLY_REDIRECTS = _Redirects(None, connect=0, read=0, other=0, redirect=5, respect_retry_after_header=False)


class Host:
    def __init__(self, base: str) -> None:
        self.base = base
        self.has_failed = False
        """Once one file has used up its tries the others are not asked for, so that a dead host costs little time."""
        self._pool = _pool_for(base)
        self._quiet_until = 0.0

    def fetch(self, name: str, file: Path, is_right: Callable[[], bool], inspect: Callable[[bool], None]) -> None:
        """`inspect` is given a file that is not right, and whether it surely came whole. It may raise."""
        retry = RETRY
        while True:
            while (wait := self._quiet_until - time.monotonic()) > 0 and not self.has_failed:
                time.sleep(min(wait, 1))
            if self.has_failed:
                raise NotFetchedError("the host had stopped answering")
            try:
                is_whole = self._fetch_once(name, file, is_right)
                return None if is_right() else inspect(is_whole)
            except FalteredError as error:
                try:
                    retry = retry.increment()
                except MaxRetryError:
                    self.has_failed = True
                    raise NotFetchedError(f"{error}, {len(retry.history) + 1} times") from None
                retry.sleep()

    def close(self) -> None:
        self._pool.clear()

    def _fetch_once(self, name: str, file: Path, is_right: Callable[[], bool]) -> bool:
        headers = {"User-Agent": f"findings/{__version__}", "Cache-Control": "no-cache, no-transform"}
        try:
            with self._pool.request(
                "GET",
                f"{self.base}/{name}",
                headers=headers,
                retries=_ONLY_REDIRECTS,
                timeout=30,
                preload_content=False,
            ) as response:
                self._require_success(response)
                _write(file, iter(partial(response.read, _BLOCK, decode_content=False), b""))
        except HTTPError as error:
            raise _explained(error) from None
        encoding = response.headers.get("Content-Encoding", "identity").lower()
        # Some hosts label a stored .gz file as if they had compressed it themselves.
        if encoding == "identity" or is_right():
            return "Content-Length" in response.headers or "chunked" in response.headers.get("Transfer-Encoding", "")
        if encoding not in ("gzip", "x-gzip"):
            raise NotFetchedError(f"the host sent it in the encoding {encoding}, which was not asked for")
        _unzip(file)
        return True

    def _require_success(self, response: urllib3.BaseHTTPResponse) -> None:
        said = f"the host answered {response.status} {response.reason}"
        if response.status in RETRY.status_forcelist:
            with suppress(InvalidHeader, ValueError, OverflowError):
                if (wait := RETRY.get_retry_after(response) or 0) > MAX_WAIT_SECONDS:
                    self.has_failed = True
                    raise NotFetchedError(f"{said}, and asked for a wait of {wait:,.0f} seconds")
                # It asks this of us, and not only of one connection.
                self._quiet_until = max(self._quiet_until, time.monotonic() + wait)
            raise FalteredError(said)
        if response.status not in (200, 203):
            raise (AbsentError if response.status in (404, 410) else NotFetchedError)(said)


def _pool_for(address: str) -> urllib3.PoolManager:
    url = urlsplit(address)
    if not (proxy := getproxies().get(url.scheme)) or proxy_bypass(url.netloc):
        return urllib3.PoolManager(maxsize=CONNECTIONS)
    through = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=unquote(through.auth or "") or None)
    return urllib3.ProxyManager(through.url, proxy_headers=login, maxsize=CONNECTIONS)


def _explained(error: HTTPError) -> NotFetchedError:
    cause = error.reason if isinstance(error, MaxRetryError) and error.reason else error
    if isinstance(cause, urllib3.exceptions.NewConnectionError):
        return FalteredError(f"there was no connection: {cause.__cause__}")
    if isinstance(cause, urllib3.exceptions.TimeoutError):
        return FalteredError("the host did not answer in time")
    if isinstance(cause, urllib3.exceptions.ProtocolError):
        return FalteredError("the reply was cut short")
    is_passing = isinstance(cause, SSLError) and not any(isinstance(one, ValueError) for one in cause.args)
    return (FalteredError if is_passing else NotFetchedError)(str(cause))


def _write(file: Path, blocks: Iterable[bytes]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as stream:
        for block in blocks:
            if stream.tell() + len(block) > MAX_DOWNLOAD_BYTES:
                raise NotFetchedError(f"it is larger than the limit of {MAX_DOWNLOAD_BYTES // 10**6:,} MB")
            stream.write(block)


def _unzip(file: Path) -> None:
    packed = file.replace(file.with_name(f".{file.name}.gz"))
    try:
        with gzip.open(packed) as stream:
            _write(file, iter(partial(stream.read, _BLOCK), b""))
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise FalteredError("the compressed reply was cut short or damaged") from None
    finally:
        packed.unlink()
