"""The address of a licence, which is how programs know one."""

import re

_CREATIVE_COMMONS = re.compile(r"cc-(by(?:-nc)?(?:-sa|-nd)?)-([1-4]\.0|2\.5)(?:-international)?")
_BY_SPDX_ID = ("MIT", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "MPL-2.0", "ODbL-1.0", "ODC-By-1.0", "PDDL-1.0")


def licence_url(licence: str) -> str | None:
    """None unless the words name exactly one licence: "CC BY" has no version, and to guess one would grant rights."""
    if re.fullmatch(r"https?://\S+", licence.strip()):
        return licence.strip()
    name = "-".join(word for word in re.split(r"[\s-]+", licence.lower()) if word not in ("", "licence", "license"))
    if match := _CREATIVE_COMMONS.fullmatch(name):
        return f"https://creativecommons.org/licenses/{match[1]}/{match[2]}/"
    if name in ("cc0", "cc0-1.0", "cc0-1.0-universal"):
        return "https://creativecommons.org/publicdomain/zero/1.0/"
    return next((f"https://spdx.org/licenses/{known}" for known in _BY_SPDX_ID if known.lower() == name), None)
