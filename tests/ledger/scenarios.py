"""What the ledger's trials share: a small study, git, forgery and a loopback server."""

import json
import subprocess
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer

from lab import Lab

from findings.base.files import replace, sha256
from findings.ledger import merkle
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import entry_path, object_path
from findings.ledger.log import Log
from findings.ledger.store import Ledger
from findings.workspace.manifest import MANIFEST, MANIFEST_SIGNATURES

RULE = "verdicts:\n  high:\n    role: kill\n    rule: run.score >= 0.5"
RESULT = {"score": 0.75, "n": 12}
BODY = "It scored [0.75]{= run.score} on [12]{= run.n} cases, [above chance]{? run.score > 0.5}."


def add_study(lab, number="F1", title="A paper"):
    """A plan that has run, and a paper that is ready to file."""
    lab.plan(RULE, number=number)
    assert lab.run(RESULT, number=number).code == 0
    lab.paper(BODY, number=number, title=title)


def reword(lab, words="It reached", number="F1"):
    lab.paper(BODY.replace("It scored", words), number=number)
    return lab.ok("correct", number, "--type", "wording", "--reason", "Clearer.")


def ledger_of(lab):
    return Ledger(lab.root / "ledger")


def lines(lab):
    return lab.read("ledger/log.txt").splitlines(keepends=True)


def details(lab, kind, at=-1):
    ledger = ledger_of(lab)
    return ledger.details(ledger.entry([h for h in ledger.log if ledger.entry(h).kind == kind][at])).data


def git(lab, *words, check=True):
    done = subprocess.run(["git", "-c", "core.editor=true", *words], cwd=lab.root, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def commit(lab, *options):
    git(lab, "add", "-A")
    git(lab, "commit", "-m", "Work", *options)


def start_git(lab):
    git(lab, "init")
    commit(lab)
    return lab


def clone(lab, root, *options):
    git(lab, "clone", *options, lab.root.as_uri(), str(root))
    return Lab(root)


def write_log(lab, hashes):
    """A log of these entries, with a checkpoint to match."""
    log = Log.of(hashes)
    lab.write("ledger/log.txt", log.data)
    lab.write("ledger/checkpoint", bytes(Checkpoint(ledger_of(lab).origin, len(log), merkle.root(log.leaves()))))


def store(lab, data):
    replace(lab.root / "ledger" / object_path(sha256(data)), data)
    return sha256(data)


def forge(lab, kind, change):
    """Let `change(entry, details)` edit the last entry of a kind, then recompute every hash that depends on it."""
    ledger, renamed = ledger_of(lab), {}
    target = [digest for digest in ledger.log if ledger.entry(digest).kind == kind][-1]

    def load(name):
        text = ledger.read_file(name).decode()
        for old, new in renamed.items():
            text = text.replace(old, new)
        return json.loads(text)

    hashes = list(ledger.log)
    for digest in hashes[hashes.index(target) :]:
        entry = load(entry_path(digest))
        held = load(object_path(entry["details"]))
        if digest == target:
            change(entry, held)
        entry["details"] = store(lab, json.dumps(held).encode())
        renamed[digest] = sha256(data := json.dumps(entry).encode())
        lab.write(f"ledger/{entry_path(renamed[digest])}", data)
    write_log(lab, [renamed.get(digest, digest) for digest in hashes])


def forge_object(lab, field, old, new):
    """Replace text in an object of the last version."""

    def change(entry, held):
        text = lab.read(f"ledger/{object_path(held['data'][field])}")
        assert old in text
        held["data"][field] = store(lab, text.replace(old, new).encode())
        held["objects"].append(held["data"][field])

    forge(lab, "version", change)


def relist(lab):
    """Make the manifest agree with an altered site."""
    files = {name: data for name, data in lab.files("site").items() if name not in (MANIFEST, MANIFEST_SIGNATURES)}
    lab.write(f"site/{MANIFEST}", "".join(f"{sha256(files[name])}  {name}\n" for name in sorted(files)))


class Server(ThreadingHTTPServer):
    request_queue_size = 32  # The default drops some of eight connections made at once, and each retry takes a second.


@contextmanager
def serving(handler):
    server = Server(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()
