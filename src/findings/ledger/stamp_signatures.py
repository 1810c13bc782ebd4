"""Whether a time-stamp was signed by the certificate that it carries. Whose that is, only a trusted root can say."""

from typing import Any

from asn1crypto import cms
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.hazmat.primitives.serialization import load_der_public_key

_HASHES = {kind.name: kind() for kind in (hashes.SHA1, hashes.SHA224, hashes.SHA256, hashes.SHA384, hashes.SHA512)}


def is_falsely_signed(token: bytes) -> bool:
    """False too if it lacks its signer's certificate, or uses an algorithm that is not known here."""
    try:
        signed = cms.ContentInfo.load(token)["content"]
        (signer,) = signed["signer_infos"]
        hasher = hashes.Hash(_HASHES[signer["digest_algorithm"]["algorithm"].native])
        hasher.update(bytes(signed["encap_content_info"]["content"]))
        stated = [one["values"].native for one in signer["signed_attrs"] if one["type"].native == "message_digest"]
        if stated != [[hasher.finalize()]]:
            return True
        for certificate in (choice.chosen for choice in signed["certificates"] if choice.name == "certificate"):
            if _is_of(certificate, signer["sid"]):
                _verify(load_der_public_key(certificate.public_key.dump()), signer, hasher.algorithm)
    except (KeyError, UnsupportedAlgorithm):
        return False
    except (InvalidSignature, ValueError, TypeError):
        return True
    return False


def _is_of(certificate: Any, signer: Any) -> bool:
    if signer.name == "subject_key_identifier":
        return bool(certificate.key_identifier == signer.native)
    named = signer.chosen
    return (certificate.issuer, certificate.serial_number) == (named["issuer"], named["serial_number"].native)


def _verify(key: Any, signer: Any, digest: hashes.HashAlgorithm) -> None:
    # The attributes are signed as a set, and not under the tag that they are sent with.
    signature, attributes = signer["signature"].native, b"\x31" + signer["signed_attrs"].dump()[1:]
    if isinstance(key, ec.EllipticCurvePublicKey):
        key.verify(signature, attributes, ec.ECDSA(digest))
    elif isinstance(key, rsa.RSAPublicKey):
        is_pss = signer["signature_algorithm"]["algorithm"].native == "rsassa_pss"
        scheme = padding.PSS(padding.MGF1(digest), padding.PSS.AUTO) if is_pss else padding.PKCS1v15()
        key.verify(signature, attributes, scheme, digest)
