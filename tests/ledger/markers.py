"""Finding a planted word in whatever is published, however it is packed."""

import base64
import gzip
import io
import re
import zipfile
import zlib
from contextlib import suppress

from pypdf import PdfReader

MARKER = "zqxmarker"


def readable_forms(data):
    yield data
    if data.startswith(b"\x1f\x8b"):
        yield gzip.decompress(data)
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                yield from (name.encode(), *readable_forms(archive.read(name)))
    for packed in re.findall(rb"base64,([A-Za-z0-9+/=\s]+)", data):
        with suppress(ValueError):
            yield base64.b64decode(packed)
    if data.startswith(b"%PDF"):
        reader = PdfReader(io.BytesIO(data))
        yield ("".join(page.extract_text() for page in reader.pages) + repr(reader.metadata)).encode()
        for stream in re.findall(rb"stream\r?\n(.*?)endstream", data, re.DOTALL):
            with suppress(zlib.error):
                yield zlib.decompressobj().decompress(stream)


def holders(lab, *folders, marker=MARKER):
    files = {f"{folder}/{name}": data for folder in folders for name, data in lab.files(folder).items()}
    return [
        name
        for name, data in files.items()
        if any(marker.encode() in form for form in (name.encode(), *readable_forms(data)))
    ]
