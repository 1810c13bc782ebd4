"""The Merkle tree of RFC 9162, section 2.1. Each proof has its check."""

from collections.abc import Iterable, Sequence
from dataclasses import field
from hashlib import sha256

from findings.base.deferred import dataclass


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\x00" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


@dataclass
class Tree:
    """A growing tree, kept as the roots of its complete subtrees, largest first."""

    size: int = 0
    peaks: list[bytes] = field(default_factory=list)

    def extend(self, leaves: Iterable[bytes]) -> "Tree":
        for node in leaves:
            carry = self.size
            while carry & 1:
                node = node_hash(self.peaks.pop(), node)
                carry >>= 1
            self.peaks.append(node)
            self.size += 1
        return self

    def root(self) -> bytes:
        if not self.peaks:
            return sha256().digest()
        node = self.peaks[-1]
        for peak in reversed(self.peaks[:-1]):
            node = node_hash(peak, node)
        return node

    def prove_next_inclusion(self) -> list[bytes]:
        """The inclusion proof of the next leaf, in the tree that ends with it."""
        return self.peaks[::-1]


def root(leaves: Iterable[bytes]) -> bytes:
    return Tree().extend(leaves).root()


def _split(size: int) -> int:
    return 1 << (size - 1).bit_length() - 1


def check_inclusion(leaf: bytes, index: int, size: int, proof: Sequence[bytes], expected: bytes) -> bool:
    sibling_is_left = []
    if not 0 <= index < size or len(leaf) != 32:
        return False
    while size > 1:
        half = _split(size)
        sibling_is_left.append(index >= half)
        index, size = (index - half, size - half) if index >= half else (index, half)
    if len(proof) != len(sibling_is_left):
        return False
    for sibling, is_left in zip(proof, reversed(sibling_is_left), strict=True):
        leaf = node_hash(sibling, leaf) if is_left else node_hash(leaf, sibling)
    return leaf == expected


def prove_consistency(leaves: Sequence[bytes], old_size: int) -> list[bytes]:
    """The proof that the first `old_size` leaves, at least one, are a prefix of all of them."""
    proof, start, end = [], 0, len(leaves)
    while end > old_size:
        middle = start + _split(end - start)
        if old_size <= middle:
            proof.append(root(leaves[middle:end]))
            end = middle
        else:
            proof.append(root(leaves[start:middle]))
            start = middle
    if start:
        proof.append(root(leaves[start:end]))
    return proof[::-1]


def check_consistency(old_size: int, size: int, proof: Sequence[bytes], old_root: bytes, new_root: bytes) -> bool:
    if not 0 < old_size <= size:
        return False
    sibling_is_left, start, end = [], 0, size
    while end > old_size:
        middle = start + _split(end - start)
        sibling_is_left.append(old_size > middle)
        start, end = (middle, end) if old_size > middle else (start, middle)
    nodes = list(proof) if start else [old_root, *proof]
    if len(nodes) != len(sibling_is_left) + 1:
        return False
    old = new = nodes[0]
    for sibling, is_left in zip(nodes[1:], reversed(sibling_is_left), strict=True):
        if is_left:
            old, new = node_hash(sibling, old), node_hash(sibling, new)
        else:
            new = node_hash(new, sibling)
    return old == old_root and new == new_root
