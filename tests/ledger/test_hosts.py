"""`verify URL` against hosts that falter, compress, forbid and rewrite."""

import gzip
import json
import re
import shutil
import ssl
import subprocess
import time
from collections import Counter
from contextlib import contextmanager
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

import pytest
from lab import Lab
from scenarios import ledger_of, relist, serving, write_log

from findings.base.files import sha256
from findings.workflow.verify import host
from findings.workspace.manifest import MANIFEST, MANIFEST_SIGNATURES

LOG, PDF, PAGE, RESULT = "ledger/log.txt", "F1/F1.pdf", "F1/index.html", "F1/results/result.json"


@pytest.fixture(autouse=True)
def _no_backing_off(monkeypatch):
    monkeypatch.setattr(host, "RETRY", host.RETRY.new(backoff_factor=0))


@pytest.fixture(scope="module")
def signed(_published, tmp_path_factory):
    lab = _published.copy(tmp_path_factory.mktemp("hosted") / "lab")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FINDINGS_CONFIG", str(lab.root.with_name("config")))
        patch.delenv("CI", raising=False)
        lab.key = lab.ok("sign").out.split()[-1]
    return lab


def whole(body, **headers):
    return 200, {"Content-Length": len(body)} | headers, body


def status(code, **headers):
    return lambda body: (code, {"Content-Length": 0} | headers, b"")


