import os
from base64 import b64encode

import pytest
from scenarios import commit, forge, git, ledger_of, relist, start_git, write_log

from findings.ledger.notes import Note, Signer


@pytest.fixture
def key(tmp_path):
    """Makes a private key file; returns it with its verifier key."""

    def make(name):
        signer, file = Signer.generate(name), tmp_path / f"{os.urandom(4).hex()}.key"
        file.write_text(signer.secret())
        return file, str(signer.verifier)

    return make


def test_the_first_signature_makes_a_key_that_stays_outside_the_workspace(published, tmp_path):
    said = published.ok("sign", "--name", "example.org/lab")
    file = tmp_path / "config/signing.key"
    secret = file.read_text().strip().split("+", 4)[4]
    assert os.name != "posix" or file.stat().st_mode & 0o077 == 0
    assert secret not in said
    assert not any(secret.encode() in data for data in published.files(".").values())
    assert "Whose key example.org/lab is" in published.ok("verify", "site")
    checked = published.ok("verify", "site", "--key", said.out.split()[-1])
    assert "first 5 entries and the manifest" in checked
    assert "Whose key" not in checked
    assert "already have a key" in published.refused("sign", "--name", "example.org/other")


def test_ci_needs_the_key_in_a_variable(filed, monkeypatch, tmp_path):
    monkeypatch.setenv("CI", "true")
    assert "FINDINGS_SIGNING_KEY" in filed.refused("sign")
    monkeypatch.setenv("FINDINGS_SIGNING_KEY", "PRIVATE+KEY+spoiled")
    assert "spoiled" not in filed.refused("sign")
    monkeypatch.setenv("FINDINGS_SIGNING_KEY", (signer := Signer.generate("ci")).secret())
    filed.ok("sign")
    filed.ok("verify", "--key", signer.verifier)
    assert not (tmp_path / "config/signing.key").exists()


def test_a_key_inside_the_workspace_is_refused(filed, monkeypatch):
    assert "must not lie" in filed.refused("sign", "--key", filed.write("my.key", Signer.generate("a").secret()))
    monkeypatch.setenv("FINDINGS_CONFIG", str(filed.root / "keys"))
    assert "must not lie" in filed.refused("sign")


def test_several_signers(published, key):
    (first_file, first), (second_file, second) = key("first"), key("second")
    published.ok("sign", "--key", first_file)
    published.ok("sign", "--key", second_file)
    both = ("--key", first, "--key", second)
    published.ok("verify", *both)
    # The second signature changed the site, so the first signer has to sign its manifest again.
    assert "first has not signed this site's manifest" in published.refused("verify", "site", *both)
    published.ok("sign", "--key", first_file)
    assert published.ok("verify", "site", *both).out.count("and the manifest") == 2
    published.ok("new", "Another")
    assert "That first stands by the last 1 entry" in published.ok("verify", *both)


def test_a_key_of_the_same_name_is_not_the_key(filed, key):
    filed.ok("sign", "--key", key("lab")[0])
    assert "has signed no checkpoint" in filed.refused("verify", "--key", key("lab")[1])
    assert "not an Ed25519 verifier key" in filed.refused("verify", "--key", "lab")


def test_a_signature_covers_the_words_of_a_page(published, key):
    file, verifier = key("lab")
    published.ok("sign", "--key", file)
    published.edit("site/F1/index.html", "We timed", "We guessed")
    relist(published)
    assert "signs something other" in published.refused("verify", "site")
    (published.site / "findings-manifest.note").unlink()
    assert "has not signed this site's manifest" in published.refused("verify", "site", "--key", verifier)


def test_a_rewritten_log_is_not_signed_even_with_the_old_signatures_gone(filed):
    filed.ok("sign")
    forge(filed, "version", lambda entry, held: entry.update(time="2001-01-01T00:00:00Z"))
    assert "no longer starts with the 5 lines that were signed" in filed.refused("verify")
    for file in (filed.root / "ledger/signed").iterdir():
        file.unlink()
    assert "contradicts the checkpoint" in filed.refused("sign")
    write_log(filed, list(ledger_of(filed).log)[:-1])
    assert "contradicts the checkpoint" in filed.refused("sign")


def test_a_signed_checkpoint_serves_as_since(filed):
    filed.ok("sign")
    (note,) = (filed.root / "ledger/signed").glob("*.note")
    for given in (note, note.read_text("utf-8").strip()):
        assert "of your checkpoint" in filed.ok("verify", "--since", given)


def test_only_the_publishing_branch_is_signed(filed):
    git(start_git(filed), "checkout", "-b", "side")
    filed.ok("new", "Another")
    commit(filed)
    assert "Sign on main" in filed.refused("sign")


def test_a_stray_file_among_the_signatures_is_not_published(filed):
    filed.write("ledger/signed/signing.key", "secret")
    filed.ok("build")
    assert not filed.files("site/ledger/signed")


def test_a_witnesss_lines_are_ignored_unless_the_reader_brings_its_key(filed):
    filed.ok("build")
    key = filed.ok("sign").out.split()[-1]
    (file,) = (filed.root / "ledger/signed").glob("*.note")
    note, witness = Note.parse(file.read_bytes()), Signer.generate("witness.example")
    note.sign(witness)
    # Time-stamped cosignatures are longer, and one witness may give several.
    cosigned = [f"— other.example {b64encode(b'abcd' + bytes([at]) * 72).decode()}\n" for at in range(2)]
    file.write_bytes(witnessed := bytes(note) + "".join(cosigned).encode())
    filed.ok("sign")
    assert file.read_bytes() == witnessed
    filed.write("site/findings-manifest.note", filed.read("site/findings-manifest.note") + cosigned[0])
    for target in (".", "site"):
        assert "witness.example" not in filed.ok("verify", target, "--key", key)
    assert f"{witness.verifier} signed the first 5" in filed.ok("verify", "--key", witness.verifier)
    note.signatures[witness.name, witness.verifier.id] = [bytes(64)]
    file.write_bytes(bytes(note))
    filed.ok("verify")
    assert "does not match the text" in filed.refused("verify", "--key", witness.verifier)
    file.write_bytes(note.text + b"\n" + cosigned[0].encode())
    assert "no signature is by a key" in filed.refused("verify")
