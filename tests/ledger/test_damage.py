"""Accidents: flipped bits, lost files and spoiled lines."""

import shutil
from contextlib import contextmanager

import pytest
from scenarios import lines

import findings
from findings.workspace.manifest import MANIFEST, MANIFEST_SIGNATURES


@contextmanager
def flipped(file, at, bit):
    data = file.read_bytes()
    file.write_bytes(data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :])
    yield
    file.write_bytes(data)


def recorded(lab):
    return {name: data for name, data in lab.files("ledger").items() if name != ".gitignore"}


def errors(folder):
    return "\n".join(str(found) for found in findings.verify(folder).problems if found.severity == "error")


def test_a_flipped_bit_in_any_file_of_a_ledger_is_named_and_stops_the_build(published):
    published.ok("sign")
    site, files = published.files("site"), recorded(published)
    assert {name.rpartition(".")[2] for name in files if name.startswith("signed/")} == {"note", "vkey"}
    for turn, (name, data) in enumerate(files.items()):
        with flipped(published.root / "ledger" / name, len(data) // 2, turn % 8):
            assert f"ledger/{name}" in published.refused("verify")
            assert f"ledger/{name}" in published.refused("build")
    assert published.files("site") == site
    published.ok("verify")


def test_a_flipped_bit_in_any_file_of_a_site_is_named(published):
    published.ok("sign")
    files = published.files("site")
    assert {MANIFEST, MANIFEST_SIGNATURES} < files.keys()
    for turn, (name, data) in enumerate(files.items()):
        with flipped(published.site / name, len(data) // 2, turn % 8):
            assert name in errors(published.site)
    assert not errors(published.site)


@pytest.mark.parametrize("pattern", ["origin", "checkpoint", "log.txt", "signed/*.note", "signed/*.vkey"])
def test_no_byte_of_the_files_that_no_hash_names_can_change(filed, pattern):
    filed.ok("sign")
    (file,) = (filed.root / "ledger").glob(pattern)
    for at in range(file.stat().st_size)[-200:]:
        with flipped(file, at, at % 8):
            assert f"ledger/{file.relative_to(filed.root / 'ledger').as_posix()}" in errors(filed.root), at


def test_any_missing_file_of_a_ledger_is_named(filed):
    for name, data in recorded(filed).items():
        (filed.root / "ledger" / name).unlink()
        assert f"ledger/{name}" in filed.refused("verify")
        filed.refused("build")
        filed.write(f"ledger/{name}", data)
    assert not filed.files("site")


LINE_DAMAGE = {
    "first deleted": lambda log: log[1:],
    "middle deleted": lambda log: log[:2] + log[3:],
    "cut off": lambda log: log[:-2],
    "emptied": lambda log: [],
    "reordered": lambda log: [log[0], log[2], log[1], *log[3:]],
    "duplicated": lambda log: log[:2] + log[1:],
    "last duplicated": lambda log: [*log, log[-1]],
    "torn": lambda log: [*log[:-1], log[-1][:70]],
    "newline lost": lambda log: [*log[:-1], log[-1][:-1]],
    "blank line": lambda log: [*log, "\n"],
    "not ASCII": lambda log: ["é" + log[0][1:], *log[1:]],
    "CRLF": lambda log: [line.replace("\n", "\r\n") for line in log],
}


@pytest.mark.parametrize("damage", LINE_DAMAGE)
def test_damaged_lines_are_reported_and_no_command_covers_for_them(filed, damage):
    filed.write("ledger/log.txt", "".join(LINE_DAMAGE[damage](lines(filed))))
    before = filed.files("ledger")
    for command in (["verify"], ["build"], ["new", "Another"], ["sign"]):
        assert "ledger/log.txt" in filed.refused(*command)
    assert (filed.files("ledger"), filed.files("site")) == (before, {})


@pytest.mark.parametrize("damage", LINE_DAMAGE)
def test_merge_restores_damaged_lines_or_refuses(filed, damage):
    before, checkpoint = lines(filed), filed.read("ledger/checkpoint")
    filed.write("ledger/log.txt", "".join(LINE_DAMAGE[damage](before)))
    damaged = lines(filed)
    is_mended = damage in ("duplicated", "last duplicated", "newline lost", "blank line", "CRLF")
    assert (filed("merge").code, lines(filed)) == ((0, before) if is_mended else (1, damaged))
    assert filed.read("ledger/checkpoint") == checkpoint


def test_a_line_that_never_committed_is_noted_then_removed(filed):
    before = lines(filed)
    filed.write("ledger/log.txt", "".join(before) + "0123abc")
    assert "ledger/log.txt:6: note: the last line is incomplete" in filed.ok("verify")
    filed.ok("new", "Another")
    assert lines(filed)[:-1] == before
    assert "note" not in filed.ok("verify").err


def test_entries_without_a_log_are_not_a_fresh_ledger(filed):
    for name in ("log.txt", "checkpoint"):
        (filed.root / "ledger" / name).unlink()
    for command in (["verify"], ["build"], ["new", "Another"]):
        assert "ledger/checkpoint" in filed.refused(*command)


def test_a_workspace_with_no_ledger_builds_a_site_that_verifies(lab):
    shutil.rmtree(lab.root / "ledger")
    lab.ok("build")
    assert "none yet" in lab.ok("verify", "site")


def test_building_again_mends_a_damaged_site(published):
    before = published.files("site")
    published.write("site/F1/index.html", "spoiled")
    (published.site / "F1/v1/F1.pdf").unlink()
    published.write(f"site/{MANIFEST}", before[MANIFEST][70:])
    published.ok("build")
    assert published.files("site") == before
