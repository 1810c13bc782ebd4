"""Time-stamps from `openssl ts`, served on loopback."""

import re
import shutil
import subprocess
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler

import pytest
from scenarios import details, lines, reword, serving

from findings.ledger.entry import entry_path, object_path

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")

CONFIG = """
[req]
distinguished_name = name
[name]
[root]
basicConstraints = critical, CA:true
keyUsage = keyCertSign
[leaf]
extendedKeyUsage = critical, timeStamping
[tsa]
default_tsa = own
[own]
serial = serial
signer_cert = leaf.pem
signer_key = leaf.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
ess_cert_id_alg = sha256
[vague]
serial = serial
signer_cert = leaf.pem
signer_key = leaf.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
accuracy = secs:3600, millisecs:500, microsecs:900
clock_precision_digits = 6
[picky]
serial = serial
signer_cert = leaf.pem
signer_key = leaf.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha512
"""
OPTIONS = {
    "/picky": "-section picky",
    "/vague": "-section vague",
    "/chain": "-chain root.pem",
    "/chain-up": "-chain up.pem",
    "/chain-down": "-chain down.pem",
}


def openssl(folder, words, *more):
    return subprocess.run(["openssl", *words.split(), *more], cwd=folder, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """The authority's folder, which also holds a root that has nothing to do with it."""
    folder = tmp_path_factory.mktemp("authority")
    (folder / "cnf").write_text(CONFIG)
    new = "req -config cnf -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for root in ("root", "stranger"):
        openssl(folder, f"{new} -x509 -extensions root -subj /CN=root -keyout {root}.key -out {root}.pem")
    openssl(folder, f"{new} -subj /CN=leaf -keyout leaf.key -out leaf.csr")
    openssl(
        folder,
        "x509 -req -in leaf.csr -CA root.pem -CAkey root.key -set_serial 2 -extfile cnf -extensions leaf -out leaf.pem",
    )
    for name, order in (("up", ["leaf", "root", "stranger"]), ("down", ["stranger", "root", "leaf"])):
        (folder / f"{name}.pem").write_text("".join((folder / f"{one}.pem").read_text() for one in order))
    return folder


@pytest.fixture
def authority(office):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            query = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path != "/replay":
                (office / "query").write_bytes(query)
            options = OPTIONS.get(self.path, "")
            reply = openssl(office, f"ts -reply -config cnf -queryfile query {options}")
            if self.path == "/modified":  # openssl never says so itself; the status is outside the signature.
                reply = reply.replace(bytes.fromhex("3003020100"), bytes.fromhex("3003020101"), 1)
            if self.path == "/garbled":
                reply = reply[:-1] + bytes([reply[-1] ^ 1])
            if self.path == "/backdated":
                reply = re.sub(rb"\x18\x0f20\d\d", b"\x18\x0f2001", reply, count=1)
            (office / "reply").write_bytes(reply)
            self.send_response(500 if self.path == "/down" else 200)
            self.end_headers()
            self.wfile.write({"/page": b"<html>", "/cut": reply[:200], "/empty": b""}.get(self.path, reply))

    with serving(Handler) as url:
        yield url


def test_a_stamped_plan_is_trusted_only_under_the_readers_root(filed, authority, office):
    filed.write("findings.toml", f'timestamp_authority = "{authority}"\n')
    filed.ok("stamp", "F1", "main")
    filed.ok("build")
    for target in (".", "site"):
        assert "pass its root with --tsa-root" in filed.ok("verify", target)
        said = filed.ok("verify", target, "--tsa-root", office / "root.pem")
        assert "2 entries existed by" in said
        assert "The dates of 4 entries" in said
        assert "not signed under any given root" in filed.refused(
            "verify", target, "--tsa-root", office / "stranger.pem"
        )
    assert "not a certificate" in filed.refused("verify", "--tsa-root", office / "cnf")
    stamp = details(filed, "stamp")
    words = f"ts -verify -data {entry_path(stamp['entry'])} -in {object_path(stamp['reply'])} -CAfile"
    assert b"OK" in openssl(filed.site / "ledger", words, office / "root.pem")


def test_pages_say_whose_word_each_date_is(filed, authority):
    def witnesses():
        filed.ok("build")
        page = filed.read("site/F1/index.html")
        return page.count("stamped by 127.0.0.1 as no later than"), page.count("the author’s word")

    stamped, unstamped = witnesses()
    assert (stamped, unstamped >= 3) == (0, True)
    filed.ok("stamp", "F1", "main", "--authority", authority)
    assert witnesses() == (1, unstamped - 1)
    filed.ok("stamp", "--authority", authority)
    assert witnesses() == (3, unstamped - 3)
    reword(filed)
    assert witnesses() == (3, unstamped - 2)
    assert filed.read("site/ledger/page-1.html").count("stamped 20") == 6


def test_a_stamped_checkpoint_dates_every_entry_before_it(filed, authority, office):
    filed.ok("stamp", "--authority", authority)
    filed.ok("build")
    assert "5 entries existed by" in filed.ok("verify", "site", "--tsa-root", office / "root.pem")


@pytest.mark.parametrize("path", ["chain", "chain-up", "chain-down", "modified"])
def test_a_reply_is_stored_as_it_came_and_verified(filed, authority, office, path):
    filed.ok("stamp", "--authority", f"{authority}/{path}")
    assert filed.files("ledger")[object_path(details(filed, "stamp")["reply"])] == (office / "reply").read_bytes()
    assert (b"with modifications" in openssl(office, "ts -reply -in reply -text")) == (path == "modified")
    assert "5 entries existed by" in filed.ok("verify", "--tsa-root", office / "root.pem")
    # Even where the reply carries that root itself.
    assert "not signed under any given root" in filed.refused("verify", "--tsa-root", office / "stranger.pem")


def test_no_later_than_allows_for_the_authoritys_accuracy(filed, authority, office):
    said = filed.ok("stamp", "--authority", f"{authority}/vague").out.split()[-1].rstrip(".")
    stated = re.search(r"Time stamp: (.*) GMT", openssl(office, "ts -reply -in reply -text").decode())[1]
    time = datetime.strptime(stated, "%b %d %H:%M:%S.%f %Y").replace(tzinfo=UTC)
    assert 3600.5009 <= (datetime.fromisoformat(said) - time).total_seconds() < 3601.5009
    assert f"existed by {said}" in filed.ok("verify", "--tsa-root", office / "root.pem")


def test_a_rejection_gives_the_authoritys_reason(filed, authority):
    said = filed.refused("stamp", "--authority", f"{authority}/picky")
    assert "refused: it does not take SHA-256; “Message digest algorithm is not supported.”" in said


@pytest.mark.parametrize("path", ["down", "page", "cut", "empty", "picky", "replay", "garbled", "backdated"])
def test_a_bad_reply_records_nothing(filed, authority, path, tmp_path):
    filed.copy(tmp_path / "earlier").ok("stamp", "--authority", authority)
    filed.refused("stamp", "--authority", f"{authority}/{path}")
    assert len(lines(filed)) == 5


@pytest.mark.parametrize("address", ["", "not an address", "http://[", "file:stamp"])
def test_nothing_is_asked_without_an_authority(filed, address):
    assert "no time-stamp authority" in filed.refused("stamp", "--authority", address)


def test_an_empty_ledger_is_not_stamped(lab, authority):
    assert "nothing to stamp" in lab.refused("stamp", "--authority", authority)