def cut(body):
    return 200, {"Content-Length": len(body)}, body[: len(body) // 2 + 1]


def cut_without_a_length(body):
    return 200, {}, body[: len(body) // 2 + 1]


def cut_in_a_chunk(body):
    return 200, {"Transfer-Encoding": "chunked"}, b"%x\r\n" % len(body) + body[:-9]


def zipped(body):
    return whole(gzip.compress(body), **{"Content-Encoding": "gzip"})


def cut_zipped(body):
    return 200, {"Content-Encoding": "gzip"}, gzip.compress(body)[:-12]


def login_page(body):
    return whole(b"<!DOCTYPE html><html><body>Are you human?</body></html>")


@contextmanager
def hosting(lab, fault):
    """`fault(name, time)` gives the way to answer that file's first, second or later request, or None."""
    files, asked = lab.files("site"), Counter()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked[name := urlsplit(self.path).path[1:]] += 1
            answer = fault(name, asked[name]) or (whole if name in files else status(404))
            code, headers, body = answer(files.get(name))
            self.send_response(code)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with serving(Handler) as url:
        yield url, asked


def verdict(lab, fault, *options):
    with hosting(lab, fault) as (url, asked):
        said = lab("verify", url, "--json", *options)
    report = json.loads(said.out)
    assert report["ok"] == (said.code == 0)
    return (said.code, report["answer"]), report, asked


def test_each_passing_fault_is_outlasted(signed):
    faults = [
        status(429),
        status(503, **{"Retry-After": "soon"}),
        cut,
        cut_without_a_length,
        cut_in_a_chunk,
        cut_zipped,
    ]
    files = (MANIFEST, MANIFEST_SIGNATURES, LOG, PAGE)
    for some in (faults[:3], faults[3:]):
        answer, _, asked = verdict(
            signed, lambda name, at, some=some: name in files and at < 4 and some[at - 1], "--key", signed.key
        )
        assert (answer, asked[LOG], asked[PDF]) == ((0, "verified"), 4, 1)


def test_compression_that_was_not_asked_for_is_undone_and_a_false_label_is_not(signed):
    def mislabelled(body):
        return whole(body, **{"Content-Encoding": "gzip"})

    assert verdict(signed, lambda name, at: mislabelled if name == PDF else zipped)[0] == (0, "verified")


@pytest.mark.parametrize(
    ("fault", "tries", "reason"),
    [
        (status(403), 1, "answered 403"),
        (status(503), 5, "answered 503 Service Unavailable, 5 times"),
        (status(429, **{"Retry-After": 3600}), 1, "a wait of 3,600 seconds"),
        (cut, 5, "cut short"),
        (cut_without_a_length, 5, "may have been cut short"),
        (login_page, 1, "a page in its place"),
        (lambda body: whole(body[::-1], **{"Content-Encoding": "br"}), 1, "the encoding br"),
        (
            lambda body: whole(
                f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256(body)}\nsize 9\n".encode()
            ),
            1,
            "LFS",
        ),
        (status(302, Location=f"/{LOG}"), 6, "too many redirects"),
    ],
)
def test_a_lasting_fault_is_neither_verified_nor_altered(signed, fault, tries, reason):
    answer, report, asked = verdict(signed, lambda name, at: name == LOG and fault)
    assert (answer, asked[LOG], report["checkpoint"]) == ((3, "could not fetch"), tries, "")
    assert {problem["code"] for problem in report["problems"]} == {"not-fetched"}
    assert any(reason in problem["message"] for problem in report["problems"])


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_for(signed, as_date):
    times = []

    def fault(name, at):
        times.append(time.time())
        return (
            status(429, **{"Retry-After": formatdate(int(times[0]) + 1, usegmt=True) if as_date else 1})
            if at == 1
            else status(403)
        )

    verdict(signed, fault)
    assert times[1] >= (int(times[0]) if as_date else times[0]) + 1


def test_a_host_that_goes_down_is_not_asked_for_every_file(signed):
    answer, report, asked = verdict(signed, lambda name, at: name != MANIFEST and status(503))
    assert answer == (3, "could not fetch")
    assert len(asked) <= host.CONNECTIONS + 1 < len(signed.files("site"))
    assert len(report["problems"]) <= 2


def test_a_closed_port_is_said_in_words(signed):
    with hosting(signed, lambda name, at: None) as (url, _):
        pass
    said = signed("verify", url)
    assert (said.code, "Connection refused" in said, "Could not fetch." in said) == (3, True, True)


def test_the_ledger_is_still_checked_when_another_file_is_forbidden(signed):
    answer, report, _ = verdict(signed, lambda name, at: name in (PAGE, "F1/record.json") and status(403))
    assert answer == (3, "could not fetch")
    assert any("match their hashes" in line for line in report["established"])
    assert not any("pages' numbers" in line for line in report["established"])


def test_a_forbidden_file_does_not_hide_an_altered_one(signed):
    for forbidden in (PDF, LOG):
        faults = {forbidden: status(403), RESULT: lambda body: whole(body + b" ")}
        assert verdict(signed, lambda name, at, faults=faults: faults.get(name))[0] == (1, "contradicted")


def test_forbidden_signatures_matter_only_to_a_reader_with_a_key(signed):
    def fault(name, at):
        return name == MANIFEST_SIGNATURES and status(403)

    assert verdict(signed, fault)[0] == (0, "verified")
    assert verdict(signed, fault, "--key", signed.key)[0] == (3, "could not fetch")


def test_a_deployment_during_the_download_is_no_forgery(signed):
    def fault(name, at):
        return (name == LOG or (name, at) == (MANIFEST, 2)) and (lambda body: whole(body + body[-140:]))

    assert verdict(signed, fault)[0] == (3, "could not fetch")


def test_a_host_that_rewrites_pages(signed):
    def minified(body):
        return whole(re.sub(rb'="([\w.]+)"', rb"=\1", body).replace(b"</body>", b"<script src=/count.js></script>"))

    def falsified(body):
        return minified(re.sub(rb'(<span class="num [^>]*>)', rb"\g<1>9", body, count=1))

    for page in (minified, login_page):
        answer, report, _ = verdict(
            signed, lambda name, at, page=page: name.endswith(".html") and page, "--key", signed.key
        )
        assert answer == (4, "only the pages differ")
        assert report["checkpoint"].split() == signed.read("ledger/checkpoint").split()
        assert [problem["code"] for problem in report["problems"]] == ["rewritten-page"]
        assert not any("pages' numbers" in line for line in report["established"])
    assert verdict(signed, lambda name, at: name == PAGE and falsified)[0] == (1, "contradicted")


def test_the_environments_proxy_is_used(signed, monkeypatch):
    with (
        hosting(signed, lambda name, at: status(403)) as (url, direct),
        hosting(signed, lambda name, at: None) as (proxy, _),
    ):
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        signed.ok("verify", url)
    assert not direct


def test_a_withheld_ledger_file_hides_neither_a_false_signature_nor_a_rewritten_log(signed, tmp_path):
    lab, withheld = signed.copy(tmp_path / "lab"), next(name for name in signed.files("site") if "/objects/" in name)
    kept = ["--since", signed.read("ledger/checkpoint"), "--key", signed.key]

    def answer(*options):
        return verdict(lab, lambda name, at: name == withheld and status(403), *options)[0]

    assert answer(*kept) == (3, "could not fetch")
    write_log(Lab(lab.site), list(ledger_of(lab).log)[:-1])
    relist(lab)
    assert answer(*kept[2:]) == (1, "contradicted")
    (lab.site / MANIFEST_SIGNATURES).unlink()
    assert [answer(*kept[:2]), answer(*kept[2:])] == [(1, "contradicted")] * 2


def test_a_withheld_file_that_the_ledger_does_not_need_stops_no_check(signed, tmp_path):
    lab = signed.copy(tmp_path / "lab")
    (lab.site / MANIFEST_SIGNATURES).unlink()
    lab.write("site/ledger/extra.txt", "Nothing.")
    lab.write(f"site/{RESULT}", "{}")
    relist(lab)
    assert verdict(lab, lambda name, at: name == "ledger/extra.txt" and status(403))[0] == (1, "contradicted")


def test_a_withheld_object_hides_no_file_that_belies_its_name(signed, tmp_path):
    lab = signed.copy(tmp_path / "lab")
    withheld, altered = [name for name in lab.files("site") if "/objects/" in name][:2]
    (lab.site / MANIFEST_SIGNATURES).unlink()
    lab.write(f"site/{altered}", "{}")
    relist(lab)
    assert verdict(lab, lambda name, at: name == withheld and status(403))[0] == (1, "contradicted")


def test_a_pointer_to_other_bytes_is_an_altered_file(signed):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256(b'')}\nsize 9\n".encode()
    assert verdict(signed, lambda name, at: name == RESULT and (lambda body: whole(pointer)))[0] == (1, "contradicted")


