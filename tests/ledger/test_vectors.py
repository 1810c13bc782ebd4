import json
from base64 import b64decode

import pytest
from asn1crypto import tsp
from lab import SHARED

from findings.base.problems import MistakeError
from findings.ledger import merkle, stamps
from findings.ledger.notes import Note, Verifier

VECTORS = SHARED / "vectors"
needs_vectors = pytest.mark.skipif(not VECTORS.is_dir(), reason="needs the vectors in ../shared/vectors")


def cases(name):
    found = json.loads((VECTORS / "merkle" / name).read_text())
    assert len(found) == 98
    return [(path, case, [b64decode(node) for node in case["proof"] or []]) for path, case in found.items()]


@needs_vectors
def test_inclusion_vectors():
    for path, case, proof in cases("inclusion.json"):
        leaf, root = b64decode(case["leafHash"]), b64decode(case["root"])
        assert merkle.check_inclusion(leaf, case["leafIdx"], case["treeSize"], proof, root) != case["wantErr"], path


@needs_vectors
def test_consistency_vectors():
    for path, case, proof in cases("consistency.json"):
        roots = b64decode(case["root1"]), b64decode(case["root2"])
        assert merkle.check_consistency(case["size1"], case["size2"], proof, *roots) != case["wantErr"], path


def test_every_proof_checks_and_none_survives_a_flipped_bit():
    leaves = [merkle.leaf_hash(bytes([n])) for n in range(20)]
    for size in range(1, 21):
        root, proof = merkle.root(leaves[:size]), merkle.Tree().extend(leaves[: size - 1]).prove_next_inclusion()
        assert merkle.check_inclusion(leaves[size - 1], size - 1, size, proof, root)
        assert not any(merkle.check_inclusion(leaves[size - 1], size - 1, size, bad, root) for bad in flips(proof))
        for old in range(1, size + 1):
            proof, roots = merkle.prove_consistency(leaves[:size], old), (merkle.root(leaves[:old]), root)
            assert merkle.check_consistency(old, size, proof, *roots)
            assert not any(merkle.check_consistency(old, size, bad, *roots) for bad in flips(proof))


def flips(proof):
    return ([*proof[:at], bytes([node[0] ^ 1]) + node[1:], *proof[at + 1 :]] for at, node in enumerate(proof))


@needs_vectors
def test_signed_note_vector():
    data = (VECTORS / "signed-note/example.note").read_bytes()
    key = Verifier.parse((VECTORS / "signed-note/example.vkey").read_text())
    assert Note.parse(data).signed_by(key)
    with pytest.raises(MistakeError):
        Note.parse(data.replace(b"example message", b"altered message")).signed_by(key)


@needs_vectors
@pytest.mark.parametrize(
    ("reply", "own", "other"),
    [
        ("identrust-issue-104", "identrust", "sigstage"),
        ("sigstage-response-sha256", "sigstage", "identrust"),
        ("sigstage-response-sha512", "sigstage", "identrust"),
        ("sigstage-response-no-embedded-cert", "sigstage", "identrust"),
    ],
)
def test_time_stamp_vectors(reply, own, other):
    data = (VECTORS / f"rfc3161/{reply}.tsr").read_bytes()
    roots = {
        name: stamps.read_certificates((VECTORS / f"rfc3161/{name}-ts_chain.pem").read_bytes()) for name in (own, other)
    }
    assert stamps.chains_to(data, b"hello", roots[own])
    assert not stamps.chains_to(data, b"hello", roots[other])
    with pytest.raises(MistakeError):
        stamps.stamped_time(data, b"hellp")


@needs_vectors
@pytest.mark.parametrize(
    ("name", "message", "latest"),
    [("freetsa", b"test", "2024-04-09T05:29:39Z"), ("globalsign", b"notation", "2021-09-17T14:09:11Z")],
)
def test_real_replies_whose_certificates_are_out_of_order(name, message, latest):
    data = (VECTORS / f"rfc3161/{name}-with-chain.tsr").read_bytes()
    carried = tsp.TimeStampResp.load(data)["time_stamp_token"]["content"]["certificates"]
    certificates = [stamps.read_certificates(one.dump())[0] for one in carried]
    roots = [one for one in certificates if one.issuer == one.subject]
    others = stamps.read_certificates((VECTORS / "rfc3161/sigstage-ts_chain.pem").read_bytes())
    assert stamps.stamped_time(data, message) == latest
    assert stamps.chains_to(data, message, roots)
    assert not stamps.chains_to(data, message, others)
    assert not stamps.chains_to(data.replace(latest[:10].replace("-", "").encode(), b"20230101", 1), message, roots)
