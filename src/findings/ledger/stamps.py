"""RFC 3161 time-stamps: an authority's signed word that some bytes existed at a time."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from findings.base.problems import MistakeError

if TYPE_CHECKING:
    from cryptography.x509 import Certificate
    from rfc3161_client import TimeStampResponse

_MAX_REPLY_BYTES = 1_000_000
_DIGESTS = {
    "2.16.840.1.101.3.4.2.1": "sha256",
    "2.16.840.1.101.3.4.2.2": "sha384",
    "2.16.840.1.101.3.4.2.3": "sha512",
}


def request_stamp(authority: str, message: bytes) -> bytes:
    """Ask the authority to stamp the message. Only its hash is sent."""
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    from rfc3161_client import HashAlgorithm, TimestampRequestBuilder

    from findings.ledger.stamp_replies import require_granted
    from findings.ledger.stamp_signatures import is_falsely_signed

    query = TimestampRequestBuilder().data(message).hash_algorithm(HashAlgorithm.SHA256).build()
    request = Request(authority, query.as_bytes(), {"Content-Type": "application/timestamp-query"})
    try:
        with urlopen(request, timeout=30) as response:
            reply: bytes = response.read(_MAX_REPLY_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        raise MistakeError(f"the authority gave no stamp: {error}", "Check its address, or try later.") from None
    require_granted(reply)
    if (answer := _decode(reply, message)).tst_info.nonce != query.nonce:
        raise MistakeError("the authority's reply answers another request", "Try again, or use another authority.")
    if is_falsely_signed(answer.time_stamp_token()):
        raise MistakeError("the signature on the authority's reply is false", "Try again, or use another authority.")
    return reply


def _decode(reply: bytes, message: bytes) -> "TimeStampResponse":
    import hashlib

    from rfc3161_client import decode_timestamp_response

    from findings.ledger.stamp_replies import in_strict_form

    try:
        response = decode_timestamp_response(in_strict_form(reply))
        imprint = response.tst_info.message_imprint
        expected = hashlib.new(_DIGESTS[imprint.hash_algorithm.dotted_string], message).digest()
    except (ValueError, LookupError, TypeError):
        raise MistakeError("the reply is not a time-stamp that can be read", "Use another authority.") from None
    if imprint.message != expected:
        raise MistakeError("the time-stamp is on other bytes than it claims", "Do not rely on this date.")
    return response


def stamped_time(reply: bytes, message: bytes) -> str:
    """The latest time that a stamp on this message allows. Who stated it is for `chains_to` to say."""
    from findings.ledger.stamp_replies import latest_time

    return latest_time(_decode(reply, message).time_stamp_token()).strftime("%Y-%m-%dT%H:%M:%SZ")


def read_certificates(data: bytes) -> list["Certificate"]:
    from cryptography import x509

    try:
        if b"-----BEGIN" in data:
            return x509.load_pem_x509_certificates(data)
        return [x509.load_der_x509_certificate(data)]
    except ValueError:
        raise MistakeError("this is not a certificate in PEM or DER form", "Get it from the authority.") from None


def chains_to(reply: bytes, message: bytes, trusted: Sequence["Certificate"]) -> bool:
    """Whether the stamp's signature leads to a certificate that the reader trusts."""
    from rfc3161_client import VerificationError, VerifierBuilder

    response = _decode(reply, message)
    # A reply that does not carry its signer's certificate needs it from the reader.
    for signer in [None] if response.signed_data.certificates else trusted:
        try:
            verifier = VerifierBuilder(tsa_certificate=signer, roots=list(trusted)).build()
            return verifier.verify_message(response, message)
        except (VerificationError, ValueError):
            continue
    return False