def test_a_page_does_not_escape_by_losing_all_of_its_marks(signed):
    def unmarked(body):
        return whole(re.sub(rb'<span class="num [^>]*>', b"<span>9", body))

    assert verdict(signed, lambda name, at: name == PAGE and unmarked)[0] == (1, "contradicted")


def test_a_result_that_is_named_like_a_page_is_no_page(signed, tmp_path):
    lab, name = signed.copy(tmp_path / "lab"), "F1/results/table.html"
    (lab.site / MANIFEST_SIGNATURES).unlink()
    lab.write(f"site/{name}", "a,b\n1,2\n")
    relist(lab)
    assert verdict(lab, lambda asked, at: asked == name and (lambda body: whole(b"a,b\n1,3\n")))[0][0] == 1


def test_a_manifest_whose_names_no_folder_could_hold_is_contradicted(signed):
    def longer(name):
        return lambda body: whole(
            b"".join(sorted([*body.splitlines(True), f"{sha256(b'')}  {name}\n".encode()], key=lambda line: line[66:]))
        )

    for name in (f"{PDF}/inner", "x" * 300, MANIFEST):
        faults = {MANIFEST: longer(name)} if name == MANIFEST else {MANIFEST: longer(name), name: lambda _: whole(b"")}
        assert verdict(signed, lambda asked, at, faults=faults: faults.get(asked))[0] == (1, "contradicted")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_redirect_from_https_to_http_is_not_followed(signed, tmp_path, monkeypatch):
    words = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=host -keyout key -out cert"
    subprocess.run([*words.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(tmp_path / "cert", tmp_path / "key")

    class Secure(BaseHTTPRequestHandler):
        def setup(self):
            self.request = context.wrap_socket(self.request, server_side=True)
            super().setup()

        def do_GET(self):
            self.send_response(301)
            self.send_header("Location", plain + self.path)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def finish(self):
            super().finish()
            self.request.close()

    with hosting(signed, lambda name, at: None) as (plain, asked), serving(Secure) as url:
        said = signed("verify", url.replace("http:", "https:"))
    assert (said.code, asked) == (3, {})
    assert "redirects from https to http" in said
